"""Every solution of the parts' relations gives a layout: each number holds in it."""

import numpy as np

from minesmith.grids.board import COVERED
from minesmith.support.text import counted
from minesmith.verifier.forms import terms_of
from minesmith.verifier.nearby import Nearby, Valuation, value_in
from minesmith.verifier.network import CellNetwork, Sums
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import when


def check_numbers(network: CellNetwork, nearby: Nearby) -> str:
    clues = network.clues
    is_open = clues.cells < COVERED
    if (wrong := np.flatnonzero(is_open & (clues.unknown == 0) & (clues.need != 0))).size:
        raise _wrong_number(network, wrong[0], {0: 1})
    if fault := _first_not_zero(network.numbers, nearby):
        raise _wrong_number(network, *fault)
    if fault := _first_not_zero(network.ports, nearby):
        detail = f"this cell differs from the signal of the port on it, {when(network.named(fault[1]))}"
        raise Refusal(detail, clues.cell(fault[0]))
    return f"{counted(int(is_open.sum()), 'number')} hold wherever the parts' relations do"


def _first_not_zero(sums: Sums, nearby: Nearby) -> tuple[int, Valuation] | None:
    """The place of the first sum that cannot be proved 0, with values on which it is not."""
    unproved = np.ones(len(sums.places), np.bool_)
    for table in nearby.tabulate(sums):
        unproved[table.indices[~((table.sums != 0) & table.possible).any(axis=1)]] = False
    for row in np.flatnonzero(unproved).tolist():
        place, form = int(sums.places[row]), terms_of(sums.forms, row)
        fault: Valuation | None = {0: 1}
        for valuations in nearby.cases(place, form):
            fault = next((valuation for valuation in valuations if value_in(form, valuation)), None)
            if fault is None:
                break
        if fault is not None:
            return place, fault
    return None


def _wrong_number(network: CellNetwork, place: int, valuation: Valuation) -> Refusal:
    number, form = network.clues.cells[place], network.mines_around(place)
    detail = f"the number is {number}, but the mines round it do not always make that"
    if form.keys() <= valuation.keys():
        mines = counted(value_in(form, valuation) // network.scale, "mine")
        detail = f"the number is {number}, but it touches {mines} {when(network.named(valuation))}"
    return Refusal(detail, network.clues.cell(place))
