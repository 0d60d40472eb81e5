"""The steps of a certificate as they are written, with the state that the checker will have at each.

Those that speak of gates alone are proved in windows of the gates that feed them.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from minesmith.certificates.cases import Cases, find_cases, possible_values
from minesmith.certificates.claim import GateGraph
from minesmith.checkers.certificate import ARE_EQUAL, IS_AND, IS_ONE, IS_ZERO, Fact, Sum, Table, renamed
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.grids.board import Board
from minesmith.grids.grid import cell_name
from minesmith.grids.rule import COVERED
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.equivalence import CANDIDATES, PATTERN_ONES, random_patterns

_WINDOWS = (6, 24, 128, 1024)


class Unproved(Exception):
    """No proof was found of a step that the verifier has accepted. One of the two is wrong."""


class Hints(NamedTuple):
    """Facts from which a step may follow: conditions by key, gates by literal, literals known to be 1."""

    conditions: Sequence[int] = ()
    gates: Sequence[int] = ()
    truths: Sequence[int] = ()


def joined_hints(some: Iterable[Hints]) -> Hints:
    return Hints(*(list(dict.fromkeys(chain(*kind))) for kind in zip(*some, strict=True)))


class ProofWriter:
    """`same` and `mine` have what stands for each literal and for each covered or flagged place."""

    def __init__(self, board: Board, graph: GateGraph) -> None:
        self.conditions = conditions = Conditions(board, board.cells >= COVERED)
        self.wires = graph.wires
        self._operands = graph.operands
        # Random patterns only suggest what is worth proving.
        self.patterns = graph.build(()).simulate(random_patterns(graph.wires), PATTERN_ONES)
        self.same = list(range(len(self.patterns)))
        hidden = np.flatnonzero(conditions.unknown).tolist()
        self.mine = {place: len(self.same) + 2 * index for index, place in enumerate(hidden)}
        self.states = conditions.cells.tobytes()
        # For each condition that says something of hidden cells, in the checker's order: those, and what.
        self.read_by: dict[int, list[int]] = {}
        self._statements: dict[int, Sum | Table] = {}
        for key, remainder, places in chain.from_iterable(map(conditions.constraints, conditions.bands())):
            self.read_by[key] = places
            if board.rule.is_plain:
                self._statements[key] = _count(len(places), self.states[key])
            else:
                self._statements[key] = Table(remainder.allowed)
        # For each signal that is known to be 1, the literal under which the checker knows it.
        self.true = {TRUE: TRUE}
        self.lines: list[str] = []
        self.case_numbers: dict[Cases, int] = {(): 0}

    def at(self, place: int) -> str:
        return cell_name(self.conditions.cell(place))

    def condition(self, key: int) -> Fact:
        return self._statements[key], [self.mine[place] for place in self.read_by[key]]

    def attempt(self, start: str, goal: Fact, choices: Iterable[Hints], unless: int = FALSE) -> bool:
        """Write a line that proves the goal wherever `unless` is 0, from the first hints that suffice."""
        for hints in choices:
            if found := find_cases(renamed([*self._facts(hints), (IS_ZERO, [unless]), goal])):
                lists = [self.case_numbers.setdefault(one, len(self.case_numbers)) for one in found.cases]
                # A table has just one way to fail.
                low, high = lists if len(lists) == 2 else (*lists, 0)
                words = (self._name(hints, index) for index in found.needed)
                self.lines.append(" ".join([f"{start} by {low} {high}", *words]))
                return True
        return False

    def require(self, start: str, goal: Fact, choices: Iterable[Hints]) -> None:
        if not self.attempt(start, goal, choices):
            raise Unproved(start)

    def learn_true(self, literal: int, choices: Iterable[Hints]) -> bool:
        """Whether a literal is known to be 1, or can be proved so."""
        signal = self.same[literal]
        if signal not in self.true and self.attempt(f"true {literal}", (IS_ONE, [signal]), choices):
            self.true[signal] = literal
        return signal in self.true

    def possible_values(self, literals: list[int], hints: Hints, *more: Fact) -> list[int] | None:
        """Values that some literals take, as far as the hints and more facts tell."""
        return possible_values(renamed([*self._facts(hints), *more, (Table(0), literals)]))

    def _facts(self, hints: Hints) -> list[Fact]:
        same = self.same
        facts = list(map(self.condition, hints.conditions))
        for gate in hints.gates:
            left, right = self._operands[gate]
            facts.append((IS_AND, (same[left], same[right], same[gate])))
        return facts + [(IS_ONE, (same[literal],)) for literal in hints.truths]

    def _name(self, hints: Hints, index: int) -> str:
        """The word for one of the facts that `_facts` lists."""
        conditions, gates, truths = hints
        if index < len(conditions):
            place, ban = divmod(conditions[index], self.conditions.layers)
            return f"{self.at(place)}#{ban}" if ban else self.at(place)
        index -= len(conditions)
        if index < len(gates):
            return f"g{gates[index]}"
        return f"t{truths[index - len(gates)]}"

    # Steps about gates alone

    def merge(self, gates: Iterable[int], placed: Iterable[int], steps: Mapping[int, int]) -> None:
        """Replace gates, in order, by equal signals that are `placed` on the board or are earlier.

        `steps` has such a signal for some of the gates. For the others, patterns suggest one.
        """
        alike: dict[int, list[int]] = defaultdict(list)
        by_operands: dict[frozenset[int], int] = {}

        def fed_by(gate: int) -> frozenset[int]:
            return frozenset(self.same[operand] for operand in self._operands.get(gate, ()))

        def keep(signal: int) -> None:
            alike[self.patterns[signal]].append(signal)
            alike[self.patterns[signal ^ 1]].append(signal ^ 1)
            by_operands.setdefault(fed_by(signal), signal)

        kept = dict.fromkeys((*range(0, 2 * self.wires + 2, 2), *placed))
        for signal in kept:
            keep(signal)
        progress = Progress("certifying the circuit")
        for gate in (gate for gate in gates if gate not in kept):
            known = steps.get(gate, by_operands.get(fed_by(gate)))
            rivals = alike[self.patterns[gate]][:CANDIDATES] if known is None else [known]
            # A gate that looks constant is more often one that is rarely 1.
            sizes = _WINDOWS[:1] if known is None and self.patterns[gate] == FALSE else _WINDOWS
            for signal in (self.same[rival] for rival in rivals):
                windows = self._windows([gate, signal], sizes)
                if self.attempt(f"equal {gate} {signal}", (ARE_EQUAL, [gate, signal]), windows):
                    self.same[gate], self.same[gate ^ 1] = signal, signal ^ 1
                    break
            else:
                keep(gate)
            progress.update(f"gate {gate // 2:,}")

    def require_constant(self, signal: int, value: int) -> None:
        """Replace a signal by the constant that it equals."""
        if self.same[signal] != value:
            self.require_equal(f"equal {signal} {value}", self.same[signal], value)
            self.same[signal], self.same[signal ^ 1] = value, value ^ 1

    def require_equal(self, start: str, one: int, other: int) -> None:
        if not self.attempt(start, (ARE_EQUAL, [one, other]), self._all_windows([one, other])):
            raise self._failure(start, one, other)

    def spread_truths(self) -> None:
        """Learn every conjunct of what is known to be 1."""
        pending = list(self.true)
        while pending:
            signal = pending.pop()
            for operand in self._operands.get(signal, ()):
                if self.same[operand] not in self.true:
                    self.learn_true(operand, [Hints(gates=[signal], truths=[self.true[signal]])])
                    pending.append(self.same[operand])

    def require_true(self, goal: int) -> None:
        """Prove a literal 1, from its conjuncts up, so that the formula is never solved."""
        same = self.same
        pending = [same[goal]]
        while pending:
            signal = pending[-1]
            missing = [same[one] for one in self._operands.get(signal, ()) if same[one] not in self.true]
            if signal not in self.true and missing:
                pending += missing
            elif not self.learn_true(pending.pop(), self._all_windows([signal])):
                raise self._failure(f"true {signal}", signal, TRUE)
        signal = same[goal]
        if self.true[signal] != goal:
            self.require(f"true {goal}", (IS_ONE, [signal]), [Hints(truths=[self.true[signal]])])
            self.true[signal] = goal

    def _failure(self, step: str, one: int, other: int) -> Exception:
        """Why two signals were not proved equal. A false step must never pass for a hard one."""
        differ = ARE_EQUAL, [one, other ^ 1]
        if self.possible_values([], self.window([one, other, *self.true]), differ) is not None:
            return Unproved(step)
        return LimitError("the circuit and the board's gates differ too much for a short proof")

    def window(self, roots: Iterable[int], size: int | None = None) -> Hints:
        """The gates nearest the roots, or all that feed them, and what is known to be 1 among those."""
        seen = dict.fromkeys(root & ~1 for root in roots)
        pending = deque(seen)
        gates = list[int]()
        while pending and (size is None or len(gates) < size):
            signal = pending.popleft()
            if signal in self._operands:
                gates.append(signal)
                feeding = [self.same[operand] & ~1 for operand in self._operands[signal]]
                pending.extend(dict.fromkeys(one for one in feeding if one not in seen))
                seen.update(dict.fromkeys(feeding))
        literals = (literal for one in seen for literal in (one, one ^ 1))
        return Hints(gates=gates, truths=[self.true[one] for one in literals if one in self.true])

    def _windows(self, roots: list[int], sizes: Iterable[int]) -> Iterator[Hints]:
        for size in sizes:
            hints = self.window(roots, size)
            yield hints
            if len(hints.gates) < size:
                return

    def _all_windows(self, roots: list[int]) -> Iterator[Hints]:
        yield from self._windows(roots, (0, 1, *_WINDOWS))
        yield self.window([*roots, *self.true])


@cache
def _count(cells: int, mines: int) -> Sum:
    return Sum((1,) * cells, mines, mines)
