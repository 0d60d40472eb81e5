"""A gadget for any relation, placed and routed from the catalogue's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations, product

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.from_rows import SHOWN_UNITS, framed, sketched
from minesmith.gadgets.gadget import Case, Gadget, wired_port
from minesmith.gadgets.motions import plus
from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import Box
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import grid_named
from minesmith.placement.drawing import Placed, Run
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.options import PlacerOptions
from minesmith.placement.place import place
from minesmith.placement.supply.catalogue import catalogue_lattice
from minesmith.support.errors import InputError

_ORDERS_TRIED = 24


def composed_gadget(relation: Relation, grid: Grid | str, name: str = "gadget") -> Gadget:
    """A balanced gadget whose ports all leave by one edge."""
    if not relation.rows:
        raise InputError("the relation has no row")
    free = _determining_ports(relation)
    logic = min(
        (_logic(relation, order) for order in islice(permutations(free), _ORDERS_TRIED)),
        key=lambda one: len(one.circuit.gates),
    )
    floorplan = place(logic, catalogue_lattice(grid_named(grid), False), PlacerOptions())
    order = [relation.ports.index(port) for port in logic.circuit.inputs]
    values = [floorplan.netlist.simulate([row[port] for port in order]) for row in relation.rows]
    ends = {placed.role.port: placed for placed in floorplan.pieces}
    ports = []
    for index in range(len(relation.ports)):
        open_side, *_ = ends[index].levels
        ports.append((ends[index], open_side))
    return drawn_gadget(name, relation, (floorplan.pieces, floorplan.runs), values, ports)


def _determining_ports(relation: Relation) -> tuple[int, ...]:
    """The fewest ports whose values give those of the rest."""
    ports = range(len(relation.ports))
    for size in range(len(ports)):
        for subset in combinations(ports, size):
            keys = {tuple(row[port] for port in subset) for row in relation.rows}
            if len(keys) == len(relation.rows):
                return subset
    return tuple(ports)


def _logic(relation: Relation, free: Sequence[int]) -> TiedCircuit:
    builder = Builder(relation.ports[port] for port in free)
    inputs = list(builder.inputs.values())

    def expanded(table: Mapping[Row, int], depth: int = 0) -> int:
        """Shannon's expansion of a function. Where the table has no entry, any value will do."""
        if len(set(table.values())) == 1:
            return TRUE if 1 in table.values() else FALSE
        zeros = {row: value for row, value in table.items() if not row[depth]}
        ones = {row: value for row, value in table.items() if row[depth]}
        low = expanded(zeros or ones, depth + 1)
        high = expanded(ones or zeros, depth + 1)
        if low >> 1 == high >> 1:
            return low if low == high else builder.xor(inputs[depth], low)
        if TRUE in (low, high):
            return builder.or_(inputs[depth] ^ (low == TRUE), high if low == TRUE else low)
        return builder.mux(inputs[depth], low, high)

    rows = {tuple(row[port] for port in free): row for row in relation.rows}
    ports = []
    for port in range(len(relation.ports)):
        table = {key: row[port] for key, row in rows.items()}
        ports.append(inputs[free.index(port)] if port in free else expanded(table))
    keys = product((0, 1), repeat=len(free))
    allowed = expanded({key: int(key in rows) for key in keys})
    return TiedCircuit(builder.build(()), ties=[allowed], ports=ports)


def drawn_gadget(
    name: str,
    relation: Relation,
    drawing: tuple[Sequence[Placed[Piece]], Sequence[Run]],
    values: Sequence[Sequence[int]],
    ports: Sequence[tuple[Placed[Piece], int]],
) -> Gadget:
    """A drawing as one gadget. `values` has each literal's value in each row; a port is a piece's side."""
    pieces, runs = drawing
    standard = pieces[0].piece.standard

    def moved(cells: Iterable[Cell], point: tuple[int, int]) -> list[Cell]:
        return [plus(cell, standard.point(*point)) for cell in cells]

    def mines(value: Sequence[int]) -> Iterator[Cell]:
        for piece, point, levels, _ in pieces:
            case = piece.cases[piece.rows.index(tuple(value[levels[side]] for side in piece.sides))]
            yield from moved(piece.flags | case.mines, point)
        for axis, line, first, last, level in runs:
            wire = standard.stub(axis, Box(*[first - 1] * 4), last - first + 1)
            cells = (cell for cell, odd in wire.items() if odd is None or value[level ^ odd])
            yield from moved(cells, (line, 0) if axis else (0, line))

    shown = []
    for piece, point, _, _ in pieces:
        shown += moved(standard.cells_in(piece.box.grown(1)), point)
    leaving = []
    for index, ((piece, point, levels, _), side) in enumerate(ports):
        phase = values[0][levels[side]] ^ relation.rows[0][index]
        wire = standard.leaving(side, piece.box).slid(standard.point(*point)).negated(phase)
        leaving.append(wired_port(relation.ports[index], wire, side))
        shown += moved(standard.stub(side, piece.box, SHOWN_UNITS), point)
    cases = [Case(row, frozenset(mines(value))) for row, value in zip(relation.rows, values, strict=True)]
    return framed(sketched(Gadget(name, standard.grid, ports=tuple(leaving)), cases), shown)
