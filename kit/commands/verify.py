"""`minesmith verify`."""

import argparse
import contextlib
import json
from typing import Any

from minesmith.certificates.certify import MAX_CELLS_UNASKED, verify
from minesmith.commands.board_input import add_board, board_from
from minesmith.commands.common import Outcome, positive_integer
from minesmith.grids.grid_file import grid_named
from minesmith.grids.layout_file import read_layout
from minesmith.grids.rules.named import rule_named
from minesmith.manifests.manifest_file import load
from minesmith.solver.budget import SECONDS
from minesmith.solver.unfold.unfold import Unfolding
from minesmith.support.errors import InputError
from minesmith.support.writing import check_writable, write_file
from minesmith.verifier.layout_check import verify_layout
from minesmith.verifier.one_click import claims_one_click
from minesmith.verifier.report import Report
from minesmith.verifier.verify import MAX_LAYOUTS

_STEPS_FORMAT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add_board(parser)
    add_proof_options(parser)
    parser.add_argument("--layout", metavar="FILE", help="check only this layout; needs no manifest")
    parser.add_argument("--steps", metavar="FILE", help="write the order in which a one-click board unfolds")
    parser.add_argument(
        "--certificate",
        action=argparse.BooleanOptionalAction,
        help=f"prove it again with the stand-alone checker (default: up to {MAX_CELLS_UNASKED:,} cells)",
    )
    parser.add_argument(
        "--max-layouts",
        type=positive_integer,
        default=MAX_LAYOUTS,
        metavar="N",
        help=f"also play a pp or pspace board with at most N layouts (default: {MAX_LAYOUTS})",
    )
    parser.epilog = "example:\n  minesmith verify and.mine --against 'a & ~b'"


def add_proof_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--against", metavar="INPUT", help="a circuit or formula that the board must compute")
    parser.add_argument(
        "--seconds",
        type=_seconds,
        default=SECONDS,
        metavar="S",
        help=f"time limit for hard SAT questions (default: {SECONDS:g})",
    )


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def run(args: argparse.Namespace) -> Outcome:
    report = _prove(args) if args.layout is None else _check_layout(args)
    lines = [f"{'ok' if ok else 'FAILED':6} {name:12} {detail}" for name, ok, _, detail, _ in report.checks]
    return Outcome(report_data(report), "\n".join([*lines, report.statement]), int(not report.ok))


def report_data(report: Report) -> dict[str, Any]:
    checks = [check._asdict() for check in report.checks]
    return {"ok": report.ok, "statement": report.statement, "checks": checks}


def _check_layout(args: argparse.Namespace) -> Report:
    if args.against is not None or args.steps is not None or args.certificate:
        raise InputError(
            "--layout checks one layout, so it goes without --against, --steps and --certificate"
        )
    return verify_layout(board_from(args), read_layout(args.layout))


def _prove(args: argparse.Namespace) -> Report:
    if any(flag is not None for flag in (args.mines, args.dot, args.star)):
        raise InputError("--mines, --dot and --star go with --layout only")
    construction = load(args.board)
    rule = construction.board.rule
    if args.board_grid is not None and not rule.grid.has_neighbours_of(grid_named(args.board_grid)):
        raise InputError("the board's grid has other neighbours than the one that --grid gives", args.board)
    if args.board_rules is not None and not rule.is_same_game(rule_named(args.board_rules, rule.grid)):
        raise InputError(f"the board's rule is {rule.name}, not the one that --rules gives", args.board)
    if args.steps is not None:
        check_writable(args.steps)
        if not claims_one_click(construction.manifest):
            raise InputError("--steps needs a board made with --one-click", args.board)
    report = verify(
        construction,
        against=args.against,
        seconds=args.seconds,
        max_layouts=args.max_layouts,
        certificate=args.certificate,
    )
    if args.steps is not None and report.unfolding is not None:
        write_file(args.steps, _steps_text(report.unfolding))
    return report


def _steps_text(unfolding: Unfolding) -> str:
    rows = ",\n".join(json.dumps(row.tolist(), separators=(",", ":")) for row in unfolding.order)
    return f'{{"format": {_STEPS_FORMAT}, "steps": {unfolding.steps}, "order": [\n{rows}\n]}}\n'
