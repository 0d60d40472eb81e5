"""`minesmith solve`."""

import argparse
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from minesmith.commands.board_input import add_board, board_from, with_manifest
from minesmith.commands.common import Outcome, cell_argument, positive_integer
from minesmith.commands.solver_options import add_budget, add_rule, budget_from
from minesmith.commands.solver_text import cell_name, cell_names, no_layout, table
from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.grids.symbols import cell_words
from minesmith.solver.explain import PATTERNS, Explanation, explain
from minesmith.solver.layouts import layouts
from minesmith.solver.solve import Solution, solve
from minesmith.support.errors import InputError
from minesmith.support.exact import chance_text, count_text, exact_text
from minesmith.support.numerals import probability


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "example:\n  minesmith generate -o game.mine\n  minesmith solve game.mine --cell 0,0 --explain"
    )
    add_board(parser)
    parser.add_argument(
        "--cell", type=cell_argument, action="append", metavar="X,Y", help="only this cell; repeatable"
    )
    parser.add_argument("--layouts", type=positive_integer, metavar="N", help="list the first N layouts")
    parser.add_argument("--explain", action="store_true", help="tabulate the frontier's patterns and weights")
    parser.add_argument(
        "--patterns",
        type=positive_integer,
        default=PATTERNS,
        metavar="N",
        help=f"patterns that --explain lists (default: {PATTERNS})",
    )
    parser.add_argument(
        "--density", metavar="P", help="with no mine total: each cell's prior chance of a mine"
    )
    parser.add_argument(
        "--first-click", type=cell_argument, metavar="X,Y", help="the cell that --rule protects"
    )
    add_rule(parser, "safe")
    add_budget(parser)


def run(args: argparse.Namespace) -> Outcome:
    if args.rule and not args.first_click:
        raise InputError("--rule needs --first-click")
    if (args.explain and (args.density or args.first_click)) or (args.layouts and args.first_click):
        raise InputError(
            "--explain and --layouts weigh all layouts alike: leave out --density and --first-click"
        )
    board, limits = board_from(args), budget_from(args)
    solution = solve(
        board,
        cells=args.cell,
        density=None if args.density is None else probability(args.density),
        first_click=args.first_click,
        rule=args.rule or "safe",
        **limits,
    )
    if not solution.layouts:
        return no_layout(board, {"layouts": "0", "probabilities": {}}, limits)
    data = _data(solution) if args.json else {}
    lines = [] if args.json else list(_summary(solution, each_cell=bool(args.cell)))
    if signals := {} if args.cell else _signals(args, board, solution):
        data |= {side: {name: exact_text(p) for name, p in named.items()} for side, named in signals.items()}
        rows = ([side[:-1], n, chance_text(p)] for side, named in signals.items() for n, p in named.items())
        lines += "", *table([["signal", "name", "chance of 1"], *rows])
    if args.layouts:
        found = list(islice(layouts(board, **limits), args.layouts))
        data["listed"] = [cells_of(layout & (board.cells == COVERED)) for layout in found if args.json]
        lines += (f"\nlayout {n}\n{_picture(board, one)}" for n, one in enumerate(found, 1) if not args.json)
    if args.explain:
        explanation = explain(board, patterns=args.patterns, **limits)
        data["explanation"] = _explanation_data(explanation)
        lines += _explanation_text(explanation, solution.layouts)
    return Outcome(data, "\n".join(lines))


def _signals(args: argparse.Namespace, board: Board, solution: Solution) -> dict[str, dict[str, Fraction]]:
    """The probabilities by signal name, if the board's manifest stands beside it."""
    construction = with_manifest(args, board, "no signals are named")
    if construction is None:
        return {}
    manifest = construction.manifest
    return {
        side: {
            name: solution.probabilities.get(cell, Fraction(board[cell] == FLAG))
            for name, cell in named.items()
        }
        for side, named in (("inputs", manifest.inputs), ("outputs", manifest.outputs))
    }


def _by_chance(probabilities: Mapping[Cell, Fraction]) -> list[tuple[Fraction, list[Cell]]]:
    # Equal cells share one Fraction, and hashing a long one is slow.
    groups: dict[int, tuple[Fraction, list[Cell]]] = {}
    for cell, chance in zip(probabilities, probabilities.values(), strict=True):
        groups.setdefault(id(chance), (chance, []))[1].append(cell)
    return sorted(groups.values(), key=lambda group: float(group[0]))


def _data(solution: Solution) -> dict[str, Any]:
    chances = list(solution.probabilities.values())
    texts = {key: exact_text(chance) for key, chance in {id(chance): chance for chance in chances}.items()}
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
    groups = (
        [
            str(mines),
            count_text(patterns),
            count_text(weight),
            chance_text(Fraction(patterns * weight, total)),
        ]
        for mines, patterns, weight in explanation.groups
    )
    yield from table([["frontier mines", "patterns", "weight of each", "share of layouts"], *groups])
    yield ""
    rows = (
        [count_text(weight), chance_text(Fraction(weight, total)), cell_names(mines, most=200)]
        for mines, weight in explanation.patterns
    )
    yield from table([["weight", "share of layouts", "pattern's mines"], *rows])
    left_out = sum(group.patterns for group in explanation.groups if group.weight) - len(explanation.patterns)
    if left_out:
        yield f"and {count_text(left_out)} more patterns; --patterns lists more"
