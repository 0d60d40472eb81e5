"""A board's layouts are the solutions of its parts' relations, and its covered cells give nothing away."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import BLANK, COVERED
from minesmith.manifests.manifest import Peek
from minesmith.support.progress import Progress
from minesmith.support.text import counted, listed
from minesmith.verifier.conditions import ZERO, Integers
from minesmith.verifier.forms import terms_of
from minesmith.verifier.lemmas import StrayLayout, lemmas
from minesmith.verifier.nearby import Showings, cases, showings, tabulated, value_in
from minesmith.verifier.network import Network
from minesmith.verifier.parts import NET_SHIFT, PartGroup, Valuation
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import Refusal, clue_words, node_name, rule_name


def check_numbers(network: Network) -> str:
    """Every solution gives a layout: each clue and each ban holds in it, and each port has its signal."""
    demands, board = network.demands, network.board
    unproved = np.ones(len(demands.places), np.bool_)
    for rows, values, possible, _ in tabulated(network, demands):
        unproved[rows[(network.hold(demands, rows[:, None], values) | ~possible).all(axis=1)]] = False
    for row in np.flatnonzero(unproved).tolist():
        form, fault = terms_of(demands.forms, row), None
        for valuations in cases(network, int(demands.places[row]), form):
            holds = network.hold(demands, row, np.array([value_in(form, one) for one in valuations]))
            if holds.all():
                break
            fault = valuations[holds.argmin()]
        else:
            raise Refusal(_unmet(network, row, fault), network.cell(demands.places[row]))
    numbers = counted(int(np.count_nonzero(board.cells < BLANK)), "number")
    bans = ", and no cell has a forbidden pattern," if board.rule.forbids else ""
    return f"{numbers} hold{bans} wherever the parts' relations do"


def _unmet(network: Network, row: int, valuation: Valuation | None) -> str:
    """How a demand fails in a valuation. There is none if it has too many variables."""
    rule, place, reading = network.board.rule, int(network.demands.places[row]), network.demands.readings[row]
    case = "in some case" if valuation is None else network.when(valuation)
    if reading == ZERO:
        return f"this cell differs from the signal of the port on it, {case}"
    if reading != network.reading_at(place):
        return f"the mines round this cell break the rule {rule_name(rule)} {case}"
    opening = f"the number is {rule.clue_text(network.cells[place])}, but"
    if valuation is None:
        return f"{opening} the mines round it do not always make that"
    value = value_in(terms_of(network.demands.forms, row), valuation)
    if rule.is_plain:
        return f"{opening} it touches {counted(value // network.scale, 'mine')} {case}"
    return f"{opening} the mines round it give {clue_words(rule, network.codes_shown(place, value))} {case}"


def check_parsimony(network: Network, sat_time: SatTime) -> str:
    """Every layout comes from a solution: each part is in one of its rows, and each net has one value."""
    progress, ports = Progress("proving gadgets"), network.ports
    for done, group in enumerate(network.groups):
        for _ in row_lemmas(network, group, sat_time):
            progress.update(f"{done:,} of {len(network.groups):,} shapes")
    table = np.array((ports.literals >> 1, network.classes[ports.slots] ^ (ports.literals & 1), ports.places))
    nets, classes, places = table[:, table[0].argsort(kind="stable")]
    if (apart := (nets[1:] == nets[:-1]) & (classes[1:] != classes[:-1])).any():
        port = apart.argmax()
        name, other = node_name(network.manifest, nets[port] - 1), cell_name(network.cell(places[port]))
        detail = f"this port and the one at {other} should both carry {name}, but no wire makes them agree"
        raise Refusal(detail, network.cell(places[port + 1]))
    size = f"{counted(len(network.group_of), 'part')} on {counted(len(np.unique(nets)), 'net')}"
    each = "one or more" if "parsimonious" in network.manifest.waived else "one"
    return f"the layouts are exactly the solutions of {size}, {each} for each"


def row_lemmas(network: Network, group: PartGroup, sat_time: SatTime) -> Iterator[tuple[Integers, Integers]]:
    """The `lemmas` that hold the parts of a group to their rows."""
    shape = group.shape
    allowed = [row + layout for row, layout in zip(shape.rows, shape.layouts, strict=True)]
    try:
        yield from lemmas(network, group.origins, np.append(group.ports, group.covered), allowed, sat_time)
    except StrayLayout as stray:
        row, layout = (np.isin(stray.anchor + cells, stray.mines) for cells in (group.ports, group.covered))
        mines = listed(cell_name(network.cell(place)) for place in stray.anchor + group.covered[layout])
        fault, offsets = "a layout outside its relation", np.append(group.covered, group.ports)
        if tuple(row) in shape.rows:
            fault = "a second layout"
            differing = layout != shape.layouts[shape.rows.index(tuple(row))]
            offsets = np.append(group.covered[differing], offsets)
        name = network.name(group.parts[group.origins == stray.anchor][0])
        detail = f"the numbers round {name} allow {fault}: ports {listed(map(str, row * 1))}, mines {mines}"
        raise Refusal(detail, network.cell(stray.anchor + offsets[0])) from None


def check_silence(network: Network) -> str:
    """A covered cell has one set of clues whenever it is safe, unless it is a peek's and shows its wire."""
    peeks, shown, progress = network.manifest.peeks, network.shown, Progress("checking peeks")
    for done, peek in enumerate(peeks):
        for value, cell in enumerate(peek.cells):
            _check_peek_cell(network, peek, value, cell)
        progress.update(f"{done:,} of {len(peeks):,}")
    telling = {network.place(*cell) for peek in peeks for cell in peek.cells}
    unproved = ~np.isin(shown.places, list(telling))
    for rows, values, possible, safe in tabulated(network, shown):
        safe &= possible
        outcomes = network.readings.outcome(shown.readings[rows, None], values, network.scale)
        first = np.take_along_axis(outcomes, safe.argmax(axis=1)[:, None], axis=1)
        unproved[rows[~(safe & (outcomes != first)).any(axis=1)]] = False
    for place in shown.places[unproved].tolist():
        _check_silent(network, place)
    silent = counted(len(network.places) - 1 - len(telling), "covered cell")
    rest = f"; the other {len(telling):,} are peek cells and show their wires" if telling else ""
    has_choice = any(len(codes) > 1 for codes in network.board.rule.clue_sets)
    return f"{silent} can show {'one set of clues' if has_choice else 'one number'} only{rest}"


