"""The whole set of figures for a paper, with an index page and a LaTeX file."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from minesmith.figures.explorer.page import escaped, page_text, plain_page
from minesmith.figures.options import FigureOptions
from minesmith.figures.paper import contents
from minesmith.figures.paper.contents import COLUMN, LEGEND, CaptionedFigure
from minesmith.figures.paper.win_chart import Measurement, measurements
from minesmith.figures.render.formats import rendered
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.theme import theme_named
from minesmith.support.progress import Progress
from minesmith.support.reading import PathLike
from minesmith.support.writing import check_folder, write_folder

_SUFFIXES = (".svg", ".pdf", ".png", ".tex")
_LATEX, _DATA = "figures.tex", "win-probabilities.csv"
_TITLE = "Minesweeper hardness in figures"
_CREDIT = (
    "The results are those of M. de Bondt, The computational complexity of Minesweeper (arXiv 1204.4659), "
    "which extends R. Kaye, Minesweeper is NP-complete (2000). The gadgets and boards are minesmith's own, "
    "not the papers', and each was verified just before it was drawn."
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
\extrafloats{100}\maxdeadcycles=1000
"""


def write_figures(folder: PathLike, *, theme: str = "colour") -> list[Path]:
    """Verify and draw the whole figure set into a folder, and list the files.

    Each figure comes as SVG, PDF, PNG and TikZ. `index.html` and `figures.tex` show them all with their
    captions. If any check fails, nothing is written.
    """
    options = FigureOptions(theme_named(theme))
    check_folder(folder)
    progress = Progress("figures")
    measured = []
    for measurement in measurements():
        measured.append(measurement)
        progress.update(f"{len(measured)} boards played")
    shown, files = [], dict[str, bytes | str]()
    for figure in chain(
        contents.gadget_figures(options),
        contents.composition_figures(options),
        contents.board_figures(options),
        contents.probability_figures(options, measured),
    ):
        shown.append(figure)
        files |= {figure.name + suffix: rendered(figure.scene, suffix) for suffix in _SUFFIXES}
        if figure.board:
            files[f"{figure.name}.html"] = page_text([figure.board], options, None, "")
        progress.update(f"{len(shown)} drawn")
    files[_DATA] = _table(measured)
    files["index.html"] = plain_page(_TITLE, "\n".join(_index(shown)))
    files[_LATEX] = _PREAMBLE + "".join(f"{line}\n" for line in _document(shown))
    return write_folder(folder, files)


def _table(measured: Sequence[Measurement]) -> str:
    stream = io.StringIO()
    rows = [one._asdict() | {"grid": one.grid.name} for one in measured]
    writer = csv.DictWriter(stream, Measurement._fields, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


def _contents_list(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield '<nav aria-label="Contents"><h2>Contents</h2><ul>'
    for section, members in groupby(shown, lambda figure: figure.section):
        links = " · ".join(f'<a href="#{figure.name}">{figure.name}</a>' for figure in members)
        yield f"<li><b>{escaped(section)}:</b> {links}</li>"
    yield "</ul></nav>"


def _index(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield f"<h1>{_TITLE}</h1>\n<p>{escaped(_CREDIT)}</p>\n<p>{escaped(LEGEND)}</p>"
    yield f'<p><a href="{_LATEX}">{_LATEX}</a> has every figure with its caption, for pdflatex.'
    yield f'<a href="{_DATA}">{_DATA}</a> has the exact data of the chart of win probabilities.</p>'
    yield from _contents_list(shown)
    for section, numbered in groupby(enumerate(shown, 1), lambda item: item[1].section):
        yield f"<h2>{escaped(section)}</h2>"
        for number, (_, name, caption, _, board) in numbered:
            links = [f'<a href="{name}{suffix}">{name}{suffix}</a>' for suffix in _SUFFIXES]
            links += [f'<a href="{name}.html">explore and play</a>'] * bool(board)
            yield f'<figure id="{name}"><img src="{name}.svg" alt="{escaped(caption)}">'
            yield f"<figcaption><b>Figure {number}.</b> {escaped(caption)}"
            yield f"<small>{' · '.join(links)}</small></figcaption></figure>"


def _document(shown: Sequence[CaptionedFigure]) -> Iterator[str]:
    yield f"\\begin{{document}}\n\\section*{{{_TITLE}}}\n{tex_text(_CREDIT)}\n\n{tex_text(LEGEND)}"
    for section, members in groupby(shown, lambda figure: figure.section):
        yield f"\n% {section}"
        for _, name, caption, scene, _ in members:
            kind, place = ("figure", "!htbp") if scene.width <= COLUMN + 1 else ("figure*", "!tp")
            yield f"\\begin{{{kind}}}[{place}]\n  \\centering\\minesweeperfigure{{{name}}}"
            words = tex_text(caption).replace(" = ", "~=~")
            yield f"  \\caption{{{words}}}\\label{{fig:{name}}}\n\\end{{{kind}}}"
    yield "\\end{document}"
