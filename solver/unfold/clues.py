"""What the open numbers say about the unknown cells, held in flat arrays, and the two simple rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.grids.windows import neighbour_counts, window_patterns
from minesmith.solver.unfold.padded import PaddedBoard, padded_rows

# Cells as positions in a padded board that is laid out row after row.
Places = NDArray[np.int64]

_MARGIN_STEPS = 6
_BATCH = 1 << 16


def batches(places: Places, size: int = _BATCH) -> Iterator[Places]:
    """Slices that are small enough to be widened to their neighbourhoods."""
    return (places[start : start + size] for start in range(0, len(places), size))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The sorted values without repeats. Sorting is far quicker here than `np.unique`'s hashing."""
    values = np.sort(values, axis=None)
    return np.concatenate((values[:1], values[1:][values[1:] != values[:-1]]))


class Clues(PaddedBoard):
    """A board of which some cells are known. Each known number is a clue about the others.

    Bit k of `unknown[place]` is set if the place's k-th neighbour is not known, and `need[place]`
    is its number less the known flags around it. Tables have a row for each of the grid's parities.
    A short row is padded with the offset 0, the place itself, for which no bit is ever set.
    """

    def __init__(self, board: Board, known: Mask) -> None:
        grid = board.grid
        super().__init__(board, (_MARGIN_STEPS * grid.reach[0], _MARGIN_STEPS * grid.reach[1]))
        self.known = self.spread(known & (board.cells != COVERED), True)
        # Parities repeat after one period's rows of places.
        kinds = grid.kind(*self.coordinates(np.arange(grid.period[1] * self._width)))
        self._parities = np.array(grid.parities, np.uint8)[kinds]
        self._samples = [grid.kinds[grid.parities.index(parity)] for parity in sorted(set(grid.parities))]
        self.steps = padded_rows([self.offsets(grid.neighbours(at), at) for at in self._samples], np.int64)
        self.bits = (1 << np.arange(grid.degree)).astype(np.uint16)
        self._back = padded_rows([self._bits_seen_from_neighbours(at) for at in self._samples], np.uint16)
        overlaps = zip(*map(self._overlaps, self._samples), strict=True)
        self._partners, self._only_here, self._only_there = (padded_rows(rows, np.int64) for rows in overlaps)
        known = self.cropped(self.known)
        self.unknown = self.spread(window_patterns(~known, grid.period, grid.steps), 0)
        flags = neighbour_counts(grid, known & (board.cells == FLAG))
        self.need = self.spread(board.cells - flags, 0).view(np.int8)

    def parity(self, places: Any) -> Any:
        """`Grid.parity` of a place, or of an array of them."""
        return self._parities[places % len(self._parities)]

    def around(self, places: Places) -> Places:
        """A row of neighbours for each place, padded with the place itself."""
        near = self.steps.take(self.parity(places), axis=0)
        near += places[:, None]
        return near

    def ball(self, radius: int) -> Places:
        """For each parity, the offsets to the places within so many steps."""
        ball = self.board.grid.ball
        return padded_rows([self.offsets(sorted(ball(at, radius)), at) for at in self._samples], np.int64)

    def speaks(self, places: Places) -> Mask:
        """Which places hold a known number with an unknown neighbour."""
        return (self.unknown[places] != 0) & (self.cells[places] < BLANK) & self.known[places]

    def subjects(self, place: int) -> list[int]:
        """The unknown neighbours of a place."""
        near = place + self.steps[self.parity(place)]
        return near[(self.unknown[place] & self.bits) != 0].tolist()

    def settle(self, places: Places) -> Places:
        """Make these distinct unknown places known. Returns the clues that are new or changed."""
        self.known[places] = True
        changed = [places[:0]]
        for batch in batches(places):
            near = np.append(self._recount(batch, np.subtract), batch)
            changed.append(distinct(near[self.speaks(near)]))
        clues = distinct(np.concatenate(changed))
        return clues[self.speaks(clues)]

    def forget(self, places: Places) -> None:
        """Undo `settle`."""
        self.known[places] = False
        for batch in batches(places):
            self._recount(batch, np.add)

    def _recount(self, places: Places, change: np.ufunc) -> Places:
        """Add the places to what their neighbours lack, or subtract them. Returns those neighbours."""
        near = self.around(places)
        change.at(self.unknown, near.ravel(), self._back[self.parity(places)].ravel())
        change.at(self.need, near[self.cells[places] == FLAG].ravel(), np.int8(1))
        return near

    def consequences(self, clues: Places) -> Places:
        """The flags and open cells that follow from one of these clues, alone or with any one other."""
        return distinct(np.concatenate([clues[:0], *map(self._consequences, batches(clues))]))

    def _consequences(self, clues: Places) -> Places:
        unknown, need = self.unknown[clues], self.need[clues]
        safe, full = need == 0, need == np.bitwise_count(unknown)
        mines, safes = [(clues[full], unknown[full])], [(clues[safe], unknown[safe])]
        parity = self.parity(clues)
        partners = clues[:, None] + self._partners[parity]
        row, column = np.nonzero(self.speaks(partners))
        here, there, parity = clues[row], partners[row, column], parity[row]
        sides = (
            (here, self.unknown[here] & self._only_here[parity, column]),
            (there, self.unknown[there] & self._only_there[parity, column]),
        )
        # If one number exceeds another by all the cells that it alone sees, those are mines,
        # and the cells that the other alone sees are safe.
        for (larger, its_own), (smaller, others_own) in (sides, sides[::-1]):
            tight = self.need[larger] - self.need[smaller] == np.bitwise_count(its_own)
            tight &= (its_own | others_own) != 0
            mines.append((larger[tight], its_own[tight]))
            safes.append((smaller[tight], others_own[tight]))
        flags, numbers = self._named(mines), self._named(safes)
        return np.concatenate((flags[self.cells[flags] == FLAG], numbers[self.cells[numbers] < COVERED]))

    def _named(self, masked: list[tuple[Places, NDArray[np.uint16]]]) -> Places:
        places, masks = map(np.concatenate, zip(*masked, strict=True))
        return self.around(places)[(masks[:, None] & self.bits) != 0]

    def _bits_seen_from_neighbours(self, cell: Cell) -> list[int]:
        neighbours = self.board.grid.neighbours
        return [1 << neighbours(near).index(cell) for near in neighbours(cell)]

    def _overlaps(self, cell: Cell) -> tuple[list[int], list[int], list[int]]:
        """The cells that share a neighbour with this one, and the neighbours that each has to itself."""
        neighbours = self.board.grid.neighbours

        def own(one: Cell, other: Cell) -> int:
            shared = neighbours(other)
            return sum(1 << bit for bit, near in enumerate(neighbours(one)) if near not in shared)

        partners = sorted(self.board.grid.ball(cell, 2) - {cell})
        here, there = [own(cell, one) for one in partners], [own(one, cell) for one in partners]
        return self.offsets(partners, cell), here, there
