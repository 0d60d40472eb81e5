"""A covered cell has one set of clues whenever it is safe, unless it is a peek's and shows that peek's wire.

Under the plain rule each set is one number.
"""

from itertools import combinations

import numpy as np

from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.manifests.manifest import Peek
from minesmith.support.progress import Progress
from minesmith.support.text import counted
from minesmith.verifier.nearby import Nearby, Valuation, value_in
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import net_literal
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import clue_words, node_name, when


def check_silence(network: CellNetwork, nearby: Nearby) -> str:
    peeks, progress = network.manifest.peeks, Progress("checking peeks")
    for done, peek in enumerate(peeks):
        for value, cell in enumerate(peek.cells):
            _check_peek_cell(network, nearby, peek, value, cell)
        progress.update(f"{done:,} of {len(peeks):,}")
    telling = {network.conditions.place(*cell) for peek in peeks for cell in peek.cells}
    unproved = ~np.isin(network.shown.places, list(telling))
    for table in nearby.tabulate(network.shown):
        safe = table.possible & (table.cells == 0)
        readings = network.shown.readings[table.indices, None]
        outcomes = network.conditions.readings.outcome(readings, table.sums, network.scale)
        first = np.take_along_axis(outcomes, safe.argmax(axis=1)[:, None], axis=1)
        unproved[table.indices[~(safe & (outcomes != first)).any(axis=1)]] = False
    for place in network.shown.places[unproved].tolist():
        _check_silent(network, nearby, place)
    silent = counted(len(network.parts.places) - 1 - len(telling), "covered cell")
    rest = f"; the other {len(telling):,} are peek cells and show their wires" if telling else ""
    has_choice = any(len(codes) > 1 for codes in network.parts.board.rule.clue_sets)
    return f"{silent} can show {'one set of clues' if has_choice else 'one number'} only{rest}"


def _check_silent(network: CellNetwork, nearby: Nearby, place: int) -> None:
    own, around = network.form(place), network.sum_seen_from(place)
    detail = "this cell's number depends on too many signals to be silent"
    for valuations in nearby.cases(place, [*own, *around]):
        safe = (valuation for valuation in valuations if not value_in(own, valuation))
        sets = {network.codes_shown(place, value_in(around, valuation)): valuation for valuation in safe}
        if len(sets) <= 1:
            return
        shows = (
            f"{clue_words(network.parts.board.rule, codes)} {when(network.named(valuation))}"
            for codes, valuation in sets.items()
        )
        detail = f"this cell leaks: it shows {', and '.join(shows)}"
    raise Refusal(detail, network.conditions.cell(place))


def _check_peek_cell(network: CellNetwork, nearby: Nearby, peek: Peek, value: int, cell: Cell) -> None:
    if network.parts.board[cell] != COVERED:
        raise Refusal("a peek's cell must be covered", cell)
    place = network.conditions.place(*cell)
    own, around = network.form(place), network.sum_seen_from(place)
    guard, shown = net_literal(peek.guard), net_literal(peek.shown)

    def fault_in(valuations: list[Valuation]) -> str | None:
        seen = set()
        for valuation in valuations:
            safe = not value_in(own, valuation)
            if safe != ((valuation[guard >> 1] ^ (guard & 1)) == value):
                return (
                    f"is {'safe' if safe else 'a mine'} {when(network.named(valuation))}, against its guard"
                )
            if safe:
                seen.add((valuation[shown >> 1], network.codes_shown(place, value_in(around, valuation))))
        pairs = combinations(seen, 2)
        if all(one[0] != other[0] and one[1].isdisjoint(other[1]) for one, other in pairs):
            return None
        return f"does not show {node_name(network.manifest, peek.shown >> 1)}, and that alone"

    fault: str | None = "depends on too many signals"
    for valuations in nearby.cases(place, [*own, *around, guard >> 1, shown >> 1]):
        if (fault := fault_in(valuations)) is None:
            return
    raise Refusal(f"this peek cell {fault}", cell)
