"""A request for a gadget in a box: its site, one try at it, and the gadget in a solution."""

import math
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import product

from minesmith.circuits.relation import Relation, relation_text
from minesmith.gadgets.from_rows import SHOWN_UNITS
from minesmith.gadgets.gadget import Gadget, wired_port
from minesmith.gadgets.motions import minus, motion
from minesmith.gadgets.one_click import UnfoldingContract
from minesmith.gadgets.search.crossing import Crossing
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.runner import Search, SearchResult
from minesmith.gadgets.search.sites import (
    ALL_PROPERTIES,
    Candidate,
    Demands,
    Site,
    Stub,
    Symmetry,
    bans_within,
)
from minesmith.gadgets.search.unfolding import ExactUnfolding, SimpleUnfolding
from minesmith.gadgets.standard import SIDES, WEST, Box
from minesmith.gadgets.wire import Wire, repeating
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule
from minesmith.grids.rules.number_sets import numbers_text

# For each kind of symmetry, where it takes the four sides.
SYMMETRIES = {
    "none": (),
    "mirror": ((2, 1, 0, 3),),
    "both-mirrors": ((2, 1, 0, 3), (0, 3, 2, 1)),
    "diagonal": ((1, 0, 3, 2),),
    "half-turn": ((2, 3, 0, 1),),
    "quarter-turn": ((1, 2, 3, 0),),
}
# Far enough for every clue that a search looks at to see all of the wires near it.
_STUB_UNITS = 12


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What is asked of a gadget in whichever box, and on whichever sides."""

    # For each port: 0 if the wire's even cells are mines when the port is 1, 1 if its odd cells are.
    # None leaves one, or all, to the search.
    phases: tuple[int | None, ...] | None = None
    # As in `Demands`, with the wires cut after whole periods. Of ports that depend on each other
    # linearly, the first carries the weight.
    weights: tuple[int | None, ...] | None = None
    # How many units east and south the last port's wire is moved off the lattice, for a phase shifter.
    shift: Cell | None = None
    # At most so many flags and covered cells in the box.
    cells: int | None = None
    # These two make the search quicker but incomplete. `changes` is the `most_changes` of `Demands`.
    symmetry: str | None = None
    changes: int | None = None
    peek: bool = False
    # It must meet the unfolding contract of one-click boards.
    unfolds: bool = False
    # With `unfolds`: a step may rest on all the numbers nearby, and not just on one or two.
    deep: bool = False


@dataclass(frozen=True)
class Request(Terms):
    """A gadget in a box between straight wires, with every choice fixed."""

    crossing: Crossing
    relation: Relation
    # The side of each port, and the room for flags and covered cells.
    sides: tuple[int, ...]
    box: Box

    def proposer(self, effort: Effort, deadline: float) -> Proposer:
        """One for all that is asked but unfolding."""
        demands = Demands(self.relation.rows, self.weights, self.peek, self.changes)
        proposer = Proposer(self.site, demands, effort, deadline)
        if self.cells is not None and self.cells < len(self.site.room):
            proposer.encoding.clauses.add(proposer.encoding.at_most(self.cells))
        return proposer

    def periods(self, port: int, length: int) -> Iterator[Wire]:
        """Periods of a port's wire, which hold all of it that is within `length` units of the box."""
        side, units = self.sides[port], self.crossing.units
        wires = self.crossing.periods(side, 2 * self.box[side] + length)
        if self.shift is None or port < len(self.sides) - 1:
            return wires
        east, south = self.shift
        return (wire.mapped(lambda cell: units.slid(cell, east, south)) for wire in wires)

    def _is_beyond(self, cell: Cell, side: int, length: int) -> bool:
        """Whether a cell is outside the box, towards a side, by so many units at most."""
        distance = self.crossing.distance(cell, side)
        return 0 <= distance <= self.box[side] + length and not self.box.holds(self.crossing.units.unit(cell))

    def wire(self, port: int, length: int) -> dict[Cell, int | None]:
        """A port's *mouth*, its last covered cell in the box, then so many units of wire, with levels."""
        side = self.sides[port]
        levels = {cell: level for wire in self.periods(port, length) for cell, level in wire.cells.items()}
        cells = sorted(levels, key=lambda cell: self.crossing.distance(cell, side))
        inside = [c for c in cells if levels[c] is not None and self.box.holds(self.crossing.units.unit(c))]
        has_mouth = inside and (self.shift or self.crossing.distance(inside[-1], side) >= 0)
        mouth = inside[-1:] if has_mouth else []
        beyond = [cell for cell in cells if self._is_beyond(cell, side, length)]
        return {cell: levels[cell] for cell in mouth + beyond}

    def _opened(self, port: int, length: int) -> set[Cell]:
        """The background's flags that a port's wire opens, within so many units beyond the box."""
        cells = (cell for wire in self.periods(port, length) for cell in wire.opened)
        return {cell for cell in cells if self._is_beyond(cell, self.sides[port], length)}

    @cached_property
    def site(self) -> Site:
        crossing = self.crossing
        units, setting = crossing.units, crossing.setting
        # A plain wire is known to be forced cell by cell. Any other may need the clues of a further period.
        context = 0 if crossing.standard and not setting.numbers else crossing.period + crossing.reach
        length = _STUB_UNITS + context + 2 * crossing.reach * bool(context)
        phases = self.phases or [None] * len(self.sides)
        stubs = [_stub(self.wire(port, length), phase) for port, phase in enumerate(phases)]
        in_wires = {cell for stub in stubs for cell in stub.cells}
        room = units.cells_in(self.box)
        own = _joined(room, units.cells_in(self.box.grown(crossing.reach)))
        watched = _joined(own, units.cells_in(self.box.grown(crossing.reach + context)))
        picture = units.cells_in(self.box.grown(2 * crossing.reach + context))
        opened = (self._opened(port, length) for port in range(len(stubs)))
        settled = in_wires.union(room, *opened)
        symmetries = [*self._symmetries(stubs, SYMMETRIES[self.symmetry])] if self.symmetry else []
        # Symmetry gives these the counts of an earlier cell, which is then enough to constrain.
        mirrored = {cell for one in symmetries for cell, image in one.cells.items() if image < cell}
        # Beside plain wires, the rim's constant numbers leave a cell at the box's edge flag or open.
        core = self.box.grown(-1) if crossing.standard else self.box
        return Site(
            setting,
            stubs,
            free={cell: core.holds(units.unit(cell)) for cell in room if cell not in in_wires},
            room=room,
            own=own,
            watched=watched,
            showing=[cell for cell in watched if not (crossing.standard and cell in mirrored)],
            counted=_joined(room, self._rest_of_periods()),
            bans=bans_within(setting.rule, set(picture)),
            flags=[cell for cell in picture if cell not in settled and setting.background.is_mine(cell)],
            telling=room,
            symmetries=symmetries,
            keeps_flags=self.unfolds,
        )

    def _rest_of_periods(self) -> Iterator[Cell]:
        """The covered cells beyond the box that finish a period of a wire."""
        for port, side in enumerate(self.sides):
            for wire in self.periods(port, self.crossing.period):
                covered = [cell for cell, level in wire.cells.items() if level is not None]
                beyond = [cell for cell in covered if self._is_beyond(cell, side, 2 * self.crossing.period)]
                if min(self.crossing.distance(cell, side) for cell in covered) <= self.box[side]:
                    yield from beyond

    def _symmetries(self, stubs: Sequence[Stub], wanted: Sequence[Sequence[int]]) -> Iterator[Symmetry]:
        """Those of the kind asked for that the box, the ports and the relation have."""
        crossing, rows = self.crossing, self.relation.rows
        grid, room = crossing.setting.rule.grid, crossing.units.cells_in(self.box)
        mouths = [stub.mouth for stub in stubs]
        flips = [stub.cells[stub.mouth] == (stub.phase or 0) for stub in stubs]
        for mirror, turns in product(grid.mirrors, range(grid.turns)):
            image = motion(grid, crossing.centre, crossing.centre, turns, mirror)
            if image is None or crossing.moved_sides(image) not in wanted:
                continue
            cells = {cell: image(cell) for cell in room}
            if set(cells.values()) != set(room) or set(map(image, mouths)) != set(mouths):
                continue
            sources = [[*map(image, mouths)].index(mouth) for mouth in mouths]
            images = [
                tuple(row[source] ^ flips[source] ^ flips[port] for port, source in enumerate(sources))
                for row in rows
            ]
            is_fixed = all(stubs[port].phase is not None for port, one in enumerate(sources) if one != port)
            if is_fixed and set(images) == set(rows):
                yield Symmetry(cells, [*map(rows.index, images)])

    def size_of(self, solution: Candidate) -> int:
        """The cells of the box that differ from the background."""
        return solution.cells_used(self.site.room, self.crossing.setting.background)

    def gadget(self, solution: Candidate, name: str, seed: int = 0) -> Gadget:
        """The gadget whose rows have a solution's mines in the box, with straight wires outside it."""
        crossing = self.crossing
        rule, standard = crossing.setting.rule, crossing.standard
        shown = crossing.units.cells_in(self.box.grown(crossing.reach))
        ports = []
        for port, (side, phase) in enumerate(zip(self.sides, solution.phases, strict=True)):
            shown += self.wire(port, SHOWN_UNITS - standard.wire_reach if standard else crossing.period + 2)
            ports.append(wired_port(self.relation.ports[port], self._leaving(port).negated(phase), side))
        bare = Gadget(name, rule.grid, ports=tuple(ports), rule=rule, background=crossing.setting.background)
        gadget = solution.drawn(bare, self.relation.rows, set(self.site.room), shown)
        centre = (0, 0) if standard and not self.shift else None
        return replace(gadget, centre=centre, notes={"found": self.command(seed)})

    def _leaving(self, port: int) -> Wire:
        """A port's wire from the box's edge on."""
        side, length = self.sides[port], 2 * self.crossing.period
        step = self.crossing.wires[side % 2].step
        levels = self.wire(port, length)
        cells = {cell: levels[cell] for cell in levels if self._is_beyond(cell, side, length)}
        return repeating(step if side < WEST else minus((0, 0), step), cells, self._opened(port, length))

    def command(self, seed: int = 0) -> str:
        """The command line that makes this request."""
        setting = self.crossing.setting
        return command_line(
            setting.rule,
            self.relation,
            sides=[SIDES[side] for side in self.sides],
            box=self.box,
            **{term.name: getattr(self, term.name) for term in fields(Terms)},
            numbers=None if setting.numbers is None else numbers_text(setting.numbers),
            drop=sorted(ALL_PROPERTIES - setting.properties) or None,
            seed=seed or None,
        )


