"""The steps that show, from the numbers, that each cell equals its signal: there is no other layout.

Flags come first. The rest spreads from the free wires, along wires by one number at a time, and through
each part by the numbers that the verifier found for it.
"""

from collections import defaultdict, deque
from collections.abc import Callable

from minesmith.certificates.board_signals import BoardSignals
from minesmith.certificates.cases import forced_ones
from minesmith.certificates.writer import Hints, ProofWriter, Unproved, joined_hints
from minesmith.checkers.certificate import ARE_EQUAL, renamed
from minesmith.circuits.circuit import TRUE
from minesmith.grids.rule import FLAG
from minesmith.support.progress import Progress
from minesmith.verifier.layouts import row_lemmas

_MAX_RINGS = 1 << 10


class Uniqueness:
    """Settles the cells one by one. A settled cell is written as its signal in later steps."""

    def __init__(self, proof: ProofWriter, signals: BoardSignals) -> None:
        self._proof = proof
        self._signals = signals
        network = signals.network
        self._unsettled = set(proof.mine)
        self._readers: dict[int, list[int]] = defaultdict(list)
        for key, places in proof.read_by.items():
            for place in places:
                self._readers[place].append(key)
        # For each part, its gates and the conditions that hold it to its rows.
        self._hints: dict[int, Hints] = {}
        for group in network.groups:
            for members, offsets in row_lemmas(network, group):
                keys = group.origins[members, None] * network.layers + offsets
                for part, row in zip(group.parts[members].tolist(), keys.tolist(), strict=True):
                    conditions = [key for key in row if key in proof.read_by]
                    self._hints[part] = Hints(conditions, signals.parts[part].gates)
        # The conditions and parts that are worth another look.
        self._changed: deque[int] = deque()
        self._woken: deque[int] = deque(range(len(signals.parts)))
        self._progress = Progress("certifying that there is no other layout")

    def write(self) -> None:
        signals = self._signals
        self._write_flags()
        self._read_wires()
        self._changed += self._proof.read_by
        forced = [place for place in signals.cells if place not in signals.ambiguous]
        self._settle_all(forced, self._follow_wires)
        for place in sorted(self._unsettled):
            self._proof.lines.append(f"pick {self._proof.at(place)} {signals.cells[place]}")
        if ties := [tie for tie in signals.claim.ties if tie != TRUE]:
            self._write_ties(ties)

    def _write_flags(self) -> None:
        # An inference board has flags on cells that its parts take for covered.
        flags = [place for place in self._proof.mine if place not in self._signals.cells]
        if "self-evident" in self._signals.claim.manifest.waived:
            for flag in flags:
                self._assume("cell", flag, TRUE)
        else:
            self._changed += dict.fromkeys(key for flag in flags for key in self._readers[flag])
            self._settle_all(flags, self._follow_flags)

    def _read_wires(self) -> None:
        unread = set(range(1, self._proof.wires + 1))
        for place in self._signals.network.ports.places.tolist():
            signal = self._signals.cells[place]
            if signal >> 1 in unread:
                unread.remove(signal >> 1)
                self._assume("wire", place, signal)

    def _write_ties(self, ties: list[int]) -> None:
        """They follow from the parts' demands, which are met now that the cells are signals."""
        for number, part in enumerate(self._signals.parts):
            if not self._proof.learn_true(part.demand, [self._hints[number]]):
                raise Unproved(f"true {part.demand}")
        self._proof.spread_truths()
        for tie in ties:
            self._proof.require_true(tie)

    def _assume(self, kind: str, place: int, signal: int) -> None:
        self._proof.lines.append(f"{kind} {self._proof.at(place)} {signal}")
        self._settle(place, signal)

    def _settle_all(self, places: list[int], follow: Callable[[], None]) -> None:
        """Use the cheap rules of `follow`, and windows that widen only while those are stuck."""
        follow()
        rings = 1
        while places := [place for place in places if place in self._unsettled]:
            before = len(self._unsettled)
            for place in filter(self._is_ripe, places):
                if self._attempt(place, self._window(place, rings)):
                    follow()
            rings = 1 if len(self._unsettled) < before else 2 * rings
            if rings > _MAX_RINGS:
                raise Unproved(f"cell {self._proof.at(places[0])}")

    def _attempt(self, place: int, hints: Hints) -> bool:
        proof = self._proof
        signal = self._signals.cells.get(place, TRUE)
        start = f"cell {proof.at(place)} {signal}"
        goal = ARE_EQUAL, [proof.mine[place], proof.same[signal]]
        if proved := proof.attempt(start, goal, [hints]):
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
                for index in forced_ones(*renamed([proof.condition(key)])):
                    place = proof.read_by[key][index]
                    if proof.states[place] == FLAG and place in self._unsettled:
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
            parts = (self._signals.parts[part] for part in self._signals.parts_at.get(cells[0], ()))
            self._attempt(cells[0], Hints([key], [gate for part in parts for gate in part.gates]))

    def _use_part(self, number: int) -> None:
        """Settle one more cell of a part, if what has reached its ports should be enough."""
        part = self._signals.parts[number]
        unsettled = self._unsettled
        reached = {net for place, net in part.ports if place not in unsettled}
        reached.update([net for net, given in part.computes.items() if given <= reached])
        places = [place for place, net in part.ports if net in reached]
        for place in places + (part.covered if len(places) == len(part.ports) else []):
            wanted = place in unsettled and place not in self._signals.ambiguous
            if wanted and self._attempt(place, self._hints[number]):
                return

    def _is_ripe(self, place: int) -> bool:
        """Whether a cell is not settled, and is a flag or shares a condition with a settled covered cell."""
        covered, unsettled = self._signals.cells, self._unsettled
        near = (other for key in self._readers[place] for other in self._proof.read_by[key])
        settled = (other in covered and other not in unsettled for other in near)
        return place in unsettled and (place not in covered or any(settled))

    def _window(self, place: int, rings: int) -> Hints:
        """Rings of conditions, linked through unsettled cells, and the hints of the parts they reach."""
        keys = dict[int, None]()
        cells = {place: None}
        edge = {place: None}
        for _ in range(rings):
            ring = dict.fromkeys(key for cell in edge for key in self._readers[cell] if key not in keys)
            edge = dict.fromkeys(
                one for key in ring for one in self._unsettled_round(key) if one not in cells
            )
            keys |= ring
            cells |= edge
        if place not in self._signals.cells:
            return Hints(list(keys))
        parts = dict.fromkeys(part for cell in cells for part in self._signals.parts_at.get(cell, ()))
        return joined_hints([Hints(list(keys)), *(self._hints[part] for part in parts)])
