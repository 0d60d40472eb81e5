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
from minesmith.manifests.construction import Construction
from minesmith.solver.unfold.clues import Places, distinct
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.support.text import counted
from minesmith.verifier.conditions import ZERO, Integers
from minesmith.verifier.forms import (
    Forms,
    Terms,
    constants,
    equal_classes,
    in_step,
    literal_forms,
    literal_of,
    sparse,
    terms_of,
    variable_counts,
)
from minesmith.verifier.parts import NET_SHIFT, NO_PART, Parts, Valuation
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import Refusal, net_name, when

_UNLABELLED = -1
# Keeps every sum of coefficients far inside 64 bits.
_MAX_COEFFICIENT = 1 << 24


class PlaceSums(NamedTuple):
    """A form for each of some places, with the reading by which its value is judged."""

    places: Places
    readings: NDArray[Any]
    forms: Forms

    def where(self, wanted: NDArray[Any]) -> "PlaceSums":
        return PlaceSums(self.places[wanted], self.readings[wanted], self.forms[wanted])

    def over(self, forms: Forms) -> "PlaceSums":
        """The same sums, with a form put in for each variable."""
        return self._replace(forms=self.forms @ forms)


def _stacked(pieces: list[PlaceSums]) -> PlaceSums:
    from scipy.sparse import vstack

    places, readings, forms = zip(*pieces, strict=True)
    return PlaceSums(np.concatenate(places), np.concatenate(readings), vstack(forms, format="csr"))


