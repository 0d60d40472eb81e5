"""Judging a form in the rows of the parts next to it, where it does not cancel outright."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice, product

import numpy as np

from minesmith.grids.rule import FLAG, Mask
from minesmith.solver.unfold.clues import batches, distinct
from minesmith.verifier.conditions import Integers
from minesmith.verifier.forms import Forms, Terms, constants, variable_counts
from minesmith.verifier.network import Network, PlaceSums
from minesmith.verifier.parts import NO_PART, PartGroup, Valuation

# Valuations, each with the clues that a cell may show in it, or None if the cell is then a mine.
Showings = list[tuple[Valuation, frozenset[int] | None]]

_MAX_CHOICES = 256
_MAX_VALUATIONS = 1 << 12


def value_in(form: Terms, valuation: Valuation) -> int:
    return sum(coefficient * valuation[variable] for variable, coefficient in form.items())


def joined(left: list[Valuation], right: list[Valuation]) -> list[Valuation]:
    """The unions of a valuation from each list that agree. Within a list all have the same variables."""
    shared = sorted(left[0].keys() & right[0].keys()) if left and right else []
    by_shared = defaultdict(list)
    for valuation in right:
        by_shared[tuple(map(valuation.get, shared))].append(valuation)
    return [one | other for one in left for other in by_shared[tuple(map(one.get, shared))]]


def tabulated(network: Network, sums: PlaceSums) -> Iterator[tuple[Integers, Integers, Mask, Mask]]:
    """Evaluate, all at once, the sums whose variables belong to one part next to them.

    Gives the indices of some sums; then for each, in every row of its part, its value, whether the part can
    take that row, and whether the sum's own cell is safe in it.
    """
    count = len(network.group_of)
    for batch in batches(np.arange(len(sums.places)), 1 << 18):
        places = sums.places[batch]
        owners = network.owner[network.index[np.column_stack((places, network.around(places)))]]
        indices, owners = np.divmod(distinct((batch[:, None] * count + owners)[owners != NO_PART]), count)
        groups = network.group_of[owners]
        for number in distinct(groups):
            group = network.groups[number]
            chosen = indices[groups == number]
            members = network.member_of[owners[groups == number]]
            values, whole = _in_rows(sums.forms[chosen], group, members)
            own, own_whole = _in_rows(network.forms[network.index[sums.places[chosen]]], group, members)
            whole &= own_whole & group.possible[members].any(axis=1)
            yield chosen[whole], values[whole], group.possible[members[whole]], own[whole] == 0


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
    values = base[:, None] + (coefficients * (1 - 2 * (literals & 1))) @ group.table.T
    return values, np.count_nonzero(coefficients, axis=1) == variable_counts(forms)


def cases(network: Network, place: int, variables: Iterable[int]) -> Iterator[list[Valuation]]:
    """Lists of valuations, each of which holds all the values that the variables can take.

    Each list comes from a choice of nearby parts. A choice that allows no values would prove
    anything, so it is passed over.
    """
    wanted = set(variables) - {0}
    for choice in islice(_choices(network, place, wanted), _MAX_CHOICES):
        valuations = [{0: 1}]
        for rows in choice:
            valuations = joined(valuations, rows) if len(valuations) <= _MAX_VALUATIONS else valuations
        free = sorted(wanted - valuations[0].keys()) if valuations else []
        if 0 < len(valuations) << len(free) <= _MAX_VALUATIONS:
            settings = [dict(zip(free, row, strict=True)) for row in product((0, 1), repeat=len(free))]
            yield joined(valuations, settings)


def _choices(network: Network, place: int, variables: set[int]) -> Iterator[tuple[list[Valuation], ...]]:
    """Sets of the parts that touch the place or, failing those, of the parts one step further off."""
    yield ()
    # A constant may force its wire by a number beside the wire. It would not be a 0, which opens the wire.
    is_zero = network.board.rule.is_plain and network.cells[place] == 0
    for steps in (1,) if is_zero else (1, 2):
        near = network.relations_on(network.grown(place, steps))
        if any(rows and not variables.isdisjoint(rows[0]) for rows in near):
            yield from chain.from_iterable(combinations(near, size + 1) for size in range(len(near)))
            break
    # A constant tile's numbers may see only the next tile.
    if network.manifest.options.is_of_tiles:
        yield from ((rows,) for rows in network.relations_on(network.grown(place, 3)) if len(rows) == 1)


def showings(network: Network, place: int, *variables: int) -> Iterator[Showings]:
    """What a covered cell shows in each of its `cases`, which give values to these variables too."""
    own = network.form(place)
    total = Counter[int]()
    weights = network.readings.all[network.reading_at(place)].weights
    for near, weight in zip(network.seen_from(place), weights, strict=True):
        form = {0: network.scale} if network.cells[near] == FLAG else network.form(near)
        total.update({variable: weight * coefficient for variable, coefficient in form.items()})
    seen = {variable: coefficient for variable, coefficient in total.items() if coefficient}
    for valuations in cases(network, place, [*own, *seen, *variables]):
        yield [
            (one, None if value_in(own, one) else network.codes_shown(place, value_in(seen, one)))
            for one in valuations
        ]
