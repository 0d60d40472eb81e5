"""The figures of the set, in order, each with its caption."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.relation import relation_text
from minesmith.figures.board.board_scene import board_scene
from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.board.solver_overlays import add_layout
from minesmith.figures.board.view import view_of
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import figure_scene, layers_of
from minesmith.figures.paper.checks import GRID_WORDS, checked, require, verified
from minesmith.figures.paper.win_chart import measurements, table_text, win_chart
from minesmith.figures.render.formats import WIDTHS
from minesmith.figures.scene.scene import Scene, stacked
from minesmith.figures.theorem.diagrams import diagram_scene
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.theorems import NEEDS
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import layout_fault
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import SQUARE
from minesmith.manifests.construction import Construction
from minesmith.solver.games.solvability import solvable
from minesmith.solver.layouts import layouts
from minesmith.solver.play.best import play
from minesmith.solver.provable import Provable, provable
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import unfold
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Diagram
from minesmith.tiles.shipped import shipped_tiles

COLUMN, PAGE = WIDTHS["column"], WIDTHS["page"]
LEGEND = (
    "A cell marked x is a mine exactly when x is 1, and one marked x′ exactly when x is 0. "
    "Inner letters are defined beneath each gadget. "
    "Ports, inputs and outputs have heavy frames, and dots show where a wire goes on. Zeros are blank."
)
# The figures whose names begin with no grid's.
NAMES = (*NEEDS, "and-layouts", "and-cases", "unfolding", "five-cells", "win-probabilities")
_COMPOSED = "composed-crossover"
_GADGET_UNIT = 14.0
_PLAN_UNIT = 24.0
# Wires first, then logic.
_GADGETS = {
    "wire": "A wire",
    "curve": "A curve",
    "shifter": "A phase shifter",
    "inverter": "An inverter",
    "ballast": "Ballast, which evens out the mine total,",
    "splitter": "A splitter",
    "terminal": "A terminal",
    "constant": "A constant",
    "junction": "A junction",
    "and": "An AND gate",
    "adder": "An adder modulo 2",
    "clause": "A clause gadget",
    "crossover": "A crossover",
    "peek": "A peek",
}


class CaptionedFigure(NamedTuple):
    """One figure of the set."""

    section: str
    name: str
    caption: str
    scene: Scene
    # A board to explore in a page of its own.
    board: Construction | None = None
    # A chart's numbers, as CSV.
    data: str = ""


def gadget_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    """The principal gadgets of each catalogue, and the clause gadget that NP boards use."""
    for grid in GRID_WORDS:
        gadgets, section = catalogue(grid, variants=True), f"Gadgets on the {GRID_WORDS[grid]} grid"
        for name in dict.fromkeys([*_GADGETS, *catalogue(grid)]):
            if name != _COMPOSED and name in gadgets:
                gadget = checked(gadgets[name])
                scene = board_scene(layers_of(view_of(gadget), options), COLUMN, unit=_GADGET_UNIT)
                yield CaptionedFigure(
                    section, f"{grid.name}-{name}", _gadget_caption(gadget), scene.centred(COLUMN)
                )
    yield from _composition_figures(options)


def _gadget_caption(gadget: Gadget) -> str:
    assert gadget.relation
    kind = _GADGETS.get(gadget.name, f"The gadget {gadget.name}")
    what = f"{kind} on the {GRID_WORDS[gadget.grid]} grid"
    if gadget.peeks:
        guard, shown = gadget.relation.ports[:2]
        return f"{what}. A player who knows {guard} opens the safe ringed cell, and learns {shown}."
    relation = relation_text(gadget.relation)
    return f"{what}: {f'{gadget.relation.ports[0]} is free' if relation == 'free' else in_symbols(relation)}."


def _composition_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    section = "Gadgets at work"
    gate = checked(catalogue()["and"])
    rows = check_gadget(gate).row_layouts
    titles = [
        ", ".join(f"{port.name} = {bit}" for port, bit in zip(gate.ports, row, strict=True)) for row in rows
    ]
    scene = figure_scene([gate], replace(options, layouts=list(rows.values()), titles=titles), PAGE)
    caption = f"The AND gate has {len(rows)} layouts: just one for each pair of inputs."
    yield CaptionedFigure(section, "and-layouts", caption, scene)
    scene = figure_scene([gate], replace(options, cases=True), COLUMN)
    caption = "The AND gate checked by eye: the equations of the shaded numbers force its table of cases."
    yield CaptionedFigure(section, "and-cases", caption, scene)
    plan = crossover_plan()
    for grid in GRID_WORDS:
        scene = figure_scene([checked(catalogue(grid)[_COMPOSED])], options, PAGE)
        caption = (
            f"A crossover of three splitters and three adders on the {GRID_WORDS[grid]} grid. "
            "Adding c to a ⊕ c gives b = a, and adding a to it gives d = c. "
            "In the plan above it, a dot is a splitter, and no two wires cross."
        )
        yield CaptionedFigure(section, f"{grid.name}-{_COMPOSED}", caption, stacked([plan, scene]))


def crossover_plan() -> Scene:
    """The diagram by which tiles make a crossover, which has no crossing."""
    tile_set = shipped_tiles(SQUARE)
    assert tile_set
    diagram = Blocks(tile_set)["crossover-wens"]
    assert isinstance(diagram, Diagram)
    return diagram_scene(diagram, _PLAN_UNIT, "abcd")


def board_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    section, beside = "The constructions", replace(options, circuit=True)
    formula = "(a | b) & (~a | c) & (b ^ c)"
    board = verified("np", formula)
    caption = (
        f"Consistency is NP-complete: the board of {in_symbols(formula)}, with its gadgets named. "
        f"Its {solve(board.board).layouts} layouts are the satisfying assignments."
    )
    yield CaptionedFigure(
        section, "np", caption, figure_scene([board], replace(beside, outlines=True), PAGE), board
    )

    formula = "a & (b | c)"
    board = verified("count", formula)
    chance = solve(board.board).probabilities[board.manifest.outputs["f"]]
    caption = (
        f"Mine probabilities are #P-hard: on the board of f = {in_symbols(formula)}, "
        f"the output's cell is a mine with probability {chance}, which is Pr[f = 1]."
    )
    yield CaptionedFigure(
        section, "count", caption, figure_scene([board], replace(options, probabilities=True), PAGE), board
    )

    board = verified("pp", formula)
    caption = (
        f"Best play is PP-hard: the board of f = {in_symbols(formula)}. Whoever guesses f learns "
        "every input from the peeks, so best play bets on the likelier value "
        f"and wins with probability {play(board.board).win}."
    )
    yield CaptionedFigure(
        section, "pp", caption, figure_scene([board], replace(beside, peeks=True), PAGE), board
    )

    formula = "y ^ x"
    board = verified("pspace", f"exists y; random x: {formula}")
    caption = (
        f"Best play is PSPACE-hard: the board of f = {in_symbols(formula)}, where the player chooses y by "
        "guessing it, and only then sees the random x. "
        "The last peek shows u = c ∧ f, so the coin c need not be guessed if f holds. "
        f"Best play wins with probability {play(board.board).win}."
    )
    yield CaptionedFigure(
        section, "pspace", caption, figure_scene([board], replace(beside, peeks=True), PAGE), board
    )
    yield _inference_figure(section, beside)
    yield _solvable_figure(section, beside)
    yield _unfolding_figure(section, options)


def _inference_figure(section: str, options: FigureOptions) -> CaptionedFigure:
    formula = "a & b"
    board = verified("inference", formula)
    forced, target = provable(board.board), board.manifest.target
    assert target
    require(forced == Provable((), ()), "the inference board gives a cell away")
    caption = (
        f"Inference is coNP-complete: the board of f = {in_symbols(formula)}, with a mask e for each clause. "
        "The ringed cell of o can be a mine exactly when f is satisfiable. Here it is, so no covered cell is "
        "provable. Cells that a gate would give away in either case have been opened or flagged."
    )
    scene = figure_scene([board], replace(options, marks=[target]), PAGE)
    return CaptionedFigure(section, "inference", caption, scene, board)


def _solvable_figure(section: str, options: FigureOptions) -> CaptionedFigure:
    formula = "a & ~b"
    board = verified("solvable", formula)
    assert board.hidden_layout is not None
    outcome = solvable(board.board, board.hidden_layout)
    require(not outcome, "the game of a satisfiable formula needs no guess")
    caption = (
        f"Winning without a guess is coNP-complete: the board of f = {in_symbols(formula)}, with o = f ∧ s. "
        "Were f unsatisfiable, the peek cells for o = 0 would be provably safe, and would show every input. "
        "It is not, so the player must guess."
    )
    scene = figure_scene([board], replace(options, peeks=True), PAGE)
    return CaptionedFigure(section, "solvable", caption, scene, board)


def _unfolding_figure(section: str, options: FigureOptions) -> CaptionedFigure:
    board = verified("pp", "a & b", one_click=True)
    assert board.manifest.start
    unfolding = unfold(board.board, board.manifest.start)
    require(unfolding.complete, "the one-click board does not unfold")
    caption = (
        f"One click on a covered board, and {unfolding.steps} steps of local reasoning, "
        "reach the whole PP board of a ∧ b. Each region that wires enclose is entered across a wire."
    )
    return CaptionedFigure(
        section, "unfolding", caption, figure_scene([board], replace(options, unfolding=True), PAGE)
    )


def probability_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    section, board = "Probabilities", parse_board("7x1x2\nH1H1HHH")
    found, chances = list(layouts(board)), solve(board).probabilities
    require(not any(layout_fault(board, one) for one in found), "a layout of the five cells is none")
    counted = {(x, y): Fraction(sum(int(one[y, x]) for one in found), len(found)) for x, y in chances}
    require(counted == dict(chances), "the five cells' probabilities are not the shares of their layouts")
    boards = [layers_of(view_of(board), options) for _ in found]
    for layers, layout in zip(boards, found, strict=True):
        add_layout(layers, layout)
    panels = [board_scene(layers, COLUMN, key=False) for layers in boards]
    panels.append(figure_scene([board], replace(options, probabilities=True), COLUMN))
    caption = (
        f"Five covered cells hold two mines in {len(found)} ways. The cell between the numbers is a mine "
        f"with probability {chances[2, 0]}, not 1/2, since cells that touch no number count too."
    )
    yield CaptionedFigure(section, "five-cells", caption, stacked(panels))
    measured = list(measurements())
    caption = (
        f"The chance of winning under best play, found by exact search on {len(measured)} verified boards. "
        "Each equals its theorem's value as a fraction: max(p, 1 − p) on a PP board, and on a PSPACE board "
        "(1 + v)/2, halved for each of its e chosen variables."
    )
    scene = win_chart(measured, options.theme).centred(PAGE)
    yield CaptionedFigure(section, "win-probabilities", caption, scene, data=table_text(measured))
