"""The steps of a certificate as they are written, with the state that the checker will have at each."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from minesmith.certificates.cases import Cases, can_hold, find_cases, possible_values
from minesmith.certificates.gate_graph import GateGraph
from minesmith.checkers.certificate import ARE_EQUAL, IS_AND, IS_ONE, IS_ZERO, Fact, Sum, Table
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.grids.board import Board
from minesmith.grids.rule import COVERED
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.wording import at


class Unproved(Exception):
    """No proof was found of a step that the verifier has accepted. One of the two is wrong."""


class Hints(NamedTuple):
    """Facts from which a step may follow: conditions by key, gates by literal, literals known to be 1."""

    conditions: Sequence[int] = ()
    gates: Sequence[int] = ()
    truths: Sequence[int] = ()


def joined_hints(some: Iterable[Hints]) -> Hints:
    return Hints(
        *(list(dict.fromkeys(one for facts in kind for one in facts)) for kind in zip(*some, strict=True))
    )


class ProofWriter:
    """`same` and `mine` have what stands for each literal and for each covered or flagged place."""

    def __init__(self, board: Board, graph: GateGraph) -> None:
        self.conditions = conditions = Conditions(board, board.cells >= COVERED)
        self.graph = graph
        self.same = list(range(graph.literal_count))
        hidden = np.flatnonzero(conditions.unknown).tolist()
        self.mine = {place: graph.literal_count + 2 * index for index, place in enumerate(hidden)}
        self.states = conditions.cells.tobytes()
        # For each condition that says something of hidden cells, in the checker's order: those, and what.
        self.read_by: dict[int, list[int]] = {}
        self._statements: dict[int, Sum | Table] = {}
        for keys in conditions.bands():
            for key, remainder, places in conditions.constraints(keys):
                self.read_by[key] = places
                self._statements[key] = (
                    _count(len(places), self.states[key]) if board.rule.is_plain else Table(remainder.allowed)
                )
        # For each signal that is known to be 1, the literal under which the checker knows it.
        self.true = {TRUE: TRUE}
        self.lines: list[str] = []
        self._case_numbers: dict[Cases, int] = {(): 0}

    def at(self, place: int) -> str:
        return at(self.conditions.cell(place))

    def condition(self, key: int) -> Fact:
        return self._statements[key], [self.mine[place] for place in self.read_by[key]]

    def attempt(self, start: str, goal: Fact, hints: Hints, unless: int = FALSE) -> bool:
        """Write a line that proves the goal wherever the literal `unless` is 0, if the hints suffice."""
        found = find_cases(self._facts(hints), (IS_ZERO, [unless]), goal)
        if found is None:
            return False
        low, high, *_ = *map(self._case_number, found.cases), 0
        words = (self._name(hints, index) for index in found.needed)
        self.lines.append(" ".join([f"{start} by {low} {high}", *words]))
        return True

    def attempt_equal(self, start: str, one: int, other: int, hints: Hints) -> bool:
        return self.attempt(start, (ARE_EQUAL, [one, other]), hints)

    def require(self, start: str, goal: Fact, choices: Iterable[Hints]) -> None:
        if not any(self.attempt(start, goal, hints) for hints in choices):
            raise Unproved(start)

    def learn_true(self, literal: int, choices: Iterable[Hints]) -> bool:
        """Prove a literal 1 from the first of these hints that suffice."""
        signal = self.same[literal]
        if any(self.attempt(f"true {literal}", (IS_ONE, [signal]), hints) for hints in choices):
            self.true[signal] = literal
            return True
        return False

    def possible_values(self, literals: list[int], hints: Hints, zeros: list[int]) -> Sequence[int] | None:
        """Values that some literals take, as far as the hints tell, where others are 0."""
        return possible_values([*self._facts(hints), *((IS_ZERO, [zero]) for zero in zeros)], literals)

    def can_differ(self, one: int, other: int, hints: Hints) -> bool:
        return can_hold([*self._facts(hints), (ARE_EQUAL, [one, other ^ 1])])

    def case_lines(self) -> list[str]:
        return [
            " ".join(["cases", *(",".join(map(str, case)) for case in cases)])
            for cases in self._case_numbers
            if cases
        ]

    def _case_number(self, cases: Cases) -> int:
        return self._case_numbers.setdefault(cases, len(self._case_numbers))

    def _facts(self, hints: Hints) -> list[Fact]:
        same, facts = self.same, list(map(self.condition, hints.conditions))
        for gate in hints.gates:
            left, right = self.graph.operands[gate]
            facts.append((IS_AND, (same[left], same[right], same[gate])))
        return facts + [(IS_ONE, (same[literal],)) for literal in hints.truths]

    def _name(self, hints: Hints, index: int) -> str:
        """The word for one of the facts that `_facts` lists."""
        if index < len(hints.conditions):
            place, ban = divmod(hints.conditions[index], self.conditions.layers)
            return f"{self.at(place)}#{ban}" if ban else self.at(place)
        index -= len(hints.conditions)
        return (
            f"g{hints.gates[index]}"
            if index < len(hints.gates)
            else f"t{hints.truths[index - len(hints.gates)]}"
        )


@cache
def _count(cells: int, mines: int) -> Sum:
    return Sum((1,) * cells, mines, mines)
