"""The board as a network: each covered cell's form over the nets, and the sum that each condition reads.

A plain wire's cells are merged by the conditions that tie just two of them. What is left of the other
conditions is then written over wires and parts, and joins wires to ports.
"""

from itertools import combinations
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.unfold.clues import Places, distinct
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.verifier.conditions import Keys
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
from minesmith.verifier.readings import ZERO
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import net_name

_UNLABELLED = -1
# Keeps every sum of coefficients far inside 64 bits.
_MAX_COEFFICIENT = 1 << 24


class Sums(NamedTuple):
    """A form for each of some places, with the reading by which its value is judged."""

    places: Places
    readings: NDArray[Any]
    forms: Forms

    def where(self, wanted: NDArray[Any]) -> "Sums":
        return Sums(self.places[wanted], self.readings[wanted], self.forms[wanted])

    def over(self, forms: Forms) -> "Sums":
        """The same sums, with a form put in for each variable."""
        return self._replace(forms=self.forms @ forms)


def _zeros(places: Places, forms: Forms) -> Sums:
    """Forms that must be 0."""
    return Sums(places, np.full(len(places), ZERO, np.uint8), forms)


def _stacked(pieces: list[Sums], width: int) -> Sums:
    from scipy.sparse import csr_array, vstack

    pieces = [_zeros(np.zeros(0, np.int64), csr_array((0, width), dtype=np.int64)), *pieces]
    places, readings, forms = zip(*pieces, strict=True)
    return Sums(np.concatenate(places), np.concatenate(readings), vstack(forms, format="csr"))


