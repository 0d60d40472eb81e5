"""The scene of a whole figure: a panel for each subject or layout, set in rows."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Protocol

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.figures.board import solver_overlays, wire_overlays
from minesmith.figures.board.board_scene import board_scene, key_scene
from minesmith.figures.board.layers import Layers, plain_layers
from minesmith.figures.board.outlines import part_outlines
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView, view_of
from minesmith.figures.circuit.circuit_scene import circuit_scene
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene.scene import Scene, flowed, paragraph, stacked
from minesmith.figures.subjects import Subject
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError

_GAP = 10.0
_PAGE = 720.0
# Panels share a row while their cells keep this many points.
_COMFORTABLE = 9.5
_LARGEST_SHARED = 14.0


class Panel(Protocol):
    """A panel that is no board, as a function from its greatest width to its scene."""

    def __call__(self, width: float | None, *, title: str) -> Scene: ...


def figure_scene(
    subjects: Sequence[Subject], options: FigureOptions, width: float | None, title: str = ""
) -> Scene:
    """A panel for each subject, or for each of its layouts, in rows. A `width` is met exactly."""
    panels = [panel for subject in subjects for panel in _panels(subject, options)]
    titles = list(options.titles) or [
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


def _drawn(panel: Layers | Panel, width: float | None, title: str) -> Scene:
    return board_scene(panel, width, title=title) if isinstance(panel, Layers) else panel(width, title=title)


def _in_rows(panels: Sequence[Layers | Panel], titles: Sequence[str], width: float | None) -> Scene:
    """Several panels as one scene. Boards share one scale and one key."""
    boards = [panel for panel in panels if isinstance(panel, Layers)]

    align = 0.0 if len(boards) == len(panels) else 0.5

    def at(unit: float | None) -> list[Scene]:
        return [
            board_scene(panel, width, title=title, unit=unit, key=False)
            if isinstance(panel, Layers)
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
    keyed = max(boards, key=lambda layers: len(layers.key), default=None)
    return stacked([body, key_scene(keyed, width or body.width)], 2) if keyed and keyed.key else body


def _panels(subject: Subject, options: FigureOptions) -> list[Layers | Panel]:
    if isinstance(subject, Circuit | Formula):
        return [_circuit_panel(subject, options)]
    view = view_of(subject, options.window)
    layouts = [view.mask(mines) for mines in options.layouts]
    if options.values is not None:
        layouts.append(solver_overlays.layout_for(view, options.values, options.seconds))
    boards = [layers_of(view, options) for _ in range(len(layouts) or 1)]
    for layers, layout in zip(boards, layouts, strict=False):
        solver_overlays.add_layout(layers, layout)
    return [*([_source_panel(view, options)] if options.circuit else []), *boards]


def layers_of(view: BoardView, options: FigureOptions) -> Layers:
    """The layers of a view, with the overlays that the options ask for."""
    subject = view.subject
    layers = plain_layers(view, options.theme)
    if options.wires or not isinstance(subject, Board):
        shaded = options.probabilities or options.unfolding is not False
        wire_overlays.add_wires(layers, coloured=not shaded if options.wires is None else options.wires)
        wire_overlays.add_exits(layers)
    if options.outlines:
        manifest = _construction(view, "outlines need").manifest
        layers.outlines = cache(partial(part_outlines, manifest, view.window))
    if options.peeks or (isinstance(subject, Gadget) and subject.peeks):
        wire_overlays.add_peeks(layers, peek_numbers(view))
    if options.probabilities:
        solver_overlays.add_probabilities(layers, options.seconds)
    if options.unfolding is not False:
        solver_overlays.add_unfolding(layers, None if options.unfolding is True else options.unfolding)
    if options.hint:
        solver_overlays.add_hint(layers, options.seconds)
    for cell in options.marks:
        if not isinstance(subject, Gadget):
            view.board.require(cell)
        layers.rings.append(view.to_board(cell))
    return layers


def _construction(view: BoardView, needing: str) -> Construction:
    if not isinstance(view.subject, Construction):
        raise InputError(f"{needing} a board with its manifest")
    return view.subject


def _circuit_panel(source: Circuit | Formula, options: FigureOptions) -> Panel:
    for option in ("window", "outlines", "layouts", "marks", "probabilities", "peeks", "hint", "unfolding"):
        if getattr(options, option) not in (None, False, (), []):
            raise InputError(f"a circuit has no {option} to draw: that needs a board")
    circuit = source.circuit if isinstance(source, Formula) else source
    nodes = range(1, circuit.first_gate if options.wires is None else circuit.node_count * options.wires)
    colours = {node: options.theme.pen(node - 1) for node in nodes}
    return partial(
        circuit_scene, source, colours=colours, names={}, values=options.values, max_gates=options.max_gates
    )


def _source_panel(view: BoardView, options: FigureOptions) -> Panel:
    """The circuit of a construction, with each signal in the colour of its wire."""
    manifest = _construction(view, "the circuit needs").manifest
    if manifest.source is None:
        raise InputError("the board was assembled by hand, and its manifest holds no circuit")
    signals = view.signals
    placed = {
        node: literal for node, literal in manifest.steps if literal > 1 and literal >> 1 in signals.names
    }
    colours = {
        node: options.theme.pen(signals.hues[one >> 1])
        for node, one in placed.items()
        if options.wires is not False
    }
    symbols = {
        node: signals.names.symbol(one) for node, one in placed.items() if one >> 1 not in signals.names.given
    }
    source = Formula(manifest.prefix, manifest.source) if manifest.prefix else manifest.source
    fixed = {name: value for name, value in manifest.options.fix.items() if name in manifest.source.inputs}
    values = None if options.values is None else {**fixed, **options.values}
    return partial(
        circuit_scene, source, colours=colours, names=symbols, values=values, max_gates=options.max_gates
    )
