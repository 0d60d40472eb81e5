"""Every solution of the parts' relations gives a layout: each number holds in it."""

import numpy as np

from minesmith.grids.board import COVERED
from minesmith.verifier.forms import terms_of
from minesmith.verifier.nearby import Nearby, World, value_in
from minesmith.verifier.network import Network, Sums
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import counted, when


def check_numbers(network: Network, nearby: Nearby) -> str:
    clues = network.clues
    is_open = clues.cells < COVERED
    for place in np.flatnonzero(is_open & (clues.unknown == 0) & (clues.need != 0))[:1]:
        raise _wrong_number(network, place, {0: 1})
    if fault := _first_not_zero(network.numbers, nearby):
        raise _wrong_number(network, *fault)
    if fault := _first_not_zero(network.ports, nearby):
        detail = f"this cell differs from the signal of the port on it, {when(network.named(fault[1]))}"
        raise Refusal(detail, clues.cell(fault[0]))
    return f"{counted(int(is_open.sum()), 'number')} hold wherever the parts' relations do"


def _first_not_zero(sums: Sums, nearby: Nearby) -> tuple[int, World] | None:
    unproved = np.ones(len(sums.places), np.bool_)
    for table in nearby.tabulate(sums):
        unproved[table.indices[~((table.sums != 0) & table.possible).any(axis=1)]] = False
    for row in np.flatnonzero(unproved).tolist():
        place, form = int(sums.places[row]), terms_of(sums.forms, row)
        fault: World | None = {0: 1}
        for worlds in nearby.cases(place, form):
            fault = next((world for world in worlds if value_in(form, world)), None)
            if fault is None:
                break
        if fault is not None:
            return place, fault
    return None


def _wrong_number(network: Network, place: int, world: World) -> Refusal:
    number, form = network.clues.cells[place], network.mines_around(place)
    detail = f"the number is {number}, but the mines round it do not always make that"
    if form.keys() <= world.keys():
        mines = value_in(form, world) // network.scale
        detail = (
            f"the number is {number}, but it touches {counted(mines, 'mine')} {when(network.named(world))}"
        )
    return Refusal(detail, network.clues.cell(place))
