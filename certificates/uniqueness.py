"""The steps that show, from the numbers, that each cell equals its signal: there is no other layout.

Flags come first. The rest spreads from the free wires, along wires by one number at a time, and through
each part by the numbers that the verifier found for it.
"""

from collections import defaultdict, deque
from collections.abc import Callable

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.cases import forced_ones
from minesmith.certificates.writer import Hints, ProofWriter, Unproved, joined_hints
from minesmith.circuits.circuit import TRUE
from minesmith.grids.rule import FLAG
from minesmith.support.progress import Progress
from minesmith.verifier.parsimony import row_lemmas
from minesmith.verifier.parts import Parts
from minesmith.verifier.sat_time import SatTime

_MAX_RINGS = 1 << 10


class Uniqueness:
    """Settles the cells one by one. A settled cell is written as its signal in later steps."""

    def __init__(self, proof: ProofWriter, signals: BoardSignals, parts: Parts, sat_time: SatTime) -> None:
        self._proof, self._signals, self._waived = proof, signals, parts.manifest.waived
        self._unsettled = set(proof.mine)
        self._readers: dict[int, list[int]] = defaultdict(list)
        for key, places in proof.read_by.items():
            for place in places:
                self._readers[place].append(key)
        # For each part, conditions that hold it to its rows.
        self._lemmas: dict[int, list[int]] = {}
        for group in parts.groups:
            for members, lemma in row_lemmas(parts, group, sat_time):
                keys = group.origins[members, None] * parts.conditions.layers + lemma.offsets
                for part, row in zip(group.parts[members].tolist(), keys.tolist(), strict=True):
                    self._lemmas[part] = [key for key in row if key in proof.read_by]
        # The conditions and parts that are worth another look.
        self._changed: deque[int] = deque()
        self._woken: deque[int] = deque(range(len(signals.parts)))
        self._progress = Progress("certifying that there is no other layout")

    def write(self) -> None:
        proof = self._proof
        # An inference board has flags on cells that its parts take for covered.
        flags = [place for place in proof.mine if place not in self._signals.cells]
        if "self-evident" in self._waived:
            for flag in flags:
                self._assume("cell", flag, TRUE)
        else:
            self._changed += dict.fromkeys(key for flag in flags for key in self._readers[flag])
            self._settle_all(flags, self._follow_flags, lambda _: True)
        self._read_wires()
        self._changed += proof.read_by
        cells = self._signals.cells
        forced = [place for place in cells if place not in self._signals.ambiguous]
        self._settle_all(forced, self._follow_wires, self._is_on_frontier)
        proof.lines += (f"pick {proof.at(place)} {cells[place]}" for place in sorted(self._unsettled))

    def write_demands(self) -> None:
        """Show that each part's demand is met, now that its cells are signals."""
        for number, part in enumerate(self._signals.parts):
            known = self._proof.same[part.demand] in self._proof.true
            if not known and not self._proof.learn_true(part.demand, [self._part_hints(number)]):
                raise Unproved(f"true {part.demand}")

    def _read_wires(self) -> None:
        unread = set(range(1, self._proof.graph.wires + 1))
        for place in sorted(place for part in self._signals.parts for place, _ in part.ports):
            if (signal := self._signals.cells[place]) >> 1 in unread:
                unread.remove(signal >> 1)
                self._assume("wire", place, signal)

    def _assume(self, kind: str, place: int, signal: int) -> None:
        self._proof.lines.append(f"{kind} {self._proof.at(place)} {signal}")
        self._settle(place, signal)

    def _settle_all(
        self, places: list[int], follow: Callable[[], None], worth: Callable[[int], bool]
    ) -> None:
        """Use the cheap rules of `follow`, and windows that widen only while those are stuck."""
        follow()
        rings = 1
        while places := [place for place in places if place in self._unsettled]:
            before = len(self._unsettled)
            for place in places:
                if (
                    place in self._unsettled
                    and worth(place)
                    and self._attempt(place, self._window(place, rings))
                ):
                    follow()
            rings = 1 if len(self._unsettled) < before else 2 * rings
            if rings > _MAX_RINGS:
                raise Unproved(f"cell {self._proof.at(places[0])}")

    def _attempt(self, place: int, hints: Hints) -> bool:
        proof, signal = self._proof, self._signals.cells.get(place, TRUE)
        start = f"cell {proof.at(place)} {signal}"
        proved = proof.attempt_equal(start, proof.mine[place], proof.same[signal], hints)
        if proved:
            self._settle(place, signal)
        return proved

    def _settle(self, place: int, signal: int) -> None:
        self._proof.mine[place] = self._proof.same[signal]
        self._unsettled.remove(place)
        self._changed += self._readers[place]
        self._woken += self._signals.parts_at.get(place, ())
        self._progress.update(f"{len(self._unsettled):,} cells to go")

    def _unsettled_round(self, key: int) -> list[int]:
        """The cells that a condition reads and that are not settled."""
        return [place for place in self._proof.read_by[key] if place in self._unsettled]

    def _follow_flags(self) -> None:
        """Find the flags that one condition forces."""
        proof = self._proof
        while self._changed:
            key = self._changed.popleft()
            if any(proof.states[place] == FLAG for place in self._unsettled_round(key)):
                for index in forced_ones(proof.condition(key)):
                    if proof.states[place := proof.read_by[key][index]] == FLAG and place in self._unsettled:
                        self._attempt(place, Hints([key]))

    def _follow_wires(self) -> None:
        while self._changed or self._woken:
            if self._changed:
                self._use_condition(self._changed.popleft())
            else:
                self._use_part(self._woken.popleft())

    def _use_condition(self, key: int) -> None:
        cells = self._unsettled_round(key)
        if len(cells) == 1 and not self._attempt(cells[0], Hints([key])):
            parts = self._signals.parts_at.get(cells[0], ())
            self._attempt(
                cells[0], Hints([key], [gate for p in parts for gate in self._signals.parts[p].gates])
            )

    def _use_part(self, number: int) -> None:
        """Settle one more cell of a part, if what has reached its ports should be enough."""
        part, unsettled = self._signals.parts[number], self._unsettled
        reached = {net for place, net in part.ports if place not in unsettled}
        reached.update([net for net, given in part.computes.items() if given <= reached])
        places = [place for place, net in part.ports if net in reached]
        for place in places + (part.covered if len(places) == len(part.ports) else []):
            wanted = place in unsettled and place not in self._signals.ambiguous
            if wanted and self._attempt(place, self._part_hints(number)):
                return

    def _part_hints(self, number: int) -> Hints:
        return Hints(self._lemmas[number], self._signals.parts[number].gates)

    def _is_on_frontier(self, place: int) -> bool:
        """Whether a covered cell shares a condition with a settled one."""
        near = (other for key in self._readers[place] for other in self._proof.read_by[key])
        return any(other in self._signals.cells and other not in self._unsettled for other in near)

    def _window(self, place: int, rings: int) -> Hints:
        """Rings of conditions, linked through unsettled cells, and the hints of the parts they reach."""
        keys, cells, edge = dict[int, None](), {place: None}, [place]
        for _ in range(rings):
            ring = dict.fromkeys(key for cell in edge for key in self._readers[cell] if key not in keys)
            edge = list(
                dict.fromkeys(
                    cell for key in ring for cell in self._unsettled_round(key) if cell not in cells
                )
            )
            keys |= ring
            cells |= dict.fromkeys(edge)
        if place not in self._signals.cells:
            return Hints(list(keys))
        parts = dict.fromkeys(part for cell in cells for part in self._signals.parts_at.get(cell, ()))
        return joined_hints([Hints(list(keys)), *map(self._part_hints, parts)])
