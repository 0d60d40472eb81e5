"""The whole set of figures for a paper, with an index page and a LaTeX file."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from pathlib import Path

from minesmith.figures.explorer.page import page_text
from minesmith.figures.options import WIDTHS, FigureOptions
from minesmith.figures.paper import contents
from minesmith.figures.render.formats import PICTURE_SUFFIXES, rendered
from minesmith.figures.templates import filled
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import Progress
from minesmith.support.reading import PathLike

INDEX, LATEX = "index.html", "figures.tex"
PARTS = {
    "gadgets": contents.gadget_figures,
    "constructions": contents.board_figures,
    "probabilities": contents.probability_figures,
    "grids": contents.grid_figures,
    "rules": contents.rule_figures,
}
_TITLE = "Minesweeper hardness in figures"
_CREDIT = (
    "On the square grid, NP-completeness is from R. Kaye, Minesweeper is NP-complete (2000), and best play "
    "from M. de Bondt, The computational complexity of Minesweeper (arXiv 1204.4659). The mended proof for "
    "inference, and winning without a guess, are from D. Hendrickson and A. Tockman (arXiv 2404.14519). "
    "The gadgets, tiles and boards are minesmith's own, not the papers', and each was verified just before "
    "it was drawn."
)
_LEGEND = (
    "A cell marked x is a mine exactly when x is 1, and one marked x′ exactly when x is 0. "
    "Inner letters are defined beneath each gadget. "
    "Ports, inputs and outputs have heavy frames, and dots show where a wire goes on. Zeros are blank."
)


def write_figures(
    folder: PathLike, *, theme: str = "colour", only: Collection[str] = (), force: bool = False
) -> list[Path]:
    """Verify and draw the figure set into a folder, and list the files.

    Each figure comes as SVG, PDF, PNG and TikZ. `index.html` and `figures.tex` show them all with their
    captions. If any check fails, nothing is written. `only` picks some of the parts "gadgets",
    "constructions", "probabilities", "grids" and "rules". `force` replaces files that were edited.
    """
    options = FigureOptions(theme=theme)
    if unknown := sorted(set(only) - PARTS.keys()):
        raise InputError(f"the figure set has no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    output = OutputFolder(folder, "figures", _patterns(), force, adds=True)
    progress = Progress("figures")
    parts = [figures(options) for part, figures in PARTS.items() if not only or part in only]
    shown = []
    files: dict[str, bytes | str] = {}
    for figure in chain(*parts):
        # The index needs only a figure's words and size.
        shown.append(figure._replace(scene=replace(figure.scene, marks=())))
        files |= {figure.name + suffix: rendered(figure.scene, suffix) for suffix in PICTURE_SUFFIXES}
        if figure.board:
            files[f"{figure.name}.html"] = page_text([figure.board], options)
        if figure.data:
            files[f"{figure.name}.csv"] = figure.data
        progress.update(f"{len(shown)} drawn")
    words = {"title": _TITLE, "preface": [_CREDIT, _LEGEND], "figures": shown}
    files[INDEX] = filled(INDEX, suffixes=PICTURE_SUFFIXES, **words)
    files[LATEX] = filled(LATEX, column=WIDTHS["column"], **words)
    return output.write(files)


def _patterns() -> list[str]:
    """Globs for the set's files that leave out an author's own, such as the compiled `figures.pdf`."""
    stems = [*contents.NAMES, *(f"{grid}-*" for grid in BUILT_IN_GRIDS)]
    suffixes = [*PICTURE_SUFFIXES, ".html", ".csv"]
    return [INDEX, LATEX, *(stem + suffix for stem in stems for suffix in suffixes)]
