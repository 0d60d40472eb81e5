"""The figures of the set, in order, each with its caption."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from minesmith.circuits.relation import relation_text
from minesmith.figures.board.board_scene import LARGEST_UNIT, UNIT
from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.options import WIDTHS, FigureOptions
from minesmith.figures.panels import figure_scene
from minesmith.figures.paper.checks import GRID_WORDS, checked, require, verified
from minesmith.figures.paper.win_chart import measurements, table_text, win_chart
from minesmith.figures.scene.scene import Scene, stacked
from minesmith.figures.subjects import Subject
from minesmith.figures.templates import in_words
from minesmith.figures.theorem.diagrams import diagram_scene
from minesmith.figures.theorem.plates import WIDTH, essential, tile_pictures, tile_plates
from minesmith.figures.theorem.rule_plate import rule_scene
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.theorems import NEEDS
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.background import EMPTY
from minesmith.grids.board import layout_fault
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import BUILT_IN_GRIDS, SQUARE
from minesmith.grids.rule import PLAIN, Rule
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.manifests.construction import Construction
from minesmith.solver.games.solvability import solvable
from minesmith.solver.layouts import layouts
from minesmith.solver.play.best import play
from minesmith.solver.provable import Provable, provable
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import unfold
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Diagram
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.shipped import shipped_tiles

# The figures whose names begin with no grid's.
NAMES = (*NEEDS, "and-layouts", "and-cases", "unfolding", "five-cells", "win-probabilities")
_COMPOSED = "composed-crossover"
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


def _scene(subject: Subject, options: FigureOptions, unit: float | None = None, **more: Any) -> Scene:
    """A figure at the width of a page, unless another is given."""
    return figure_scene([subject], replace(options, **{"width": "page", **more}), unit)


def gadget_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    """The principal gadgets of each catalogue, the clause gadget that NP boards use, and gadgets at work."""
    for grid, word in GRID_WORDS.items():
        gadgets = catalogue(grid, variants=True)
        section = f"Gadgets on the {word} grid"
        for name in dict.fromkeys([*_GADGETS, *catalogue(grid)]):
            if name != _COMPOSED and name in gadgets:
                scene = _scene(checked(gadgets[name]), options, UNIT, width="column")
                yield CaptionedFigure(section, f"{grid.name}-{name}", _gadget_caption(gadgets[name]), scene)

    section = "Gadgets at work"
    gate = checked(catalogue()["and"])
    rows = check_gadget(gate).row_layouts
    titles = ["a = {}, b = {}, c = {}".format(*row) for row in rows]
    scene = _scene(gate, options, layouts=list(rows.values()), titles=titles)
    caption = f"The AND gate has {len(rows)} layouts: just one for each pair of inputs."
    yield CaptionedFigure(section, "and-layouts", caption, scene)
    caption = "The AND gate checked by eye: the equations of the shaded numbers force its table of cases."
    yield CaptionedFigure(section, "and-cases", caption, _scene(gate, options, cases=True, width="column"))
    plan = crossover_plan()
    for grid, word in GRID_WORDS.items():
        scene = _scene(checked(catalogue(grid)[_COMPOSED]), options)
        caption = (
            f"A crossover of three splitters and three adders on the {word} grid. "
            "Adding c to a ⊕ c gives b = a, and adding a to it gives d = c. "
            "In the plan above it, a dot is a splitter, and no two wires cross."
        )
        yield CaptionedFigure(section, f"{grid.name}-{_COMPOSED}", caption, stacked([plan, scene]))


def _gadget_caption(gadget: Gadget) -> str:
    assert gadget.relation
    what = f"{_GADGETS.get(gadget.name, f'The gadget {gadget.name}')} on the {GRID_WORDS[gadget.grid]} grid"
    if gadget.peeks:
        guard, shown = gadget.relation.ports[:2]
        return f"{what}. A player who knows {guard} opens the safe ringed cell, and learns {shown}."
    relation = relation_text(gadget.relation)
    if relation == "free":
        relation = f"{gadget.relation.ports[0]} is free"
    return f"{what}: {in_symbols(relation)}."


def crossover_plan() -> Scene:
    """The diagram by which tiles make a crossover, which has no crossing."""
    tile_set = shipped_tiles(SQUARE)
    assert tile_set
    diagram = Blocks(tile_set)["crossover-wens"]
    assert isinstance(diagram, Diagram)
    return diagram_scene(diagram, _PLAN_UNIT, "abcd")


def board_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    section = "The constructions"

    def figure(built: Construction, caption: str, **shown: Any) -> CaptionedFigure:
        return CaptionedFigure(
            section, built.manifest.kind, in_symbols(caption), _scene(built, options, **shown), built
        )

    formula = "(a | b) & (~a | c) & (b ^ c)"
    built = verified("np", formula)
    caption = (
        f"Consistency is NP-complete: the board of {formula}, with its gadgets named. "
        f"Its {solve(built.board).layouts} layouts are the satisfying assignments."
    )
    yield figure(built, caption, circuit=True, outlines=True)

    formula = "a & (b | c)"
    built = verified("count", formula)
    chance = solve(built.board).probabilities[built.manifest.outputs["f"]]
    caption = (
        f"Mine probabilities are #P-hard: on the board of f = {formula}, "
        f"the output's cell is a mine with probability {chance}, which is Pr[f = 1]."
    )
    yield figure(built, caption, probabilities=True)

    built = verified("pp", formula)
    caption = (
        f"Best play is PP-hard: the board of f = {formula}. Whoever guesses f learns every input from the "
        f"peeks, so best play bets on the likelier value and wins with probability {play(built.board).win}."
    )
    yield figure(built, caption, circuit=True, peeks=True)

    built = verified("pspace", "exists y; random x: y ^ x")
    caption = (
        "Best play is PSPACE-hard: the board of f = y ^ x, where the player chooses y by guessing it, and "
        "only then sees the random x. The last peek shows u = c & f, so the coin c need not be guessed if f "
        f"holds. Best play wins with probability {play(built.board).win}."
    )
    yield figure(built, caption, circuit=True, peeks=True)

    formula = "a & b"
    built = verified("inference", formula)
    require(provable(built.board) == Provable((), ()), "the inference board gives a cell away")
    caption = (
        f"Inference is coNP-complete: the board of f = {formula}, with a mask e for each clause. "
        "The ringed cell of o can be a mine exactly when f is satisfiable. Here it is, so no covered cell is "
        "provable. Cells that a gate would give away in either case have been opened or flagged."
    )
    yield figure(built, caption, circuit=True, marks=[built.manifest.target])

    formula = "a & ~b"
    built = verified("solvable", formula)
    assert built.hidden_layout is not None
    require(
        not solvable(built.board, built.hidden_layout), "the game of a satisfiable formula needs no guess"
    )
    caption = (
        f"Winning without a guess is coNP-complete: the board of f = {formula}, with o = f & s. "
        "Were f unsatisfiable, the peek cells for o = 0 would be provably safe, and would show every input. "
        "It is not, so the player must guess."
    )
    yield figure(built, caption, circuit=True, peeks=True)

    built = verified("pp", "a & b", one_click=True)
    assert built.manifest.start
    unfolding = unfold(built.board, built.manifest.start)
    require(unfolding.complete, "the one-click board does not unfold")
    caption = (
        f"One click on a covered board, and {unfolding.steps} steps of local reasoning, "
        "reach the whole PP board of a ∧ b. Each region that wires enclose is entered across a wire."
    )
    yield CaptionedFigure(section, "unfolding", caption, _scene(built, options, unfolding=True))


def probability_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    section = "Probabilities"
    board = parse_board("7x1x2\nH1H1HHH")
    found = list(layouts(board))
    chances = solve(board).probabilities
    require(not any(layout_fault(board, one) for one in found), "a layout of the five cells is none")
    mines = np.sum(found, axis=0).tolist()
    counted = {(x, y): Fraction(mines[y][x], len(found)) for x, y in chances}
    require(counted == dict(chances), "the five cells' probabilities are not the shares of their layouts")
    above = _scene(board, options, LARGEST_UNIT, width="column", layouts=found)
    below = _scene(board, options, width="column", probabilities=True)
    caption = (
        f"Five covered cells hold two mines in {len(found)} ways. The cell between the numbers is a mine "
        f"with probability {chances[2, 0]}, not 1/2, since cells that touch no number count too."
    )
    yield CaptionedFigure(section, "five-cells", caption, stacked([above, below]))
    measured = list(measurements())
    caption = (
        f"The chance of winning under best play, found by exact search on {len(measured)} verified boards. "
        "Each equals its theorem's value as a fraction: max(p, 1 − p) on a PP board, and on a PSPACE board "
        "(1 + v)/2, halved for each of its e chosen variables."
    )
    scene = win_chart(measured, options.colours).centred(WIDTHS["page"])
    yield CaptionedFigure(section, "win-probabilities", caption, scene, data=table_text(measured))


def grid_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    for grid in BUILT_IN_GRIDS:
        yield from _variant_figures("Grids", grid, f"the {grid} grid", rule_named(grid=grid), options)


def rule_figures(options: FigureOptions) -> Iterator[CaptionedFigure]:
    for name in built_in_rules():
        if name != PLAIN:
            yield from _variant_figures(
                "Rules", f"square-{name}", f"the rule {name}", rule_named(name), options
            )


def _variant_figures(
    section: str, stem: str, words: str, rule: Rule, options: FigureOptions
) -> Iterator[CaptionedFigure]:
    """A rule by an example, and the tiles that are shipped for it."""
    tile_set = shipped_tiles(rule)
    scene = rule_scene(rule, tile_set.frame.background if tile_set else EMPTY, options.colours, WIDTH)
    caption = (
        f"{words.capitalize()}. {rule.description} The clue of a cell with a dot reads the tinted cells."
    )
    yield CaptionedFigure(section, f"{stem}-rule", caption, scene)
    if tile_set is not None:
        report = check_tiles(tile_set)
        require(bool(report), f"the tiles of {words}")
        proved = in_words(theorem for theorem, holds in report.theorems.items() if holds)
        caption = f"Tiles for {words}, cropped. The set proves {proved}."
        for part, scene in tile_plates(tile_pictures(essential(tile_set)), options.colours).items():
            yield CaptionedFigure(section, f"{stem}-{part}", caption, scene)
