"""The scene of a whole figure: a panel for each subject or layout, set in rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Protocol

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.figures.board import gadget_notes, solver_overlays, wire_overlays
from minesmith.figures.board.assembly_overlay import add_draft
from minesmith.figures.board.board_scene import board_scene, key_scenes
from minesmith.figures.board.inset import add_inset, working_window
from minesmith.figures.board.layers import Layers, plain_layers
from minesmith.figures.board.neighbourhood import needs_coordinates
from minesmith.figures.board.outlines import part_outlines
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.statement import add_rule, add_total
from minesmith.figures.board.view import BoardView, view_of
from minesmith.figures.circuit.board_circuit import board_circuit, input_values
from minesmith.figures.circuit.circuit_scene import LabelledCircuit, circuit_scene
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene.legend import paragraphs
from minesmith.figures.scene.scene import Scene, flowed, paragraph, stacked
from minesmith.figures.subjects import Subject
from minesmith.gadgets.cases import cases_of
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Mask
from minesmith.manifests.construction import Construction
from minesmith.placement.manual.assembly import Assembly
from minesmith.support.errors import InputError

_GAP = 10.0
_PAGE = 720.0
# Panels share a row while their cells keep this many points.
_COMFORTABLE = 9.5
_LARGEST_SHARED = 14.0
_LAYOUT_OPTIONS = ("layouts", "probabilities", "peeks", "hint", "unfolding", "solved")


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
    """Several panels as one scene. Boards share one scale and one key, and layouts of one board its notes."""
    boards = [panel for panel in panels if isinstance(panel, Layers)]
    shared_notes = []
    if len({layers.view for layers in boards}) == 1:
        shared_notes = boards[0].notes
        for layers in boards:
            layers.notes = []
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
    return stacked(
        [body, *paragraphs(shared_notes, width or body.width), *key_scenes(boards, width or body.width)], 2
    )


def _panels(subject: Subject, options: FigureOptions) -> list[Layers | Panel]:
    if isinstance(subject, Circuit | Formula):
        return [_circuit_panel(subject, options)]
    if options.cases and not isinstance(subject, Gadget):
        raise InputError("a table of cases needs a gadget")
    if isinstance(subject, Assembly):
        return [_assembly_layers(subject, options)]
    cases = cases_of(subject) if options.cases and isinstance(subject, Gadget) else None
    view = view_of(cases.gadget if cases else subject, options.window)
    working = _working_window(view, options)
    view = replace(view, window=working) if working else view
    layouts: list[Mask | None] = [view.mask(mines) for mines in options.layouts]
    if options.values is not None:
        layouts.append(solver_overlays.layout_for(view, options.values, options.seconds))
    if options.solved and options.dealt is not None and not layouts:
        layouts.append(view.mask(options.dealt))
    panels: list[Layers | Panel] = []
    if options.circuit:
        panels.append(_board_circuit_panel(view, options, layouts[0] if len(layouts) == 1 else None))
    for layout in layouts or [None]:
        panels.append(layers := layers_of(view, options))
        if working:
            add_inset(layers)
        if cases:
            gadget_notes.add_cases(layers, cases)
        if options.solved:
            solver_overlays.add_solution(layers, layout, options.seconds)
        elif layout is not None:
            solver_overlays.add_layout(layers, layout)
    return panels


def _working_window(view: BoardView, options: FigureOptions) -> Rectangle | None:
    """The part to show of a board that is nearly all padding, unless a window was asked for."""
    if options.window or isinstance(view.subject, Gadget):
        return None
    start = [] if isinstance(options.unfolding, bool) else [options.unfolding]
    return working_window(view.board, [*options.marks, *start])


def _assembly_layers(assembly: Assembly, options: FigureOptions) -> Layers:
    _refuse(
        options, _LAYOUT_OPTIONS + ("circuit", "values"), "an assembly", "`construction_of` makes its board"
    )
    draft = assembly.draft()
    layers = layers_of(view_of(draft.picture, options.window), replace(options, outlines=False))
    add_draft(layers, draft)
    return layers


def _refuse(options: FigureOptions, names: Sequence[str], subject: str, advice: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, False, (), []):
            raise InputError(f"{subject} has no {'solution' if name == 'solved' else name} to draw: {advice}")


def layers_of(view: BoardView, options: FigureOptions) -> Layers:
    """The layers of a view, with the overlays that the options ask for."""
    layers = plain_layers(view, options.theme)
    layers.coordinates = options.coordinates or options.cases or needs_coordinates(view.board.rule)
    add_rule(layers)
    if isinstance(view.subject, Board) or not options.labels:
        add_total(layers)
    if options.wires or not isinstance(view.subject, Board):
        _add_signals(layers, options)
    if options.outlines:
        manifest = _construction(view, "outlines need").manifest
        layers.outlines = cache(partial(part_outlines, manifest, view.window))
    if options.peeks or (isinstance(view.subject, Gadget) and view.subject.peeks and options.labels):
        wire_overlays.add_peeks(layers, peek_numbers(view))
    if options.probabilities:
        solver_overlays.add_probabilities(layers, options.seconds)
    if options.unfolding is not False:
        solver_overlays.add_unfolding(layers, None if options.unfolding is True else options.unfolding)
    if options.hint:
        solver_overlays.add_hint(layers, options.seconds)
    for cell in options.marks:
        if not isinstance(view.subject, Gadget):
            view.board.require(cell)
        layers.rings.append(view.to_board(cell))
    return layers


def _add_signals(layers: Layers, options: FigureOptions) -> None:
    """Wires are coloured unless labels are off, or another overlay needs the cells' fills."""
    shaded = options.probabilities or options.unfolding is not False or options.solved
    coloured = options.labels and not shaded if options.wires is None else options.wires
    if coloured:
        wire_overlays.add_colours(layers)
    if options.labels:
        wire_overlays.add_names(layers, coloured=coloured)
        if isinstance(layers.view.subject, Gadget) and not options.probabilities:
            gadget_notes.add_definitions(layers, layers.view.subject)
    wire_overlays.add_exits(layers, named=options.labels)


def _construction(view: BoardView, needing: str) -> Construction:
    if not isinstance(view.subject, Construction):
        raise InputError(f"{needing} a board with its manifest")
    return view.subject


def _circuit_panel(source: Circuit | Formula, options: FigureOptions) -> Panel:
    _refuse(
        options,
        ("window", "outlines", "marks", "coordinates", "cases", *_LAYOUT_OPTIONS),
        "a circuit",
        "that needs a board",
    )
    circuit = source.circuit if isinstance(source, Formula) else source
    nodes = range(1, circuit.first_gate if options.wires is None else circuit.node_count * options.wires)
    colours = {node: options.theme.pen(node - 1) for node in nodes}
    drawn = LabelledCircuit(circuit, source.prefix if isinstance(source, Formula) else (), colours)
    return partial(circuit_scene, drawn, values=options.values, max_gates=options.max_gates)


def _board_circuit_panel(view: BoardView, options: FigureOptions, layout: Mask | None) -> Panel:
    manifest = _construction(view, "the circuit needs").manifest
    drawn = board_circuit(view, manifest, None if options.wires is False else options.theme)
    values = None if layout is None else input_values(view, manifest, layout)
    return partial(circuit_scene, drawn, values=values, max_gates=options.max_gates)
