"""The manifest's parts laid over the board, in groups of one shape."""

from collections import defaultdict
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.manifests.construction import Construction
from minesmith.solver.unfold.clues import Places
from minesmith.verifier.conditions import Conditions, Integers
from minesmith.verifier.forms import shape_forms
from minesmith.verifier.wording import Refusal, part_name

NO_PART = -1
# Added to a literal of the netlist, this gives that of the forms, where variable 0 is taken.
NET_SHIFT = 2

# Values for some variables.
Valuation = dict[int, int]


class Ports(NamedTuple):
    """The ports of all parts, in the order of their places."""

    places: Places
    parts: Integers
    slots: Integers
    literals: Integers


class Parts(Conditions):
    """A manifest's parts on their board, with any settled cells covered again, and who owns each cell.

    Covered cells are numbered from 1 in reading order; `index` gives 0 for any other place.
    """

    def __init__(self, construction: Construction) -> None:
        board = construction.unsettled().board
        self.manifest = construction.manifest
        super().__init__(board, board.cells == COVERED)
        self.places = np.append(0, np.flatnonzero(self.cells == COVERED))
        self.index = np.zeros(self.cells.size, np.int32)
        self.index[self.places] = np.arange(len(self.places))
        self.owner = np.full(len(self.places), NO_PART, np.int32)
        self.group_of, self.member_of = np.zeros((2, len(self.manifest.parts)), np.int32)
        self.first_private = 1 + self.manifest.netlist.node_count
        self.slot_count = 1
        self.groups: list[PartGroup] = []
        by_shape = defaultdict(list)
        for number, part in enumerate(self.manifest.parts):
            by_shape[part.shape].append(number)
        for numbers in by_shape.values():
            self.group_of[numbers] = len(self.groups)
            self.member_of[numbers] = range(len(numbers))
            group = PartGroup(self, numbers)
            self.groups.append(group)
            self.slot_count += group.slots.size
            self._claim_cells(group)
        self.ports = self._all_ports()

    def relations_on(self, places: Places) -> list[list[Valuation]]:
        """The rows of each part with a covered cell or a port on one of these places."""
        parts = set(self.owner[self.index[places]].tolist()) - {NO_PART}
        for start, stop in self.ports.places.searchsorted(places[:, None] + (0, 1)).tolist():
            parts.update(self.ports.parts[start:stop].tolist())
        return [self.groups[self.group_of[part]].valuations(self.member_of[part]) for part in sorted(parts)]

    def name(self, part: int) -> str:
        return part_name(self.manifest, self.manifest.parts[part])

    def _all_ports(self) -> Ports:
        pieces = [np.zeros((4, 0), np.int64)]
        for group in self.groups:
            count = len(group.ports)
            places = group.origins[:, None] + group.ports
            columns = places, group.parts[:, None], group.slots[:, :count], group.literals[:, :count]
            pieces.append(np.reshape(np.broadcast_arrays(*columns), (4, -1)))
        table = np.concatenate(pieces, axis=1)
        return Ports(*table.take(table[0].argsort(kind="stable"), axis=1))

    def _claim_cells(self, group: "PartGroup") -> None:
        def refuse_any(places: Places, wrong: Mask, fault: str) -> None:
            if wrong.any():
                member, column = np.argwhere(wrong)[0]
                cell = self.cell(places[member, column])
                raise Refusal(f"{self.name(group.parts[member])} {fault}", cell)

        places = group.origins[:, None] + group.flags
        refuse_any(places, self.cells[places] != FLAG, "needs a flag here")
        places = group.origins[:, None] + np.append(group.covered, group.ports)
        refuse_any(places, self.cells[places] != COVERED, "needs a covered cell here")
        cells = self.index[places[:, : len(group.covered)]]
        taken = self.owner[cells] != NO_PART
        # Of two claims on one cell only the later is read back.
        self.owner[cells] = claims = np.arange(cells.size).reshape(cells.shape)
        refuse_any(places, taken | (self.owner[cells] != claims), "overlaps another part")
        self.owner[cells] = group.parts[:, None]


class PartGroup:
    """The parts of one shape. `parts`, `origins`, `slots` and `literals` have a row for each."""

    def __init__(self, board: Parts, numbers: list[int]) -> None:
        members = [board.manifest.parts[number] for number in numbers]
        self.shape = shape = board.manifest.shapes[members[0].shape]
        self.table, self.cell_forms = shape_forms(shape)
        self.parts = np.array(numbers)
        self.origins = board.place(*np.array([part.origin for part in members], np.int64).T)
        # The shape's cells, as offsets from the origin.
        kinds = shape.covered, shape.ports, sorted(set(shape.body) - set(shape.covered))
        self.covered, self.ports, self.flags = (np.array(board.offsets(cells), np.int64) for cells in kinds)
        # A number of its own for each local variable.
        size = len(numbers), self.table.shape[1]
        self.slots = board.slot_count + np.arange(size[0] * size[1]).reshape(size)
        # What each stands for: a literal of a net, or of a variable private to the part.
        self.literals = 2 * (board.first_private + self.slots)
        self.literals[:, : len(shape.ports)] = np.array([part.signals for part in members]) + NET_SHIFT

    @cached_property
    def possible(self) -> Mask:
        """Which rows each part can take, given that some of its ports may be on one net."""
        possible = np.ones((len(self.parts), len(self.table)), np.bool_)
        for first, second in combinations(range(len(self.ports)), 2):
            difference = (self.literals[:, first] ^ self.literals[:, second])[:, None]
            possible &= (difference > 1) | (difference == self.table[:, first] ^ self.table[:, second])
        return possible

    def valuations(self, member: int) -> list[Valuation]:
        """The values of one part's variables in each row that it can take."""
        literals = self.literals[member]
        values = self.table[self.possible[member]] ^ (literals & 1)
        return [dict(zip((literals >> 1).tolist(), row, strict=True)) for row in values.tolist()]
