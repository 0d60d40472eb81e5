"""The two cheap rules of Minesweeper: one number settles its cells, or the difference of two does."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Set

from minesmith.grids.grid import Cell


def watchers(seen: Mapping[Cell, Collection[Cell]]) -> dict[Cell, list[Cell]]:
    """For each cell, the numbers that see it."""
    found = defaultdict(list)
    for clue, cells in seen.items():
        for cell in cells:
            found[cell].append(clue)
    return found


class SimpleRules:
    """The rules at work on one gadget. `seen` gives each number's unknown neighbours."""

    def __init__(self, seen: Mapping[Cell, Collection[Cell]], flags: Set[Cell], covered: Set[Cell]) -> None:
        self._seen = {clue: set(cells) for clue, cells in seen.items()}
        self._flags, self._covered = flags, covered
        self._watchers = watchers(seen)

    def stuck(self, unsettled: Set[Cell], essential: Set[Cell] = frozenset()) -> set[Cell]:
        """The unsettled cells that the rules never settle, or none if they settle an essential one.

        A number is looked at again only when what it sees has changed. Differences cost more, so they
        wait until no single number helps.
        """
        unknown = {*unsettled, *self._covered}
        changed = {clue for cell in unsettled for clue in self._watchers[cell]}
        waiting: set[Cell] = set()
        while changed or waiting:
            alone = bool(changed)
            clue = (changed if alone else waiting).pop()
            if clue in unknown or not (cells := self._seen[clue] & unknown):
                continue
            settled = self._told(cells, set()) if alone else self._told_by_differences(cells, unknown)
            if not settled.isdisjoint(essential):
                return set()
            if alone and not settled:
                waiting.add(clue)
            unknown -= settled
            changed.update(settled & self._seen.keys(), *(self._watchers[cell] for cell in settled))
        return unknown - self._covered

    def _told_by_differences(self, cells: set[Cell], unknown: set[Cell]) -> set[Cell]:
        overlapping = {clue for cell in cells for clue in self._watchers[cell]} - unknown
        return set().union(*(self._told(cells, self._seen[other] & unknown) for other in overlapping))

    def _told(self, first: set[Cell], second: set[Cell]) -> set[Cell]:
        """The cells that just one of two numbers sees, if their difference settles them."""
        cells = first ^ second
        tells = cells.isdisjoint(self._covered) and cells & self._flags in (first - second, second - first)
        return cells if tells else set()
