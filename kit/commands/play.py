"""`minesmith play`."""

import argparse
from collections.abc import Sequence
from typing import Any

from minesmith.commands.board_input import add_board, board_from, with_manifest
from minesmith.commands.common import Outcome, positive_integer
from minesmith.commands.solver_options import add_budget, budget_from
from minesmith.commands.solver_text import no_layout
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule
from minesmith.solver.play.best import MAX_LAYOUTS, Play, play
from minesmith.support.exact import exact_text
from minesmith.tracing import TracedMove, trace

_CELLS_LISTED = 40


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "example:\n"
        "  minesmith reduce pspace 'exists y; random x: y | x' -o game.mine\n"
        "  minesmith play game.mine --trace"
    )
    add_board(parser)
    parser.add_argument(
        "--first-click-safe",
        action="store_true",
        help="on a fully covered board, the first click never loses",
    )
    parser.add_argument(
        "--trace", action="store_true", help="tell one game that best play wins, move by move"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks the traced game (default: 0)")
    parser.add_argument(
        "--max-layouts",
        type=positive_integer,
        default=MAX_LAYOUTS,
        metavar="N",
        help=f"refuse a game with more layouts (default: {MAX_LAYOUTS})",
    )
    add_budget(parser)


def run(args: argparse.Namespace) -> Outcome:
    board = board_from(args)
    limits = {"max_layouts": args.max_layouts, **budget_from(args)}
    result = play(board, first_click_safe=args.first_click_safe, **limits)
    data: dict[str, Any] = {
        "win": exact_text(result.win),
        "best": result.best,
        "layouts": exact_text(result.layouts),
        "won": exact_text(result.won),
    }
    if not result.layouts:
        return no_layout(board, data, budget_from(args))
    lines = [_win_text(result), _moves_text(result.best)]
    if args.trace:
        subject = with_manifest(args, board, "the trace names no variables") or board
        steps = trace(subject, seed=args.seed, first_click_safe=args.first_click_safe, **limits)
        data["trace"] = [_step_data(step, board.rule) for step in steps]
        lines += ["", "One game, in which every guess comes off:"]
        lines += [f"{index:3}. {step.words}" for index, step in enumerate(steps, 1)]
        lines.append("One layout is left. Opening its safe cells wins.")
    return Outcome(data, "\n".join(lines))


def _win_text(result: Play) -> str:
    return f"win probability {result.win} = {float(result.win):.6g}: {result.won} of {result.layouts} layouts"


def _moves_text(best: Sequence[Cell]) -> str:
    if not best:
        return "no safe cell is left to open"
    cells = " ".join(f"{x},{y}" for x, y in best[:_CELLS_LISTED])
    rest = f" and {len(best) - _CELLS_LISTED} more (--json lists all)" if len(best) > _CELLS_LISTED else ""
    return f"best moves: {cells}{rest}"


def _step_data(step: TracedMove, rule: Rule) -> dict[str, Any]:
    clue = rule.clues[step.number]
    return {
        "cell": step.cell,
        "number": clue[0] if len(clue) == 1 else clue,
        "chance": exact_text(step.chance),
        "layouts": exact_text(step.layouts),
        "words": step.words,
    }
