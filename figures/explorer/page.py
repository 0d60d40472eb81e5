"""A figure as one HTML file that needs nothing else: an explorer for a board, or else the picture."""

import html
import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from minesmith.circuits.relation import relation_text
from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.board.neighbourhood import neighbourhood_key
from minesmith.figures.board.solver_overlays import layout_for
from minesmith.figures.board.view import BoardView, Position, view_of
from minesmith.figures.explorer.answers import answer_for
from minesmith.figures.explorer.circuit_data import schematic
from minesmith.figures.explorer.lessons import lesson_for, size_text
from minesmith.figures.explorer.packing import Data
from minesmith.figures.explorer.page_data import page_data
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.scene.scene import flowed
from minesmith.figures.subjects import Subject
from minesmith.figures.templates import filled
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import layout_fault
from minesmith.grids.rule import COVERED, FLAG, Mask, Rule
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError, LimitError
from minesmith.support.text import listed

# A browser holds five bytes for each cell.
MOST_CELLS = 50_000_000
_PANEL_POINTS = 230
_PANEL_GAP = 14
_SCRIPTS = (
    "dom", "chance", "rule", "board", "counting", "best_play", "logic", "game", "deal", "sprites", "view",
    "outlines", "gestures", "circuit", "signals", "key", "states", "quiz", "memory", "commentary",
    "exploring", "playing", "unfolding", "main",
)  # fmt: skip


def page_text(subjects: Sequence[Subject], options: FigureOptions, dealt: Mask | None = None) -> str:
    subject, title = subjects[0], options.title or ""
    overlays = (options.outlines, options.marks, options.probabilities, options.hint, options.unfolding)
    still = (*overlays, options.coordinates, options.cases, options.solution, not options.labels)
    if len(subjects) == 1 and isinstance(subject, Position) and not any(still):
        view = view_of(subject)
        layouts = [view.mask(mines) for mines in options.layouts]
        if not layouts or _is_one_game(view, layouts):
            return _explorer(view, options, _hidden_mines(view, options, dealt), title)
    picture = svg_text(figure_scene(subjects, options))
    return filled("plain.html", title=printable(title or "Figure"), picture=picture)


def _is_one_game(view: BoardView, layouts: Sequence[Mask]) -> bool:
    return (
        len(layouts) == 1
        and not isinstance(view.subject, Gadget)
        and not layout_fault(view.board, layouts[0])
    )


def _hidden_mines(view: BoardView, options: FigureOptions, dealt: Mask | None) -> Mask | None:
    """The layout that was asked for, or else the one that was dealt with the board."""
    own = view.subject.hidden_layout if isinstance(view.subject, Construction) else None
    return next((view.mask(one) for one in (*options.layouts, dealt, own) if one is not None), None)


def _explorer(view: BoardView, options: FigureOptions, layout: Mask | None, title: str) -> str:
    subject = view.subject
    if view.board.cells.size > MOST_CELLS:
        raise LimitError(f"a page holds at most {MOST_CELLS:,} cells: draw a picture or a window instead")
    manifest = subject.manifest if isinstance(subject, Construction) else None
    if options.circuit and not (manifest and manifest.source):
        raise InputError("the circuit needs a board with its manifest, and one that holds a circuit")
    if options.values is not None:
        _check_values(view, options.values, options.seconds)
    answer = answer_for(view, manifest) if manifest else None
    data = page_data(view, options, layout, answer)
    circuit, data["schematic"] = schematic(view, manifest, options) if manifest else ("", None)
    neighbours = neighbourhood_key(view.board.rule, options.colours)
    has_formula = any(output["terms"] for output in (data.get("formula") or {}).get("outputs", ()))
    lesson = lesson_for(subject, "formula" if has_formula else "circuit" if circuit else None)
    words = {
        "title": title or lesson.title,
        "size": size_text(subject),
        "rule": _rule_text(view.board.rule),
        "setting": lesson.setting,
        "relation": _relation(subject) if isinstance(subject, Gadget) else "",
        "task": lesson.task,
        "question": lesson.question if answer else "",
        "answer": answer.text if answer else "",
        "theorem": lesson.theorem,
    }
    return Template(_asset("explorer.html")).substitute(
        {name: escaped(text) for name, text in words.items()},
        proof="".join(f"<p>{escaped(paragraph)}</p>" for paragraph in lesson.proof),
        primer="" if data["wiring"] else "hidden",
        circuit=circuit,
        neighbourhood=svg_text(flowed(neighbours, _PANEL_POINTS, _PANEL_GAP, align=0.5))
        if neighbours
        else "",
        style=_asset("explorer.css"),
        data=_as_json(data),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def _rule_text(rule: Rule) -> str:
    return "" if rule.is_plain else f"The rule ({rule.name}): {rule.description}"


def _relation(gadget: Gadget) -> str:
    """The relation that a gadget's numbers force on its ports."""
    return in_symbols(relation_text(check_gadget(gadget, unfolding=False).relation))


def _as_json(data: Data) -> str:
    """The data with its fingerprint, by which a page that was made again forgets the old one's game."""
    fingerprint = zlib.crc32(json.dumps(data).encode())
    text = json.dumps(data | {"fingerprint": fingerprint}, separators=(",", ":"))
    # With no < in it, no name can end the script element or begin a comment.
    return text.replace("<", r"\u003c")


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


def escaped(words: str) -> str:
    return html.escape(printable(words))


def _asset(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")
