"""Judging a form in the rows of the parts next to it, where it does not cancel outright."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, islice, product
from typing import NamedTuple

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.solver.unfold.clues import Places, batches, distinct
from minesmith.solver.unfold.zeros import ranges
from minesmith.verifier.forms import Forms, Integers, Terms, constants, variable_counts
from minesmith.verifier.network import CellNetwork, Sums
from minesmith.verifier.parts import NO_PART, PartGroup

# Values for some variables.
Valuation = dict[int, int]

_MAX_CHOICES = 256
_MAX_VALUATIONS = 1 << 12


def value_in(form: Terms, valuation: Valuation) -> int:
    return sum(coefficient * valuation[variable] for variable, coefficient in form.items())


class Tabulated(NamedTuple):
    """Some of a list of sums, each in every row of a part that holds all its variables."""

    indices: Integers
    sums: Integers
    # The form of the sum's own cell, in the same rows.
    cells: Integers
    possible: Mask


class Nearby:
    """Lists the values that a form's variables can take, from the rows of the parts near its cell."""

    def __init__(self, network: CellNetwork) -> None:
        self._network, self._parts, self._conditions = network, network.parts, network.conditions

    def tabulate(self, sums: Sums) -> Iterator[Tabulated]:
        """Evaluate, all at once, the sums whose variables belong to one part next to them."""
        parts, count = self._parts, len(self._parts.group_of)
        for batch in batches(np.arange(len(sums.places)), 1 << 18):
            places = sums.places[batch]
            owners = parts.owner[parts.index[np.column_stack((places, self._conditions.around(places)))]]
            indices, owners = np.divmod(distinct((batch[:, None] * count + owners)[owners != NO_PART]), count)
            groups = parts.group_of[owners]
            for number in distinct(groups):
                group, chosen = parts.groups[number], indices[groups == number]
                members = parts.member_of[owners[groups == number]]
                values, whole = _in_rows(sums.forms[chosen], group, members)
                own, own_whole = _in_rows(
                    self._network.cells[parts.index[sums.places[chosen]]], group, members
                )
                whole &= own_whole & group.possible[members].any(axis=1)
                yield Tabulated(chosen[whole], values[whole], own[whole], group.possible[members[whole]])

    def cases(self, place: int, variables: Iterable[int]) -> Iterator[list[Valuation]]:
        """Lists of valuations, each of which holds all the values that the variables can take.

        Each list comes from a choice of nearby parts. A choice that allows no values would prove
        anything, so it is passed over.
        """
        wanted = set(variables) - {0}
        near = self._relations_near(place, wanted)
        choices = chain(
            (choice for size in range(len(near) + 1) for choice in combinations(near, size)),
            self._constants_near(place),
        )
        for choice in islice(choices, _MAX_CHOICES):
            valuations = [{0: 1}]
            for rows in choice:
                valuations = joined(valuations, rows) if len(valuations) <= _MAX_VALUATIONS else valuations
            free = sorted(wanted - valuations[0].keys()) if valuations else []
            if 0 < len(valuations) << len(free) <= _MAX_VALUATIONS:
                settings = [dict(zip(free, row, strict=True)) for row in product((0, 1), repeat=len(free))]
                yield joined(valuations, settings)

    def _relations_near(self, place: int, variables: set[int]) -> list[list[Valuation]]:
        """The rows of the parts that touch the place or, failing those, of the parts one step further off.

        A constant may force its wire by a number beside the wire. It would not be a 0, which opens the wire.
        """
        places = np.array([place])
        is_zero = self._parts.board.rule.is_plain and self._conditions.cells[place] == 0
        for _ in range(1 if is_zero else 2):
            places = distinct(np.append(places, self._conditions.around(places)))
            relations = [self._parts.valuations(part) for part in self._parts_on(places)]
            if any(rows and not variables.isdisjoint(rows[0]) for rows in relations):
                return relations
        return []

    def _constants_near(self, place: int) -> Iterator[tuple[list[Valuation]]]:
        """The one row of each constant tile within three steps. Its numbers may see only the next tile."""
        if self._parts.manifest.options.is_of_tiles:
            places = np.array([place])
            for _ in range(3):
                places = distinct(np.append(places, self._conditions.around(places)))
            yield from (
                (rows,) for rows in map(self._parts.valuations, self._parts_on(places)) if len(rows) == 1
            )

    def _parts_on(self, places: Places) -> list[int]:
        """The parts with a covered cell or a port on one of these places."""
        port_places, port_parts = self._ports
        on_ports = ranges(port_places.searchsorted(places), port_places.searchsorted(places, side="right"))
        parts = {*self._parts.owner[self._parts.index[places]].tolist(), *port_parts[on_ports].tolist()}
        return sorted(parts - {NO_PART})

    @cached_property
    def _ports(self) -> Integers:
        """The ports' places in order, over their parts."""
        pairs = [np.zeros((2, 0), np.int64)]
        for group in self._parts.groups:
            places = group.origins[:, None] + group.ports
            pairs.append(np.array((places.ravel(), group.parts.repeat(len(group.ports)))))
        table = np.concatenate(pairs, axis=1)
        return np.ascontiguousarray(table[:, table[0].argsort()])


def joined(left: list[Valuation], right: list[Valuation]) -> list[Valuation]:
    """The unions of a valuation from each list that agree. Within a list all have the same variables."""
    shared = sorted(left[0].keys() & right[0].keys()) if left and right else []
    by_shared: dict[tuple[int, ...], list[Valuation]] = {}
    for valuation in right:
        by_shared.setdefault(tuple(valuation[variable] for variable in shared), []).append(valuation)
    return [
        valuation | other
        for valuation in left
        for other in by_shared.get(tuple(valuation[variable] for variable in shared), ())
    ]


def _in_rows(forms: Forms, group: PartGroup, members: Integers) -> tuple[Integers, Mask]:
    """Each form's value in each row of its part, and whether the part holds all the form's variables."""
    literals = group.literals[members]
    owners = np.repeat(np.arange(len(members)), np.diff(forms.indptr))
    entry, slot = np.nonzero(literals[owners] >> 1 == forms.indices[:, None])
    # A net on several ports counts once.
    entry, first = np.unique(entry, return_index=True)
    coefficients = np.zeros(literals.shape, np.int64)
    coefficients[owners[entry], slot[first]] = forms.data[entry]
    base = constants(forms) + (coefficients * (literals & 1)).sum(axis=1)
    values = base[:, None] + (coefficients * (1 - 2 * (literals & 1))) @ group.forms.table.T
    return values, np.count_nonzero(coefficients, axis=1) == variable_counts(forms)
