"""From subjects and the options of `draw` to one scene."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.figures.board import solver_overlays, wire_overlays
from minesmith.figures.board.outlines import part_outlines
from minesmith.figures.board.painting import Painting, plain_painting
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.plate import Mines, Plate, plate_of
from minesmith.figures.board.scene import board_scene, key_scene
from minesmith.figures.circuit.scene import MAX_GATES, circuit_scene
from minesmith.figures.scene.scene import Scene, flowed, paragraph, stacked
from minesmith.figures.scene.theme import THEMES, Theme
from minesmith.figures.subjects import Subject
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS
from minesmith.support.errors import InputError

_GAP = 10.0
_PAGE = 720.0
# Panels share a row while their cells keep this many points.
_COMFORTABLE = 9.5
_LARGEST_SHARED = 14.0


@dataclass(frozen=True)
class Look:
    """The options of `draw` that decide what a figure shows."""

    theme: Theme = THEMES["colour"]
    window: tuple[int, int, int, int] | None = None
    wires: bool | None = None
    outlines: bool = False
    circuit: bool = False
    values: Mapping[str, int] | None = None
    layouts: Sequence[Mines] = ()
    titles: Sequence[str] = ()
    marks: Collection[Cell] = ()
    probabilities: bool = False
    peeks: bool = False
    hint: bool = False
    unfolding: bool | Cell = False
    seconds: float | None = SECONDS
    max_gates: int = MAX_GATES


class Panel(Protocol):
    def __call__(self, width: float | None, *, title: str) -> Scene: ...


def figure_scene(subjects: Sequence[Subject], look: Look, width: float | None, title: str = "") -> Scene:
    """A panel for each subject, or for each of its layouts, in rows. With a width, exactly that wide."""
    panels = [panel for subject in subjects for panel in _panels(subject, look)]
    titles = list(look.titles) or [
        _own_title(subject) for subject in subjects if len(subjects) == len(panels) > 1
    ]
    if len(titles) > len(panels):
        raise InputError(f"there are {len(titles)} titles for {len(panels)} panels")
    titles += [""] * (len(panels) - len(titles))
    scene = _in_rows(panels, titles, width) if panels[1:] else _drawn(panels[0], width, titles[0])
    if title:
        scene = stacked([paragraph(title, width or max(scene.width, 160), 10), scene], 2)
    return scene.centred(width) if width else scene


def _own_title(subject: Subject) -> str:
    return f"{subject.name}, {subject.grid.name} grid" if isinstance(subject, Gadget) else ""


def _drawn(panel: Painting | Panel, width: float | None, title: str) -> Scene:
    return (
        board_scene(panel, width, title=title) if isinstance(panel, Painting) else panel(width, title=title)
    )


def _in_rows(panels: Sequence[Painting | Panel], titles: Sequence[str], width: float | None) -> Scene:
    """Panels of cells share one scale, and one key."""
    paintings = [panel for panel in panels if isinstance(panel, Painting)]

    align = 0.0 if len(paintings) == len(panels) else 0.5

    def at(unit: float | None) -> list[Scene]:
        return [
            board_scene(panel, width, title=title, unit=unit, key=False)
            if isinstance(panel, Painting)
            else panel(width, title=title)
            for panel, title in zip(panels, titles, strict=True)
        ]

    if width is None:
        scenes = at(None)
        body = flowed(scenes, max(_PAGE, sum(scene.width + _GAP for scene in scenes[:3])), _GAP, align=align)
    else:
        units = np.linspace(_LARGEST_SHARED, _COMFORTABLE, 4).tolist()
        tries = [flowed(at(unit), width, _GAP, align=align) for unit in units]
        # The fewest rows win, and then the largest cells.
        body = min(zip(tries, units, strict=True), key=lambda one: one[0].height / one[1] ** 1.2)[0]
    keyed = max(paintings, key=lambda painting: len(painting.key), default=None)
    return stacked([body, key_scene(keyed, width or body.width)], 2) if keyed and keyed.key else body


def _panels(subject: Subject, look: Look) -> list[Painting | Panel]:
    if isinstance(subject, Circuit | Formula):
        return [_circuit_panel(subject, look)]
    plate = plate_of(subject, look.window)
    layouts = [plate.mask(mines) for mines in look.layouts]
    if look.values is not None:
        layouts.append(solver_overlays.layout_for(plate, look.values, look.seconds))
    paintings = [painted(plate, look) for _ in range(len(layouts) or 1)]
    for painting, layout in zip(paintings, layouts, strict=False):
        solver_overlays.paint_layout(painting, layout)
    return [*([_source_panel(plate, look)] if look.circuit else []), *paintings]


def painted(plate: Plate, look: Look) -> Painting:
    subject = plate.subject
    painting = plain_painting(plate, look.theme)
    if look.wires or not isinstance(subject, Board):
        shaded = look.probabilities or look.unfolding is not False
        wire_overlays.paint_wires(painting, coloured=not shaded if look.wires is None else look.wires)
        wire_overlays.paint_exits(painting)
    if look.outlines:
        manifest = _construction(plate, "outlines need").manifest
        painting.outlines = cache(partial(part_outlines, manifest, plate.view))
    if look.peeks or isinstance(subject, Gadget) and subject.peeks:
        wire_overlays.paint_peeks(painting, peek_numbers(plate))
    if look.probabilities:
        solver_overlays.paint_probabilities(painting, look.seconds)
    if look.unfolding is not False:
        solver_overlays.paint_unfolding(painting, None if look.unfolding is True else look.unfolding)
    if look.hint:
        solver_overlays.paint_hint(painting, look.seconds)
    for cell in look.marks if not isinstance(subject, Gadget) else ():
        plate.board[cell]
    painting.rings += map(plate.own, look.marks)
    return painting


def _construction(plate: Plate, needing: str) -> Construction:
    if not isinstance(plate.subject, Construction):
        raise InputError(f"{needing} a board with its manifest")
    return plate.subject


def _circuit_panel(source: Circuit | Formula, look: Look) -> Panel:
    for option in ("window", "outlines", "layouts", "marks", "probabilities", "peeks", "hint", "unfolding"):
        if getattr(look, option) not in (None, False, (), []):
            raise InputError(f"a circuit has no {option} to draw: that needs a board")
    circuit = source.circuit if isinstance(source, Formula) else source
    nodes = range(1, circuit.first_gate if look.wires is None else circuit.node_count * look.wires)
    colours = {node: look.theme.pen(node - 1) for node in nodes}
    return partial(
        circuit_scene, source, colours=colours, names={}, values=look.values, max_gates=look.max_gates
    )


def _source_panel(plate: Plate, look: Look) -> Panel:
    """The circuit of a construction, with each signal in the colour of its wire."""
    manifest = _construction(plate, "the circuit needs").manifest
    if manifest.source is None:
        raise InputError("the board was assembled by hand, and its manifest holds no circuit")
    wiring = plate.wiring
    placed = {
        node: literal for node, literal in manifest.steps if literal > 1 and literal >> 1 in wiring.names
    }
    colours = {
        node: look.theme.pen(wiring.hues[one >> 1]) for node, one in placed.items() if look.wires is not False
    }
    symbols = {
        node: wiring.names.symbol(one) for node, one in placed.items() if one >> 1 not in wiring.names.given
    }
    source = Formula(manifest.prefix, manifest.source) if manifest.prefix else manifest.source
    fixed = {name: value for name, value in manifest.options.fix.items() if name in manifest.source.inputs}
    values = None if look.values is None else {**fixed, **look.values}
    return partial(
        circuit_scene, source, colours=colours, names=symbols, values=values, max_gates=look.max_gates
    )
