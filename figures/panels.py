"""The scene of a whole figure: a panel for each subject or layout, set in rows above one key."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.figures.board import gadget_notes, outlines, solver_overlays, wire_overlays
from minesmith.figures.board.board_scene import UNIT, board_scene
from minesmith.figures.board.geometry import extent
from minesmith.figures.board.layers import Layers, Priority
from minesmith.figures.board.neighbourhood import add_rule
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView, Position, view_of
from minesmith.figures.circuit.board_circuit import board_circuit, input_values
from minesmith.figures.circuit.circuit_scene import LabelledCircuit, circuit_scene
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import PAPER, shape
from minesmith.figures.scene.scene import Scene, beside, flowed, paragraph, scene_of, stacked
from minesmith.figures.subjects import Subject
from minesmith.gadgets.cases import cases_of
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Mask
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.placement.manual.assembly import Assembly
from minesmith.support.errors import InputError
from minesmith.support.text import counted

# A board, whose scale is still to be chosen, or a finished picture.
Panel = Layers | Scene

_GAP = 10.0
_PAGE = 720.0
_NARROWEST_KEY = 240.0
_NARROWEST_NOTES = 120.0
_NARROWEST_TITLE = 160.0
# The sizes of a cell that are tried where panels share a width.
_SHARED_UNITS = (UNIT, 12.5, 11.0, 9.5)
# A board with fewer cells than this is drawn whole, and so is one whose working part is a greater share.
_FEWEST_CROPPED = 2500
_GREATEST_SHARE = 0.25
_INSET_SIDE = 48.0
_BOARD_OPTIONS = ("window", "outlines", "marks", "coordinates", "cases")
_LAYOUT_OPTIONS = ("layouts", "probabilities", "peeks", "hint", "unfolding", "solution")


def figure_scene(subjects: Sequence[Subject], options: FigureOptions, unit: float | None = None) -> Scene:
    """A panel for each subject, or for each of its layouts. The options' width is met exactly."""
    panels = [panel for subject in subjects for panel in _panels(subject, options)]
    titles, width = options.titles, options.points
    if not titles and len(subjects) == len(panels) > 1:
        titles = [f"{one.name}, {one.grid.name} grid" if isinstance(one, Gadget) else "" for one in subjects]
    if len(titles) > len(panels):
        raise InputError(f"there are {len(titles)} titles for {len(panels)} panels")
    scene = arranged(panels, titles, width, unit)
    if options.title:
        scene = stacked([paragraph(options.title, width or max(scene.width, _NARROWEST_TITLE), 10), scene], 2)
    return scene.centred(width) if width else scene


def arranged(
    panels: Sequence[Panel], titles: Sequence[str], width: float | None, unit: float | None
) -> Scene:
    """Panels in rows. Boards share one scale and one key, and layouts of one board its notes."""
    boards = [panel for panel in panels if isinstance(panel, Layers)]
    is_one_board = len({layers.view for layers in boards}) == 1

    def titled(panel: Panel, title: str, size: float | None) -> Scene:
        picture = board_scene(panel, width, size) if isinstance(panel, Layers) else panel
        above = [paragraph(title, width or max(picture.width + 20, _NARROWEST_TITLE))] if title else []
        # Notes stay within their own picture's width, so that panels can stand side by side.
        notes = panel.notes if isinstance(panel, Layers) and not is_one_board else []
        return stacked([*above, picture, *legend.paragraphs(notes, max(picture.width, _NARROWEST_NOTES))], 1)

    def rows(size: float | None) -> Scene:
        scenes = [titled(panel, title, size) for panel, title in zip_longest(panels, titles)]
        room = width or max(_PAGE, sum(scene.width + _GAP for scene in scenes[:3]))
        return flowed(scenes, room, _GAP, align=0 if len(boards) == len(panels) else 0.5)

    if width and panels[1:] and not unit:
        # The fewest rows win, and then the largest cells.
        tries = {size: rows(size) for size in _SHARED_UNITS}
        body = tries[min(tries, key=lambda size: tries[size].height / size**1.2)]
    else:
        body = rows(unit)
    key = {matter: entries for layers in boards for matter, entries in layers.key.items()}
    notes = boards[0].notes if is_one_board else []
    below = legend.paragraphs([*notes, list(chain(*key.values()))], width or max(body.width, _NARROWEST_KEY))
    return stacked([body, *below], 1)


def _panels(subject: Subject, options: FigureOptions) -> list[Panel]:
    if isinstance(subject, Circuit | Formula):
        return [_circuit_panel(subject, options)]
    if options.cases and not isinstance(subject, Gadget):
        raise InputError("a table of cases needs a gadget")
    if isinstance(subject, Assembly):
        _refuse(options, ("circuit", "values"), "an assembly", "`construction_of` makes its board")
        draft = subject.draft()
        layers = layers_of(view_of(draft.picture, options.window), replace(options, outlines=False))
        outlines.add_draft(layers, draft)
        return [layers]
    return _board_panels(subject, options)


def _board_panels(subject: Position, options: FigureOptions) -> list[Panel]:
    cases = cases_of(subject) if options.cases and isinstance(subject, Gadget) else None
    working = _working_window(subject, options)
    view = view_of(cases.gadget if cases else subject, working or options.window)
    layouts: list[Any] = [view.mask(mines) for mines in options.layouts]
    if options.values is not None:
        layouts.append(solver_overlays.layout_for(view, options.values, options.seconds))
    panels: list[Panel] = []
    if options.circuit:
        manifest = _manifest(view, "the circuit needs")
        drawn = board_circuit(view, manifest, None if options.wires is False else options.colours)
        values = input_values(view, manifest, layouts[0]) if len(layouts) == 1 else None
        panels.append(circuit_scene(drawn, options.points, values, options.max_gates))
    for layout in layouts or [None]:
        layers = layers_of(view, options, layout)
        panels.append(layers)
        if working:
            _add_inset(layers)
        if cases:
            gadget_notes.add_cases(layers, cases)
    return panels


