"""Resubstitution: the cheapest ways to compute a window's root from its divisors with a few gates."""

from typing import Literal, NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.simplify.window import LogicWindow

_Connective = Literal["and", "or", "xor"]
# Gates `literal OPERATOR rest`, from the outermost.
_Steps = tuple[tuple[_Connective, int], ...]
# The rows that a literal leaves to be settled, the literal, and the gates that it retains.
_Unate = tuple[int, int, int]

_UNATE_TRIED = 5
_UNATE_PAIRED = 12
_XORS_TRIED = 10


class GateChain(NamedTuple):
    """A way to compute the root: a chain of gates around a last literal."""

    steps: _Steps
    last: int
    # The freed gates that it retains, as bits.
    retains: int


def cheapest_recipes(window: LogicWindow, most_cost: int, most_gates: int) -> list[GateChain]:
    """The recipes of the least cost found, up to `most_cost`. New and retained gates each cost 1."""
    if not window.on or not window.off:
        return [GateChain((), TRUE if window.on else FALSE, 0)]
    search = _RecipeSearch(window, most_cost)
    search.explore(window.on, window.off, (), 0, most_gates, may_xor=True)
    return search.recipes


class _RecipeSearch:
    def __init__(self, window: LogicWindow, most_cost: int) -> None:
        self.divisors = window.divisors
        self.cost = most_cost
        self.recipes: list[GateChain] = []

    def offer(self, steps: _Steps, last: int, retains: int) -> None:
        cost = len(steps) + retains.bit_count()
        if cost < self.cost:
            self.cost, self.recipes = cost, []
        if cost == self.cost:
            self.recipes.append(GateChain(steps, last, retains))

    def explore(self, on: int, off: int, steps: _Steps, retains: int, gates: int, may_xor: bool) -> None:
        """Finish `steps` with up to `gates` more, by anything that is 1 on `on` and 0 on `off`."""
        ors, ands = self.unate(on, off)
        for left, literal, kept in ors:
            if not left:
                self.offer(steps, literal, retains | kept)
        spare = min(gates, self.cost - len(steps) - retains.bit_count())
        if spare < 1:
            return
        self.close_with_xor(on, off, steps, retains)
        unate: dict[_Connective, list[_Unate]] = {"or": ors, "and": ands}
        for operator, entries in unate.items():
            entries = [entry for entry in entries if entry[0] and self.affords(steps, retains | entry[2], 1)]
            entries.sort(key=lambda entry: entry[0].bit_count())
            for index, (left, literal, kept) in enumerate(entries[:_UNATE_PAIRED]):
                for other_left, other, other_kept in entries[:index]:
                    if not left & other_left:
                        self.offer((*steps, (operator, literal)), other, retains | kept | other_kept)
            for left, literal, kept in entries[:_UNATE_TRIED] if spare > 1 else ():
                if self.affords(steps, retains | kept, 2):
                    rows = (left, off) if operator == "or" else (on, left)
                    self.explore(*rows, (*steps, (operator, literal)), retains | kept, gates - 1, may_xor)
        if may_xor and spare > 1:
            for table, literal, kept in self.divisors[:_XORS_TRIED]:
                flipped = table & (on | off)
                if flipped not in (on, off) and self.affords(steps, retains | kept, 2):
                    deeper: _Steps = (*steps, ("xor", literal))
                    self.explore(on ^ flipped, off ^ flipped, deeper, retains | kept, gates - 1, False)

    def unate(self, on: int, off: int) -> tuple[list[_Unate], list[_Unate]]:
        """Literals that imply the target, to be ORed in, and those that it implies, to be ANDed in."""
        ors: list[_Unate] = []
        ands: list[_Unate] = []
        for table, literal, kept in self.divisors:
            high, low = table & on, table & off
            if not low:
                if high:
                    ors.append((on ^ high, literal, kept))
            elif not high:
                if low == off:
                    ors.append((0, literal ^ 1, kept))
                else:
                    ands.append((off ^ low, literal ^ 1, kept))
            elif high == on:
                if low != off:
                    ands.append((low, literal, kept))
            elif low == off:
                ors.append((high, literal ^ 1, kept))
        return ors, ands

    def affords(self, steps: _Steps, retains: int, gates: int) -> bool:
        return len(steps) + gates + retains.bit_count() <= self.cost

    def close_with_xor(self, on: int, off: int, steps: _Steps, retains: int) -> None:
        care = on | off
        wanted: dict[int, tuple[int, int]] = {}
        for table, literal, kept in self.divisors:
            table &= care
            if partner := wanted.get(table):
                self.offer((*steps, ("xor", literal)), partner[0], retains | kept | partner[1])
            wanted[table ^ on] = literal, kept
            wanted[table ^ off] = literal ^ 1, kept
