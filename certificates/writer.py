"""The steps of a certificate as they are written, with the state that the checker will have at each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from minesmith.certificates.cases import Cases, Fact, Terms, can_be_one, find_cases, possible_sum
from minesmith.certificates.gate_graph import GateGraph
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.grids.board import COVERED, FLAG
from minesmith.solver.unfold.clues import Clues, Places, batches, distinct
from minesmith.verifier.wording import at


class Unproved(Exception):
    """No proof was found of a step that the verifier has accepted. One of the two is wrong."""


class Hints(NamedTuple):
    """Facts from which a step may follow: numbers by place, gates by literal, and literals known to be 1."""

    numbers: Sequence[int] = ()
    gates: Sequence[int] = ()
    truths: Sequence[int] = ()


def joined_hints(some: Iterable[Hints]) -> Hints:
    return Hints(
        *(list(dict.fromkeys(one for facts in kind for one in facts)) for kind in zip(*some, strict=True))
    )


class ProofWriter:
    """`same` and `mine` have what stands for each literal and for each covered or flagged place."""

    def __init__(self, clues: Clues, graph: GateGraph) -> None:
        self.clues, self.graph = clues, graph
        self.same = list(range(graph.literal_count))
        self._is_hidden = (clues.cells == COVERED) | (clues.cells == FLAG)
        hidden = np.flatnonzero(self._is_hidden)
        self.mine = {place: graph.literal_count + 2 * index for index, place in enumerate(hidden.tolist())}
        near = distinct(
            np.concatenate([hidden[:0], *(distinct(clues.around(some)) for some in batches(hidden))])
        )
        numbers = near[clues.cells[near] < COVERED]
        # The hidden neighbours of each number that has some, in reading order.
        self.seen_by = self.hidden_neighbours(numbers)
        self.states = clues.cells.tobytes()
        # For each signal that is known to be 1, the literal under which the checker knows it.
        self.true = {TRUE: TRUE}
        self.lines: list[str] = []
        self._case_numbers: dict[Cases, int] = {(): 0}

    def hidden_neighbours(self, places: Places) -> dict[int, list[int]]:
        return {
            place: [other for other in row if other != place and other in self.mine]
            for batch in batches(places)
            for place, row in zip(batch.tolist(), self.clues.around(batch).tolist(), strict=True)
        }

    def at(self, place: int) -> str:
        return at(self.clues.cell(place))

    def mines_among(self, places: Iterable[int]) -> Terms:
        return [(1, self.mine[place]) for place in places]

    def attempt(self, start: str, terms: Terms, value: int, hints: Hints, safe: int = FALSE) -> bool:
        """Write a line that proves a sum to have this value wherever `safe` is 0, if the hints suffice."""
        found = find_cases(self._facts(hints), ([(1, safe)], 0, 0), (terms, value, value))
        if found is None:
            return False
        numbers, gates = len(hints.numbers), len(hints.numbers) + len(hints.gates)
        words = [
            self.at(hints.numbers[index])
            if index < numbers
            else f"g{hints.gates[index - numbers]}"
            if index < gates
            else f"t{hints.truths[index - gates]}"
            for index in found.needed
        ]
        low, high = self._case_number(found.too_low), self._case_number(found.too_high)
        self.lines.append(" ".join([f"{start} by {low} {high}", *words]))
        return True

    def require(self, start: str, terms: Terms, value: int, choices: Iterable[Hints]) -> None:
        if not any(self.attempt(start, terms, value, hints) for hints in choices):
            raise Unproved(start)

    def learn_true(self, literal: int, choices: Iterable[Hints]) -> bool:
        """Prove a literal 1 from the first of these hints that suffice."""
        signal = self.same[literal]
        if any(self.attempt(f"true {literal}", [(1, signal)], 1, hints) for hints in choices):
            self.true[signal] = literal
            return True
        return False

    def possible_sum(self, terms: Terms, hints: Hints, zeros: Iterable[int]) -> int | None:
        """A value that a sum takes, as far as the hints tell, where some literals are 0."""
        return possible_sum([*self._facts(hints), *(([(1, zero)], 0, 0) for zero in zeros)], terms)

    def can_differ(self, one: int, other: int, hints: Hints) -> bool:
        facts = self._facts(hints)
        return can_be_one(facts, [(1, one), (-1, other)]) or can_be_one(facts, [(1, other), (-1, one)])

    def case_lines(self) -> list[str]:
        return [
            " ".join(["cases", *(",".join(map(str, case)) for case in cases)])
            for cases in self._case_numbers
            if cases
        ]

    def _case_number(self, cases: Cases) -> int:
        return self._case_numbers.setdefault(cases, len(self._case_numbers))

    def _facts(self, hints: Hints) -> list[Fact]:
        same, states = self.same, self.states
        facts: list[Fact] = [
            (self.mines_among(self.seen_by[number]), states[number], states[number])
            for number in hints.numbers
        ]
        for gate in hints.gates:
            left, right = self.graph.operands[gate]
            facts.append(([(1, same[left]), (1, same[right]), (-2, same[gate])], 0, 1))
        return facts + [([(1, same[literal])], 1, 1) for literal in hints.truths]
