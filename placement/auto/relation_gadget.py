"""A gadget for any relation, placed and routed from the catalogue's."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice, permutations

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.from_rows import SHOWN_UNITS, framed, sketched
from minesmith.gadgets.gadget import Case, Gadget, wired_port
from minesmith.gadgets.standard import Box, Standard, standard_for
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import grid_named
from minesmith.placement.auto.place import catalogue_pitch, simplified_floorplan
from minesmith.placement.finish.drawing import Drawing, DrawnPiece
from minesmith.placement.finish.floorplan import PlacerOptions
from minesmith.placement.logic.bars import TiedCircuit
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
    standard = standard_for(grid_named(grid))
    floorplan, _ = simplified_floorplan(logic, catalogue_pitch(standard.grid, False), PlacerOptions())
    order = [relation.ports.index(port) for port in logic.circuit.inputs]
    values = [floorplan.netlist.simulate([row[port] for port in order]) for row in relation.rows]
    ends = {
        one.station.port: one
        for one in floorplan.drawing.pieces
        if one.station and one.station.port is not None
    }
    # A port's first side is the open one.
    ports = [(ends[index], next(iter(ends[index].fitted.levels))) for index in range(len(relation.ports))]
    return drawn_gadget(name, relation, standard, floorplan.drawing, values, ports)


def _determining_ports(relation: Relation) -> tuple[int, ...]:
    """The fewest ports whose values give those of the rest."""
    ports = range(len(relation.ports))
    subsets = (subset for size in range(len(ports) + 1) for subset in combinations(ports, size))
    return next(
        s for s in subsets if len({tuple(row[p] for p in s) for row in relation.rows}) == len(relation.rows)
    )


def _logic(relation: Relation, free: Sequence[int]) -> TiedCircuit:
    builder = Builder(relation.ports[port] for port in free)
    inputs = list(builder.inputs.values())

    def expanded(table: Mapping[Row, int], depth: int = 0) -> int:
        """Shannon's expansion of a function. Where the table has no entry, any value will do."""
        if len(set(table.values())) == 1:
            return TRUE if 1 in table.values() else FALSE
        halves = [{row: value for row, value in table.items() if row[depth] == bit} for bit in (0, 1)]
        low, high = (expanded(half or other, depth + 1) for half, other in (halves, halves[::-1]))
        if low >> 1 == high >> 1:
            return low if low == high else builder.xor(inputs[depth], low)
        if TRUE in (low, high):
            return builder.or_(inputs[depth] ^ (low == TRUE), high if low == TRUE else low)
        return builder.or_(builder.and_(inputs[depth], high), builder.and_(inputs[depth] ^ 1, low))

    rows = {tuple(row[port] for port in free): row for row in relation.rows}
    ports = [expanded({key: row[port] for key, row in rows.items()}) for port in range(len(relation.ports))]
    for literal, port in zip(inputs, free, strict=True):
        ports[port] = literal
    keys = (tuple(number >> bit & 1 for bit in range(len(free))) for number in range(1 << len(free)))
    allowed = expanded({key: int(key in rows) for key in keys})
    return TiedCircuit(builder.build(()), ties=[allowed], ports=ports)


def drawn_gadget(
    name: str,
    relation: Relation,
    standard: Standard,
    drawing: Drawing,
    values: Sequence[Sequence[int]],
    ports: Sequence[tuple[DrawnPiece, int]],
) -> Gadget:
    """A drawing as one gadget. `values` has each literal's value in each row; a port is a piece's side."""

    def column(literal: int) -> Row:
        return tuple(row[literal] for row in values)

    def at(cell: Cell, point: tuple[int, int]) -> Cell:
        x, y = standard.point(*point)
        return cell[0] + x, cell[1] + y

    patterns: dict[Cell, Row] = {}
    shown: list[Cell] = []
    for fitted, point, _ in drawing.pieces:
        piece, levels = fitted.catalogue_piece, fitted.levels
        rows = [
            piece.rows.index(row) for row in zip(*(column(levels[side]) for side in piece.sides), strict=True)
        ]
        patterns |= {
            at(cell, point): tuple(int(cell in piece.cases[row].mines) for row in rows)
            for cell in piece.covered
        }
        patterns |= {at(cell, point): column(TRUE) for cell in piece.flags}
        shown += [at(cell, point) for cell in standard.cells_in(piece.box.grown(1))]
    for axis, line, first, last, level in drawing.runs:
        for cell, kind in standard.stub(axis, Box(*[first - 1] * 4), last - first + 1).items():
            patterns[at(cell, (line, 0) if axis else (0, line))] = column(
                TRUE if kind is None else level ^ kind
            )
    leaving = []
    for index, ((fitted, point, _), side) in enumerate(ports):
        piece, levels = fitted.catalogue_piece, fitted.levels
        phase = column(levels[side])[0] ^ relation.rows[0][index]
        wire = standard.leaving(side, piece.box).slid(standard.point(*point)).negated(phase)
        leaving.append(wired_port(relation.ports[index], wire, side))
        shown += [at(cell, point) for cell in standard.stub(side, piece.box, SHOWN_UNITS)]
    cases = [
        Case(row, frozenset(cell for cell in patterns if patterns[cell][index]))
        for index, row in enumerate(relation.rows)
    ]
    return framed(sketched(Gadget(name, standard.grid, ports=tuple(leaving)), cases), shown)
