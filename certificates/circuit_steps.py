"""The steps of a certificate that speak of gates alone: equal signals, and ties conjunct by conjunct."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping

from minesmith.certificates.writer import Hints, ProofWriter, Unproved
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.verifier.equivalence import PATTERN_ONES, random_patterns

_WINDOWS = (6, 24, 128, 1024)
_CANDIDATES = 3


class CircuitSteps:
    """Proves facts about signals in windows of the gates that feed them."""

    def __init__(self, proof: ProofWriter) -> None:
        self._proof, self._operands, self._same = proof, proof.graph.operands, proof.same
        # Random patterns only suggest what is worth proving.
        self.patterns = proof.graph.as_circuit().simulate(random_patterns(proof.graph.wires), PATTERN_ONES)

    def merge(self, gates: Iterable[int], placed: Collection[int], steps: Mapping[int, int]) -> None:
        """Replace gates, in order, by equal signals that are `placed` on the board or are earlier.

        `steps` has such a signal for some of the gates. For the others, patterns suggest one.
        """
        alike: dict[int, list[int]] = defaultdict(list)
        by_operands: dict[frozenset[int], int] = {}

        def keep(signal: int) -> None:
            alike[self.patterns[signal]].append(signal)
            alike[self.patterns[signal ^ 1]].append(signal ^ 1)
            if signal in self._operands:
                by_operands.setdefault(self._fed_by(signal), signal)

        for signal in (*range(0, 2 * self._proof.graph.wires + 2, 2), *placed):
            keep(signal)
        progress = Progress("certifying the circuit")
        for gate in (gate for gate in gates if gate not in placed):
            known = steps.get(gate, by_operands.get(self._fed_by(gate)))
            rivals = alike[self.patterns[gate]][:_CANDIDATES] if known is None else [known]
            # A gate that looks constant is more often one that is rarely 1.
            sizes = _WINDOWS[:1] if known is None and self.patterns[gate] == FALSE else _WINDOWS
            if not any(self._replace(gate, self._same[rival], sizes) for rival in rivals):
                keep(gate)
            progress.update(f"gate {gate // 2:,}")

    def _fed_by(self, gate: int) -> frozenset[int]:
        return frozenset(self._same[operand] for operand in self._operands[gate])

    def _replace(self, gate: int, signal: int, sizes: Iterable[int]) -> bool:
        start, windows = f"equal {gate} {signal}", self._windows([gate, signal], sizes)
        if not any(self._proof.attempt_equal(start, gate, signal, hints) for hints in windows):
            return False
        self._same[gate], self._same[gate ^ 1] = signal, signal ^ 1
        return True

    def require_constant(self, signal: int, value: int) -> None:
        """Replace a signal by the constant that it equals."""
        if self._same[signal] != value:
            self.require_equal(f"equal {signal} {value}", self._same[signal], value)
            self._same[signal], self._same[signal ^ 1] = value, value ^ 1

    def require_equal(self, start: str, one: int, other: int) -> None:
        windows = self._all_windows([one, other])
        if not any(self._proof.attempt_equal(start, one, other, hints) for hints in windows):
            raise self._failure(start, one, other)

    def spread_truths(self) -> None:
        """Learn every conjunct of what is known to be 1."""
        proof, pending = self._proof, list(self._proof.true)
        while pending:
            signal = pending.pop()
            for operand in self._operands.get(signal, ()):
                if self._same[operand] not in proof.true:
                    proof.learn_true(operand, [Hints(gates=[signal], truths=[proof.true[signal]])])
                    pending.append(self._same[operand])

    def require_true(self, goal: int) -> None:
        """Prove a literal 1, from its conjuncts up, so that the formula is never solved."""
        proof, same, pending = self._proof, self._same, [self._same[goal]]
        while pending:
            signal = pending[-1]
            missing = [same[one] for one in self._operands.get(signal, ()) if same[one] not in proof.true]
            if signal not in proof.true and missing:
                pending += missing
                continue
            if signal not in proof.true and not proof.learn_true(signal, self._all_windows([signal])):
                raise self._failure(f"true {signal}", signal, TRUE)
            pending.pop()
        if proof.true[same[goal]] != goal:
            proof.learn_true(goal, [Hints(truths=[proof.true[same[goal]]])])

    def _failure(self, step: str, one: int, other: int) -> Exception:
        """Why two signals were not proved equal. A false step must never pass for a hard one."""
        if self._proof.can_differ(one, other, self.window([one, other, *self._proof.true])):
            return Unproved(step)
        return LimitError("the circuit and the board's gates differ too much for a short proof")

    def window(self, roots: Iterable[int], size: int | None = None) -> Hints:
        """The gates nearest the roots, or all that feed them, and what is known to be 1 among those."""
        seen = dict.fromkeys(root & ~1 for root in roots)
        pending, gates = deque(seen), list[int]()
        while pending and (size is None or len(gates) < size):
            if (signal := pending.popleft()) in self._operands:
                gates.append(signal)
                feeding = [self._same[operand] & ~1 for operand in self._operands[signal]]
                pending.extend(dict.fromkeys(one for one in feeding if one not in seen))
                seen.update(dict.fromkeys(feeding))
        true = self._proof.true
        return Hints(gates=gates, truths=[true[s] for one in seen for s in (one, one ^ 1) if s in true])

    def _windows(self, roots: list[int], sizes: Iterable[int]) -> Iterator[Hints]:
        for size in sizes:
            yield (hints := self.window(roots, size))
            if len(hints.gates) < size:
                return

    def _all_windows(self, roots: list[int]) -> Iterator[Hints]:
        yield from self._windows(roots, (0, 1, *_WINDOWS))
        yield self.window([*roots, *self._proof.true])