def _check_silent(network: Network, place: int) -> None:
    detail = "this cell's number depends on too many signals to be silent"
    for shown in showings(network, place):
        sets = {codes: valuation for valuation, codes in shown if codes is not None}
        if len(sets) <= 1:
            return
        shows = (f"{clue_words(network.board.rule, codes)} {network.when(sets[codes])}" for codes in sets)
        detail = f"this cell leaks: it shows {', and '.join(shows)}"
    raise Refusal(detail, network.cell(place))


def _check_peek_cell(network: Network, peek: Peek, value: int, cell: Cell) -> None:
    if network.board[cell] != COVERED:
        raise Refusal("a peek's cell must be covered", cell)
    guard, signal = peek.guard + NET_SHIFT, peek.shown + NET_SHIFT

    def fault_in(shown: Showings) -> str | None:
        for valuation, codes in shown:
            if (codes is not None) != (valuation[guard >> 1] ^ (guard & 1) == value):
                return (
                    f"is {'a mine' if codes is None else 'safe'} {network.when(valuation)}, against its guard"
                )
        seen = {(valuation[signal >> 1], codes) for valuation, codes in shown if codes is not None}
        if all(one[0] != other[0] and one[1].isdisjoint(other[1]) for one, other in combinations(seen, 2)):
            return None
        return f"does not show {node_name(network.manifest, peek.shown >> 1)}, and that alone"

    fault: str | None = "depends on too many signals"
    for shown in showings(network, network.place(*cell), guard >> 1, signal >> 1):
        if (fault := fault_in(shown)) is None:
            return
    raise Refusal(f"this peek cell {fault}", cell)
