"""A full disk, a missing folder, a closed pipe and Ctrl-C end cleanly, and leave earlier files whole."""

import errno
import os
import random
import signal
import subprocess
import sys
import time

import pytest
from project import ENVIRONMENT

import minesmith

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

# Each ends in the name of a file to write.
WRITERS = [
    "reduce count a^b -o b.mine",
    "encode b.mine a=1 b=1 -o b.layout",
    "export b.mine -o b.cnf",
    "draw b.mine -o b.svg",
    "generate -o b.mine",
    "gadget show and -o b.gadget",
    "gadget find wire -o b.gadget",
]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    """A folder with a board and its manifest, which the test must leave as it was."""
    monkeypatch.chdir(tmp_path)
    minesmith.save(minesmith.reduce("np", "a & b"), "b.mine")
    before = contents(tmp_path)
    yield
    assert contents(tmp_path) == before


def start(*command, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    # A test run in the background of a shell inherits an ignored SIGINT.
    return subprocess.Popen(
        command,
        env=ENVIRONMENT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    )


def ended(process):
    try:
        _, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, errors


def fail_on_call(monkeypatch, number, error):
    """Makes one call of os.fsync fail, as the last step of writing a file."""
    calls = iter(range(1, 100))

    def fsync(_descriptor):
        if next(calls) == number:
            raise error

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("line", WRITERS)
def test_a_full_disk(earlier, cli, monkeypatch, line):
    fail_on_call(monkeypatch, 1, OSError(errno.ENOSPC, "No space left on device"))
    assert cli(*line.split()) == (
        2,
        "",
        f"minesmith: {line.split()[-1]}: cannot write: No space left on device\n",
    )


def test_a_disk_that_fills_between_board_and_manifest(earlier, cli, monkeypatch):
    fail_on_call(monkeypatch, 2, OSError(errno.ENOSPC, "No space left on device"))
    ran = cli("reduce", "count", "a ^ b", "-o", "b.mine")
    assert ran == (2, "", "minesmith: b.manifest.json: cannot write: No space left on device\n")


def test_a_real_write_that_fails_half_way(earlier):
    # Under a limit on file size, Python would leave truncated bytecode in its cache.
    line = "ulimit -f 1; PYTHONDONTWRITEBYTECODE=1 minesmith reduce count 'a ^ b ^ c & d' -o b.mine"
    status, errors = ended(start("bash", "-c", line))
    assert status == 2 and errors.endswith(": cannot write: File too large\n") and "Traceback" not in errors


@needs_full_device
def test_a_full_device_as_output(earlier, cli):
    ran = cli("export", "b.mine", "-o", "/dev/full")
    assert ran == (2, "", "minesmith: /dev/full: cannot write: No space left on device\n")
    with open("/dev/full", "w") as full:
        outcome = ended(start("minesmith", "solve", "b.mine", stdout=full))
    assert outcome == (2, "minesmith: <stdout>: cannot write: No space left on device\n")


@pytest.mark.parametrize("line", WRITERS)
def test_a_missing_folder(earlier, cli, line):
    *words, name = line.split()
    ran = cli(*words, f"absent/{name}")
    assert ran == (2, "", f"minesmith: absent/{name}: cannot write: no such folder absent\n")


@pytest.mark.parametrize("line", ["solve b.mine", "solve b.mine --json", "export b.mine -o /dev/stdout"])
def test_a_closed_pipe(earlier, line):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("minesmith", *line.split(), stdout=writing)
    os.close(writing)
    assert ended(process) == (141, "")


@pytest.mark.parametrize(("line", "status"), [("solve b.mine >&-", 0), ("solve absent.mine 2>&-", 2)])
def test_a_closed_stream(earlier, line, status):
    with start("bash", "-c", f"minesmith {line}") as process:
        assert process.communicate() == ("", "") and process.returncode == status


@pytest.mark.parametrize("call", [1, 2])
def test_ctrl_c_while_writing(earlier, cli, monkeypatch, call):
    fail_on_call(monkeypatch, call, KeyboardInterrupt())
    assert cli("reduce", "count", "a ^ b", "-o", "b.mine") == (130, "", "minesmith: interrupted\n")


@pytest.fixture
def interruptible():
    """A test run in the background of a shell inherits an ignored SIGINT."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_between_the_renames_waits_for_both(cli, monkeypatch, interruptible):
    cli("reduce", "np", "a & b", "-o", "b.mine")
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT)))
    assert cli("reduce", "count", "a ^ b", "-o", "b.mine").status == 130
    assert cli("verify", "b.mine", "--against", "a ^ b").status == 0


def test_ctrl_c_during_reduce(earlier, tmp_path_factory):
    pick = random.Random(1).sample
    formula = tmp_path_factory.mktemp("input") / "large.cnf"
    # So much work that no machine is done before the first report.
    clauses = (f"{a} -{b} {c} 0\n" for a, b, c in (pick(range(1, 501), 3) for _ in range(2200)))
    formula.write_text("p cnf 500 2200\n" + "".join(clauses))
    process = start("minesmith", "reduce", "np", formula, "--effort", "3", "-o", "b.mine")
    report = process.stderr.readline()
    process.send_signal(signal.SIGINT)
    status, errors = ended(process)
    assert report.endswith(" s)\n"), "long work reports its progress"
    assert status == 130 and errors.endswith("minesmith: interrupted\n") and "Traceback" not in errors


def run_as_hint(code):
    """The installed entry point, with `code` as the body of a command."""
    script = "\n".join(
        [
            "import sys, minesmith.cli, minesmith.commands.position as module",
            "def run(**flags):",
            *(f"    {line}" for line in code),
            "module.run_hint = module.run_hint._replace(function=run)",
            "minesmith.cli.run()",
        ]
    )
    return start(sys.executable, "-c", script, "hint", "b.mine")


def test_ctrl_c_during_a_sat_call(earlier):
    process = run_as_hint(
        [
            "from pysat.examples.genhard import PHP",
            "from minesmith.support.sat import new_solver, solve",
            "with new_solver(PHP(12).clauses) as solver:",
            "    print('solving', flush=True)",
            "    solve(solver)",
        ]
    )
    assert process.stdout.readline() == "solving\n"
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert ended(process) == (130, "minesmith: interrupted\n")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_fatal_signal_while_writing(earlier, name):
    process = run_as_hint(
        [
            "import os, signal, minesmith.support.writing",
            f"signal.signal(signal.{name}, signal.SIG_DFL)",
            f"os.fsync = lambda _: signal.raise_signal(signal.{name})",
            "minesmith.support.writing.write_file('b.mine', 'new')",
        ]
    )
    assert ended(process) == (-getattr(signal, name), "")


def test_workers_end_with_their_parent():
    process = run_as_hint(
        [
            "import time, minesmith.support.parallel",
            "for _ in minesmith.support.parallel.ordered_map(time.sleep, [0, 600], jobs=2):",
            "    print('working', flush=True)",
        ]
    )
    assert process.stdout.readline() == "working\n"
    process.terminate()
    # The workers hold the pipes open for as long as they live.
    assert ended(process) == (-signal.SIGTERM, "")


def test_a_bug_is_one_line_and_no_verdict():
    status, errors = ended(run_as_hint(["1 / 0"]))
    assert status == 70 and errors.startswith("minesmith: <string>:3: internal error: ZeroDivisionError")
    assert errors.count("\n") == 1


@pytest.mark.parametrize("line", ["", "nonsense", "solve", "solve b.mine --lay 1", "gadget"])
def test_bad_usage_is_one_line(cli, line):
    status, out, errors = cli(*line.split())
    assert (status, out, errors.count("\n")) == (2, "", 1) and errors.endswith("--help`)\n")
