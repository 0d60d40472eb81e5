"""A figure as one HTML file that needs nothing else: an explorer for a board, or else the picture."""

import html
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from minesmith.figures.board.neighbourhood import neighbourhood_key
from minesmith.figures.board.solver_overlays import layout_for
from minesmith.figures.board.view import BoardView, Position, view_of
from minesmith.figures.explorer.circuit_data import schematic
from minesmith.figures.explorer.page_data import page_data
from minesmith.figures.explorer.summary import best_play_text, heading, relation_formula, size_text, summary
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.scene.scene import flowed
from minesmith.figures.subjects import Subject
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import COVERED, FLAG, Mask, layout_fault
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError, LimitError
from minesmith.support.text import listed

# A browser holds five bytes for each cell.
MOST_CELLS = 50_000_000
_PANEL_POINTS = 230
_SCRIPTS = (
    "dom", "board", "deal", "logic", "game", "sprites", "view", "gestures", "circuit", "signals", "key",
    "exploring", "playing", "unfolding", "main",
)  # fmt: skip


def page_text(subjects: Sequence[Subject], options: FigureOptions, width: float | None, title: str) -> str:
    subject = subjects[0]
    overlays = (options.outlines, options.marks, options.probabilities, options.hint, options.unfolding)
    still = (*overlays, options.coordinates, options.cases, options.solved, not options.labels)
    if len(subjects) == 1 and isinstance(subject, Position) and not any(still):
        view = view_of(subject)
        layouts = [view.mask(mines) for mines in options.layouts]
        if not layouts or _is_one_game(view, layouts):
            return _explorer(view, options, _hidden_mines(view, options), title)
    picture = svg_text(figure_scene(subjects, options, width, title))
    return plain_page(title or "Figure", f"<figure>{picture}</figure>")


def _is_one_game(view: BoardView, layouts: Sequence[Mask]) -> bool:
    return (
        len(layouts) == 1
        and not isinstance(view.subject, Gadget)
        and not layout_fault(view.board, layouts[0])
    )


def _hidden_mines(view: BoardView, options: FigureOptions) -> Mask | None:
    """The layout that was asked for, or else the one that was dealt with the board."""
    own = view.subject.hidden_layout if isinstance(view.subject, Construction) else None
    return next((view.mask(one) for one in (*options.layouts, options.dealt, own) if one is not None), None)


def _explorer(view: BoardView, options: FigureOptions, layout: Mask | None, title: str) -> str:
    subject = view.subject
    if view.board.cells.size > MOST_CELLS:
        raise LimitError(f"a page holds at most {MOST_CELLS:,} cells: draw a picture or a window instead")
    manifest = subject.manifest if isinstance(subject, Construction) else None
    if options.circuit and not (manifest and manifest.source):
        raise InputError("the circuit needs a board with its manifest, and one that holds a circuit")
    if options.values is not None:
        _check_values(view, options.values, options.seconds)
    data = page_data(view, options, layout)
    circuit, data["schematic"] = schematic(view, manifest, options) if manifest else ("", None)
    neighbours = neighbourhood_key(view.board.rule, options.theme)
    has_formula = any(output["terms"] for output in (data.get("formula") or {}).get("outputs", ()))
    return Template(_asset("explorer.html")).substitute(
        title=escaped(title or heading(subject)),
        size=escaped(size_text(subject)),
        summary=escaped(summary(subject, "formula" if has_formula else "circuit" if circuit else None)),
        relation=escaped(relation_formula(subject)) if isinstance(subject, Gadget) else "",
        best=escaped(best_play_text(manifest)) if manifest else "",
        circuit=circuit,
        neighbourhood=svg_text(flowed(neighbours, _PANEL_POINTS, 4, align=0.5)) if neighbours else "",
        style=_asset("explorer.css"),
        # With no < in it, no name can end the script element or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def _check_values(view: BoardView, values: Mapping[str, int], seconds: float | None) -> None:
    """Refuse settings that the page could not show. It shows a circuit's inputs even if they fail."""
    subject = view.subject
    if not isinstance(subject, Construction) or subject.manifest.kind == "assembled":
        layout_for(view, values, seconds)
        return
    inputs = subject.manifest.inputs
    for name, bit in values.items():
        if name not in inputs:
            raise InputError(f"the board has no input {name!r}; its inputs: {listed(inputs)}")
        state = view.board[inputs[name]]
        if bit not in ((0, 1) if state == COVERED else (state == FLAG,)):
            raise InputError(f"the input {name!r} cannot be {bit} on this board")


def plain_page(title: str, body: str) -> str:
    return Template(_asset("plain.html")).substitute(title=escaped(title), body=body)


def escaped(words: str) -> str:
    return html.escape(printable(words))


def _asset(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")