class Network(Parts):
    """A board's covered cells as affine forms over the nets, and the sums that are left to be proved.

    - `forms`: the form of each covered cell.
    - `demands`: the sum that a clue or a ban reads, which must give that clue or keep that ban; and with the
      reading ZERO, a port's cell less the port's signal.
    - `shown`: the sum that a covered cell's clue would read. It must have one outcome where the cell is safe.

    Sums that plainly meet their condition are left out. All forms are multiplied by `scale`, which makes
    their coefficients whole. The proofs about the network share its `sat_time`.
    """

    def __init__(self, construction: Construction, sat_time: SatTime) -> None:
        super().__init__(construction)
        self.sat_time = sat_time
        coefficients = {entry for group in self.groups for form in group.cell_forms for entry in form}
        self.scale = lcm(*(entry.denominator for entry in coefficients))
        if self.scale * max((abs(entry) for entry in coefficients), default=1) > _MAX_COEFFICIENT:
            raise LimitError("a gadget's cells depend on its ports in too intricate a way")
        self._progress = Progress("reading the board")
        bands = list(map(self._sums_of_cells, self.bands()))
        forms = self._cell_forms(self._merge_wires(bands))
        demands, shown = self._put_in(forms, bands)
        on_ports = forms[self.index[self.ports.places]]
        ports = self._differences(self.ports.places, on_ports, 2 * self.ports.slots)
        self.classes, labels = self._join(_stacked([self._equal_ports(forms.shape[1]), ports, demands]))
        loose = self.places[np.flatnonzero(forms @ (labels == _UNLABELLED))]
        if loose.size:
            raise Refusal("no number ties this covered cell to a part", self.cell(loose[0]))
        to_nets = literal_forms(np.maximum(labels, 0), self.first_private + self.slot_count)
        self.forms = forms @ to_nets
        self.demands = self._doubtful(_stacked([demands, ports]).over(to_nets))
        self.shown = self._telling(shown.over(to_nets), self.forms)

    def form(self, place: int) -> Terms:
        return terms_of(self.forms, self.index[place])

    def codes_shown(self, place: int, value: int) -> frozenset[int]:
        """The clues that a place may show where its sum has this value."""
        return self.readings.clue_sets[self.readings.outcome(self.reading_at(place), value, self.scale)]

    def hold(self, sums: PlaceSums, rows: Any, values: Any, scale: int | None = None) -> Mask:
        """Whether the sums in these rows meet their demands with these values."""
        states = self.cells[sums.places[rows]]
        return self.readings.hold(sums.readings[rows], states, values, scale or self.scale)

    def signal_at(self, cell: Cell) -> int:
        """The netlist literal that is 1 exactly when a cell is a mine. Its form must be 0, 1, x or 1 - x."""
        if self.board[cell] != COVERED:
            return int(self.board[cell] == FLAG)
        literal = literal_of(self.form(self.place(*cell)), self.scale)
        if literal is None or literal >> 1 >= self.first_private:
            raise Refusal("the manifest names this cell for a signal, but it is on no wire", cell)
        # The constant variable is 1 in forms and 0 in circuits.
        return literal ^ 1 if literal >> 1 == 0 else literal - NET_SHIFT

    def when(self, valuation: Valuation) -> str:
        """The nets' values in a valuation, as a refusal gives them."""
        nets = sorted(variable for variable in valuation if 0 < variable < self.first_private)
        return when({net_name(self.manifest, net - 1): valuation[net] for net in nets})

    def _sums_of_cells(self, keys: Integers) -> tuple[PlaceSums, Mask]:
        """Some conditions' sums over the covered cells themselves, and which of them are demands."""
        readings = self.reading_of[keys]
        read = self.read_by(keys)
        places = keys // self.layers
        weights = self.readings.weights.take(readings, axis=0)
        states = self.cells[read]
        # A flag has the index 0, which is that of the constant 1.
        entries = np.flatnonzero(((states == COVERED) | (states == FLAG)) & (weights != 0))
        bounds = entries.searchsorted(np.arange(0, read.size + 1, read.shape[1])).astype(np.int32)
        table = weights.ravel()[entries], self.index[read.ravel()[entries]], bounds
        forms = sparse(table, (len(keys), len(self.places)))
        forms.sum_duplicates()
        self._progress.update(f"{keys.max(initial=0) / self.reading_of.size:.0%}")
        return PlaceSums(places, readings, forms), (keys % self.layers > 0) | (self.cells[places] < COVERED)

    def _merge_wires(self, bands: list[tuple[PlaceSums, Mask]]) -> NDArray[np.int32]:
        """For each covered cell of plain wire a literal of its stretch, from 2 up. Other cells get 0."""
        plain = self.owner == NO_PART
        plain[0] = False
        rank = plain.cumsum(dtype=np.int64) * plain
        keys = [np.zeros(0, np.int64)]
        for sums, is_demand in bands if plain.any() else ():
            cell, other = self._equalities(sums, is_demand, scale=1)
            left = 2 * rank[cell >> 1]
            right = 2 * rank[other >> 1] + (other & 1)
            keys.append(distinct((left << 32 | right)[(left > 1) & (right > 1)]))
        pairs = np.concatenate(keys)
        return equal_classes(1 + int(plain.sum()), pairs >> 32, pairs & 0xFFFFFFFF)[rank]

    def _cell_forms(self, wires: NDArray[np.int32]) -> Forms:
        """Forms over the parts' slots and then the stretches of wire. Row 0 is empty."""
        literals = np.where(wires > 0, wires + 2 * (self.slot_count - 1), 0)
        forms = literal_forms(literals, self.slot_count + int(wires.max()) // 2)
        forms.data *= self.scale
        forms.data[forms.indptr[:-1][wires == 0]] = 0
        entries = [np.zeros((3, 0), np.int32)]
        for group in self.groups:
            if not group.cell_forms:
                continue
            local = np.array([[int(entry * self.scale) for entry in form] for form in group.cell_forms])
            cell, variable = np.nonzero(local)
            rows = self.index[group.origins[:, None] + group.covered[cell]]
            columns = np.pad(group.slots, ((0, 0), (1, 0)))[:, variable]
            values = np.broadcast_to(local[cell, variable], rows.shape)
            entries.append(np.array((values, rows, columns), np.int32).reshape(3, -1))
        values, rows, columns = np.concatenate(entries, axis=1)
        return forms + sparse((values, (rows, columns)), forms.shape)

    def _put_in(self, forms: Forms, bands: list[tuple[PlaceSums, Mask]]) -> tuple[PlaceSums, PlaceSums]:
        """The demands and the covered cells' sums, over the cells' forms. Each band is freed once used."""
        with_one = forms + sparse(([self.scale], ([0], [0])), forms.shape)
        demands = []
        shown = []
        while bands:
            self._progress.update(f"{counted(len(bands), 'band')} to add up")
            sums, is_demand = bands.pop(0)
            sums = sums.over(with_one)
            demands.append(self._doubtful(sums, is_demand))
            shown.append(self._telling(sums.where(~is_demand), forms))
        return _stacked(demands), _stacked(shown)

    def _doubtful(self, sums: PlaceSums, among: Mask | bool = True) -> PlaceSums:
        """Drop the sums that have one variable at most, and hold for both its values."""
        constant = constants(sums.forms)
        counts = variable_counts(sums.forms)
        doubtful = (counts > 1) | ~self.hold(sums, slice(None), constant)
        rows = np.flatnonzero(counts == 1)
        doubtful[rows] |= ~self.hold(sums, rows, sums.forms[rows].sum(axis=1))
        return sums.where(doubtful & among)

    def _telling(self, sums: PlaceSums, forms: Forms) -> PlaceSums:
        """Drop the sums that are constant, or depend only on the one variable that their cell does."""
        own = forms[self.index[sums.places]]
        counts = variable_counts(sums.forms)
        same = (counts == 1) & (variable_counts(own) == 1) & (variable_counts(own.multiply(sums.forms)) == 1)
        return sums.where((counts > 0) & ~same)

    def _equalities(self, sums: PlaceSums, among: Mask | bool, scale: int) -> tuple[Integers, Integers]:
        """Pairs of equal literals, from the sums of two variables that hold just if x = y, or x + y = 1."""
        rows = np.flatnonzero((variable_counts(sums.forms) == 2) & among)
        forms = sums.forms[rows]
        constant = constants(forms)
        is_variable = forms.indices > 0
        x, y = forms.indices[is_variable].reshape(-1, 2).T.astype(np.int64)
        a, b = forms.data[is_variable].reshape(-1, 2).T
        holds = (self.hold(sums, rows, constant + rest, scale) for rest in (0, a, b, a + b))
        neither, first, second, both = holds
        wanted = (neither == both) & (first == second) & (neither != first)
        return 2 * x[wanted], (2 * y + first)[wanted]

    def _differences(self, places: Places, forms: Forms, literals: Integers) -> PlaceSums:
        """The demands that some forms equal some literals."""
        differences = forms - self.scale * literal_forms(literals, forms.shape[1])
        return self._doubtful(PlaceSums(places, np.full(len(places), ZERO, np.uint8), differences))

    def _equal_ports(self, width: int) -> PlaceSums:
        """The equations that carry a net through a part."""
        pairs = [np.zeros((2, 0), np.int64)]
        for group in self.groups:
            columns = list(zip(*group.shape.rows, strict=True))
            literals = 2 * group.slots.T
            for one, other in combinations(range(len(columns)), 2):
                if in_step(columns[one], columns[other]):
                    opposite = columns[one][0] ^ columns[other][0]
                    pairs.append(np.array((literals[one], literals[other] + opposite)))
        left, right = np.concatenate(pairs, axis=1)
        return self._differences(np.zeros_like(left), self.scale * literal_forms(left, width), right)

    def _join(self, sums: PlaceSums) -> tuple[Integers, Integers]:
        """Each variable's class under the equalities that the sums give, and its literal on the nets."""
        labels = np.full(sums.forms.shape[1], _UNLABELLED)
        labels[0] = 0
        for group in self.groups:
            labels[group.slots] = group.literals
        classes = 2 * np.arange(len(labels))
        class_labels = labels.copy()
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
    loose_left = labels[left >> 1] == _UNLABELLED
    loose_right = labels[right >> 1] == _UNLABELLED
    wanted = ~loose_left & (labels[left >> 1] >> 1 == labels[right >> 1] >> 1)
    attaching = np.flatnonzero(loose_left != loose_right)
    attached, first = np.unique(np.where(loose_left, left, right)[attaching] >> 1, return_index=True)
    wanted[attaching[first]] = True
    busy = np.zeros(len(labels), np.bool_)
    busy[attached] = True
    wanted |= loose_left & loose_right & ~busy[left >> 1] & ~busy[right >> 1]
    return left[wanted], right[wanted]
