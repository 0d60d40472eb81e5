import errno
import json
import os
import re
import shutil
import subprocess

import pytest

import minesmith
from minesmith.atlas import tasks
from minesmith.atlas.tasks import Task, TaskResult, proof_of, under_rule
from minesmith.checkers import tile_set as referee
from minesmith.grids.grid_file import HEX
from minesmith.tiles.shipped import shipped_tiles

REAL_SEARCH = Task._search
RULES = {"doubled": "clue: 2 * count", "tripled": "clue: 3 * count"}


def files_in(folder):
    """All but the journal, which has what workers did ahead of need."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "search.json")
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def survey(*arguments, **options):
    return minesmith.survey(*arguments, grid="hex", **options)


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    home = tmp_path_factory.mktemp("rules")
    for name, lines in RULES.items():
        (home / f"{name}.rules").write_text(f"format: 1\nname: {name}\nabout: <b>&\n{lines}\n")
    return ["parity", *(home / f"{name}.rules" for name in RULES)]


@pytest.fixture(scope="module")
def quick_search():
    """In place of the search, which has tests of its own, the plain tiles with the rule's clues."""

    def search(task, deadline):
        return TaskResult(proof_of(under_rule(shipped_tiles(HEX), task.variant.rule)), work=task.work)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Task, "_search", search)
        yield


@pytest.fixture(scope="module")
def atlas(family, quick_search, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    survey(family, folder)
    return folder


def test_the_verdicts_and_their_page(atlas):
    entries = {one["rules"]: one for one in json.loads((atlas / "atlas.json").read_text())["variants"]}
    assert [one["verdict"] for one in entries.values()] == ["easy", "hard", "hard"]
    assert all(entries["doubled"]["theorems"].values()) and entries["doubled"]["flags_given"] is False
    assert minesmith.check_atlas(atlas)
    page = (atlas / "index.html").read_text()
    assert "&lt;b&gt;&amp;" in page and "<b>" not in page
    for link in re.findall('href="(.*?)"', page):
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (atlas / link).is_file()


def test_a_stopped_survey_goes_on_to_the_same_atlas_with_other_workers(atlas, family, tmp_path, monkeypatch):
    done, run = [], Task.run

    def until_interrupted(task, deadline):
        if any(one.work for one in done):
            raise KeyboardInterrupt
        done.append(task)
        return run(task, deadline)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Task, "run", until_interrupted)
        survey(family, tmp_path)
    assert minesmith.check_atlas(tmp_path).atlas.counts["hard"] == 1
    survey(family, tmp_path, jobs=2)
    assert files_in(tmp_path) == files_in(atlas)
    monkeypatch.setattr(Task, "run", None)
    survey(family, tmp_path)
    assert files_in(tmp_path) == files_in(atlas)


def test_another_rule_s_tiles_spare_a_search(family, tmp_path, monkeypatch):
    monkeypatch.setattr(Task, "_search", None)
    assert survey(["plain", family[1]], tmp_path).counts["hard"] == 2


def test_the_shipped_sets_are_checked_within_the_time_and_only_once(tmp_path, monkeypatch):
    assert minesmith.survey("horizontal", tmp_path, seconds=1e-9).counts["open"] == 1
    first = minesmith.survey("horizontal", tmp_path, effort=0)
    monkeypatch.setattr(tasks, "check_tiles", None)
    monkeypatch.setattr(referee, "check_tile_set", None)
    assert first.counts["hard"] == 1 and minesmith.survey("horizontal", tmp_path, effort=0) == first


FORGERIES = {
    "rule": ('"rules":"doubled"', '"rules":"tripled"'),
    "tile": (" 2 ", " 4 "),
    "claim": ('"np",', '"np","all",'),
    "file that check.py does not read": ("clue: 2 * count", "clue: 2 *"),
}