def _stub(cells: dict[Cell, int | None], phase: int | None) -> Stub:
    return Stub(cells, next(cell for cell, level in cells.items() if level is not None), phase)


def _joined(first: Sequence[Cell], more: Iterable[Cell]) -> list[Cell]:
    return list(dict.fromkeys([*first, *more]))


def command_line(rule: Rule, relation: Relation, **options: object) -> str:
    """A `gadget find` command. True stands for a bare flag, and None and False for no option at all."""
    words = ["minesmith", "gadget", "find", relation_text(relation)]
    game = {"grid": rule.grid.name, "rules": None if rule.is_plain else rule.name}
    for name, value in {**game, "ports": relation.ports, **options}.items():
        if isinstance(value, list | tuple):
            value = ",".join("any" if one is None else str(one) for one in value)
        if value is not None and value is not False:
            words.append(f"--{name}" if value is True else f"--{name}={value}")
    return shlex.join(words)


@dataclass(frozen=True)
class BoxSearch(Search):
    """One try at a request."""

    request: Request
    effort: Effort
    # It counts as exhausted only with a refutation that a separate checker accepts.
    proves: bool = False
    # It makes that refutation again, and does not take the journal's word.
    insists: bool = field(default=False, repr=False)

    def run(self, deadline: float) -> SearchResult:
        with self.request.proposer(self.effort, deadline) as proposer:
            solution = self._unfolding(proposer) if self.request.unfolds else proposer.find()
            is_refuted = not solution and not proposer.is_spent and (not self.proves or proposer.is_refuted())
        return SearchResult(solution, is_refuted, proposer.work)

    def _unfolding(self, proposer: Proposer) -> Candidate | None:
        request = self.request
        assert request.crossing.standard is not None
        contract = UnfoldingContract(request.crossing.standard, request.box, request.sides)
        kind = ExactUnfolding if request.deep else SimpleUnfolding
        proposer.refiners.insert(0, kind(proposer.encoding, contract, self.effort.seed).refine)
        # A crossover that unfolds is found far sooner among the pictures that never mix its signals.
        solution = proposer.find([_only_copies(proposer.encoding)]) if _is_crossover(request) else None
        return solution or proposer.find()

    def confirms(self, result: SearchResult) -> bool:
        """A solution must meet the terms that the gadget checker knows nothing of."""
        solution, request = result.solution, self.request
        if solution is None:
            return not (result.exhausted and self.insists)
        if len(solution.layouts) != len(request.relation.rows):
            return False
        with request.proposer(Effort(None), math.inf) as proposer:
            phases = zip(proposer.encoding.phases, solution.phases, strict=False)
            literals = [literal if phase else -literal for literal, phase in phases]
            return proposer.find(literals + proposer.literals_of(solution, request.site.room)) == solution


def _is_crossover(request: Request) -> bool:
    """Whether the ports are copies of two or more signals that have nothing to do with each other."""
    rows = request.relation.rows
    signals = {tuple(value ^ column[0] for value in column) for column in zip(*rows, strict=True)}
    return len(signals) > 1 and len(rows) == 2 ** len(signals) and not request.peek


def _only_copies(encoding: Encoding) -> int:
    """A literal: each covered cell is a copy of a port, or of its negation."""
    columns = [*zip(*encoding.rows, strict=True), (1,) * len(encoding.rows)]
    signs = sorted({tuple(sign * (2 * v - 1) for v in column) for column in columns for sign in (1, -1)})
    wanted, all_of = encoding.clauses.variable(), encoding.clauses.all_of
    for cell in encoding.site.room:
        ways = [all_of([m * s for m, s in zip(encoding.mines[cell], way, strict=True)]) for way in signs]
        encoding.clauses.add(-wanted, *ways)
    return wanted
