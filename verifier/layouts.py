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
from minesmith.verifier.wording import Refusal, clue_words, node_name, rule_name


def check_numbers(network: Network) -> str:
    """Every solution gives a layout: each clue and each ban holds in it, and each port has its signal."""
    demands, board = network.demands, network.board
    unproved = np.ones(len(demands.places), np.bool_)
    for rows, values, possible, _ in tabulated(network, demands):
        holds = network.hold(demands, rows[:, None], values) | ~possible
        unproved[rows[holds.all(axis=1)]] = False
    for row in np.flatnonzero(unproved).tolist():
        form = terms_of(demands.forms, row)
        fault = None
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
    rule = network.board.rule
    place = int(network.demands.places[row])
    reading = network.demands.readings[row]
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


def check_parsimony(network: Network) -> str:
    """Every layout comes from a solution: each part is in one of its rows, and each net has one value."""
    progress = Progress("proving gadgets")
    for done, group in enumerate(network.groups):
        for _ in row_lemmas(network, group):
            progress.update(f"{done:,} of {len(network.groups):,} shapes")
    parts = counted(len(network.group_of), "part")
    nets = counted(_joined_nets(network), "net")
    each = "one or more" if "parsimonious" in network.manifest.waived else "one"
    return f"the layouts are exactly the solutions of {parts} on {nets}, {each} for each"


def _joined_nets(network: Network) -> int:
    """Check that the numbers make all ports of a net agree, and count the nets."""
    order = np.argsort(network.ports.literals >> 1, kind="stable")
    places, _, slots, literals = (column[order] for column in network.ports)
    nets = literals >> 1
    classes = network.classes[slots] ^ (literals & 1)
    apart = (nets[1:] == nets[:-1]) & (classes[1:] != classes[:-1])
    if apart.any():
        port = apart.argmax()
        name = node_name(network.manifest, nets[port] - 1)
        other = cell_name(network.cell(places[port]))
        detail = f"this port and the one at {other} should both carry {name}, but no wire makes them agree"
        raise Refusal(detail, network.cell(places[port + 1]))
    return len(np.unique(nets))


def row_lemmas(network: Network, group: PartGroup) -> Iterator[tuple[Integers, Integers]]:
    """The `lemmas` that hold the parts of a group to their rows."""
    shape = group.shape
    allowed = [row + layout for row, layout in zip(shape.rows, shape.layouts, strict=True)]
    offsets = np.append(group.ports, group.covered)
    try:
        yield from lemmas(network, group.origins, offsets, allowed, network.sat_time)
    except StrayLayout as stray:
        raise _extra_layout(network, group, stray) from None


def _extra_layout(network: Network, group: PartGroup, stray: StrayLayout) -> Refusal:
    shape = group.shape
    ports = stray.anchor + group.ports
    covered = stray.anchor + group.covered
    row = tuple(np.isin(ports, stray.mines).astype(int).tolist())
    layout = np.isin(covered, stray.mines)
    fault = "a layout outside its relation"
    suspects = [*covered, *ports]
    if row in shape.rows:
        fault = "a second layout"
        suspects[:0] = covered[layout != shape.layouts[shape.rows.index(row)]]
    name = network.name(group.parts[group.origins == stray.anchor][0])
    mines = listed(cell_name(network.cell(place)) for place in covered[layout])
    detail = f"the numbers round {name} allow {fault}: ports {listed(map(str, row))}, mines {mines}"
    return Refusal(detail, network.cell(suspects[0]))


def check_silence(network: Network) -> str:
    """A covered cell has one set of clues whenever it is safe, unless it is a peek's and shows its wire."""
    peeks = network.manifest.peeks
    shown = network.shown
    progress = Progress("checking peeks")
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
        leaks = (safe & (outcomes != first)).any(axis=1)
        unproved[rows[~leaks]] = False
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
    guard = peek.guard + NET_SHIFT
    signal = peek.shown + NET_SHIFT

    def fault_in(shown: Showings) -> str | None:
        for valuation, codes in shown:
            if (codes is not None) != (valuation[guard >> 1] ^ (guard & 1) == value):
                return (
                    f"is {'a mine' if codes is None else 'safe'} {network.when(valuation)}, against its guard"
                )
        seen = {(valuation[signal >> 1], codes) for valuation, codes in shown if codes is not None}
        pairs = combinations(seen, 2)
        if all(bit != other and codes.isdisjoint(others) for (bit, codes), (other, others) in pairs):
            return None
        return f"does not show {node_name(network.manifest, peek.shown >> 1)}, and that alone"

    fault: str | None = "depends on too many signals"
    for shown in showings(network, network.place(*cell), guard >> 1, signal >> 1):
        if (fault := fault_in(shown)) is None:
            return
    raise Refusal(f"this peek cell {fault}", cell)
