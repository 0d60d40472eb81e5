"""What needs no Lean. `make lean` runs kernel_checks.py, which does."""

import os
import re
import time
from dataclasses import replace

import pytest

from minesmith.grids.grid_file import grid_named
from minesmith.grids.rules.named import rule_named
from minesmith.lean.project import project_files
from minesmith.lean.proof import PATTERNS, VERSION, prove_in_lean
from minesmith.lean.rule_text import rule_text
from minesmith.lean.syntax import Trigger, search_order
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.shipped import shipped_tiles

STANDARD = "propext, Classical.choice,\n Quot.sound"


@pytest.fixture(scope="module")
def report():
    return check_tiles(shipped_tiles(grid_named("hex")))


@pytest.fixture
def lake(tmp_path, monkeypatch):
    """Puts a stand-in for Lake first on the PATH."""

    def install(build, version=VERSION):
        script = tmp_path / "lake"
        answer = f"echo 'Lake version 5.0.0 (Lean version {version})'"
        script.write_text(f'#!/bin/sh\nif [ "$1" = --version ]; then {answer}; exit; fi\n{build}\n')
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    return install


def printing(**axioms):
    lines = (
        f"info: Theorems.lean:9:0: 'Minesweeper.{name}' depends on axioms: [{used}]"
        for name, used in axioms.items()
    )
    return "\n".join(["cat <<END", *lines, "END"])


def code_of(text):
    return re.sub(r"(?s)/-.*?-/", "", text)


def test_the_project_uses_no_library_and_no_shortcut(report):
    files = project_files(report.tile_set, report.theorems)
    assert "require" not in files["lakefile.toml"]
    for name, text in files.items():
        shortcut = re.search(r"\b(sorry|admit|native\w*|axiom|unsafe|implemented_by|extern|debug)\b", text)
        assert not shortcut, name
        assert all(f"{one.replace('.', '/')}.lean" in files for one in re.findall(r"(?m)^import (.*)", text))


def test_the_statement_stands_alone_and_knows_no_tiles(report):
    statement = project_files(report.tile_set, ["np"])["Statement.lean"]
    assert not re.search(r"import|[Tt]ile", statement) and statement.count("\n") < 250
    assert "sees := [⟨-1, -1⟩, ⟨0, -1⟩, ⟨-1, 0⟩, ⟨1, 0⟩, ⟨-1, 1⟩, ⟨0, 1⟩]" in statement


@pytest.mark.parametrize("claims", [["np"], ["np", "count", "balanced"], ["np", "pp"]])
def test_only_what_is_claimed_is_stated(report, claims):
    text = project_files(report.tile_set, claims)["Theorems.lean"]
    printed = set(re.findall(r"#print axioms Minesweeper\.(\w+)", text))
    assert printed == {"counter" if claim == "balanced" else claim for claim in claims}


@pytest.mark.parametrize("name", ["liar", "wall", "multiple"])
def test_the_tables_of_clues_are_the_rule(name):
    rule = rule_named(name)
    first_kind = rule_text(rule).partition("tabled [")[2].partition("]")[0]
    tables = {int(code): int(bits, 16) for code, bits in re.findall(r"\((\d+), (\w+)\)", first_kind)}
    for window in range(256):
        mines = {cell for bit, cell in enumerate(rule.sees((0, 0))) if window >> bit & 1}
        assert {code for code, bits in tables.items() if bits >> window & 1} == rule.shows((0, 0), mines)


def test_no_line_is_broken_within_a_tactic(report, monkeypatch):
    for width in range(60, 121, 12):
        monkeypatch.setattr("minesmith.lean.syntax.WIDTH", width)
        assert not re.search(r"decide\s*\n", project_files(report.tile_set, ["np"])["Checks.lean"])


def test_names_stay_in_comments(report):
    name = "x -/ axiom oops : False /- "
    tiles = replace(
        report.tile_set, tiles=tuple(replace(t, name=name + t.name) for t in report.tile_set.tiles)
    )
    rule = replace(tiles.rule, name=name, grid=replace(tiles.grid, name=name))
    for text in (project_files(tiles, ["np"])["Tiles.lean"], rule_text(rule)):
        assert "oops" in text and "oops" not in code_of(text)


def test_the_search_follows_a_chain_and_tests_each_link_once():
    links = [Trigger((n, 0), frozenset({n, n + 1})) for n in (0, 3, 2, 1)]
    order = search_order(links, needed=[9, 2])
    assert list(order) == [0, 1, 2, 3, 4, 9]
    assert [[test.anchor[0] for test in tests] for tests in order.values()] == [[], [0], [1], [2], [3], []]


def test_without_lean_the_folder_is_still_whole(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    ran, proof = cli("prove", "--grid", "hex", "--lean", "-o", "proof", "--json"), tmp_path / "proof"
    assert (ran.status, ran.json["lean"]) == (0, []) and f"lean4={VERSION}" in ran.err
    assert (proof / "check.py").exists() and "Lean" not in (proof / "theorem.tex").read_text()
    project = {path for path in proof.glob("lean/**/*") if path.is_file()}
    assert proof / "lean/Theorems.lean" in project
    assert project == {path for pattern in PATTERNS for path in proof.glob(pattern)}


def test_another_version_is_not_used(report, lake, caplog):
    lake(printing(np=STANDARD), version="4.9.0")
    assert prove_in_lean(report).accepted == () and "version 4.9.0" in caplog.text


def test_a_theorem_counts_only_if_it_rests_on_the_standard_axioms(report, lake, caplog):
    lake(printing(np=STANDARD, count="propext, sorryAx", pp="Lean.ofReduceBool", pspace="propext", other=""))
    assert prove_in_lean(report).accepted == ("np", "pspace")
    assert "count, inference, solvable, pp" in caplog.text


def test_a_failed_build_proves_nothing(report, lake, caplog):
    lake(printing(np=STANDARD) + "\necho 'error: Checks.lean:9:0: it is false'; exit 1")
    assert prove_in_lean(report).accepted == () and "Checks.lean:9:0: it is false" in caplog.text


def test_the_time_limit_ends_the_compilers_too(report, lake, tmp_path, caplog, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    lake(f"(touch {tmp_path}/started; exec sleep 600) > {pipe} & wait")
    monkeypatch.setattr(time, "monotonic", lambda: 1e9 * (tmp_path / "started").exists())
    assert prove_in_lean(report).accepted == () and "out of time" in caplog.text
    os.set_blocking(reader, True)
    # The pipe ends only when its last writer has.
    assert os.read(reader, 1) == b""
    os.close(reader)
