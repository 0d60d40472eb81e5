"""What a built board claims: `minesmith verify`, `certify`, `decode` and `encode`."""

from argparse import BooleanOptionalAction
from json import dumps
from typing import Any

import minesmith
from minesmith.certificates.certify import MAX_CELLS_UNASKED
from minesmith.commands.board_input import BOARD, BoardFile
from minesmith.commands.declaring import Flag, Outcome, command
from minesmith.commands.flags import FOLDER, FORCE, LIMITS, assignments, positive, seconds_flag
from minesmith.grids.layout_file import layout_bytes, layout_rows
from minesmith.manifests.manifest_file import load
from minesmith.support.errors import InputError
from minesmith.support.progress import log
from minesmith.support.writing import check_writable, write_file
from minesmith.verifier.belonging import load_matching
from minesmith.verifier.one_click import claims_one_click
from minesmith.verifier.report import Report
from minesmith.verifier.signals import Decoded
from minesmith.verifier.verify import MAX_LAYOUTS
from minesmith.verifier.wording import settings

_STEPS_FORMAT = 1
_BUILT = Flag("BOARD", "a board with its manifest beside it")
_PROVING = [
    Flag("--against INPUT", "a circuit or formula that the board must compute"),
    seconds_flag(meaning="time limit for hard SAT questions"),
]
_AGAIN = f"prove it again with the stand-alone checker (default: up to {MAX_CELLS_UNASKED:,} cells)"
_ALSO_PLAY = "also play a pp or pspace board with at most N layouts"


@command(
    ["minesmith verify and.mine --against 'a & ~b'"],
    BOARD,
    *_PROVING,
    Flag("--layout FILE", "check only this layout; needs no manifest"),
    Flag("--steps FILE", "write the order in which a one-click board unfolds"),
    Flag("--certificate", _AGAIN, action=BooleanOptionalAction),
    Flag("--max-layouts N", _ALSO_PLAY, type=positive, default=MAX_LAYOUTS),
)
def run_verify(file: BoardFile, layout: str | None, steps: str | None, **options: Any) -> Outcome:
    if layout is None:
        report = _proved(file, steps, options)
    elif options["against"] is None and steps is None and not options["certificate"]:
        report = minesmith.verify_layout(file.read(), minesmith.read_layout(layout))
    else:
        raise InputError(
            "--layout checks one layout, so it goes without --against, --steps and --certificate"
        )
    lines = [f"{'ok' if one.ok else 'FAILED':6} {one.name:12} {one.detail}" for one in report.checks]
    return _verdict(report, "\n".join([*lines, report.statement]))


def _proved(file: BoardFile, steps: str | None, options: dict[str, Any]) -> Report:
    typed = file.typed
    if (typed.mines, typed.dot, typed.star) != (None, None, None):
        raise InputError("--mines, --dot and --star go with --layout only")
    construction = load(file.path)
    rule = construction.board.rule
    if typed.grid is not None and not rule.grid.has_neighbours_of(minesmith.grid_named(typed.grid)):
        raise InputError("the board's grid has other neighbours than the one that --grid gives", file.path)
    if typed.rules is not None and not rule.is_same_game(minesmith.rule_named(typed.rules, rule.grid)):
        raise InputError(f"the board's rule is {rule.name}, not the one that --rules gives", file.path)
    if steps is not None:
        check_writable(steps)
        if not claims_one_click(construction.manifest):
            raise InputError("--steps needs a board made with --one-click", file.path)
    report = minesmith.verify(construction, **options)
    if steps is not None and report.unfolding is not None:
        rows = ",\n".join(dumps(row.tolist(), separators=(",", ":")) for row in report.unfolding.order)
        text = f'{{"format": {_STEPS_FORMAT}, "steps": {report.unfolding.steps}, "order": [\n{rows}\n]}}\n'
        write_file(steps, text)
    return report


def _verdict(report: Report, text: str) -> Outcome:
    checks = [check._asdict() for check in report.checks]
    data = {"ok": report.ok, "statement": report.statement, "checks": checks}
    return Outcome(data, text, int(not report.ok))


@command(
    ["minesmith certify and.mine -o proof", "python -I -S proof/check.py proof"],
    _BUILT,
    FOLDER,
    *_PROVING,
    FORCE,
)
def run_certify(board: str, folder: str, **options: Any) -> Outcome:
    report = minesmith.certify(load(board), folder, **options)
    wrote = f"\nwrote {folder}; `python -I -S check.py .` there checks it" if report else ""
    return _verdict(report, report.statement + wrote)


@command(
    ["minesmith reduce np 'a & ~b' -o and.mine", "minesmith decode and.mine"],
    _BUILT,
    Flag("--layout FILE", "read this layout instead of finding one"),
    LIMITS,
)
def run_decode(board: str, layout: str | None, limits: dict[str, Any]) -> Outcome:
    construction = load_matching(board)
    mines = None if layout is None else minesmith.read_layout(layout)
    return _signals(minesmith.decode(construction, layout=mines, **limits), "The board has no layout.")


@command(
    ["minesmith encode and.mine a=1 b=0 -o and.layout"],
    _BUILT,
    Flag("NAME=0|1", "a value for each input that is not fixed", dest="values", nargs="+", default=[]),
    Flag("-o FILE", "the layout file, or - for standard output", dest="file", default="-"),
    LIMITS,
)
def run_encode(board: str, values: list[str], file: str, limits: dict[str, Any], json: bool) -> Outcome:
    inputs = assignments(values)
    construction = load_matching(board)
    if file != "-":
        check_writable(file)
    layout = minesmith.encode(construction, inputs, **limits)
    if layout is None:
        # Standard output may be going to a layout file.
        log.error("The board has no layout with these inputs.")
        return _signals(None, "")
    signals = _signals(minesmith.decode(construction, layout=layout), "")
    if file != "-":
        minesmith.write_layout(layout, file)
        return signals
    if json:
        return Outcome(signals.data | {"layout": layout_rows(layout).decode().split()}, "")
    return Outcome({}, layout_bytes(layout).decode())


def _signals(decoded: Decoded | None, otherwise: str) -> Outcome:
    if decoded is None:
        return Outcome({"consistent": False, "inputs": {}, "outputs": {}}, otherwise, 1)
    data = {"consistent": True, "inputs": decoded.inputs, "outputs": decoded.outputs}
    lines = f"inputs: {settings(decoded.inputs)}", f"outputs: {settings(decoded.outputs)}"
    return Outcome(data, "\n".join(map(str.rstrip, lines)))
