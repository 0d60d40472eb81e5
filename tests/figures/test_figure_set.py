import csv
import re
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from figure_samples import latex

from minesmith.figures.paper import checks, win_chart
from minesmith.gadgets.catalogue import catalogue
from minesmith.grids.tilings import GRIDS
from minesmith.support.errors import MinesmithError


def test_the_set_is_whole_and_its_latex_compiles(cli, tmp_path):
    folder = tmp_path / "new" / "set"
    made = cli("figures", "-o", "new/set", "--json").json
    files = {Path(file).name for file in made["files"]}
    names = {f"{grid}-{name}" for grid in GRIDS for name in catalogue(grid)}
    names |= {"np", "count", "pp", "pspace", "unfolding", "five-cells", "win-probabilities", "and-layouts"}
    names.add("and-cases")
    assert {f"{name}.{suffix}" for name in names for suffix in ("svg", "pdf", "png", "tex")} <= files
    assert set(made["figures"]) == names and files == {path.name for path in folder.iterdir()}
    index = (folder / "index.html").read_text(encoding="utf-8")
    assert (
        {"figures.tex", "win-probabilities.csv"}
        <= set(re.findall(r'(?:href|src)="([^#].*?)"', index))
        <= files
    )
    assert set(re.findall(r'href="#(.*?)"', index)) == set(re.findall(r'id="(.*?)"', index)) == names
    assert set(re.findall(r"\\minesweeperfigure\{(.*?)\}", (folder / "figures.tex").read_text())) == names
    rows = list(csv.DictReader((folder / "win-probabilities.csv").read_text().splitlines()))
    assert {row["played"] for row in rows if row["formula"] == "exists y; random x: y ^ x"} == {"3/8"}
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is absent")
    assert "Output written" in latex(folder, "figures.tex")


def test_a_failed_check_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(win_chart, "theorem", lambda *_: Fraction(1, 7))
    ran = cli("figures", "-o", "set")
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
