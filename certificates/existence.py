"""The steps about an allowed assignment: its signals meet the numbers, are silent, and have the total."""

from collections import defaultdict
from collections.abc import Iterator
from math import lcm

import numpy as np

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.cases import Terms, merged
from minesmith.certificates.circuit_steps import CircuitSteps
from minesmith.certificates.claim import CertifiedClaim
from minesmith.certificates.writer import Hints, ProofWriter, Unproved, joined_hints
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.grids.board import COVERED
from minesmith.manifests.manifest import Peek
from minesmith.support.progress import Progress
from minesmith.verifier.balance import relations_in_total
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.wording import at

# How far from a cell the parts may lie that account for it.
_MAX_STEPS = 3


class Existence:
    """Writes a step only for a goal that does not cancel outright, from the gates of the parts near it."""

    def __init__(
        self,
        proof: ProofWriter,
        steps: CircuitSteps,
        claim: CertifiedClaim,
        signals: BoardSignals,
        network: CellNetwork,
    ) -> None:
        self._proof, self._steps, self._claim = proof, steps, claim
        self._signals, self._network, self._clues = signals, network, proof.clues
        self._progress = Progress("certifying the layouts")

    def write(self) -> None:
        proof, waived = self._proof, self._claim.manifest.waived
        proof.lines.append("allowed")
        proof.mine |= {place: proof.same[self._signals.cells[place]] for place in self._signals.ambiguous}
        self._write_demands()
        self._write_numbers()
        self._write_named_cells()
        if not {"silent", "parsimonious"}.intersection(waived):
            self._write_silence(self._write_peeks())
        if self._clues.board.mines is not None:
            self._write_total()

    def _write_demands(self) -> None:
        proof = self._proof
        proof.true = {proof.same[tie]: tie for tie in (*self._claim.signals.ties, TRUE)}
        self._steps.spread_truths()
        for part in self._signals.parts:
            known = proof.same[part.demand] in proof.true
            if not known and not proof.learn_true(part.demand, [Hints(gates=part.gates)]):
                self._steps.require_true(part.demand)

    def _part_hints(self, number: int) -> Hints:
        part = self._signals.parts[number]
        return Hints(gates=part.gates, truths=[self._proof.true[self._proof.same[part.demand]]])

    def _hints_near(self, place: int, touching: list[int]) -> Iterator[Hints]:
        """The hints of the parts on a place and its hidden neighbours, then of those ever further off."""
        places = [place, *touching]
        for steps in range(2, _MAX_STEPS + 2):
            parts = dict.fromkeys(part for one in places for part in self._signals.parts_at.get(one, ()))
            yield joined_hints([Hints(), *map(self._part_hints, parts)])
            ball = self._clues.board.grid.ball(self._clues.cell(place), steps)
            places = sorted(self._clues.place(*cell) for cell in ball)

    def _write_numbers(self) -> None:
        proof = self._proof
        for number, places in proof.seen_by.items():
            mines, value = proof.mines_among(places), proof.states[number]
            if merged(mines) != ({}, value):
                proof.require(f"number {proof.at(number)}", mines, value, self._hints_near(number, places))
                self._progress.update(f"the number at {proof.at(number)}")

    def _write_named_cells(self) -> None:
        claim, proof = self._claim, self._proof
        for side, cells, signals in (
            ("input", claim.manifest.inputs, claim.signals.inputs),
            ("output", claim.manifest.outputs, claim.signals.outputs),
        ):
            numbers = claim.numbers(side)
            for name, cell in cells.items():
                mine = proof.mine.get(self._clues.place(*cell), FALSE)
                self._steps.require_equal(
                    f"{side} {numbers[name]} {at(cell)}", mine, proof.same[signals[name]]
                )

    def _write_peeks(self) -> set[int]:
        """Pair the claim's peeks with the board's, whose signals may be negated. Returns their places."""
        same, patterns, signal = self._proof.same, self._steps.patterns, self._signals.signal

        def likeness(guard: int, shown: int) -> tuple[int, ...]:
            return tuple(min(patterns[one], patterns[one ^ 1]) for one in (guard, shown))

        placed: dict[tuple[int, ...], list[Peek]] = defaultdict(list)
        for peek in self._claim.manifest.peeks:
            placed[likeness(signal(peek.guard), signal(peek.shown))].append(peek)
        for guard, shown in ((same[guard], same[shown]) for guard, shown in self._claim.signals.peeks):
            rivals = placed[likeness(guard, shown)]
            peek = max(
                rivals, key=lambda one: (signal(one.guard) ^ guard <= 1, signal(one.shown) ^ shown <= 1)
            )
            rivals.remove(peek)
            pairs = (guard, signal(peek.guard)), (shown, signal(peek.shown))
            link = self._steps.window(one for pair in pairs if pair[0] >> 1 != pair[1] >> 1 for one in pair)
            negated = patterns[guard] != patterns[signal(peek.guard)]
            for value in (0, 1):
                self._write_peek_cell(
                    self._clues.place(*peek.cells[value ^ negated]), guard ^ value, shown, link
                )
        return {self._clues.place(*cell) for peek in self._claim.manifest.peeks for cell in peek.cells}

    def _write_peek_cell(self, place: int, guard: int, shown: int, link: Hints) -> None:
        proof = self._proof
        mine, touching = proof.mine[place], proof.hidden_neighbours(np.array([place]))[place]
        mines = proof.mines_among(touching)
        choices = (joined_hints([hints, link]) for hints in self._hints_near(place, touching))
        proof.require(f"guard {proof.at(place)}", [(1, mine), (-1, guard)], 0, choices)
        for near in self._hints_near(place, touching):
            hints = joined_hints([near, link])
            low, high = (proof.possible_sum(mines, hints, [mine, shown ^ value]) for value in (0, 1))
            # If the shown signal has only one value where the cell is safe, any step will do.
            step = 1 if low is None or high is None else high - low
            number = (high or 0) - step if low is None else low
            if step and proof.attempt(
                f"tells {number} {step}", [*mines, (-step, shown)], number, hints, mine
            ):
                return
        raise Unproved(f"the peek at {proof.at(place)}")

    def _write_silence(self, telling: set[int]) -> None:
        proof = self._proof
        for place, touching in proof.hidden_neighbours(np.flatnonzero(self._clues.cells == COVERED)).items():
            mine, mines = proof.mine[place], proof.mines_among(touching)
            if place in telling or merged(mines)[0].keys() <= {mine >> 1}:
                continue
            for hints in self._hints_near(place, touching):
                number = proof.possible_sum(mines, hints, [mine]) or 0
                if proof.attempt(f"shows {proof.at(place)} {number}", mines, number, hints, mine):
                    break
            else:
                raise Unproved(f"shows {proof.at(place)}")
            self._progress.update(f"the cell at {proof.at(place)}")

    def _write_total(self) -> None:
        """Turn each cell's signal into its form, and take away the parts' relations as the verifier does."""
        scale, variables = self._network.scale, self._signals.variables
        relations = relations_in_total(self._network)
        multiple = lcm(*(weight.denominator for _, form in relations for weight in form.values()))
        self._proof.lines.append(f"total {multiple * scale}")
        for number, part in enumerate(self._signals.parts):
            for signal, forms in part.mixed.items():
                terms = [(-multiple * w, variables[one]) for form in forms for one, w in form.items()]
                self._write_zero([(multiple * scale * len(forms), signal), *terms], number)
        for number, form in relations:
            self._write_zero([(int(w * multiple * scale), variables[one]) for one, w in form.items()], number)

    def _write_zero(self, terms: Terms, part: int) -> None:
        weights, constant = merged(terms)
        terms = [*((weight, 2 * variable) for variable, weight in weights.items()), (constant, TRUE)]
        start = f"zero {','.join(f'{weight}*{literal}' for weight, literal in terms)}"
        replaced = [(weight, self._proof.same[literal]) for weight, literal in terms]
        self._proof.require(start, replaced, 0, [self._part_hints(part)])
