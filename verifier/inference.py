"""An inference board gives no cell away.

Every covered cell needs a reason why it can be a mine, and one why it can be safe. A reason is an
assignment of the free wires, which is simulated here, or that the cell has this value wherever the target
is 1. The assignments come from `circuits.witnesses`, which need not be trusted.
"""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import compress
from operator import and_

import numpy as np

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.witnesses import Case, Patterns, find_witnesses
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.support.text import counted
from minesmith.verifier.conditions import Integers
from minesmith.verifier.equivalence import Assignment, Prover, conjuncts
from minesmith.verifier.nearby import showings
from minesmith.verifier.network import Network
from minesmith.verifier.parts import NO_PART
from minesmith.verifier.wording import Refusal, when

_STATES = ("safe", "a mine")

# The cases in which a cell is safe, and those in which it is a mine. Between them they cover every layout.
_Ways = tuple[tuple[Case, ...], tuple[Case, ...]]


def check_inference(network: Network, board: Board) -> str:
    """Prove that `board` has the layouts of the network's, and no provable cell if the target can be 1.

    The network is that of the board with its settled cells covered again. It has no tie, so every assignment
    of the free wires is a layout.
    """
    manifest, netlist = network.manifest, network.manifest.netlist
    target = TRUE if manifest.target is None else network.signal_at(manifest.target)
    classes, class_of = _classes(network)
    every_case = dict.fromkeys(case for ways in classes for way in ways for case in way)
    findings = find_witnesses(netlist, target, manifest.masks, every_case)
    unmet = _unmet(netlist, findings.patterns, set(every_case))
    implied = _implied_by(netlist, target)
    search = _CaseSearch(network)
    covered = np.arange(len(class_of)) > 0
    for cell in manifest.settled:
        index = network.index[network.place(*cell)]
        _check_settled(network, search, cell, board[cell], classes[class_of[index]])
        covered[index] = False
    numbers, firsts, sizes = np.unique(class_of[covered], return_index=True, return_counts=True)
    places = network.places[covered][firsts]
    samples = list(zip((classes[one] for one in numbers), places, sizes, strict=True))
    # Cells that are said to be forced come first, since the others might take a long search.
    samples.sort(key=lambda sample: not any(map(findings.impossible.issuperset, sample[0])))
    by_target = 0
    for ways, place, size in samples:
        unseen = {mine: way for mine, way in enumerate(ways) if unmet.issuperset(way)}
        unexplained = [mine for mine, way in unseen.items() if not any(case <= implied for case in way)]
        by_target += size * (len(unexplained) < len(unseen))
        for mine in unexplained:
            if search.meeting(ways[mine]) is None:
                detail = f"this cell is given away: it is {_STATES[1 - mine]} in every layout"
                raise Refusal(detail, network.cell(place))
    if manifest.target is None or board[manifest.target] != COVERED:
        raise Refusal("an inference board needs a covered cell as its target", manifest.target)
    return (
        f"each of {counted(int(covered.sum()), 'covered cell')} is a mine in one layout and safe in another,"
        f" {by_target:,} of them provided that the target can be 1;"
        f" {counted(len(manifest.settled), 'forced cell')} rightly opened or flagged"
    )


def _unmet(netlist: Circuit, patterns: list[Patterns], cases: set[Case]) -> set[Case]:
    """The cases that occur in none of these assignments."""
    for words, ones in patterns:
        values = netlist.simulate([word for word, _ in zip(words, netlist.inputs, strict=True)], ones)
        cases = {case for case in cases if not reduce(and_, (values[one] for one in case), ones)}
    return cases


def _classes(network: Network) -> tuple[list[_Ways], Integers]:
    """The covered cells in classes that are mines in the same cases, and each cell's class."""
    numbers: dict[_Ways, int] = {}

    def number(cases: Sequence[Case], mined: Sequence[int]) -> int:
        ways = tuple(compress(cases, (not mine for mine in mined))), tuple(compress(cases, mined))
        return numbers.setdefault(ways, len(numbers))

    class_of = np.zeros(len(network.places), np.int64)
    for group in network.groups:
        if not group.shape.covered:
            continue
        columns, alike = np.unique(group.shape.layouts, axis=1, return_inverse=True)
        wirings = [network.manifest.parts[part].signals for part in group.parts]
        found = {}
        for signals in dict.fromkeys(wirings):
            cases = group.shape.cases(signals)
            found[signals] = [number(cases, column) for column in columns.T.tolist()]
        cells = network.index[group.origins[:, None] + group.covered]
        class_of[cells] = np.array([found[signals] for signals in wirings])[:, alike.ravel()]
    # A cell of plain wire is 0, 1, x or 1 - x. So its form's value, where variable v is 2v + 1, tells which.
    plain = np.flatnonzero(network.owner == NO_PART)[1:]
    keys = network.forms[plain] @ (2 * np.arange(network.forms.shape[1]) + 1)
    _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
    literals = [network.signal_at(network.cell(place)) for place in network.places[plain[firsts]]]
    wires = [number([frozenset({one ^ 1}), frozenset({one})], (0, 1)) for one in literals]
    class_of[plain] = np.array(wires, np.int64)[alike]
    return list(numbers), class_of


class _CaseSearch:
    """Asks SAT about each case once. Most boards need no question, and so no prover."""

    def __init__(self, network: Network) -> None:
        self._prover = cache(lambda: Prover(network.manifest.netlist, network.sat_time))
        self._found: dict[Case, Assignment | None] = {}

    def meeting(self, cases: Sequence[Case]) -> Assignment | None:
        """An assignment that meets one of the cases, or None once it is proved that there is none."""
        for case in cases:
            if case not in self._found:
                prover = self._prover()
                self._found[case] = prover.unimplied((prover.literals[one] for one in case), [FALSE])
            if self._found[case] is not None:
                return self._found[case]
        return None


def _implied_by(netlist: Circuit, target: int) -> set[int]:
    """Literals that are true wherever the target is: its conjuncts, and what the gates make of those."""
    implied = {TRUE} | conjuncts(netlist.gates, netlist.first_gate, [target])
    for node, (operator, left, right) in enumerate(netlist.gates, netlist.first_gate):
        lefts, rights = (
            [value for value in (0, 1) if fanin ^ value ^ 1 in implied] or [0, 1] for fanin in (left, right)
        )
        values = {one & other if operator == "and" else one ^ other for one in lefts for other in rights}
        if len(values) == 1:
            implied.add(2 * node + 1 - values.pop())
    return implied


def _check_settled(network: Network, search: _CaseSearch, cell: Cell, state: int, ways: _Ways) -> None:
    """Prove that a flagged cell is always a mine, or that an open one is always safe with that number."""
    if state == COVERED:
        raise Refusal("the manifest calls this cell settled, but it is covered", cell)
    flagged = state == FLAG
    if (assignment := search.meeting(ways[not flagged])) is not None:
        word = "flagged" if flagged else "open"
        raise Refusal(f"this cell is {word}, but is {_STATES[not flagged]} {when(assignment)}", cell)
    if flagged or state == BLANK:
        return
    for shown in showings(network, network.place(*cell)):
        if all(codes is None or state in codes for _, codes in shown):
            return
    number = network.board.rule.clue_text(state)
    raise Refusal(f"the number is {number}, but the mines round it do not always make that", cell)
