"""The board as a network: each covered cell's form over the nets, and what its neighbours add up to.

A plain wire's cells are merged by the numbers that see just two of them. What is left of the other
numbers is then written over wires and parts, and joins wires to ports.
"""

from collections.abc import Iterator
from itertools import combinations
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import COVERED
from minesmith.grids.tiling import Cell
from minesmith.solver.unfold.clues import Places, distinct
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.verifier.forms import (
    Forms,
    Integers,
    Terms,
    constants,
    equal_classes,
    in_step,
    literal_forms,
    literal_of,
    terms_of,
    variable_counts,
)
from minesmith.verifier.parts import NO_PART, Parts, net_literal
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import net_name

_BAND = 1 << 21
_UNLABELLED = -1
# Keeps every sum of coefficients far inside 64 bits.
_MAX_COEFFICIENT = 1 << 24


class Sums(NamedTuple):
    """A form for each of some places."""

    places: Places
    forms: Forms

    def where(self, wanted: NDArray[Any]) -> "Sums":
        return Sums(self.places[wanted], self.forms[wanted])

    def nonzero(self) -> "Sums":
        return self.where(np.diff(self.forms.indptr) > 0)


def _stacked(pieces: list[Sums], width: int) -> Sums:
    from scipy.sparse import csr_array, vstack

    pieces = [Sums(np.zeros(0, np.int64), csr_array((0, width), dtype=np.int64)), *pieces]
    places, forms = zip(*pieces, strict=True)
    return Sums(np.concatenate(places), vstack(forms, format="csr"))


