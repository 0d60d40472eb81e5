"""The manifest's parts laid over the board, in groups of one shape."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Shape
from minesmith.solver.unfold.clues import Places
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.forms import Integers, ShapeForms, shape_forms
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import part_name

NO_PART = -1


def net_literal(signal: int) -> int:
    """A netlist literal as a literal of the forms, where variable 0 is taken."""
    return signal + 2


@dataclass(frozen=True)
class PartGroup:
    """The parts of one shape. Arrays have a row for each."""

    shape: Shape
    forms: ShapeForms
    parts: Integers
    origins: Places
    # The shape's covered cells and port cells, from the origin.
    covered: Places
    ports: Places
    # A number of its own for each local variable.
    slots: Integers
    # What each local variable stands for: a literal of a net, or of a variable private to the part.
    literals: Integers

    @cached_property
    def possible(self) -> Mask:
        """Which rows each part can take, given that some of its ports may be on one net."""
        possible = np.ones((len(self.parts), len(self.shape.rows)), np.bool_)
        for second in range(len(self.ports)):
            for first in range(second):
                difference = (self.literals[:, first] ^ self.literals[:, second])[:, None]
                unequal = self.forms.table[:, first] ^ self.forms.table[:, second]
                possible &= (difference > 1) | (difference == unequal)
        return possible

    def valuations(self, member: int) -> list[dict[int, int]]:
        """The values of one part's variables in each row that it can take."""
        literals = self.literals[member]
        values = self.forms.table[self.possible[member]] ^ (literals & 1)
        return [dict(zip((literals >> 1).tolist(), row, strict=True)) for row in values.tolist()]


class Parts:
    """A manifest's parts on their board, and which part owns each covered cell.

    Covered cells are numbered from 1 in reading order; `index` gives 0 for any other place.
    """

    def __init__(self, construction: Construction) -> None:
        self.board, self.manifest = construction.board, construction.manifest
        self.conditions = Conditions(self.board, self.board.cells == COVERED)
        self.places = np.append(0, np.flatnonzero(self.conditions.cells == COVERED))
        self.index = np.zeros(self.conditions.cells.size, np.int32)
        self.index[self.places] = np.arange(len(self.places))
        self.owner = np.full(len(self.places), NO_PART, np.int32)
        count = len(self.manifest.parts)
        self.group_of, self.member_of = np.zeros(count, np.int32), np.zeros(count, np.int32)
        self.first_private = 1 + self.manifest.netlist.node_count
        self.slot_count = 1
        self.groups: list[PartGroup] = []
        by_shape = defaultdict(list)
        for number, part in enumerate(self.manifest.parts):
            by_shape[part.shape].append(number)
        for shape, numbers in by_shape.items():
            self._add_group(self.manifest.shapes[shape], numbers)

    def valuations(self, part: int) -> list[dict[int, int]]:
        return self.groups[self.group_of[part]].valuations(self.member_of[part])

    def name(self, part: int) -> str:
        return part_name(self.manifest, self.manifest.parts[part])

    def _add_group(self, shape: Shape, numbers: list[int]) -> None:
        members = [self.manifest.parts[number] for number in numbers]
        origins = np.array([(part.x, part.y) for part in members], np.int64)
        self.group_of[numbers], self.member_of[numbers] = len(self.groups), range(len(numbers))
        forms = shape_forms(shape)
        size = len(numbers), forms.table.shape[1]
        slots = self.slot_count + np.arange(size[0] * size[1]).reshape(size)
        self.slot_count += slots.size
        literals = 2 * (self.first_private + slots)
        literals[:, : len(shape.ports)] = [[*map(net_literal, part.signals)] for part in members]
        covered, ports = self._offsets(shape.covered), self._offsets(shape.ports)
        group = PartGroup(
            shape,
            forms,
            np.array(numbers),
            self.conditions.place(*origins.T),
            covered,
            ports,
            slots,
            literals,
        )
        self.groups.append(group)
        self._claim_cells(group)

    def _offsets(self, cells: tuple[Cell, ...]) -> Places:
        return np.array(self.conditions.offsets(cells), np.int64)

    def _claim_cells(self, group: PartGroup) -> None:
        flags = self._offsets(tuple(sorted(set(group.shape.body) - set(group.shape.covered))))
        for offsets, state, word in (
            (flags, FLAG, "a flag"),
            (np.append(group.covered, group.ports), COVERED, "a covered cell"),
        ):
            places = group.origins[:, None] + offsets
            self._refuse_any(group, places, self.conditions.cells[places] != state, f"needs {word} here")
        places = group.origins[:, None] + group.covered
        cells = self.index[places]
        taken = self.owner[cells] != NO_PART
        # Of two claims on one cell only the later is read back.
        claims = np.arange(cells.size).reshape(cells.shape)
        self.owner[cells] = claims
        self._refuse_any(group, places, taken | (self.owner[cells] != claims), "overlaps another part")
        self.owner[cells] = group.parts[:, None]

    def _refuse_any(self, group: PartGroup, places: Places, wrong: Mask, fault: str) -> None:
        if wrong.any():
            member, column = np.argwhere(wrong)[0]
            raise Refusal(
                f"{self.name(group.parts[member])} {fault}", self.conditions.cell(places[member, column])
            )