def layers_of(view: BoardView, options: FigureOptions, layout: Mask | None = None) -> Layers:
    """The layers of a view, with the overlays that the options ask for."""
    subject = view.subject
    layers = Layers(view, options.colours)
    layers.coordinates = options.coordinates or options.cases
    add_rule(layers)
    if view.board.mines is not None and (isinstance(subject, Board) or not options.labels):
        # Without the total, a puzzle may have no one answer.
        where = "in all" if view.window == view.board.bounds else "on the whole board"
        layers.notes.append([legend.words(f"{counted(view.board.mines, 'mine')} {where}, flags included")])
    has_signals = options.wires or not isinstance(subject, Board)
    # Wires are coloured unless labels are off, or another overlay needs the cells' fills.
    shaded = options.probabilities or options.unfolding or options.solution
    coloured = options.labels and not shaded if options.wires is None else options.wires
    if has_signals and coloured:
        wire_overlays.add_colours(layers)
    if options.outlines:
        outlines.add_outlines(layers, _manifest(view, "outlines need"))
    if options.peeks or (isinstance(subject, Gadget) and subject.peeks and options.labels):
        _add_peeks(layers)
    _add_play(layers, options, layout)
    if has_signals and options.labels:
        wire_overlays.add_names(layers, coloured=coloured)
    if isinstance(subject, Gadget) and options.labels and not options.probabilities:
        gadget_notes.add_definitions(layers, subject)
    if has_signals:
        wire_overlays.add_exits(layers, named=options.labels)
    for cell in options.marks:
        if not isinstance(subject, Gadget):
            view.board.require(cell)
        layers.rings.append(view.to_board(cell))
    return layers


def _add_play(layers: Layers, options: FigureOptions, layout: Mask | None) -> None:
    if options.probabilities:
        solver_overlays.add_probabilities(layers, options.seconds)
    if options.unfolding:
        solver_overlays.add_unfolding(layers, None if options.unfolding is True else options.unfolding)
    if options.hint:
        solver_overlays.add_hint(layers, options.seconds)
    if options.solution:
        solver_overlays.add_solution(layers, layout, options.seconds)
    elif layout is not None:
        solver_overlays.add_layout(layers, layout)


def _add_peeks(layers: Layers) -> None:
    shown = peek_numbers(layers.view)
    for cell, words in shown.items():
        layers.point_at(cell, words, Priority.PEEK)
    layers.explain("peek cell, and the number that it shows if it is safe" if shown else "no peek cells")


def _working_window(subject: Position, options: FigureOptions) -> Rectangle | None:
    """The window round all but the zeros of a board that is nearly all padding, unless one was asked for."""
    if options.window or isinstance(subject, Gadget):
        return None
    board = view_of(subject).board
    if board.cells.size < _FEWEST_CROPPED or not board.rule.counts_neighbours or not board.cells.any():
        return None
    xs, ys = (np.flatnonzero(board.cells.any(axis=axis)).tolist() for axis in (0, 1))
    start = [] if isinstance(options.unfolding, bool) else [options.unfolding]
    kept = [(xs[0], ys[0]), (xs[-1], ys[-1]), *options.marks, *start]
    window = Rectangle.around(kept).grown(2).within(board.bounds)
    return window if window.width * window.height <= _GREATEST_SHARE * board.cells.size else None


def _add_inset(layers: Layers) -> None:
    """Show where the window lies on the whole board."""
    board, theme = layers.view.board, layers.theme
    whole = extent(board.grid, board.bounds)
    part = layers.view.frame
    unit = _INSET_SIDE / max(whole.width, whole.height)
    inset = [
        shape(unit * whole.corners(), fill=PAPER, stroke=theme.edge, width=0.5, role="whole board"),
        shape(unit * part.corners(), fill=theme.accent, stroke=theme.accent, width=0.5, role="window"),
    ]
    size = f"{board.width:,} × {board.height:,}"
    words = legend.words(f"The whole board of {size} cells. Outside the part shown, all are zeros.", 150)
    layers.notes.append([beside([scene_of(inset), words], 4, 0.5)])


def _circuit_panel(source: Circuit | Formula, options: FigureOptions) -> Scene:
    _refuse(options, _BOARD_OPTIONS, "a circuit", "that needs a board")
    circuit, prefix = (source.circuit, source.prefix) if isinstance(source, Formula) else (source, ())
    # By default only the inputs are coloured.
    end = circuit.node_count if options.wires else circuit.first_gate
    coloured = () if options.wires is False else range(1, end)
    drawn = LabelledCircuit(circuit, prefix, {node: options.colours.pen(node - 1) for node in coloured})
    return circuit_scene(drawn, options.points, options.values, options.max_gates)


def _refuse(options: FigureOptions, names: Sequence[str], subject: str, advice: str) -> None:
    """Refuse these options, and those that need a layout."""
    for name in (*names, *_LAYOUT_OPTIONS):
        if getattr(options, name) not in (None, False, (), []):
            raise InputError(f"{subject} has no {name} to draw: {advice}")


def _manifest(view: BoardView, needing: str) -> Manifest:
    if not isinstance(view.subject, Construction):
        raise InputError(f"{needing} a board with its manifest")
    return view.subject.manifest
