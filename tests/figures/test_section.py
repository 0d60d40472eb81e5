"""`theorem.tex` and `paper`: what they claim, what their plates show, and that LaTeX takes them."""

import re
import subprocess
from dataclasses import replace
from functools import cache

import pytest
from figure_samples import latex, needs_latex, texts

from minesmith import prove, write_paper
from minesmith.figures.scene.theme import THEMES
from minesmith.figures.theorem.plates import essential, tile_pictures, tile_plates
from minesmith.figures.theorem.section import section_files
from minesmith.gadgets.check.theorems import BALANCED, PARSIMONIOUS
from minesmith.support.errors import InputError, MinesmithError
from minesmith.tiles.lemma import Flaw
from minesmith.tiles.tile import blank_tile, wire_tile

report_of = cache(prove)
# The third stands in for LIPIcs, which is not in TeX Live: it has its width, and its ways with amsthm.
HOSTS = {
    "article": r"\documentclass{article}\usepackage{tikz}",
    "llncs": r"\documentclass{llncs}\usepackage{graphicx}",
    "like-lipics": r"""\documentclass[twoside,fleqn]{article}
        \usepackage{amsmath,amsthm,graphicx,caption,hyperref}
        \textwidth=140mm \newtheorem{theorem}{Satz}\newtheorem{lemma}[theorem]{Hilfssatz}
        \newtheorem{claim}[theorem]{Claim}\newcommand\flag{}""",
}


@pytest.fixture(scope="module")
def section(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write_paper([report_of("hex"), report_of("knight")], folder / "section")
    return folder


@needs_latex
@pytest.mark.parametrize("host", HOSTS)
def test_it_compiles_in_a_paper_with_nothing_undefined_or_too_wide(section, host):
    if subprocess.run(["kpsewhich", "llncs.cls"], capture_output=True).returncode and host == "llncs":
        pytest.skip("llncs is absent")
    (section / f"{host}.tex").write_text(
        HOSTS[host] + r"\begin{document}\input{section/theorem}\bibliographystyle{plain}"
        r"\bibliography{section/theorem}\appendix\input{section/appendix}\end{document}"
    )
    latex(section, f"{host}.tex")
    subprocess.run(["bibtex", host], cwd=section, capture_output=True, check=True)
    latex(section, f"{host}.tex")
    assert not re.search("undefined|multiply|too large", latex(section, f"{host}.tex"))


@needs_latex
def test_it_compiles_alone_and_so_does_a_plate(section):
    latex(section / "section", "theorem.tex")
    assert "undefined" not in latex(section / "section", "theorem.tex")
    assert "(1 page" in latex(section, "section/plates/hex-rule.tex")


def test_variants_share_the_definitions_and_each_gets_only_its_own_theorems(section):
    text = (section / "section" / "theorem.tex").read_text()
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert len(labels) == len(set(labels)) and all(label.startswith("ms:") for label in labels)
    assert set(re.findall(r"\\ref\{(.*?)\}", text)) <= set(labels) and "<<" not in text
    hexagons, knight = text.split(r"\subsection{The ")[-2:]
    assert "PSPACE-complete" in hexagons and "PSPACE" not in knight and "include no peek" in knight
    assert "no program has checked" in text and "Lean" not in text
    assert re.search(r"Hendrickson and Tockman[^.]*mended\s+them. The question whether a game", text)


def test_it_claims_only_what_follows_and_names_what_lean_accepted():
    flaws = tuple(Flaw("wire-we", lacks, (0, 0), "") for lacks in (PARSIMONIOUS, BALANCED))
    files = section_files([replace(report_of("hex"), flaws=flaws, lean=("np",))])
    text = files["theorem.tex"]
    assert r"hex (\ref{ms-hex:hex}) & L & -- & -- & -- & -- & -- & --\\" in text and "Lean's kernel" in text
    assert "for positions without a counter" in text and r"\#P-hard" not in text and "winnable" not in text
    assert {"plates/hex-tiles-1.tex", "plates/hex-tiles-1.pdf", "theorem.bib"} <= files.keys()


def test_a_variant_explains_its_rule_and_two_of_one_name_stay_apart():
    report = prove(rules="liar")
    text = " ".join(section_files([report, report])["theorem.tex"].split())
    assert (
        r"\label{ms:square-liar}" in text
        and r"\subsection{The rule liar}\label{ms:square-liar-set-2}" in text
    )
    assert "shows the least clue that it may" in text and "forbidden patterns, a grey cell" not in text


@pytest.mark.parametrize("grid", ["hex", "octagon"])
def test_a_plate_shows_each_case_and_port_and_crops_only_background_and_wire(grid):
    tile_set = essential(report_of(grid).tile_set)
    frame, pictures = tile_set.frame, tile_pictures(tile_set)
    assert {name for one in pictures for name in (one.tile.name, *one.images)} == {
        one.name for one in tile_set.tiles
    }
    for tile, cases, window, _ in pictures:
        usual = [blank_tile(frame), *(wire_tile(frame, side % 2) for side in tile.sides)]
        for cell in frame.inner:
            if not window.holds(*cell):
                assert any(one.picture_numbers.get(cell) == tile.picture_numbers.get(cell) for one in usual)
        assert {cell for row in window.rows() for cell in row} <= cases.gadget.picture
        letters = {cell: cases.gadget.covered[cell] for cell in tile.covered}
        values = [dict(zip(cases.columns, row, strict=True)) for row in cases.rows]
        shown = {
            frozenset(c for c, (letter, primed) in letters.items() if one[letter] != primed) for one in values
        }
        assert shown == {case.mines for case in tile.cases}
    marks = [mark for plate in tile_plates(pictures, THEMES["grey"]).values() for mark in texts(plate)]
    assert [mark.text for mark in marks if mark.role == "port name"] == [
        port for one in pictures for port in one.tile.port_names
    ]


def test_paper_checks_its_proofs_again_and_keeps_an_edited_section(cli, tmp_path):
    assert cli("prove", "--grid", "hex", "-o", "proof").status == 0
    assert cli("paper", "proof", "-o", "out", "--prefix", "a", "--json").json["latex"] == "out/theorem.tex"
    assert r"\label{a:composition}" in (tmp_path / "out/theorem.tex").read_text()
    (tmp_path / "out/theorem.tex").write_text("mine")
    assert cli("paper", "proof", "-o", "out").status == 2
    tile = next((tmp_path / "proof/tiles").glob("splitter*"))
    tile.write_text(tile.read_text().replace("rows: 000 111", "rows: 000"))
    with pytest.raises(MinesmithError, match="splitter"):
        write_paper(["proof"], "other")
    with pytest.raises(InputError, match="prefix"):
        write_paper([report_of("hex")], "other", prefix="a}b")
    assert not (tmp_path / "other").exists()
