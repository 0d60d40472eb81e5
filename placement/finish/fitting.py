"""Choosing a piece for each station, so that wires meet in phase and each signal's weights cancel.

A signal's wires form a tree, and one pass of dynamic programming over it finds the cheapest choice.
An inverter or ballast goes in only where no choice of pieces will do. A gate lies on several trees:
each narrows its matches in turn, and the trees with the least freedom go first.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import reduce
from itertools import product
from typing import NamedTuple

from minesmith.placement.finish.inline import inline_pieces_for
from minesmith.placement.finish.sketch import Fitted, Sketch, Station
from minesmith.placement.finish.stock import Match, Stock, StockPiece, bulk
from minesmith.placement.logic.pin_uses import CROSSING
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress

# How many sums of weights a subtree keeps. Those far from 0 would need ballast anyway.
_KEPT_SUMS = 5
_REMEMBERED_STATIONS = 8

_Effect = tuple[tuple[int, ...], int]


class _Branch(NamedTuple):
    """A straight wire from one station to the next that is no crossing."""

    start: Station
    side: int
    crossings: tuple[Station, ...]
    end: Station


class _Pick(NamedTuple):
    """A station's phases on some of its ports, and the sum of their weights."""

    station: Station
    ports: tuple[int, ...]
    effect: _Effect


class _Inline(NamedTuple):
    """The change of phase and the weight that a wire's inline pieces must give."""

    wire: _Branch
    flip: int
    weight: int


class _Choice(NamedTuple):
    """A subtree's cost, and how to rebuild it: a decision, and the choices that it builds on."""

    cost: int
    decision: _Pick | _Inline | None = None
    parts: tuple["_Choice", ...] = ()


# Choices by the sum of their weights.
_Table = dict[int, _Choice]


