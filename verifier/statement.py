"""The sentences that say what was proved."""

import ast
from collections.abc import Mapping
from typing import get_args

from minesmith.circuits.circuit import Circuit
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import is_built_in
from minesmith.grids.rule import Rule
from minesmith.grids.rules.rule_file import rule_file_in
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Promise
from minesmith.support.text import counted
from minesmith.verifier.specification import fixed_signals
from minesmith.verifier.wording import at, one_word, rule_name, settings

_MEANINGS = {
    "np": "Its layouts correspond one to one with the input assignments that meet the tied outputs",
    "count": "Its layouts correspond one to one with the allowed input assignments",
    "custom": "Its layouts correspond one to one with the allowed input assignments",
    "pp": "Its layouts correspond one to one with the input assignments,"
    " and best play wins max(Pr[f = 0], Pr[f = 1])",
    "pspace": "Its layouts correspond one to one with the allowed values of the choices, shares and coin,"
    " and best play wins 2^-{guesses} * (1 + v)/2, where v is the value of the {rewritten}formula"
    " with any universal taken as a fair coin",
    "inference": "Its layouts correspond one to one with the values of the free wires. If f is unsatisfiable,"
    " the covered cell {target} is safe in every layout; if f is satisfiable, every covered cell is a mine"
    " in one layout and safe in another",
    "solvable": "Its layouts correspond one to one with the values of the inputs and of one more, and"
    " whichever layout is hidden, it can be won without a guess exactly when f is unsatisfiable",
    "assembled": "Its layouts correspond one to one with the solutions of its parts' relations",
}
_MEANING_WITHOUT_PARSIMONY = (
    "Each input assignment that meets the tied outputs has one layout or more, and there is no other layout"
)


def statement(construction: Construction, passed: set[str], notes: list[str]) -> str:
    """What holds of a board that has passed these checks and failed none."""
    board, manifest = construction.board, construction.manifest
    options, size = manifest.options, f"{board.width}x{board.height} {one_word(board.grid.name)}"
    rewritten = "rewritten " if options.predict or options.switch else ""
    meaning = _MEANING_WITHOUT_PARSIMONY if "parsimonious" in manifest.waived else _MEANINGS[manifest.kind]
    sentences = [
        f"The {size} board is {_subject(manifest)} (options: {_options(manifest)})",
        meaning.format(
            guesses=manifest.guesses, rewritten=rewritten, target=manifest.target and at(manifest.target)
        ),
    ]
    if not board.rule.is_plain:
        sentences.insert(1, _rule(manifest.rule))
    if not is_built_in(board.grid):
        sentences.insert(1, _neighbours(board.grid))
    if "circuit" in passed:
        if manifest.kind == "assembled":
            sentences[-1] += ", and with the circuit's allowed input assignments"
        sentences.append("Each named input's and output's cell is a mine exactly when that signal is 1")
    sentences += _promises(manifest)
    if manifest.start is not None:
        sentences.append(f"It unfolds from one click at {at(manifest.start)}")
    return " ".join(f"{sentence}." for sentence in sentences + notes)


def restrictions(
    manifest: Manifest, source: Circuit, inputs: Mapping[str, str], outputs: Mapping[str, str]
) -> list[str]:
    """How the options make the board's formula differ from its source, with the signals renamed."""
    options, found = manifest.options, []
    fixed_inputs, fixed_outputs = fixed_signals(manifest, source)
    if fixed_inputs:
        found.append(f"{settings({inputs[name]: value for name, value in fixed_inputs.items()})} put in")
    if fixed_outputs:
        found.append(f"{settings({outputs[name]: value for name, value in fixed_outputs.items()})} required")
    if options.output is not None and len(source.outputs) > 1:
        found.append(f"the output {one_word(outputs[options.output])} picked from {len(source.outputs):,}")
    if options.predict or options.switch:
        found.append(f"the rewrite of {'--predict' if options.predict else '--switch'}")
    return found


def _neighbours(grid: Grid) -> str:
    """The rules of a user's grid, since its name says nothing and the manifest chose it."""
    steps = (f"from {at(cell)} by {' '.join(map(at, grid.offsets(*cell)))}" for cell in grid.kinds)
    period = f"{grid.period[0]}x{grid.period[1]}"
    return f"Its grid is not built in: it has period {period}, and neighbours are reached {'; '.join(steps)}"


def _rule(rule: Rule) -> str:
    """The rule by name, and a user's by its formulas too: its description is the manifest's own word."""
    sentence = f"Its rule is {rule_name(rule)}"
    for text in rule.sources:
        file = rule_file_in(text, rule.name)
        lines = [("clue", file.clue), *(("forbid", line) for line in file.forbids)]
        formulas = (
            f"{key} `{ast.unparse(line.expression.tree)}` with period {line.period[0]}x{line.period[1]}"
            for key, line in lines
            if line is not None
        )
        sentence += f"; {one_word(file.name)} is not built in, and has {', '.join(formulas) or 'no formula'}"
    return sentence


def _promises(manifest: Manifest) -> list[str]:
    """A sentence for the promises that were proved, and one for those that the board does not make."""
    peeks = f" except for {counted(len(manifest.peeks), 'peek')}" if manifest.peeks else ""
    kept = [name + peeks * (name == "silent") for name in get_args(Promise) if name not in manifest.waived]
    waived = [name for name in get_args(Promise) if name in manifest.waived]
    return [
        f"{opening} {', '.join(names[:-1])}{joint if names[1:] else ''}{names[-1]}"
        for opening, names, joint in (("It is", kept, " and "), ("It is not claimed to be", waived, " or "))
        if names
    ]


def _subject(manifest: Manifest) -> str:
    if manifest.kind == "assembled":
        return f"assembled from {counted(len(manifest.parts), 'part')}"
    inputs, outputs = counted(len(manifest.inputs), "input"), counted(len(manifest.outputs), "output")
    return f"the {manifest.kind} construction for the manifest's circuit, with {inputs} and {outputs}"


def _options(manifest: Manifest) -> str:
    options = manifest.options
    flags = (
        (options.fix, f"--fix {settings(options.fix)}"),
        (options.output is not None, f"--output {one_word(options.output or '')}"),
        (options.predict, "--predict"),
        (options.switch, "--switch"),
        (options.one_click, "--one-click"),
        (options.first_click is not None, f"--first-click {options.first_click}"),
    )
    return " ".join(text for given, text in flags if given) or "none"
