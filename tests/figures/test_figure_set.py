import csv
import re
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from figure_samples import latex, texts

from minesmith.figures.options import FigureOptions
from minesmith.figures.paper import checks, contents, win_chart
from minesmith.figures.scene.marks import Polylines
from minesmith.figures.scene.theme import THEMES
from minesmith.figures.theorem.rule_plate import rule_scene
from minesmith.gadgets.catalogue import catalogue
from minesmith.grids.background import EMPTY
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.support.errors import MinesmithError


def test_a_part_of_the_set_is_whole_and_its_latex_compiles(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(win_chart, "GRID_WORDS", {SQUARE: "square"})
    monkeypatch.setattr(contents, "BUILT_IN_GRIDS", ["cairo"])
    folder = tmp_path / "new" / "set"
    made = cli("figures", "-o", "new/set", "--only", "probabilities", "--only", "grids", "--json").json
    files = {Path(file).name for file in made["files"]}
    names = set(made["figures"])
    assert {"five-cells", "win-probabilities", "cairo-rule"} < names
    assert {f"{name}.{suffix}" for name in names for suffix in ("svg", "pdf", "png", "tex")} <= files
    index = (folder / "index.html").read_text(encoding="utf-8")
    links = set(re.findall(r'(?:href|src)="([^#].*?)"', index))
    assert {"figures.tex", "win-probabilities.csv"} <= links <= files
    assert set(re.findall(r'href="#(.*?)"', index)) == set(re.findall(r'id="(.*?)"', index)) == names
    assert set(re.findall(r"\\minesweeperfigure\{(.*?)\}", (folder / "figures.tex").read_text())) == names
    rows = list(csv.DictReader((folder / "win-probabilities.csv").read_text().splitlines()))
    assert {row["played"] for row in rows if row["formula"] == "exists y; random x: y ^ x"} == {"3/8"}
    (folder / "five-cells.tex").write_text("edited")
    assert "--force" in cli("figures", "-o", "new/set").err
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is absent")
    assert "Output written" in latex(folder, "figures.tex")


def test_every_construction_has_a_figure_whose_gadgets_are_shown_too(monkeypatch):
    monkeypatch.setattr(contents, "GRID_WORDS", {SQUARE: "square"})
    figures = {one.name: one for one in contents.board_figures(FigureOptions())}
    assert figures.keys() == {"np", "count", "pp", "pspace", "inference", "solvable", "unfolding"}
    assert "f = y ⊕ x" in figures["pspace"].caption
    shown = {one.name for one in contents.gadget_figures(FigureOptions())}
    assert {f"square-{shape.name}" for shape in figures["np"].board.manifest.shapes} <= shown


def test_the_plan_of_the_crossover_has_no_crossing():
    marks = contents.crossover_plan().marks
    arms = [len(mark.lines) for mark in marks if isinstance(mark, Polylines) and not mark.closed]
    assert max(arms) == 3 and arms.count(3) == 6
    heights = {mark.text: mark.at[0, 1] for mark in texts(contents.crossover_plan())}
    assert heights["c"] < heights["a"] == heights["b"] < heights["d"]


@pytest.mark.parametrize("name", built_in_rules())
def test_every_rule_is_shown_by_an_example_and_what_it_forbids(name):
    rule = rule_named(name)
    words = {mark.text for mark in texts(rule_scene(rule, EMPTY, THEMES["grey"], 345))}
    assert "a layout" in words and ("forbidden" in words) == any(rule.bans)


def test_a_failed_check_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(win_chart, "theorem", lambda *_: Fraction(1, 7))
    ran = cli("figures", "-o", "set", "--only", "probabilities")
    assert ran.status == 1 and "not 1/7" in ran.err and not any(tmp_path.iterdir())


def test_broken_objects_are_refused(monkeypatch):
    gadget = catalogue()["and"]
    with pytest.raises(MinesmithError, match="of and on the square grid"):
        checks.checked(replace(gadget, relation=catalogue()["adder"].relation))
    other = checks.reduce("count", "a | b")
    monkeypatch.setattr(checks, "reduce", lambda *_, **__: other)
    with pytest.raises(MinesmithError, match="count board of a & b"):
        checks.verified("count", "a & b")


@pytest.mark.parametrize(("file", "cause"), [("set/__init__.py", "Python package"), ("set", "is a file")])
def test_unfit_folders_are_refused(cli, tmp_path, file, cause):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    ran = cli("figures", "-o", "set")
    assert ran.status == 2 and cause in ran.err
