"""What the verifier found, and the sentences that say what was proved."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.grid_file import is_built_in
from minesmith.grids.rule import Rule
from minesmith.grids.rules.rule_file import RuleFile
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Options, Promise
from minesmith.solver.unfold.unfold import Unfolding
from minesmith.support.notebook import Table, Tabled
from minesmith.support.text import counted
from minesmith.verifier.wording import one_word, rule_name, settings

# For each kind of board, with what its layouts correspond one to one, and what follows from that.
_MEANINGS = {
    "np": "the input assignments that meet the tied outputs",
    "count": "the allowed input assignments",
    "custom": "the allowed input assignments",
    "pp": "the input assignments, and best play wins max(Pr[f = 0], Pr[f = 1])",
    "pspace": "the allowed values of the choices, shares and coin, and best play wins"
    " 2^-{guesses} * (1 + v)/2, where v is the value of the {rewritten}formula with any universal taken as"
    " a fair coin",
    "inference": "the values of the free wires. If f is unsatisfiable, the covered cell {target} is safe in"
    " every layout; if f is satisfiable, every covered cell is a mine in one layout and safe in another",
    "solvable": "the values of the inputs and of one more, and whichever layout is hidden, it can be won"
    " without a guess exactly when f is unsatisfiable",
    "assembled": "the solutions of its parts' relations",
}


class Check(NamedTuple):
    """One claim: how it was examined, and what was proved or the counterexample."""

    name: str
    ok: bool
    method: str
    detail: str
    # Where a failed check went wrong, if that is a place on the board.
    cell: Cell | None = None


@dataclass(frozen=True)
class Report(Tabled):
    """The checks of a board, and a `statement` of what was proved or why not. True only if all passed."""

    statement: str
    checks: tuple[Check, ...]
    # The steps by which a one-click board was opened.
    unfolding: Unfolding | None = field(default=None, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def _table(self) -> Table:
        rows = [(one.name, "ok" if one.ok else "FAILED", one.method, one.detail) for one in self.checks]
        return Table(self.statement, ("check", "verdict", "method", "detail"), rows)


def sentences(construction: Construction, has_circuit: bool) -> Iterator[str]:
    """What holds of a board that has failed no check."""
    board = construction.board
    manifest = construction.manifest
    options = manifest.options
    signals = f"{counted(len(manifest.inputs), 'input')} and {counted(len(manifest.outputs), 'output')}"
    subject = f"the {manifest.kind} construction for the manifest's circuit, with {signals}"
    if manifest.kind == "assembled":
        subject = f"assembled from {counted(len(manifest.parts), 'part')}"
    size = f"{board.width}x{board.height} {one_word(board.grid.name)}"
    yield f"The {size} board is {subject} (options: {_flags(options)})"
    if not is_built_in(board.grid):
        yield _neighbours(board.grid)
    if not board.rule.is_plain:
        yield _rule(manifest.rule)
    yield _meaning(manifest, has_circuit)
    if has_circuit:
        yield "Each named input's and output's cell is a mine exactly when that signal is 1"
    yield from _promises(manifest)
    if manifest.start is not None:
        yield f"It unfolds from one click at {cell_name(manifest.start)}"


def _promises(manifest: Manifest) -> Iterator[str]:
    """A sentence for the promises that were proved, and one for those that the board does not make."""
    kept = [name for name in get_args(Promise) if name not in manifest.waived]
    if manifest.peeks and "silent" in kept:
        kept[kept.index("silent")] += f" except for {counted(len(manifest.peeks), 'peek')}"
    if kept:
        yield f"It is {_series(kept, 'and')}"
    if waived := [name for name in get_args(Promise) if name in manifest.waived]:
        yield f"It is not claimed to be {_series(waived, 'or')}"


def _series(words: list[str], joint: str) -> str:
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last


def _meaning(manifest: Manifest, has_circuit: bool) -> str:
    if "parsimonious" in manifest.waived:
        some = "Each input assignment that meets the tied outputs has one layout or more"
        return f"{some}, and there is no other layout"
    rewritten = "rewritten " if manifest.options.predict or manifest.options.switch else ""
    target = manifest.target and cell_name(manifest.target)
    meaning = _MEANINGS[manifest.kind].format(guesses=manifest.guesses, rewritten=rewritten, target=target)
    if manifest.kind == "assembled" and has_circuit:
        meaning += ", and with the circuit's allowed input assignments"
    return f"Its layouts correspond one to one with {meaning}"


def _neighbours(grid: Grid) -> str:
    """The rules of a user's grid, since its name says nothing and the manifest chose it."""
    steps = (f"from {cell_name(at)} by {' '.join(map(cell_name, grid.offsets(*at)))}" for at in grid.kinds)
    period = f"{grid.period[0]}x{grid.period[1]}"
    return f"Its grid is not built in: it has period {period}, and neighbours are reached {'; '.join(steps)}"


def _rule(rule: Rule) -> str:
    """The rule by name, and a user's by its formulas too: its description is the manifest's own word."""
    sentence = f"Its rule is {rule_name(rule)}"
    for text in rule.sources:
        file = RuleFile(text, rule.name)
        formulas = []
        for key, line in [("clue", file.clue), *(("forbid", line) for line in file.forbids)]:
            if line is not None:
                columns, rows = line.period
                formulas.append(f"{key} `{ast.unparse(line.tree)}` with period {columns}x{rows}")
        sentence += f"; {one_word(file.name)} is not built in, and has {', '.join(formulas) or 'no formula'}"
    return sentence


def _flags(options: Options) -> str:
    flags = (
        (options.fix, f"--fix {settings(options.fix)}"),
        (options.output is not None, f"--output {one_word(options.output or '')}"),
        (options.predict, "--predict"),
        (options.switch, "--switch"),
        (options.one_click, "--one-click"),
        (options.first_click is not None, f"--first-click {options.first_click}"),
    )
    return " ".join(text for given, text in flags if given) or "none"
