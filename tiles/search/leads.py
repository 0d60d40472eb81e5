"""Carrying on from a journal of format 1, which holds wires and tiles but does not say what each one is.

So each is tried as all that it could be. Only what the lemma's checker accepts is taken.
"""

import time
from collections.abc import Sequence
from itertools import product

from minesmith.gadgets.search.sites import Candidate
from minesmith.tiles.search.axes import Axes, WirePair, times
from minesmith.tiles.search.partial_sets import GROWTHS, PartialSet, SetSearch
from minesmith.tiles.search.pieces import sides_of, tile_in
from minesmith.tiles.search.wires import COLLARS, CollaredWire, WireSearch, pair_of, turned_south

# The longest and the widest wire of that format, in steps of the axis and in cells.
_LONGEST, _WIDEST = 12, 8


def follow_leads(search: SetSearch, names: Sequence[str]) -> None:
    """Enter each pair of the journal's wires, and before all else the frames that its tiles fit."""
    axes, runner = search.axes, search.runner
    leads = runner.journal.leads
    eastward = _wires(axes, 0, leads)
    southward = _wires(axes, 1, leads)
    pairs = [pair_of(east, south) for east, south in product(eastward, southward)]
    for wire, collar in eastward:
        if image := turned_south(axes, wire, collar):
            pairs.append(WirePair((wire, image), collar))
    for delay, pair in enumerate(sorted(dict.fromkeys(pairs), key=axes.cost)):
        if time.time() > runner.deadline:
            raise TimeoutError
        growths = {axes.area(pair, growth): growth for growth in range(max(GROWTHS) + 1)}
        for growth in growths.values():
            if frame := axes.frame(pair, growth):
                partial = PartialSet(axes, pair, frame, runner.options.seed)
                _take_tiles(partial, leads, names)
                if partial.found:
                    search.enter(partial, -len(partial.found))
        search.add_frame(axes, pair, delay)


def _wires(axes: Axes, axis: int, leads: Sequence[Candidate]) -> list[CollaredWire]:
    """Each lead that is the first period of a sound wire, with the shortest step that makes it one."""
    unit, wires = axes.steps[axis], []
    steps = [times(periods, unit) for periods in range(1, _LONGEST + 1)]
    # A longer gap would part the wire.
    gaps = range(2 * max(axes.rule.reach) + unit[axis])
    for lead in leads:
        places = [axes.place(cell)[axis] for mines in lead.layouts for cell in mines]
        if lead.covered or min(places, default=-1) < 0:
            continue
        for step, collar in product(steps, COLLARS):
            search = WireSearch(axes, axis, step, range(_WIDEST), collar, seed=0)
            if step[axis] - 1 - max(places) in gaps and (wire := search.wire(lead)):
                wires.append((wire, collar))
                break
    return wires


def _take_tiles(partial: PartialSet, leads: Sequence[Candidate], names: Sequence[str]) -> None:
    mouths = [partial.frame.mouth(side) for side in range(4)]
    covered = [{cell for cell in mouth if mouth[cell] is not None} for mouth in mouths]
    for lead in leads:
        sides = {side for side in range(4) if covered[side] <= lead.covered}
        for name in (name for name in names if set(sides_of(name)) == sides):
            if tile := tile_in(lead, name, partial.axes, partial.frame):
                partial.add(name, tile, names)