class CellNetwork:
    """A board's covered cells as affine forms over the nets, and the sums that are left to be proved.

    - `cells`: the form of each covered cell.
    - `numbers`: the mines round a number, less that number. Each must be 0.
    - `ports`: a port's cell, less the port's signal. Each must be 0.
    - `shown`: the mines round a covered cell. Each must be constant where that cell is safe.

    Sums that plainly meet their condition are left out. All forms are multiplied by `scale`, which makes
    their coefficients whole.
    """

    def __init__(self, parts: Parts) -> None:
        self.parts, self.clues, self.manifest = parts, parts.clues, parts.manifest
        coefficients = {entry for group in parts.groups for form in group.forms.cells for entry in form}
        self.scale = lcm(*(entry.denominator for entry in coefficients))
        if self.scale * max((abs(entry) for entry in coefficients), default=1) > _MAX_COEFFICIENT:
            raise LimitError("a gadget's cells depend on its ports in too intricate a way")
        wires = self._merge_wires()
        self._width = parts.slot_count + int(wires.max()) // 2
        cells = self._cell_forms(wires)
        numbers, shown = self._neighbour_sums(cells)
        ports = self._port_differences(cells)
        self.classes, labels = self._join([self._equal_ports(), ports, numbers])
        if (loose := parts.places[np.flatnonzero(cells @ (labels == _UNLABELLED))]).size:
            raise Refusal("no number ties this covered cell to a part", self.clues.cell(loose[0]))
        to_nets = literal_forms(np.maximum(labels, 0), parts.first_private + parts.slot_count)
        self.cells = cells @ to_nets
        self.numbers = Sums(numbers.places, numbers.forms @ to_nets).nonzero()
        self.ports = Sums(ports.places, ports.forms @ to_nets).nonzero()
        self.shown = self._telling(Sums(shown.places, shown.forms @ to_nets), self.cells)

    def form(self, place: int) -> Terms:
        return terms_of(self.cells, self.parts.index[place])

    def mines_around(self, place: int) -> Terms:
        """The form of the mines among a place's neighbours, flags included."""
        total = {0: self.scale * (int(self.clues.cells[place]) - int(self.clues.need[place]))}
        for near in self.clues.subjects(place):
            for variable, coefficient in self.form(near).items():
                total[variable] = total.get(variable, 0) + coefficient
        return {variable: coefficient for variable, coefficient in total.items() if coefficient}

    def signal_at(self, cell: Cell) -> int:
        """The netlist literal that is 1 exactly when a cell is a mine. Its form must be 0, 1, x or 1 - x."""
        state = self.parts.board[cell]
        if state != COVERED:
            return int(state > COVERED)
        literal = literal_of(self.form(self.clues.place(*cell)), self.scale)
        if literal is None or literal >> 1 >= self.parts.first_private:
            raise Refusal("the manifest names this cell for a signal, but it is on no wire", cell)
        # The constant variable is 1 in forms and 0 in circuits.
        return literal ^ 1 if literal >> 1 == 0 else literal - net_literal(0)

    def named(self, values: dict[int, int]) -> dict[str, int]:
        """The nets among some variables' values, by name."""
        nets = sorted(variable for variable in values if 0 < variable < self.parts.first_private)
        return {net_name(self.manifest, net - 1): values[net] for net in nets}

    def _bands(self, task: str) -> Iterator[Places]:
        """The numbers and covered cells that touch a covered cell, a band of the board at a time."""
        clues, progress = self.clues, Progress(task)
        for start in range(0, clues.cells.size, _BAND):
            band = slice(start, start + _BAND)
            yield start + np.flatnonzero((clues.unknown[band] != 0) & (clues.cells[band] <= COVERED))
            progress.update(f"{start / clues.cells.size:.0%}")

    def _merge_wires(self) -> NDArray[np.int32]:
        """For each covered cell of plain wire a literal of its stretch, from 2 up. Other cells get 0."""
        clues, parts = self.clues, self.parts
        plain = parts.owner == NO_PART
        plain[0] = False
        rank = plain.cumsum(dtype=np.int64) * plain
        keys = []
        for places in self._bands("tracing wires"):
            wanted = (np.bitwise_count(clues.unknown[places]) == 2) & (clues.need[places] == 1)
            places = places[wanted & (clues.cells[places] < COVERED)]
            near = parts.index[clues.around(places)]
            pairs = rank[near[near != 0].reshape(-1, 2)]
            keys.append(distinct((pairs[:, 0] << 32 | pairs[:, 1])[pairs.all(axis=1)]))
        pairs = np.concatenate(keys)
        return equal_classes(1 + int(plain.sum()), 2 * (pairs >> 32), 2 * (pairs & 0xFFFFFFFF) + 1)[rank]

    def _cell_forms(self, wires: NDArray[np.int32]) -> Forms:
        """Forms over the parts' slots and then the stretches of wire. Row 0 is empty."""
        from scipy.sparse import coo_array

        parts = self.parts
        forms = literal_forms(np.where(wires > 0, wires + 2 * (parts.slot_count - 1), 0), self._width)
        forms.data *= self.scale
        forms.data[forms.indptr[:-1][wires == 0]] = 0
        entries = [np.zeros((3, 0), np.int32)]
        for group in parts.groups:
            local = np.array([[int(entry * self.scale) for entry in form] for form in group.forms.cells])
            if local.size:
                cell, variable = np.nonzero(local)
                rows = parts.index[group.origins[:, None] + group.covered[cell]]
                columns = np.pad(group.slots, ((0, 0), (1, 0)))[:, variable]
                values = np.broadcast_to(local[cell, variable], rows.shape)
                entries.append(np.array((values, rows, columns), np.int32).reshape(3, -1))
        values, rows, columns = np.concatenate(entries, axis=1)
        return forms + coo_array((values, (rows, columns)), shape=forms.shape).tocsr()

    def _neighbour_sums(self, cells: Forms) -> tuple[Sums, Sums]:
        from scipy.sparse import csr_array

        clues, degree = self.clues, self.parts.board.grid.degree
        numbers, shown = [], []
        for places in self._bands("adding up neighbours"):
            around = clues.around(places)
            # A cell with fewer neighbours than the most has its row filled up with itself.
            near = (self.parts.index[around] * (around != places[:, None])).ravel()
            bounds = np.arange(0, near.size + 1, degree, dtype=np.int32)
            neighbours = csr_array(
                (np.ones(near.size, np.int64), near, bounds), (len(places), cells.shape[0])
            )
            need = clues.need[places].astype(np.int64) * self.scale
            wanted = csr_array(
                (need, np.zeros_like(bounds[1:]), bounds // degree), (len(places), self._width)
            )
            sums, is_open = Sums(places, neighbours @ cells - wanted), clues.cells[places] < COVERED
            numbers.append(sums.where(is_open & (np.diff(sums.forms.indptr) > 0)))
            shown.append(self._telling(sums.where(~is_open), cells))
        return _stacked(numbers, self._width), _stacked(shown, self._width)

    def _telling(self, sums: Sums, cells: Forms) -> Sums:
        """Drop the sums that are constant, or depend only on the one variable that their cell does."""
        own = cells[self.parts.index[sums.places]]
        counts = variable_counts(sums.forms)
        same = (counts == 1) & (variable_counts(own) == 1) & (variable_counts(own.multiply(sums.forms)) == 1)
        return sums.where((counts > 0) & ~same)

    def _port_differences(self, cells: Forms) -> Sums:
        pieces = []
        for group in self.parts.groups:
            places = (group.origins[:, None] + group.ports).ravel()
            signals = literal_forms(2 * group.slots[:, : len(group.ports)].ravel(), self._width)
            pieces.append(Sums(places, cells[self.parts.index[places]] - self.scale * signals).nonzero())
        return _stacked(pieces, self._width)

    def _equal_ports(self) -> Sums:
        """The equations that carry a net through a part."""
        pieces = []
        for group in self.parts.groups:
            columns = list(zip(*group.shape.rows, strict=True))
            for one, other in combinations(range(len(columns)), 2):
                if in_step(columns[one], columns[other]):
                    opposite = columns[one][0] ^ columns[other][0]
                    left = literal_forms(2 * group.slots[:, one], self._width)
                    right = literal_forms(2 * group.slots[:, other] + opposite, self._width)
                    pieces.append(Sums(group.origins, left - right))
        return _stacked(pieces, self._width)

    def _join(self, equations: list[Sums]) -> tuple[Integers, Integers]:
        """Each variable's class under the equalities that the equations give, and its literal on the nets."""
        labels = np.full(self._width, _UNLABELLED)
        labels[0] = 0
        for group in self.parts.groups:
            labels[group.slots] = group.literals
        classes, class_labels = 2 * np.arange(self._width), labels.copy()
        forms = _stacked(equations, self._width).forms
        while True:
            left, right = _harmless(*_equalities(forms), class_labels)
            if not left.size:
                break
            merged = equal_classes(len(class_labels), left, right)
            known = class_labels != _UNLABELLED
            inherited = class_labels[known] ^ (merged[known] & 1)
            class_labels = np.full(int(merged.max()) // 2 + 1, _UNLABELLED)
            class_labels[merged[known] >> 1] = inherited
            classes = merged[classes >> 1] ^ (classes & 1)
            forms = forms @ literal_forms(merged, len(class_labels))
            forms = forms[np.diff(forms.indptr) > 1]
        found = (labels == _UNLABELLED) & (class_labels[classes >> 1] != _UNLABELLED)
        labels[found] = class_labels[classes[found] >> 1] ^ (classes[found] & 1)
        return classes, labels


def _equalities(forms: Forms) -> tuple[Integers, Integers]:
    """The pairs of equal literals given by those forms that, set to 0, say x = y or x + y = 1."""
    forms = forms[variable_counts(forms) == 2]
    constant, pair = constants(forms), forms[:, 1:]
    (x, y), (a, b) = (pair.indices.reshape(-1, 2) + 1).T, pair.data.reshape(-1, 2).T
    opposite = (a == b) & (constant == -a)
    wanted = opposite | ((a == -b) & (constant == 0))
    return 2 * x[wanted], (2 * y + opposite)[wanted]


def _harmless(left: Integers, right: Integers, labels: Integers) -> tuple[Integers, Integers]:
    """Those equalities that can be used together without running two nets into one class."""
    loose_left, loose_right = labels[left >> 1] == _UNLABELLED, labels[right >> 1] == _UNLABELLED
    wanted = ~loose_left & (labels[left >> 1] >> 1 == labels[right >> 1] >> 1)
    attaching = np.flatnonzero(loose_left != loose_right)
    attached, first = np.unique(np.where(loose_left, left, right)[attaching] >> 1, return_index=True)
    wanted[attaching[first]] = True
    busy = np.zeros(len(labels), np.bool_)
    busy[attached] = True
    wanted |= loose_left & loose_right & ~busy[left >> 1] & ~busy[right >> 1]
    return left[wanted], right[wanted]
