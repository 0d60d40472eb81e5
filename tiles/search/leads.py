"""Carrying on from a journal of format 1, which holds wires and tiles but does not say what each one is.

So each is tried as all that it could be. Only what the lemma's checker accepts is taken.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import product

from minesmith.gadgets.search.sites import Candidate
from minesmith.tiles.search.axes import Axes, times
from minesmith.tiles.search.partial_sets import GROWTHS, PartialSet, SetSearch
from minesmith.tiles.search.pieces import sides_of, tile_in
from minesmith.tiles.search.wires import COLLARS, CollaredWire, WireSearch, cost, pair_of, turned_south

# The longest and the widest wire of that format, in steps of the axis and in cells.
_LONGEST, _WIDEST = 12, 8


def follow_leads(search: SetSearch, names: Sequence[str]) -> None:
    """Enter each pair of the journal's wires, and before all else the frames that its tiles fit."""
    axes, runner, leads = search.axes, search.runner, search.runner.journal.leads
    eastward, southward = (dict.fromkeys(_wires(axes, axis, leads)) for axis in (0, 1))
    pairs = [pair_of(*wires) for wires in product(eastward, southward)]
    for wire, collar in eastward:
        if image := turned_south(axes, wire, collar):
            pairs.append(pair_of((wire, collar), (image, collar)))
    for delay, pair in enumerate(sorted(dict.fromkeys(pairs), key=lambda pair: cost(axes, pair))):
        if time.time() > runner.deadline:
            raise TimeoutError
        growths = {(axes.side(pair, 0, n), axes.side(pair, 1, n)): n for n in range(max(GROWTHS) + 1)}
        for frame in filter(None, (axes.frame(pair, growth) for growth in growths.values())):
            partial = PartialSet(axes, pair, frame, runner.options.seed)
            _take_tiles(partial, leads, names)
            if partial.found:
                search.enter(partial, -len(partial.found))
        search.add_frame(axes, pair, delay)


def _wires(axes: Axes, axis: int, leads: Sequence[Candidate]) -> Iterator[CollaredWire]:
    """Each lead that is the first period of a sound wire, with the shortest step that makes it one."""
    unit = axes.steps[axis]
    for lead in (lead for lead in leads if not lead.covered):
        places = [axes.place(cell)[axis] for cell in frozenset.union(*lead.layouts)]
        steps = [times(periods, unit) for periods in range(1, _LONGEST + 1)]
        # A longer gap would part the wire.
        gaps = range(1, 2 * max(axes.rule.reach) + unit[axis] + 1) if min(places, default=-1) >= 0 else ()
        for step, collar in product(steps, COLLARS):
            search = WireSearch(axes, axis, step, range(_WIDEST), collar, 0)
            if gaps and step[axis] - max(places) in gaps and (wire := search.wire(lead)):
                yield wire, collar
                break


def _take_tiles(partial: PartialSet, leads: Sequence[Candidate], names: Sequence[str]) -> None:
    frame = partial.frame
    mouths = [{cell for cell, level in frame.mouth(side).items() if level is not None} for side in range(4)]
    for lead, name in product(leads, names):
        sides = {side for side, cells in enumerate(mouths) if cells <= lead.covered}
        if sides == set(sides_of(name)) and (tile := tile_in(lead, name, partial.axes, frame)):
            partial.add(name, tile, names)