class CellNetwork:
    """A board's covered cells as affine forms over the nets, and the sums that are left to be proved.

    - `cells`: the form of each covered cell.
    - `demands`: the sum that a clue or a ban reads. It must give that clue, or keep that ban.
    - `ports`: a port's cell, less the port's signal. Each must be 0.
    - `shown`: the sum that a covered cell's clue would read. It must have one outcome where the cell is safe.

    Sums that plainly meet their condition are left out. All forms are multiplied by `scale`, which makes
    their coefficients whole.
    """

    def __init__(self, parts: Parts) -> None:
        self.parts, self.conditions, self.manifest = parts, parts.conditions, parts.manifest
        coefficients = {entry for group in parts.groups for form in group.forms.cells for entry in form}
        self.scale = lcm(*(entry.denominator for entry in coefficients))
        if self.scale * max((abs(entry) for entry in coefficients), default=1) > _MAX_COEFFICIENT:
            raise LimitError("a gadget's cells depend on its ports in too intricate a way")
        bands = self._sums_of_cells()
        wires = self._merge_wires(bands)
        self._width = parts.slot_count + int(wires.max()) // 2
        cells = self._cell_forms(wires)
        demands, shown = self._put_in(cells, bands)
        ports = self._port_differences(cells)
        self.classes, labels = self._join([self._equal_ports(), ports, demands])
        if (loose := parts.places[np.flatnonzero(cells @ (labels == _UNLABELLED))]).size:
            raise Refusal("no number ties this covered cell to a part", self.conditions.cell(loose[0]))
        to_nets = literal_forms(np.maximum(labels, 0), parts.first_private + parts.slot_count)
        self.cells = cells @ to_nets
        self.demands = self._doubtful(demands.over(to_nets))
        self.ports = self._doubtful(ports.over(to_nets))
        self.shown = self._telling(shown.over(to_nets), self.cells)

    def form(self, place: int) -> Terms:
        return terms_of(self.cells, self.parts.index[place])

    def sum_seen_from(self, place: int) -> Terms:
        """The form of the sum that a place's clue reads, flags included."""
        conditions, total = self.conditions, {0: 0}
        weights = conditions.readings.all[conditions.reading_at(place)].weights
        for near, weight in zip(conditions.seen_from(place), weights, strict=True):
            form = {0: self.scale} if conditions.cells[near] == FLAG else self.form(near)
            for variable, coefficient in form.items():
                total[variable] = total.get(variable, 0) + weight * coefficient
        return {variable: coefficient for variable, coefficient in total.items() if coefficient}

    def codes_shown(self, place: int, value: int) -> frozenset[int]:
        """The clues that a place may show where its sum has this value."""
        readings = self.conditions.readings
        return readings.clue_sets[readings.outcome(self.conditions.reading_at(place), value, self.scale)]

    def hold(self, sums: Sums, rows: Any, values: Any, scale: int | None = None) -> Mask:
        """Whether the sums in these rows meet their demands with these values."""
        states = self.conditions.cells[sums.places[rows]]
        return self.conditions.readings.hold(sums.readings[rows], states, values, scale or self.scale)

    def signal_at(self, cell: Cell) -> int:
        """The netlist literal that is 1 exactly when a cell is a mine. Its form must be 0, 1, x or 1 - x."""
        state = self.parts.board[cell]
        if state != COVERED:
            return int(state > COVERED)
        literal = literal_of(self.form(self.conditions.place(*cell)), self.scale)
        if literal is None or literal >> 1 >= self.parts.first_private:
            raise Refusal("the manifest names this cell for a signal, but it is on no wire", cell)
        # The constant variable is 1 in forms and 0 in circuits.
        return literal ^ 1 if literal >> 1 == 0 else literal - net_literal(0)

    def named(self, values: dict[int, int]) -> dict[str, int]:
        """The nets among some variables' values, by name."""
        nets = sorted(variable for variable in values if 0 < variable < self.parts.first_private)
        return {net_name(self.manifest, net - 1): values[net] for net in nets}

    def _sums_of_cells(self) -> list[tuple[Sums, Mask]]:
        """The conditions' sums over the covered cells themselves, in bands, and which of them are demands."""
        conditions, progress, bands = self.conditions, Progress("reading the board"), []
        for keys in conditions.bands():
            is_demand = (keys % conditions.layers > 0) | (
                conditions.cells[keys // conditions.layers] < COVERED
            )
            bands.append((self._sums_of(keys), is_demand))
            progress.update(f"{keys.max(initial=0) / conditions.reading_of.size:.0%}")
        return bands

    def _sums_of(self, keys: Keys) -> Sums:
        from scipy.sparse import csr_array

        conditions = self.conditions
        readings, read = conditions.reading_of[keys], conditions.read_by(keys)
        weights = conditions.readings.weights.take(readings, axis=0)
        # A flag has the index 0, which is that of the constant 1.
        states = conditions.cells[read]
        entries = np.flatnonzero(((states == COVERED) | (states == FLAG)) & (weights != 0))
        bounds = entries.searchsorted(np.arange(0, read.size + 1, read.shape[1])).astype(np.int32)
        table = weights.ravel()[entries], self.parts.index[read.ravel()[entries]], bounds
        forms = csr_array(table, (len(keys), len(self.parts.places)))
        forms.sum_duplicates()
        return Sums(keys // conditions.layers, readings, forms)

    def _merge_wires(self, bands: list[tuple[Sums, Mask]]) -> NDArray[np.int32]:
        """For each covered cell of plain wire a literal of its stretch, from 2 up. Other cells get 0."""
        plain = self.parts.owner == NO_PART
        plain[0] = False
        rank = plain.cumsum(dtype=np.int64) * plain
        keys = [np.zeros(0, np.int64)]
        for sums, is_demand in bands if plain.any() else ():
            cell, other = self._equalities(sums, is_demand, scale=1)
            left, right = 2 * rank[cell >> 1], 2 * rank[other >> 1] + (other & 1)
            keys.append(distinct((left << 32 | right)[(left > 1) & (right > 1)]))
        pairs = np.concatenate(keys)
        return equal_classes(1 + int(plain.sum()), pairs >> 32, pairs & 0xFFFFFFFF)[rank]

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

    def _put_in(self, cells: Forms, bands: list[tuple[Sums, Mask]]) -> tuple[Sums, Sums]:
        """The demands and the covered cells' sums, over the cells' forms. Each band is freed once used."""
        from scipy.sparse import csr_array

        with_one = cells + csr_array(([self.scale], ([0], [0])), cells.shape)
        demands, shown, progress = [], [], Progress("adding up neighbours")
        while bands:
            sums, is_demand = bands.pop(0)
            sums = sums.over(with_one)
            demands.append(self._doubtful(sums, is_demand))
            shown.append(self._telling(sums.where(~is_demand), cells))
            progress.update(f"{len(bands):,} bands to go")
        return _stacked(demands, self._width), _stacked(shown, self._width)

    def _doubtful(self, sums: Sums, among: Mask | bool = True) -> Sums:
        """Drop the sums that have one variable at most, and hold for both its values."""
        constant, counts = constants(sums.forms), variable_counts(sums.forms)
        doubtful = (counts > 1) | ~self.hold(sums, slice(None), constant)
        rows = np.flatnonzero(counts == 1)
        doubtful[rows] |= ~self.hold(sums, rows, sums.forms[rows].sum(axis=1))
        return sums.where(doubtful & among)

    def _equalities(self, sums: Sums, among: Mask | bool, scale: int) -> tuple[Integers, Integers]:
        """Pairs of equal literals, from the sums of two variables that hold just if x = y, or x + y = 1."""
        rows = np.flatnonzero((variable_counts(sums.forms) == 2) & among)
        forms = sums.forms[rows]
        constant, is_variable = constants(forms), forms.indices > 0
        x, y = forms.indices[is_variable].reshape(-1, 2).T.astype(np.int64)
        a, b = forms.data[is_variable].reshape(-1, 2).T
        neither, first, second, both = (
            self.hold(sums, rows, constant + rest, scale) for rest in (0, a, b, a + b)
        )
        wanted = (neither == both) & (first == second) & (neither != first)
        return 2 * x[wanted], (2 * y + first)[wanted]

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
            pieces.append(_zeros(places, cells[self.parts.index[places]] - self.scale * signals))
        return self._doubtful(_stacked(pieces, self._width))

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
                    pieces.append(_zeros(np.zeros_like(group.origins), self.scale * (left - right)))
        return _stacked(pieces, self._width)

    def _join(self, equations: list[Sums]) -> tuple[Integers, Integers]:
        """Each variable's class under the equalities that the equations give, and its literal on the nets."""
        labels = np.full(self._width, _UNLABELLED)
        labels[0] = 0
        for group in self.parts.groups:
            labels[group.slots] = group.literals
        classes, class_labels = 2 * np.arange(self._width), labels.copy()
        sums = _stacked(equations, self._width)
        while True:
            left, right = _harmless(*self._equalities(sums, True, self.scale), class_labels)
            if not left.size:
                break
            merged = equal_classes(len(class_labels), left, right)
            known = class_labels != _UNLABELLED
            inherited = class_labels[known] ^ (merged[known] & 1)
            class_labels = np.full(int(merged.max()) // 2 + 1, _UNLABELLED)
            class_labels[merged[known] >> 1] = inherited
            classes = merged[classes >> 1] ^ (classes & 1)
            sums = sums.over(literal_forms(merged, len(class_labels)))
            sums = sums.where(np.diff(sums.forms.indptr) > 1)
        found = (labels == _UNLABELLED) & (class_labels[classes >> 1] != _UNLABELLED)
        labels[found] = class_labels[classes[found] >> 1] ^ (classes[found] & 1)
        return classes, labels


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
