"""From logic to a board: simplify, place, print, and say what stands where."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, cast

from minesmith.circuits.circuit import Circuit, conjuncts
from minesmith.circuits.simplify.optimise import optimise
from minesmith.gadgets.catalogue import stock_gadgets
from minesmith.gadgets.piece import Piece, piece_of
from minesmith.gadgets.standard import standard_for
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, Grid
from minesmith.placement.auto.methods import smallest_floorplan
from minesmith.placement.finish.catalogue_room import room_for
from minesmith.placement.finish.floorplan import Floorplan, PlacerOptions
from minesmith.placement.finish.room import Pitch, pitch_for
from minesmith.placement.finish.stamping import stamp
from minesmith.placement.finish.stock import Stock
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.support.errors import InputError

# From so many gates on, only the simplified circuit is placed.
_ONE_LOGIC_GATES = 20_000


class BoardPiece(NamedTuple):
    """A piece on the board."""

    piece: Piece
    centre: Cell
    # The literal that is each port's level.
    levels: tuple[int, ...]
    gate: int | None = None
    tie: int | None = None
    peek: int | None = None


@dataclass(frozen=True)
class Placement:
    """A board, with the circuit that it computes and the pieces that do so."""

    board: Board
    netlist: Circuit
    pieces: list[BoardPiece]
    # The netlist's literal for each literal of the logic, or None where it was simplified away.
    images: list[int | None]


@cache
def catalogue_stock(grid: Grid, unfolding: bool) -> Stock:
    return Stock(filter(None, map(piece_of, stock_gadgets(grid, unfolding))), unfolding)


def catalogue_pitch(grid: Grid, unfolds: bool, stock: Stock | None = None) -> Pitch:
    """A grid's catalogue, or the stock that stands in for it, with the room that its pieces take."""
    standard = standard_for(grid)
    if unfolds and not standard.crossable:
        raise InputError(
            f"one click cannot work on the {grid.name} grid: its wire is an unbroken line of covered cells, "
            "so no number on one side counts a cell on the other"
        )
    return pitch_for(stock or catalogue_stock(grid, unfolds), room_for(standard, unfolds))


def place(logic: TiedCircuit, grid: Grid, options: PlacerOptions, stock: Stock | None = None) -> Placement:
    """A board whose layouts are the assignments of the logic's inputs that meet its ties."""
    standard = standard_for(grid)
    floorplan, images = simplified_floorplan(logic, catalogue_pitch(grid, options.unfolds, stock), options)
    pieces = [
        BoardPiece(
            fitted.catalogue_piece,
            floorplan.bounds.local(standard.point(*point)),
            tuple(fitted.levels[side] for side in fitted.piece.sides),
            *((station.gate, station.tie, station.peek) if station else ()),
        )
        for fitted, point, station in floorplan.drawing.pieces
    ]
    return Placement(stamp(floorplan.drawing, standard, floorplan.bounds), floorplan.netlist, pieces, images)


def simplified_floorplan(
    logic: TiedCircuit, pitch: Pitch, options: PlacerOptions
) -> tuple[Floorplan, list[int | None]]:
    """The smallest floorplan found, and the literal of its netlist for each literal of the logic."""
    logics, images = zip(*_simplified(logic, options.effort), strict=True)
    chosen, floorplan = smallest_floorplan(logics, pitch, options)
    return floorplan, [
        None
        if literal is None or literal // 2 not in floorplan.images
        else floorplan.images[literal // 2] ^ literal & 1
        for literal in images[chosen]
    ]


def _simplified(logic: TiedCircuit, effort: int) -> Iterator[tuple[TiedCircuit, list[int | None]]]:
    """The logic as given and simplified. Fewer gates can mean longer wires, so both are worth a try."""
    # Tying an AND's inputs instead saves the gate and its wires.
    logic = replace(logic, ties=conjuncts(logic.circuit, logic.ties))
    seen = []
    for strength in sorted({0, effort}) if len(logic.circuit.gates) < _ONE_LOGIC_GATES else [effort]:
        circuit, images = optimise(logic.circuit, logic.literals, strength)
        if circuit.gates not in seen:
            seen.append(circuit.gates)
            yield logic.mapped(circuit, cast(list[int], images).__getitem__), images
