"""The whole set of figures for a paper, with an index page and a LaTeX file."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from minesmith.figures.explorer.page import escaped, page_text, plain_page
from minesmith.figures.options import FigureOptions
from minesmith.figures.paper import contents, variants
from minesmith.figures.paper.contents import COLUMN, LEGEND, CaptionedFigure
from minesmith.figures.render.formats import rendered
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.theme import theme_named
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.folders import OutputFolder
from minesmith.support.progress import Progress
from minesmith.support.reading import PathLike

_SUFFIXES = (".svg", ".pdf", ".png", ".tex")
INDEX, LATEX = "index.html", "figures.tex"
PARTS = {
    "gadgets": contents.gadget_figures,
    "constructions": contents.board_figures,
    "probabilities": contents.probability_figures,
    "grids": variants.grid_figures,
    "rules": variants.rule_figures,
}
_TITLE = "Minesweeper hardness in figures"
_CREDIT = (
    "On the square grid, NP-completeness is from R. Kaye, Minesweeper is NP-complete (2000), and best play "
    "from M. de Bondt, The computational complexity of Minesweeper (arXiv 1204.4659). The mended proof for "
    "inference, and winning without a guess, are from D. Hendrickson and A. Tockman (arXiv 2404.14519). "
    "The gadgets, tiles and boards are minesmith's own, not the papers', and each was verified just before "
    "it was drawn."
)
_PREAMBLE = r"""\documentclass[twocolumn]{article}
\usepackage{graphicx,tikz}
% For TikZ figures in this document's fonts, define this as \input{#1.tex}.
\newcommand{\minesweeperfigure}[1]{\includegraphics{#1.pdf}}
\setlength{\textwidth}{502pt}\setlength{\columnsep}{18pt}\setlength{\oddsidemargin}{-16pt}
\setlength{\textheight}{9in}\setlength{\topmargin}{-0.5in}
\setcounter{totalnumber}{6}\setcounter{topnumber}{6}\renewcommand{\topfraction}{1}
\renewcommand{\textfraction}{0}\renewcommand{\dbltopfraction}{1}
% LaTeX's own limits allow for fewer figures in a row.
\extrafloats{250}\maxdeadcycles=1000
"""


def write_figures(
    folder: PathLike, *, theme: str = "colour", only: Collection[str] = (), force: bool = False
) -> list[Path]:
    """Verify and draw the figure set into a folder, and list the files.

    Each figure comes as SVG, PDF, PNG and TikZ. `index.html` and `figures.tex` show them all with their
    captions. If any check fails, nothing is written. `only` picks some of the parts "gadgets",
    "constructions", "probabilities", "grids" and "rules". `force` replaces files that were edited.
    """
    options = FigureOptions(theme_named(theme))
    if unknown := sorted(set(only) - PARTS.keys()):
        raise InputError(f"the figure set has no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    output = OutputFolder(folder, "figures", _patterns(), force, adds=True)
    progress = Progress("figures")
    shown, files = [], dict[str, bytes | str]()
    for figure in chain(*(figures(options) for part, figures in PARTS.items() if part in (only or PARTS))):
        shown.append(figure)
        files |= {figure.name + suffix: rendered(figure.scene, suffix) for suffix in _SUFFIXES}
        if figure.board:
            files[f"{figure.name}.html"] = page_text([figure.board], options, None, "")
        if figure.data:
            files[f"{figure.name}.csv"] = figure.data
        progress.update(f"{len(shown)} drawn")
    files[INDEX] = plain_page(_TITLE, "\n".join(_index(shown)))
    files[LATEX] = _PREAMBLE + "".join(f"{line}\n" for line in _document(shown))
    return output.write(files)


def _patterns() -> list[str]:
    """Globs for the set's files that leave out an author's own, such as the compiled `figures.pdf`."""
    stems = [*contents.NAMES, *(f"{grid}-*" for grid in BUILT_IN_GRIDS)]
    return [INDEX, LATEX, *(stem + suffix for stem in stems for suffix in (*_SUFFIXES, ".html", ".csv"))]


def _contents_list(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield '<nav aria-label="Contents"><h2>Contents</h2><ul>'
    for section, members in groupby(shown, lambda figure: figure.section):
        links = " · ".join(f'<a href="#{figure.name}">{figure.name}</a>' for figure in members)
        yield f"<li><b>{escaped(section)}:</b> {links}</li>"
    yield "</ul></nav>"


def _index(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield f"<h1>{_TITLE}</h1>\n<p>{escaped(_CREDIT)}</p>\n<p>{escaped(LEGEND)}</p>"
    yield f'<p><a href="{LATEX}">{LATEX}</a> has every figure with its caption, for pdflatex.</p>'
    yield from _contents_list(shown)
    for section, numbered in groupby(enumerate(shown, 1), lambda item: item[1].section):
        yield f"<h2>{escaped(section)}</h2>"
        for number, (_, name, caption, _, board, data) in numbered:
            links = [f'<a href="{name}{suffix}">{name}{suffix}</a>' for suffix in _SUFFIXES]
            links += [f'<a href="{name}.html">explore and play</a>'] * bool(board)
            links += [f'<a href="{name}.csv">exact data</a>'] * bool(data)
            yield f'<figure id="{name}"><img src="{name}.svg" alt="{escaped(caption)}">'
            yield f"<figcaption><b>Figure {number}.</b> {escaped(caption)}"
            yield f"<small>{' · '.join(links)}</small></figcaption></figure>"


def _document(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield f"\\begin{{document}}\n\\section*{{{_TITLE}}}\n{tex_text(_CREDIT)}\n\n{tex_text(LEGEND)}"
    for section, members in groupby(shown, lambda figure: figure.section):
        yield f"\n% {section}"
        for _, name, caption, scene, *_ in members:
            kind, place = ("figure", "!htbp") if scene.width <= COLUMN + 1 else ("figure*", "!tp")
            yield f"\\begin{{{kind}}}[{place}]\n  \\centering\\minesweeperfigure{{{name}}}"
            words = tex_text(caption).replace(" = ", "~=~")
            yield f"  \\caption{{{words}}}\\label{{fig:{name}}}\n\\end{{{kind}}}"
    yield "\\end{document}"
