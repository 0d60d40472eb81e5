"""`minesmith solve`."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

import minesmith
from minesmith.commands.board_input import BOARD, BoardFile, no_layout
from minesmith.commands.declaring import Flag, Outcome, Section, command
from minesmith.commands.flags import LIMITS, parse_cell, positive
from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell, cell_name, cell_names
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.grids.symbols import cell_words
from minesmith.solver.explain import PATTERNS, Explanation
from minesmith.solver.first_click import RULES
from minesmith.solver.solve import Solution
from minesmith.support.errors import InputError
from minesmith.support.exact import chance_text, count_text, exact_text
from minesmith.support.numerals import probability
from minesmith.support.text import defined, table

_WEIGHING = [
    Flag("--density P", "with no mine total: each cell's prior chance of a mine"),
    Flag("--first-click X,Y", "the cell that --rule protects", type=parse_cell),
    Flag("--rule", f"{defined(RULES)} (default: safe)", choices=RULES),
]


def _weighing(density: str | None, first_click: Cell | None, rule: str | None) -> dict[str, Any]:
    if rule and not first_click:
        raise InputError("--rule needs --first-click")
    prior = None if density is None else probability(density)
    return {"density": prior, "first_click": first_click, "rule": rule or "safe"}


@command(
    ["minesmith generate -o game.mine", "minesmith solve game.mine --cell 0,0 --explain"],
    BOARD,
    Flag("--cell X,Y", "only this cell", dest="cells", type=parse_cell, action="append"),
    Flag("--layouts N", "list the first N layouts", type=positive),
    Flag("--explain", "tabulate the frontier's patterns and weights"),
    Flag("--patterns N", "patterns that --explain lists", type=positive, default=PATTERNS),
    Section("how layouts are weighed", _WEIGHING, "weighing", _weighing),
    LIMITS,
)
def run_solve(
    file: BoardFile,
    cells: list[Cell] | None,
    layouts: int | None,
    explain: bool,
    patterns: int,
    weighing: dict[str, Any],
    limits: dict[str, Any],
    json: bool,
) -> Outcome:
    has_density, has_click = weighing["density"] is not None, weighing["first_click"] is not None
    if (explain and (has_density or has_click)) or (layouts and has_click):
        raise InputError(
            "--explain and --layouts weigh all layouts alike: leave out --density and --first-click"
        )
    board = file.read()
    solution = minesmith.solve(board, cells=cells, **weighing, **limits)
    if not solution.layouts:
        return no_layout(board, {"layouts": "0", "probabilities": {}}, limits)
    data = _data(solution) if json else {}
    lines = [] if json else list(_summary(solution, each_cell=bool(cells)))
    built = None if cells else file.construction(board, "no signals are named")
    if built is not None:
        rows = [["signal", "name", "chance of 1"]]
        for side, signals in (("input", built.manifest.inputs), ("output", built.manifest.outputs)):
            chances = {name: _chance(board, solution, cell) for name, cell in signals.items()}
            data[f"{side}s"] = {name: exact_text(chance) for name, chance in chances.items()}
            rows += [[side, name, chance_text(chance)] for name, chance in chances.items()]
        lines += ["", *table(rows)]
    if layouts:
        found = islice(minesmith.layouts(board, **limits), layouts)
        if json:
            data["listed"] = [cells_of(layout & (board.cells == COVERED)) for layout in found]
        else:
            lines += [f"\nlayout {number}\n{_picture(board, one)}" for number, one in enumerate(found, 1)]
    if explain:
        explanation = minesmith.explain(board, patterns=patterns, **limits)
        data["explanation"] = _explanation_data(explanation)
        lines += _explanation_text(explanation, solution.layouts)
    return Outcome(data, "\n".join(lines))


def _chance(board: Board, solution: Solution, cell: Cell) -> Fraction:
    """The chance of a mine on any cell, even an open or a flagged one."""
    return solution.probabilities.get(cell, Fraction(board[cell] == FLAG))


def _by_chance(probabilities: Mapping[Cell, Fraction]) -> list[tuple[Fraction, list[Cell]]]:
    # Equal cells share one Fraction, and hashing a long one is slow.
    groups: dict[int, tuple[Fraction, list[Cell]]] = {}
    for cell, chance in zip(probabilities, probabilities.values(), strict=True):
        groups.setdefault(id(chance), (chance, []))[1].append(cell)
    return sorted(groups.values(), key=lambda group: float(group[0]))


def _data(solution: Solution) -> dict[str, Any]:
    chances = list(solution.probabilities.values())
    distinct = {id(chance): chance for chance in chances}
    texts = {key: exact_text(chance) for key, chance in distinct.items()}
    cells = zip(solution.probabilities, chances, strict=True)
    return {
        "layouts": exact_text(solution.layouts),
        "probabilities": {cell_name(cell): texts[id(chance)] for cell, chance in cells},
    }


def _summary(solution: Solution, *, each_cell: bool) -> Iterator[str]:
    yield f"{count_text(solution.layouts)} layout{'' if solution.layouts == 1 else 's'}"
    if each_cell:
        yield from table([cell_name(c), chance_text(chance)] for c, chance in solution.probabilities.items())
    elif solution.probabilities:
        rows = (
            [chance_text(chance), cell_names(cells)] for chance, cells in _by_chance(solution.probabilities)
        )
        yield from table([["chance of a mine", "cells"], *rows])


def _picture(board: Board, layout: Mask) -> str:
    """The board with `*` for each covered mine and `.` for each covered safe cell."""
    written = cell_words(board.rule)
    words = np.array([written.get(value, "") for value in range(256)])[board.cells]
    words = np.where(board.cells == COVERED, np.where(layout, "*", "."), words)
    return "\n".join(("" if board.rule.is_plain else " ").join(row) for row in words.tolist())


def _explanation_data(explanation: Explanation) -> dict[str, Any]:
    return {
        "frontier": explanation.frontier,
        "interior": explanation.interior,
        "groups": [
            {"mines": mines, "patterns": exact_text(patterns), "weight": exact_text(weight)}
            for mines, patterns, weight in explanation.groups
        ],
        "patterns": [
            {"mines": mines, "weight": exact_text(weight)} for mines, weight in explanation.patterns
        ],
    }


def _explanation_text(explanation: Explanation, total: int) -> Iterator[str]:
    yield f"\nfrontier: {cell_names(explanation.frontier)}"
    yield f"A pattern's weight counts the ways to fill the other {explanation.interior} covered cells.\n"
    groups = [["frontier mines", "patterns", "weight of each", "share of layouts"]]
    for count, patterns, weight in explanation.groups:
        share = Fraction(patterns * weight, total)
        groups.append([str(count), count_text(patterns), count_text(weight), chance_text(share)])
    yield from table(groups)
    yield ""
    rows = (
        [count_text(weight), chance_text(Fraction(weight, total)), cell_names(mines, most=200)]
        for mines, weight in explanation.patterns
    )
    yield from table([["weight", "share of layouts", "pattern's mines"], *rows])
    left_out = sum(group.patterns for group in explanation.groups if group.weight) - len(explanation.patterns)
    if left_out:
        yield f"and {count_text(left_out)} more patterns; --patterns lists more"
