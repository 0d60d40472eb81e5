import doctest
import io
import re
import shlex
import shutil
import subprocess
from contextlib import redirect_stderr, redirect_stdout

import pytest
from project import ENVIRONMENT, PAGES, ROOT

from minesmith.cli import COMMANDS, command_parser, main

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_line(line):
    """A command line's status and messages. A shell is slow to start Python, so it is used only if needed."""
    if re.search(r"[|<>&;$*]", re.sub(r"'[^']*'|#.*", "", line)):
        ran = subprocess.run(["bash", "-o", "pipefail", "-c", line], env=ENVIRONMENT, capture_output=True)
        return ran.returncode, ran.stderr.decode()
    with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
        return main(shlex.split(line, comments=True)[1:]), said.getvalue()


def run_page(text):
    """Runs the `minesmith` lines of sh blocks, and the pycon blocks, in order. Yields each fault."""
    names = {}
    for language, body in BLOCK.findall(text):
        if language == "sh":
            for line in re.findall(r"^minesmith\b.*", body.replace("\\\n", " "), re.MULTILINE):
                status, said = run_line(line)
                if status != (int(match[1]) if (match := re.search(r"# exit (\d+)$", line)) else 0):
                    yield f"{line}\nexit {status}: {said}"
        elif language == "pycon":
            said = []
            session = doctest.DocTestParser().get_doctest(body, names, "page", None, 0)
            doctest.DocTestRunner(verbose=False).run(session, out=said.append, clear_globs=False)
            names = session.globs
            yield from said


@pytest.mark.parametrize(
    "block",
    ["sh\nminesmith --version # exit 1", "sh\nminesmith nonsense | cat", "pycon\n>>> 1 + 1\n3"],
)
def test_a_faulty_page_is_noticed(block):
    assert len(list(run_page(f"```{block}\n```"))) == 1


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    faults = list(run_page(page.read_text()))
    assert not faults, "\n".join(faults)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^ )]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def parser_of(command):
    parser = command_parser(command.split())
    for word in command.split():
        parser = parser._subparsers._group_actions[0].choices[word]
    return parser


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example_that_parses(command, cli):
    shown = cli(*command.split(), "--help").out.partition("\nexample")[2]
    assert f"\n  minesmith {command}" in shown
    for words in map(shlex.split, re.findall(r"^  minesmith (.*)", shown, re.MULTILINE)):
        command_parser(words).parse_args(words)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_on_the_pages_of_its_command(command):
    reference = (ROOT / "docs" / "commands.md").read_text()
    rows = re.findall(rf"^\| (?:`[^`]*`, )*`{command.split()[0]}\b.*", reference, re.MULTILINE)
    linked = [ROOT / "docs" / name for name in re.findall(r"\]\(([\w-]+\.md)", " ".join(rows))]
    common = re.search(r"^## Common flags.*?^## ", reference, re.MULTILINE | re.DOTALL)[0]
    text = common + ("".join(page.read_text() for page in linked) or reference)
    flags = [action.option_strings for action in parser_of(command)._actions]
    assert rows
    assert not [one for one in flags if one and not re.search(rf"(?<![\w-])({'|'.join(one)})(?![\w-])", text)]
