"""Questions about one position: `minesmith hint`, `provable`, `play` and `export`."""

from argparse import BooleanOptionalAction
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import minesmith
from minesmith.commands.board_input import BOARD, BoardFile, no_layout
from minesmith.commands.declaring import Flag, Outcome, command
from minesmith.commands.flags import LIMITS, MEGABYTES, SEED, output_flag, positive, seconds_flag
from minesmith.grids.grid import Cell, cell_name, cell_names
from minesmith.grids.rule import COVERED, Rule
from minesmith.solver.play.best import MAX_LAYOUTS
from minesmith.support.exact import chance_text, exact_text
from minesmith.support.text import counted
from minesmith.support.writing import check_writable, write_file

if TYPE_CHECKING:
    from minesmith.tracing import TracedMove

_DEAL = "minesmith generate -o game.mine"
_PROVABLE_LISTED = 200
_MOVES_LISTED = 40


@command([_DEAL, "minesmith hint game.mine"], BOARD, LIMITS)
def run_hint(file: BoardFile, limits: dict[str, Any]) -> Outcome:
    board = file.read()
    move = minesmith.hint(board, **limits)
    if move is None:
        no_move = dict.fromkeys(("cell", "action", "rule", "probability"))
        if COVERED in board.cells or minesmith.find_layout(board, **limits) is None:
            return no_layout(board, no_move, limits)
        return Outcome(no_move, "no move: no cell is covered")
    data = {key: getattr(move, key) for key in ("cell", "action", "rule", "numbers", "patterns", "reason")}
    risk = f"; its chance of a mine is {chance_text(move.probability)}" if move.action == "guess" else ""
    lines = [f"{move.action} {cell_name(move.cell)} ({move.rule}): {move.reason}{risk}"]
    if not board.rule.is_plain:
        lines.append(f"{board.rule.name}: {board.rule.description}")
    return Outcome(data | {"probability": exact_text(move.probability)}, "\n".join(lines))


@command([_DEAL, "minesmith provable game.mine"], BOARD, seconds_flag())
def run_provable(file: BoardFile, **limits: Any) -> Outcome:
    board = file.read()
    found = minesmith.provable(board, **limits)
    if found is None:
        return no_layout(board, {"consistent": False, "safe": [], "mines": []}, limits)
    lines = [
        f"{counted(len(cells), noun)}: {cell_names(cells, _PROVABLE_LISTED)}"
        for noun, cells in (("provably safe cell", found.safe), ("provable mine", found.mines))
        if cells
    ]
    data = {"consistent": True, "safe": found.safe, "mines": found.mines}
    return Outcome(data, "\n".join(lines) or "no covered cell is provable")


@command(
    ["minesmith reduce pspace 'exists y; random x: y | x' -o game.mine", "minesmith play game.mine --trace"],
    BOARD,
    Flag("--first-click-safe", "on a fully covered board, the first click never loses"),
    Flag("--trace", "tell one game that best play wins, move by move; --seed picks it"),
    SEED,
    Flag("--max-layouts N", "refuse a game with more layouts", type=positive, default=MAX_LAYOUTS),
    LIMITS,
)
def run_play(file: BoardFile, trace: bool, seed: int, limits: dict[str, Any], **options: Any) -> Outcome:
    board = file.read()
    result = minesmith.play(board, **options, **limits)
    data: dict[str, Any] = {key: exact_text(getattr(result, key)) for key in ("win", "layouts", "won")}
    data["best"] = result.best
    if not result.layouts:
        return no_layout(board, data, limits)
    win = f"win probability {result.win} = {float(result.win):.6g}: {result.won} of {result.layouts} layouts"
    lines = [win, _moves_text(result.best)]
    if trace:
        subject = file.construction(board, "the trace names no variables") or board
        steps = minesmith.trace(subject, seed=seed, **options, **limits)
        data["trace"] = [_step_data(step, board.rule) for step in steps]
        lines += ["", "One game, in which every guess comes off:"]
        lines += [f"{index:3}. {step.words}" for index, step in enumerate(steps, 1)]
        lines.append("One layout is left. Opening its safe cells wins.")
    return Outcome(data, "\n".join(lines))


def _moves_text(best: Sequence[Cell]) -> str:
    if not best:
        return "no safe cell is left to open"
    rest = " (--json lists all)" if len(best) > _MOVES_LISTED else ""
    return f"best moves: {cell_names(best, _MOVES_LISTED)}{rest}"


def _step_data(step: "TracedMove", rule: Rule) -> dict[str, Any]:
    clue = rule.clues[step.number]
    return {
        "cell": step.cell,
        "number": clue[0] if len(clue) == 1 else clue,
        "chance": exact_text(step.chance),
        "layouts": exact_text(step.layouts),
        "words": step.words,
    }


@command(
    [_DEAL, "minesmith export game.mine -o game.cnf"],
    BOARD,
    output_flag("the DIMACS file to write", required=True),
    Flag(
        "--total", "models must meet the mine total (default: if there is one)", action=BooleanOptionalAction
    ),
    MEGABYTES,
)
def run_export(file: BoardFile, output: str, json: bool, **options: Any) -> Outcome:
    check_writable(output)
    cnf = minesmith.export(file.read(), **options)
    write_file(output, cnf.text)
    cells = {cell_name(cell): variable for variable, cell in enumerate(cnf.cells, 1) if json}
    data = {"variables": cnf.variables, "clauses": cnf.clauses, "cells": cells}
    return Outcome(data, f"wrote {output}: {cnf.variables:,} variables, {cnf.clauses:,} clauses")
