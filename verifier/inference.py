"""The inference construction, and the proof that its board gives no cell away.

Every covered cell needs a reason why it can be a mine, and one why it can be safe. A reason is an
assignment of the free wires, which is simulated here, or that the cell has this value wherever the target
is 1. The assignments come from `circuits.witnesses`, which need not be trusted.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import compress
from operator import and_

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.witnesses import Case, find_witnesses
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.support.text import counted
from minesmith.verifier.equivalence import Assignment, Prover, conjuncts
from minesmith.verifier.forms import Integers
from minesmith.verifier.nearby import Nearby, value_in
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import NO_PART
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.specification import Drafting, Specification, picked_output
from minesmith.verifier.wording import when

_WIDEST_CLAUSE = 6
_STATES = ("safe", "a mine")

# The cases in which a cell is safe, and those in which it is a mine. Between them they cover every layout.
_Ways = tuple[tuple[Case, ...], tuple[Case, ...]]


def inference_specification(draft: Drafting) -> Specification:
    """The target: f's checks each hold once masked, and every mask is 0."""
    if draft.fixed_outputs:
        raise Refusal("an inference board cannot have a fixed output")
    inputs, gates = draft.plain_inputs(), draft.gates
    folder = Builder(name for name in inputs if name not in draft.fixed_inputs)
    images = folder.include(draft.source, [(folder.inputs | draft.fixed_inputs)[name] for name in inputs])
    f = images[dict(draft.source.outputs)[picked_output(draft.manifest, draft.source)]]
    folded = folder.build(())
    clauses = _clauses(folded, f)
    wires = dict(enumerate((inputs[name] for name in folded.inputs), 1))
    needed = _cone(folded, (literal >> 1 for clause in clauses for literal in clause))
    checks = []
    for node in sorted(needed - wires.keys()):
        value, wires[node] = FALSE, draft.take(FreeWire("gate", str(node)))
        if node:
            operator, *fanins = folded.gates[node - folded.first_gate]
            left, right = (wires[fanin >> 1] ^ (fanin & 1) for fanin in fanins)
            value = gates.and_(left, right) if operator == "and" else gates.xor(left, right)
        checks.append(gates.xor(wires[node], value) ^ 1)
    for clause in clauses:
        broken = TRUE
        for literal in clause:
            broken = gates.and_(broken, wires[literal >> 1] ^ (literal & 1))
        checks.append(broken ^ 1)
    target = TRUE
    for index, check in enumerate(checks):
        mask = draft.take(FreeWire("mask", str(index)))
        target = gates.and_(gates.and_(target, gates.xor(check, mask)), mask ^ 1)
    return Specification(inputs, {}, target=target)


def _clauses(circuit: Circuit, f: int) -> list[list[int]]:
    """Lists of literals, such that f holds exactly when no list is all true."""
    clauses = []
    for conjunct in sorted(conjuncts(circuit.gates, circuit.first_gate, [f])):
        literals = conjuncts(circuit.gates, circuit.first_gate, [conjunct ^ 1])
        if not any(literal ^ 1 in literals for literal in literals):
            clauses.append(sorted(literals) if 1 <= len(literals) <= _WIDEST_CLAUSE else [conjunct ^ 1])
    return clauses or [[FALSE]]


def _cone(circuit: Circuit, nodes: Iterable[int]) -> set[int]:
    cone, pending = set(), list(nodes)
    while pending:
        node = pending.pop()
        if node >= circuit.first_gate and node not in cone:
            pending += (fanin >> 1 for fanin in circuit.gates[node - circuit.first_gate][1:])
        cone.add(node)
    return cone


def check_inference(network: CellNetwork, board: Board, sat_time: SatTime) -> str:
    """Prove that `board` has the layouts of the network's, and no provable cell if the target can be 1.

    The network is that of the board with its settled cells covered again. It has no tie, so every assignment
    of the free wires is a layout.
    """
    manifest, parts = network.manifest, network.parts
    target = TRUE if manifest.target is None else network.signal_at(manifest.target)
    classes, class_of = _classes(network)
    reasons = _Reasons(manifest, target, (case for ways in classes for way in ways for case in way), sat_time)
    nearby, covered = Nearby(network), np.arange(len(class_of)) > 0
    for cell in manifest.settled:
        index = parts.index[network.conditions.place(*cell)]
        _check_settled(network, nearby, reasons, cell, board[cell], classes[class_of[index]])
        covered[index] = False
    numbers, firsts, sizes = np.unique(class_of[covered], return_index=True, return_counts=True)
    samples = zip(
        map(classes.__getitem__, numbers), parts.places[covered][firsts], sizes.tolist(), strict=True
    )
    by_target = 0
    # Cells that are plainly forced come first, since the others might take a long search.
    for ways, place, size in sorted(
        samples, key=lambda sample: not any(map(reasons.looks_impossible, sample[0]))
    ):
        for mine, way in enumerate(ways):
            if not (
                reasons.is_simulated(way) or reasons.holds_with_target(way) or reasons.search(way) is not None
            ):
                detail = f"this cell is given away: it is {_STATES[1 - mine]} in every layout"
                raise Refusal(detail, network.conditions.cell(place))
        by_target += size * any(
            not reasons.is_simulated(way) and reasons.holds_with_target(way) for way in ways
        )
    if manifest.target is None or board[manifest.target] != COVERED:
        raise Refusal("an inference board needs a covered cell as its target", manifest.target)
    return (
        f"each of {counted(int(covered.sum()), 'covered cell')} is a mine in one layout and safe in another,"
        f" {by_target:,} of them provided that the target can be 1;"
        f" {counted(len(manifest.settled), 'forced cell')} rightly opened or flagged"
    )