@pytest.mark.parametrize(("old", "new"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_proof_in_the_journal_is_made_again(atlas, family, tmp_path, old, new):
    (tmp_path / "search.json").write_text((atlas / "search.json").read_text())
    with_text(tmp_path / "search.json", old, new)
    survey(family, tmp_path)
    assert files_in(tmp_path) == files_in(atlas)


def test_a_journal_cannot_change_a_shipped_set_s_proof_or_name_a_file_elsewhere(tmp_path):
    minesmith.survey("horizontal", tmp_path, effort=0)
    first = files_in(tmp_path)
    for old, new in [('"np",', '"np","pspace",'), (" * ", " . ")]:
        with_text(tmp_path / "search.json", old, new)
        minesmith.survey("horizontal", tmp_path, effort=0)
        assert files_in(tmp_path) == first
    with_text(tmp_path / "search.json", '"diagrams.txt"', '"../../diagrams.txt"')
    with pytest.raises(minesmith.InputError, match="no search journal"):
        minesmith.survey("horizontal", tmp_path, effort=0)


def test_a_failed_search_leaves_a_variant_open_and_says_what_it_lacks(family, tmp_path, monkeypatch):
    monkeypatch.setattr(Task, "_search", REAL_SEARCH)
    monkeypatch.setattr("minesmith.atlas.survey.FIRST_ROUND_WORK", 1)
    [entry] = survey(family[1:2], tmp_path).variants
    assert entry.verdict == "open" and "junction-wes" in entry.reason and not any(entry.theorems.values())


def test_a_full_disk_loses_nothing(atlas, family, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copytree(atlas, tmp_path / "atlas")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(minesmith.InputError, match="No space left"):
        survey(family, tmp_path / "atlas")
    assert files_in(tmp_path / "atlas") == files_in(atlas)


def test_a_time_out_is_no_verdict(family, cli):
    ran = cli("survey", family[-1], "-o", "atlas", "--seconds", 0.001, "--json")
    assert (ran.status, ran.json["open"]) == (0, 1) and "left is open" in ran.err
    assert "other variants" in cli("survey", "parity", "-o", "atlas").err


def test_a_run_that_gets_less_far_removes_no_proof(atlas, family, tmp_path, monkeypatch):
    shutil.copytree(atlas, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(Task, "confirms", lambda task, result: os._exit(1))
    with pytest.raises(minesmith.LimitError, match="worker process died"):
        survey(family, tmp_path, jobs=2)
    assert files_in(tmp_path) == files_in(atlas)
    with pytest.raises(minesmith.LimitError, match="which is kept"):
        survey(family, tmp_path, seconds=1e-9)
    assert files_in(tmp_path) == files_in(atlas)


def test_another_rule_of_the_same_name_does_not_replace_an_atlas(atlas, family, tmp_path):
    other = minesmith.parse_rules("format: 1\nname: doubled\nclue: 2 * count + 1", grid="hex")
    shutil.copytree(atlas, tmp_path, dirs_exist_ok=True)
    with pytest.raises(minesmith.InputError, match="other variants"):
        survey(["parity", other, family[2]], tmp_path)


def with_entry(folder, rules, **changes):
    stored = json.loads((folder / "atlas.json").read_text())
    next(one for one in stored["variants"] if one["rules"] == rules).update(changes)
    (folder / "atlas.json").write_text(json.dumps(stored))


def with_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


DAMAGE = {
    "tile": lambda folder: with_text(folder / "proofs/doubled/tiles/junction-wes.tile", " 2 ", " 4 "),
    "not this release's": lambda folder: with_text(
        folder / "proofs/doubled/check.py", "return 1", "return 0"
    ),
    "no such file": lambda folder: shutil.rmtree(folder / "proofs/doubled"),
    "another grid or rule": lambda folder: with_entry(
        folder, "parity", verdict="hard", proof="proofs/doubled"
    ),
    "show 2": lambda folder: with_entry(folder, "doubled", numbers=[0, 1]),
    "`self-evident`": lambda folder: with_text(folder / "proofs/doubled/tileset.txt", " self-evident", ""),
    "`all`": lambda folder: with_entry(folder, "doubled", theorems={"all": True}),
    "yet it claims": lambda folder: with_entry(folder, "parity", flags_given=False),
    "reason": lambda folder: with_entry(
        folder, "doubled", verdict="easy", theorems={}, properties=[], proof=None, flags_given=None
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_atlas_is_refused(atlas, cli, tmp_path, cause):
    shutil.copytree(atlas, tmp_path / "atlas")
    DAMAGE[cause](tmp_path / "atlas")
    ran = cli("survey", "--check", "atlas", "--json")
    assert ran.status == 1 and cause in "".join(ran.json["faults"].values())


def test_a_proof_outside_the_atlas_is_refused(atlas, cli, tmp_path):
    shutil.copytree(atlas, tmp_path / "atlas")
    with_entry(tmp_path / "atlas", "doubled", proof="proofs/../../other")
    assert cli("survey", "--check", "atlas").status == 2


def test_hardness_passes_to_supersets_and_the_table_compiles(tmp_path):
    found = minesmith.survey("numbers", tmp_path, grid="orthogonal", effort=0)
    hard = [set(one.numbers) for one in found.variants if one.verdict == "hard"]
    assert hard and len(found.variants) == 32
    assert all(
        (set(one.numbers) in hard) == any(low <= set(one.numbers) for low in hard) for one in found.variants
    )
    if shutil.which("pdflatex"):
        body = r"\input{atlas-table}\input{atlas-figure}"
        head = r"\documentclass{article}\usepackage{tikz}"
        (tmp_path / "paper.tex").write_text(rf"{head}\begin{{document}}{body}\end{{document}}")
        subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)
