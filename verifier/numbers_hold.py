"""Every solution of the parts' relations gives a layout: each clue and each ban holds in it."""

import numpy as np

from minesmith.grids.rule import BLANK
from minesmith.support.text import counted
from minesmith.verifier.forms import terms_of
from minesmith.verifier.nearby import Nearby, Valuation, value_in
from minesmith.verifier.network import CellNetwork, Sums
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import clue_words, rule_name, when


def check_numbers(network: CellNetwork, nearby: Nearby) -> str:
    board = network.parts.board
    if fault := _first_failure(network, network.demands, nearby):
        raise _unmet(network, *fault)
    if fault := _first_failure(network, network.ports, nearby):
        detail = f"this cell differs from the signal of the port on it, {when(network.named(fault[1]))}"
        raise Refusal(detail, network.conditions.cell(network.ports.places[fault[0]]))
    numbers = counted(int(np.count_nonzero(board.cells < BLANK)), "number")
    bans = ", and no cell has a forbidden pattern," if board.rule.forbids else ""
    return f"{numbers} hold{bans} wherever the parts' relations do"


def _first_failure(network: CellNetwork, sums: Sums, nearby: Nearby) -> tuple[int, Valuation] | None:
    """The row of the first sum that cannot be proved to hold, with values on which it does not."""
    unproved = np.ones(len(sums.places), np.bool_)
    for table in nearby.tabulate(sums):
        holds = network.hold(sums, table.indices[:, None], table.sums)
        unproved[table.indices[(holds | ~table.possible).all(axis=1)]] = False
    for row in np.flatnonzero(unproved).tolist():
        form = terms_of(sums.forms, row)
        fault: Valuation = {0: 1}
        for valuations in nearby.cases(int(sums.places[row]), form):
            holds = network.hold(sums, row, np.array([value_in(form, one) for one in valuations]))
            if holds.all():
                break
            fault = valuations[holds.argmin()]
        else:
            return row, fault
    return None


def _unmet(network: CellNetwork, row: int, valuation: Valuation) -> Refusal:
    conditions, rule = network.conditions, network.parts.board.rule
    place, form = int(network.demands.places[row]), terms_of(network.demands.forms, row)
    has_values = form.keys() <= valuation.keys()
    case = when(network.named(valuation)) if has_values else "in some case"
    if network.demands.readings[row] != conditions.reading_at(place):
        return Refusal(
            f"the mines round this cell break the rule {rule_name(rule)} {case}", conditions.cell(place)
        )
    finding = "the mines round it do not always make that"
    if has_values and rule.is_plain:
        finding = f"it touches {counted(value_in(form, valuation) // network.scale, 'mine')} {case}"
    elif has_values:
        shown = clue_words(rule, network.codes_shown(place, value_in(form, valuation)))
        finding = f"the mines round it give {shown} {case}"
    return Refusal(
        f"the number is {rule.clue_text(conditions.cells[place])}, but {finding}", conditions.cell(place)
    )
