"""A figure as one HTML file that needs nothing else: an explorer for a board, or else the picture."""

import base64
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from minesmith.circuits.circuit import Circuit
from minesmith.figures.board.neighbourhood import neighbourhood_key
from minesmith.figures.board.solver_overlays import layout_for
from minesmith.figures.board.view import BoardView, Position, view_of
from minesmith.figures.explorer.answers import answer_for
from minesmith.figures.explorer.game_data import game_data
from minesmith.figures.explorer.lessons import lesson_for
from minesmith.figures.explorer.looks import Data, looks_data
from minesmith.figures.explorer.signals import Panel
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.scene.scene import flowed
from minesmith.figures.subjects import Subject
from minesmith.figures.templates import filled
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import layout_fault
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError, LimitError
from minesmith.support.text import listed

# A browser holds about ten bytes for each cell.
MOST_CELLS = 50_000_000
_PANEL_POINTS = 230
_PANEL_GAP = 14
_STATIC = Path(__file__).parent / "static"
# They make one module, and each may use at once what the earlier ones define.
_SCRIPTS = (
    "data", "chance", "grid", "board", "counting", "logic", "best_play", "game", "deal", "sprites", "view",
    "drawing", "gestures", "panel", "key", "exploring", "playing", "unfolding", "main",
)  # fmt: skip
_ARRAYS = {"bool": "Uint8Array", "uint8": "Uint8Array", "uint16": "Uint16Array", "int32": "Int32Array"}


def page_text(subjects: Sequence[Subject], options: FigureOptions, dealt: Mask | None = None) -> str:
    """`dealt` is the layout that came with the board."""
    subject = subjects[0]
    overlays = (options.outlines, options.marks, options.probabilities, options.hint, options.unfolding)
    still = (*overlays, options.coordinates, options.cases, options.solution, not options.labels)
    if len(subjects) == 1 and isinstance(subject, Position) and not any(still):
        view = view_of(subject)
        layouts = [view.mask(mines) for mines in options.layouts]
        if not layouts:
            own = subject.hidden_layout if isinstance(subject, Construction) else None
            return _explorer(view, options, own if dealt is None else dealt)
        if len(layouts) == 1 and not isinstance(subject, Gadget) and not layout_fault(view.board, layouts[0]):
            return _explorer(view, options, layouts[0])
    picture = svg_text(figure_scene(subjects, options))
    return filled("plain.html", title=printable(options.title or "Figure"), picture=picture)


def _explorer(view: BoardView, options: FigureOptions, layout: Mask | None) -> str:
    """`layout` has the mines of the first game, if they are not to be drawn at random."""
    manifest = view.subject.manifest if isinstance(view.subject, Construction) else None
    if view.board.cells.size > MOST_CELLS:
        raise LimitError(f"a page holds at most {MOST_CELLS:,} cells: draw a picture or a window instead")
    if options.circuit and not (manifest and manifest.source):
        raise InputError("the circuit needs a board with its manifest, and one that holds a circuit")
    _check_values(view, options)
    answer = answer_for(view, manifest) if manifest else None
    panel = Panel(view, options)
    data = looks_data(view, options) | game_data(view, options, layout, answer) | panel.data
    lesson = lesson_for(view.subject, "formula" if panel.formula else "circuit" if panel.circuit else None)
    rule = view.board.rule
    neighbours = neighbourhood_key(rule, options.colours)
    return filled(
        "explorer.html",
        title=printable(options.title or lesson.title),
        lesson=lesson,
        answer=answer,
        rule="" if rule.is_plain else printable(f"The rule ({rule.name}): {rule.description}"),
        panel=panel,
        neighbourhood=neighbours and svg_text(flowed(neighbours, _PANEL_POINTS, _PANEL_GAP, align=0.5)),
        data=data,
        packed=packed(data),
        style=(_STATIC / "explorer.css").read_text("utf-8"),
        script="\n".join((_STATIC / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
    )


def _check_values(view: BoardView, options: FigureOptions) -> None:
    """Refuse settings that the page could not show. It shows a circuit's inputs even if they fail."""
    subject = view.subject
    if options.values is None:
        return
    if not isinstance(subject, Construction) or subject.manifest.kind == "assembled":
        layout_for(view, options.values, options.seconds)
        return
    inputs = subject.manifest.inputs
    for name, bit in options.values.items():
        if name not in inputs:
            raise InputError(f"the board has no input {name!r}; its inputs: {listed(inputs)}")
        state = view.board[inputs[name]]
        if bit not in ((0, 1) if state == COVERED else (state == FLAG,)):
            raise InputError(f"the input {name!r} cannot be {bit} on this board")


def packed(data: Data) -> str:
    """JSON, a zero byte and then the arrays to which the JSON refers, compressed into letters and digits.

    A circuit goes as three numbers a gate: whether it is an XOR, and its operands.
    """
    arrays = bytearray()

    def encoded(value: Any) -> object:
        if isinstance(value, frozenset):
            return sorted(value)
        if isinstance(value, Circuit):
            return [number for gate in value.gates for number in (int(gate.operator == "xor"), *gate[1:])]
        start = len(arrays)
        arrays.extend(value.astype(value.dtype.newbyteorder("<")).tobytes())
        return {"array": _ARRAYS[value.dtype.name], "span": (start, len(arrays))}

    text = json.dumps(data, separators=(",", ":"), default=encoded)
    return base64.b64encode(zlib.compress(text.encode() + b"\0" + arrays)).decode()