def _classes(network: CellNetwork) -> tuple[list[_Ways], Integers]:
    """The covered cells in classes that are mines in the same cases, and each cell's class."""
    parts, manifest = network.parts, network.manifest
    numbers: dict[_Ways, int] = {}
    class_of = np.zeros(len(parts.places), np.int64)
    for group in parts.groups:
        shape, wirings = group.shape, [manifest.parts[part].signals for part in group.parts]
        columns = list(zip(*shape.layouts, strict=True))
        by_wiring = {}
        for signals in dict.fromkeys(wirings):
            cases = shape.cases(signals)
            found = {
                column: numbers.setdefault(_ways(cases, column), len(numbers))
                for column in dict.fromkeys(columns)
            }
            by_wiring[signals] = [found[column] for column in columns]
        class_of[parts.index[group.origins[:, None] + group.covered]] = [
            by_wiring[signals] for signals in wirings
        ]
    # A cell of plain wire is 0, 1, x or 1 - x. So its form's value, where variable v is 2v + 1, tells which.
    plain = np.flatnonzero(parts.owner == NO_PART)[1:]
    keys = network.cells[plain] @ (2 * np.arange(network.cells.shape[1]) + 1)
    _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
    signals = [network.signal_at(network.conditions.cell(place)) for place in parts.places[plain[firsts]]]
    wires = [_ways([frozenset({signal ^ 1}), frozenset({signal})], (0, 1)) for signal in signals]
    class_of[plain] = np.array([numbers.setdefault(ways, len(numbers)) for ways in wires], np.int64)[alike]
    return list(numbers), class_of


def _ways(cases: Sequence[Case], mined: Sequence[int]) -> _Ways:
    return tuple(compress(cases, (not mine for mine in mined))), tuple(compress(cases, mined))


class _Reasons:
    """What is known about whether cases occur. Each question is about a list of them: does any?"""

    def __init__(self, manifest: Manifest, target: int, cases: Iterable[Case], sat_time: SatTime) -> None:
        self._netlist, self._sat_time = manifest.netlist, sat_time
        every_case = dict.fromkeys(cases)
        findings = find_witnesses(self._netlist, target, manifest.masks, every_case)
        self._unmet = set(every_case)
        for words, ones in findings.patterns:
            values = self._netlist.simulate(
                [word for word, _ in zip(words, self._netlist.inputs, strict=True)], ones
            )
            self._unmet = {
                case for case in self._unmet if not reduce(and_, (values[one] for one in case), ones)
            }
        self._hinted_impossible = findings.impossible
        self._implied = _implied_by(self._netlist, target)
        self._searched: dict[Case, Assignment | None] = {}

    def is_simulated(self, cases: Sequence[Case]) -> bool:
        return not self._unmet.issuperset(cases)

    def holds_with_target(self, cases: Sequence[Case]) -> bool:
        return any(case <= self._implied for case in cases)

    def looks_impossible(self, cases: Sequence[Case]) -> bool:
        """A hint, which proves nothing."""
        return self._hinted_impossible.issuperset(cases)

    def search(self, cases: Sequence[Case]) -> Assignment | None:
        """An assignment that meets one of the cases, or None once SAT has proved that there is none."""
        prover, literals = self._prover
        for case in cases:
            if case not in self._searched:
                self._searched[case] = prover.unimplied((literals[literal] for literal in case), [FALSE])
            if self._searched[case] is not None:
                return self._searched[case]
        return None

    @cached_property
    def _prover(self) -> tuple[Prover, list[int]]:
        prover = Prover(self._netlist.inputs, self._sat_time)
        return prover, prover.include(self._netlist, list(prover.inputs.values()), merge=False)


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


def _check_settled(
    network: CellNetwork, nearby: Nearby, reasons: _Reasons, cell: Cell, state: int, ways: _Ways
) -> None:
    """Prove that a flagged cell is always a mine, or that an open one is always safe with that number."""
    if state == COVERED:
        raise Refusal("the manifest calls this cell settled, but it is covered", cell)
    flagged = state == FLAG
    if (assignment := reasons.search(ways[not flagged])) is not None:
        shown = "flagged" if flagged else "open"
        raise Refusal(f"this cell is {shown}, but is {_STATES[not flagged]} {when(assignment)}", cell)
    if flagged or state == BLANK:
        return
    place = network.conditions.place(*cell)
    own, around = network.form(place), network.sum_seen_from(place)
    for valuations in nearby.cases(place, [*own, *around]):
        safe = (valuation for valuation in valuations if not value_in(own, valuation))
        if all(state in network.codes_shown(place, value_in(around, valuation)) for valuation in safe):
            return
    number = network.parts.board.rule.clue_text(state)
    raise Refusal(f"the number is {number}, but the mines round it do not always make that", cell)
