import errno
import json
import os
import re
import shutil
import subprocess

import pytest

import minesmith
from minesmith.atlas import survey as surveying
from minesmith.atlas import tasks
from minesmith.atlas.proofs import under_rule
from minesmith.atlas.tasks import run_task
from minesmith.grids.grid_file import SQUARE
from minesmith.tiles.search.find import Attempt
from minesmith.tiles.shipped import shipped_tiles

RULES = {"doubled": "clue: 2 * count", "tripled": "clue: 3 * count"}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    home = tmp_path_factory.mktemp("rules")
    for name, lines in RULES.items():
        (home / f"{name}.rules").write_text(f"format: 1\nname: {name}\nabout: <b>&\n{lines}\n")
    return ["parity", *(home / f"{name}.rules" for name in RULES)]


@pytest.fixture(scope="module")
def quick_search():
    """In place of the search, which has tests of its own, the plain tiles with the rule's clues."""

    def attempt(rule, numbers, options):
        return Attempt(under_rule(shipped_tiles(SQUARE), rule), (), "", options.work)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "attempt", attempt)
        yield


@pytest.fixture(scope="module")
def atlas(family, quick_search, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    minesmith.survey(family, folder)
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
    done = []

    def until_interrupted(item):
        if any(task.work for task in done):
            raise KeyboardInterrupt
        done.append(item[0])
        return run_task(item)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(surveying, "run_task", until_interrupted)
        minesmith.survey(family, tmp_path)
    assert minesmith.check_atlas(tmp_path).atlas.counts["hard"] == 1
    minesmith.survey(family, tmp_path, jobs=2)
    assert files_in(tmp_path) == files_in(atlas)
    monkeypatch.setattr(surveying, "run_task", None)
    minesmith.survey(family, tmp_path)
    assert files_in(tmp_path) == files_in(atlas)


def test_another_rule_s_tiles_spare_a_search(family, tmp_path):
    steps = minesmith.survey(["plain", family[1]], tmp_path).steps
    assert {key.split(",")[0]: step.proof for key, step in steps.items()} == {
        "doubled: other sets": "proofs/doubled"
    }


def test_a_full_disk_loses_nothing(atlas, family, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copytree(atlas, tmp_path / "atlas")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(minesmith.InputError, match="No space left"):
        minesmith.survey(family, tmp_path / "atlas")
    assert files_in(tmp_path / "atlas") == files_in(atlas)


def test_a_time_out_is_no_verdict(family, cli):
    ran = cli("survey", family[-1], "-o", "atlas", "--seconds", 0.001, "--json")
    assert (ran.status, ran.json["open"]) == (0, 1) and "left is open" in ran.err
    assert "other variants" in cli("survey", "parity", "-o", "atlas").err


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
    "reason": lambda folder: with_entry(
        folder, "doubled", verdict="easy", theorems={}, properties=[], proof=None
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