def fit(
    sketch: Sketch, stock: Stock, price: Callable[[StockPiece], int] = bulk, inline_factor: int = 1
) -> None:
    """Set every station's `fitted`, and its `inline` where needed.

    A station's piece costs its `price`, and an inline piece so many times its bulk.
    """
    fitter = _Fitter(stock, price, inline_factor)
    members: dict[int, list[Station]] = defaultdict(list)
    for station in (one for bar in sketch.bars for one in bar if one.relation is not CROSSING):
        fitter.matches[station] = fitter.shared(station.matches or stock.matches(station.relation))
        if not fitter.matches[station]:
            raise InputError("no gadget in stock can serve as a terminal, curve or splitter of this circuit")
        if station.peek is not None and station.signals[0] // 2 == station.signals[1] // 2:
            # Its two wires are on one tree, where they are chosen apart.
            fitter.matches[station] = fitter.shared(fitter.matches[station][:1])
        for node in dict.fromkeys(literal // 2 for literal in station.signals):
            members[node].append(station)

    def freedom(node: int) -> int:
        return sum(len(set(station.signals)) == 1 for station in members[node])

    progress = Progress("fitting gadgets")
    for done, node in enumerate(sorted(members, key=freedom)):
        progress.update(f"signal {done:,} of {len(members):,}")
        fitter.fit_signal(members[node][0], node)
    for station, matches in fitter.matches.items():
        station.fitted = _fitted(min(matches, key=lambda match: price(match.piece)), station)
    for wire, (flip, weight) in fitter.inlined.items():
        fitter.lay(wire, flip, weight)
    for station, matches in fitter.matches.items():
        if station.optional and not station.inline and _is_idle(matches[0]):
            _bypass(station)
    for bar in sketch.bars:
        bar[:] = [station for station in bar if station.fitted]
    sketch.bars[:] = filter(None, sketch.bars)


def _is_idle(match: Match) -> bool:
    """Whether a straight piece does no more than plain wire."""
    return match.phases[0] == match.phases[1] and not sum(match.weights)


def _bypass(station: Station) -> None:
    side = min(station.relation.sides)
    before, after = station.links[side ^ 2], station.links[side]
    assert before is not None and after is not None
    before.join(side, after)
    station.fitted = None


def _fitted(match: Match, station: Station) -> Fitted:
    ports = zip(station.relation.sides, station.signals, match.phases, strict=True)
    return Fitted(match.piece, {side: literal ^ phase for side, literal, phase in ports})


class _Fitter:
    """The matches that each station still has, and the inline pieces that each wire needs."""

    def __init__(self, stock: Stock, price: Callable[[StockPiece], int], inline_factor: int) -> None:
        self._price, self._inline_factor = price, inline_factor
        self.inline = inline_pieces_for(stock)
        self.matches: dict[Station, list[Match]] = {}
        self.inlined: dict[_Branch, list[int]] = {}
        self._lists: dict[tuple[int, ...], list[Match]] = {}
        self._grouped: dict[Hashable, dict[_Effect, tuple[int, list[Match]]]] = {}
        self._options: dict[int, list[tuple[int, int, int, int]]] = {}
        self._solved: dict[Hashable, tuple[list[list[Match]], list[list[int]]]] = {}

    def fit_signal(self, root: Station, node: int) -> None:
        # Each entry: a station, the side towards its parent, and its wires to children.
        tree: list[tuple[Station, int, list[_Branch]]] = []
        pending = [(root, -1)]
        while pending:
            station, back = pending.pop()
            sides = [side for side in self._sides(station, node, back) if side != back]
            wires = [_branch_from(station, side) for side in sides if station.links[side]]
            tree.append((station, back, wires))
            pending += [(wire.end, wire.side ^ 2) for wire in wires]
        stations = [station for station, _, _ in tree]
        wires = [wire for _, _, own in tree for wire in own]
        # A large circuit has the same few small trees over and over.
        shape = (
            tuple(self._shape(node, *entry) for entry in tree) if len(tree) <= _REMEMBERED_STATIONS else None
        )
        if shape in self._solved:
            matches, inlined = self._solved[shape]
            self.matches.update(zip(stations, matches, strict=True))
            self.inlined.update(zip(wires, inlined, strict=True))
            return
        self._solve(tree, node)
        if shape is not None:
            self._solved[shape] = (
                [self.matches[one] for one in stations],
                [self.inlined[one] for one in wires],
            )

    def shared(self, matches: list[Match]) -> list[Match]:
        """The one list that stands for all with these members, so that its identity is a key."""
        return self._lists.setdefault(tuple(map(id, matches)), matches)

    def _shape(self, node: int, station: Station, back: int, wires: list[_Branch]) -> Hashable:
        """All that the choice at a station of a tree depends on."""
        ports = tuple([literal & 1 if literal // 2 == node else None for literal in station.signals])
        ways = [
            (wire.side, *[self.inline.crossed(wire.side, phase, len(wire.crossings)) for phase in (0, 1)])
            for wire in wires
        ]
        return id(self.matches[station]), station.relation.sides, ports, back, *ways

    def _solve(self, tree: list[tuple[Station, int, list[_Branch]]], node: int) -> None:
        tables: dict[tuple[Station, int], list[_Table]] = {}
        for station, back, wires in reversed(tree):
            below = [self._across(wire, tables.pop((wire.end, wire.side ^ 2))) for wire in wires]
            tables[station, back] = self._at(
                station, node, back, dict(zip((w.side for w in wires), below, strict=True))
            )
        # A composite gadget's port may have no wire inside, and then keeps its weight.
        first = next(iter(tree[0][2]), None)
        total, choice = min(
            tables[tree[0][:2]][0].items(),
            key=lambda item: (
                item[1].cost
                + self._inline_factor * self.inline.cost(first.side if first else 0, 0, 0, -item[0])
            ),
        )
        self._apply(choice)
        if first:
            self.inlined[first][1] -= total

    @staticmethod
    def _sides(station: Station, node: int, back: int) -> list[int]:
        """The sides on which a station carries the signal."""
        ports = zip(station.relation.sides, station.signals, strict=True)
        sides = [side for side, literal in ports if literal // 2 == node]
        if station.peek is not None and station.signals[0] // 2 == station.signals[1] // 2:
            # A peek may show its own guard; its two wires still meet elsewhere.
            return sides[:1] if back == sides[0] else sides[1:]
        return sides

    def _at(self, station: Station, node: int, back: int, below: dict[int, list[_Table]]) -> list[_Table]:
        """A subtree's choices, for each phase of the port towards its parent."""
        sides = station.relation.sides
        ports = tuple(sides.index(side) for side in self._sides(station, node, back))
        tables: list[_Table] = [{}, {}]
        # Matches that differ only in weight share the best choices below them.
        joined: dict[tuple[int, ...], _Table] = {}
        for effect, (cost, _) in self._effects(station, ports).items():
            phases = {sides[port]: phase for port, phase in zip(ports, effect[0], strict=True)}
            wanted = tuple(phases[side] for side in below)
            if wanted not in joined:
                joined[wanted] = reduce(
                    _combined, (below[side][phases[side]] for side in below), {0: _Choice(0)}
                )
            table, pick = tables[phases.get(back, 0)], _Pick(station, ports, effect)
            for total, choice in joined[wanted].items():
                _keep_cheaper(table, total + effect[1], cost, pick, choice)
        return [_pruned(table) for table in tables]

    def _effects(self, station: Station, ports: tuple[int, ...]) -> dict[_Effect, tuple[int, list[Match]]]:
        """A station's matches by their effect on some ports, each group with its least price."""
        matches, negated = self.matches[station], station.signals[ports[0]] & 1
        key = id(matches), ports, negated
        if key not in self._grouped:
            groups = defaultdict(list)
            for match in matches:
                groups[_effect(match, ports, negated)].append(match)
            self._grouped[key] = {
                effect: (min(self._price(match.piece) for match in group), self.shared(group))
                for effect, group in groups.items()
            }
        return self._grouped[key]

    def _inline_options(self, side: int) -> list[tuple[int, int, int, int]]:
        """Each phase, change of phase and weight that is tried on a wire, with its cost."""
        if side not in self._options:
            self._options[side] = [
                (*effect, self._inline_factor * self.inline.cost(side, *effect))
                for effect in product((0, 1), (0, 1), self.inline.weights)
            ]
        return self._options[side]

    def _across(self, wire: _Branch, below: list[_Table]) -> list[_Table]:
        """The same choices seen from the start of the wire, for each phase there."""
        tables: list[_Table] = [{}, {}]
        for phase, flip, weight, cost in self._inline_options(wire.side):
            arriving, crossed = self.inline.crossed(wire.side, phase ^ flip, len(wire.crossings))
            table = tables[phase]
            for total, choice in below[arriving].items():
                known = table.get(total + crossed + weight)
                if known is None or cost + choice.cost < known.cost:
                    table[total + crossed + weight] = _Choice(
                        cost + choice.cost, _Inline(wire, flip, weight), (choice,)
                    )
        return [_pruned(table) for table in tables]

    def _apply(self, root: _Choice) -> None:
        pending = [root]
        while pending:
            _, decision, parts = pending.pop()
            pending += parts
            if isinstance(decision, _Inline):
                self.inlined[decision.wire] = [decision.flip, decision.weight]
            elif decision is not None:
                station, ports, effect = decision
                self.matches[station] = self._effects(station, ports)[effect][1]

    def lay(self, wire: _Branch, flip: int, weight: int) -> None:
        """Put in a wire's inline pieces, and give its crossings their levels."""
        assert wire.start.fitted is not None
        side, level = wire.side, wire.start.fitted.levels[wire.side]
        for piece, flips in self.inline.pieces(side, level & 1, flip, weight):
            wire.start.inline.setdefault(side, []).append(
                Fitted(piece, {side ^ 2: level, side: level ^ flips})
            )
            level ^= flips
        for crossing in wire.crossings:
            crossing.fitted = crossing.fitted or Fitted(self.inline.crossover, {})
            crossing.fitted.levels[side ^ 2] = level
            level ^= self.inline.crossed(side, 0, 1)[0]
            crossing.fitted.levels[side] = level


def _branch_from(start: Station, side: int) -> _Branch:
    crossings = []
    end = start.links[side]
    while end is not None and end.relation is CROSSING:
        crossings.append(end)
        end = end.links[side]
    assert end is not None
    return _Branch(start, side, tuple(crossings), end)


def _effect(match: Match, ports: tuple[int, ...], negated: int) -> _Effect:
    """A match's phases and total weight on some ports, as their node sees them."""
    weight = sum([match.weights[port] for port in ports])
    return tuple([match.phases[port] ^ negated for port in ports]), -weight if negated else weight


def _keep_cheaper(table: _Table, total: int, cost: int, decision: _Pick | _Inline, below: _Choice) -> None:
    if total not in table or cost + below.cost < table[total].cost:
        table[total] = _Choice(cost + below.cost, decision, (below,))


def _combined(left: _Table, right: _Table) -> _Table:
    table: _Table = {}
    for (one, first), (other, second) in product(left.items(), right.items()):
        cost = first.cost + second.cost
        if one + other not in table or cost < table[one + other].cost:
            table[one + other] = _Choice(cost, None, (first, second))
    return table


def _pruned(table: _Table) -> _Table:
    return dict(sorted(table.items(), key=lambda item: item[1].cost + 12 * abs(item[0]))[:_KEPT_SUMS])
