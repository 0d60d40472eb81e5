"""A figure as one HTML file that needs nothing else: an explorer for a board, or else the picture."""

import html
import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from minesmith.figures.board.solver_overlays import layout_for
from minesmith.figures.board.view import Position, view_of
from minesmith.figures.explorer.page_data import page_data
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.subjects import Subject
from minesmith.gadgets.gadget import Gadget
from minesmith.manifests.construction import Construction
from minesmith.support.errors import LimitError

# A browser holds five bytes for each cell.
MOST_CELLS = 50_000_000
_SCRIPTS = ("board", "deal", "game", "sprites", "view", "gestures", "main")


def page_text(subjects: Sequence[Subject], options: FigureOptions, width: float | None, title: str) -> str:
    subject = subjects[0]
    still = (
        options.outlines,
        options.circuit,
        options.layouts,
        options.marks,
        options.probabilities,
        options.hint,
        options.unfolding,
    )
    if len(subjects) > 1 or not isinstance(subject, Position) or any(still):
        return plain_page(
            title or "Figure", f"<figure>{svg_text(figure_scene(subjects, options, width, title))}</figure>"
        )
    view = view_of(subject)
    if view.board.cells.size > MOST_CELLS:
        raise LimitError(f"a page holds at most {MOST_CELLS:,} cells: draw a picture or a window instead")
    if options.values is not None:
        layout_for(view, options.values, options.seconds)
    data = page_data(view, options, view_of(subject, options.window).window)
    return Template(_asset("explorer.html")).substitute(
        title=escaped(title or _title(subject)),
        style=_asset("explorer.css"),
        # With no < in it, no name can end the script element or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def plain_page(title: str, body: str) -> str:
    return Template(_asset("plain.html")).substitute(title=escaped(title), body=body)


def escaped(words: str) -> str:
    return html.escape(printable(words))


def _title(subject: Position) -> str:
    if isinstance(subject, Gadget):
        return f"{subject.name}, {subject.grid.name} grid"
    kind, board = (
        (f"{subject.manifest.kind} board", subject.board)
        if isinstance(subject, Construction)
        else ("Board", subject)
    )
    mines = "" if board.mines is None else f", {board.mines:,} {'mine' if board.mines == 1 else 'mines'}"
    return f"{kind}, {board.width} × {board.height} {board.grid.name}{mines}"


def _asset(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")
