"""The steps about an allowed assignment: its signals meet the conditions, are silent, and have the total."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from math import lcm
from typing import Any

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.cases import needs_no_reason
from minesmith.certificates.writer import Hints, ProofWriter, Unproved, joined_hints
from minesmith.checkers.certificate import (
    ARE_EQUAL,
    IS_ZERO,
    PlainRule,
    Rule,
    Sum,
    merged,
    renamed,
    sample_value,
)
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import COVERED
from minesmith.manifests.manifest import Peek
from minesmith.support.progress import Progress
from minesmith.verifier.balance import reduced_total


class Existence:
    """Writes a step only for a goal that does not cancel outright, from the gates of the parts near it."""

    def __init__(self, proof: ProofWriter, signals: BoardSignals, rule: Rule) -> None:
        self._proof = proof
        self._signals = signals
        self._rule = rule
        self._claim = signals.claim
        self._conditions = proof.conditions
        self._progress = Progress("certifying the layouts")

    def write(self) -> None:
        proof = self._proof
        claim = self._claim
        manifest = claim.manifest
        proof.lines.append("allowed")
        proof.mine |= {place: proof.same[self._signals.cells[place]] for place in self._signals.ambiguous}
        self._write_demands()
        self._write_conditions()
        self._write_named("input", manifest.inputs, claim.inputs)
        self._write_named("output", manifest.outputs, claim.outputs)
        if not {"silent", "parsimonious"}.intersection(manifest.waived):
            self._write_peeks()
            self._write_silence()
        if self._conditions.board.mines is not None:
            self._write_total()

    def _write_demands(self) -> None:
        proof = self._proof
        proof.true = {proof.same[tie]: tie for tie in (*self._claim.ties, TRUE)}
        proof.spread_truths()
        for part in self._signals.parts:
            if not proof.learn_true(part.demand, [Hints(gates=part.gates)]):
                proof.require_true(part.demand)

    def _write_conditions(self) -> None:
        proof = self._proof
        for key, read in proof.read_by.items():
            goal = proof.condition(key)
            if not needs_no_reason(renamed([(IS_ZERO, [FALSE]), goal])):
                place, ban = divmod(key, self._conditions.layers)
                start = f"ban {proof.at(place)} {ban}" if ban else f"number {proof.at(place)}"
                proof.require(start, goal, self._hints_near(place, read))
                self._progress.update(f"the cell at {proof.at(place)}")

    def _part_hints(self, number: int) -> Hints:
        part = self._signals.parts[number]
        return Hints(gates=part.gates, truths=[self._proof.true[self._proof.same[part.demand]]])

    def _hints_near(self, place: int, read: list[int]) -> Iterator[Hints]:
        """The hints of the parts on a place and the cells that it reads, then of those further off."""
        for steps in (1, 2, 3):
            places = [place, *read] if steps == 1 else self._conditions.grown(place, steps).tolist()
            parts = dict.fromkeys(part for one in places for part in self._signals.parts_at.get(one, ()))
            yield joined_hints([Hints(), *map(self._part_hints, parts)])

    def _write_named(self, side: str, cells: Mapping[str, Cell], signals: dict[str, int]) -> None:
        proof = self._proof
        for name, cell in cells.items():
            start = f"{side} {self._claim.numbers[side][name]} {cell_name(cell)}"
            mine = proof.mine.get(self._conditions.place(*cell), FALSE)
            proof.require_equal(start, mine, proof.same[signals[name]])

    def _write_peeks(self) -> None:
        """Pair the claim's peeks with the board's, whose signals may be negated."""
        same = self._proof.same
        patterns = self._proof.patterns
        signal = self._signals.signal

        def likeness(guard: int, shown: int) -> tuple[int, ...]:
            return tuple(min(patterns[one], patterns[one ^ 1]) for one in (guard, shown))

        placed = defaultdict(list)
        for guard, shown, cells in self._claim.manifest.peeks:
            placed[likeness(signal(guard), signal(shown))].append(Peek(signal(guard), signal(shown), cells))
        for guard, shown in ((same[guard], same[shown]) for guard, shown in self._claim.peeks):
            rivals = placed[likeness(guard, shown)]
            peek = max(rivals, key=lambda one: (one.guard ^ guard <= 1, one.shown ^ shown <= 1))
            rivals.remove(peek)
            pairs = (guard, peek.guard), (shown, peek.shown)
            unlike = (pair for pair in pairs if pair[0] >> 1 != pair[1] >> 1)
            link = self._proof.window(chain(*unlike))
            negated = patterns[guard] != patterns[peek.guard]
            for value in (0, 1):
                self._write_peek_cell(peek.cells[value ^ negated], guard ^ value, shown, link)

    def _seen_from(self, place: int) -> tuple[list[int], list[int]]:
        """The places that a cell's clue reads, and their signals."""
        read = self._conditions.seen_from(place)
        return read, [self._proof.mine.get(one, FALSE) for one in read]

    def _possible_clues(self, cell: Cell, seen: list[int], hints: Hints, *zeros: int) -> Any:
        """What a cell may show, as far as the hints tell, where some literals are 0, or None if never."""
        values = self._proof.possible_values(seen, hints, *((IS_ZERO, [zero]) for zero in zeros))
        return None if values is None else self._rule.clues_for(cell, values)

    def _write_peek_cell(self, cell: Cell, guard: int, shown: int, link: Hints) -> None:
        proof = self._proof
        place = self._conditions.place(*cell)
        mine = proof.mine[place]
        read, seen = self._seen_from(place)
        choices = [joined_hints([hints, link]) for hints in self._hints_near(place, read)]
        proof.require(f"guard {cell_name(cell)}", (ARE_EQUAL, [mine, guard]), choices)
        for hints in choices:
            clues = (self._possible_clues(cell, seen, hints, mine, shown ^ value) for value in (0, 1))
            if told := self._told(*clues):
                goal = self._rule.tells(cell, seen, shown, *told)
                start = " ".join(["tells", *map(_word, told)])
                if proof.attempt(start, goal, [hints], mine):
                    return
        raise Unproved(f"the peek at {cell_name(cell)}")

    def _told(self, if_zero: Any, if_one: Any) -> tuple[Any, Any] | None:
        """The values of a `tells` line, if the clues tell the signal. Either case may never occur."""
        if not isinstance(self._rule, PlainRule):
            sets = if_zero or frozenset(), if_one or frozenset()
            return sets if sets[0].isdisjoint(sets[1]) else None
        step = 1 if if_zero is None or if_one is None else if_one - if_zero
        return ((if_one or 0) - step if if_zero is None else if_zero, step) if step else None

    def _write_silence(self) -> None:
        proof, rule = self._proof, self._rule
        telling = {self._conditions.place(*at) for peek in self._claim.manifest.peeks for at in peek.cells}
        for place, mine in proof.mine.items():
            if proof.states[place] != COVERED or place in telling:
                continue
            read, seen = self._seen_from(place)
            if all(literal <= TRUE or literal >> 1 == mine >> 1 for literal in seen):
                continue
            cell = self._conditions.cell(place)
            sample = rule.clues_for(cell, [sample_value(literal, mine) for literal in seen])
            if needs_no_reason(renamed([(IS_ZERO, [mine]), rule.shows_just(cell, seen, sample)])):
                continue
            for hints in self._hints_near(place, read):
                clues = self._possible_clues(cell, seen, hints, mine)
                clues = sample if clues is None else clues
                goal = rule.shows_just(cell, seen, clues)
                if proof.attempt(f"shows {cell_name(cell)} {_word(clues)}", goal, [hints], mine):
                    break
            else:
                raise Unproved(f"shows {cell_name(cell)}")
            self._progress.update(f"the cell at {cell_name(cell)}")

    def _write_total(self) -> None:
        """Turn each cell's signal into its form, and take away the parts' relations as the verifier does."""
        scale, variables = self._signals.network.scale, self._signals.variables
        _, relations = reduced_total(self._signals.network)
        multiple = lcm(*(weight.denominator for _, form in relations for weight in form.values()))
        self._proof.lines.append(f"total {multiple * scale}")
        for number, part in enumerate(self._signals.parts):
            for signal, forms in part.mixed.items():
                terms = [(-multiple * w, variables[one]) for form in forms for one, w in form.items()]
                self._write_zero([(multiple * scale * len(forms), signal), *terms], number)
        for number, form in relations:
            terms = [(int(weight * multiple * scale), variables[one]) for one, weight in form.items()]
            self._write_zero(terms, number)

    def _write_zero(self, terms: list[tuple[int, int]], part: int) -> None:
        weights, constant = merged(terms)
        terms = [*((weight, 2 * variable) for variable, weight in weights.items()), (constant, TRUE)]
        start = f"zero {','.join(f'{weight}*{literal}' for weight, literal in terms)}"
        signals = [self._proof.same[literal] for _, literal in terms]
        goal = Sum(tuple(weight for weight, _ in terms), 0, 0), signals
        self._proof.require(start, goal, [self._part_hints(part)])


def _word(clues: int | frozenset[str]) -> str:
    """A number, or a set of clues, as a certificate writes it."""
    return str(clues) if isinstance(clues, int) else "|".join(sorted(clues)) or "none"
