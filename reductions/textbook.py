"""From a design to a textbook board and its manifest. Each block of the matrix is one part."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from functools import partial
from operator import xor
from typing import NamedTuple, get_args

from minesmith.circuits.circuit import TRUE
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import WEST
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell, Grid
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Part, Promise, Shape
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.loading import load_tiles
from minesmith.placement.textbook.place import PlacedBlock, TextbookPlacement, place_tiles
from minesmith.reductions.design import Design
from minesmith.reductions.evidence import Evidence, constant_cells, manifest_of
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.reading import PathLike
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Block, opposite, port_slot, stepped
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.tile import TileSet


class _PortCell(NamedTuple):
    """The covered cell that stands for a port, and 1 if it is a mine when the wire's level is 0."""

    cell: Cell
    negated: int


def textbook_builder(
    kind: str, grid: Grid | None, tiles: TileSet | PathLike | None, gadgets: PathLike | None, max_cells: int
) -> Callable[[Design], Construction]:
    """What lays out a construction from these tiles, or the grid's own, once they are found good for it."""
    tile_set = load_tiles(grid, tiles=tiles, gadgets=gadgets)
    report = check_tiles(tile_set)
    if not report.theorems[kind]:
        raise MinesmithError(f"these tiles give no {kind} board: {report.reasons[kind]}")
    return partial(assemble_textbook, tile_set=tile_set, promises=report.properties, max_cells=max_cells)


def assemble_textbook(
    design: Design,
    tile_set: TileSet,
    promises: Container[str] = get_args(Promise),
    max_cells: int = MAX_CELLS,
) -> Construction:
    """A design, gate for gate, from tiles that are known to keep `promises`. The board claims just those."""
    if design.options.one_click:
        raise InputError("tiles are not proved to unfold, so a textbook board cannot be --one-click")
    blocks = Blocks(tile_set)
    named = [*design.inputs.values(), *design.outputs.values()]
    # With no flag to stand for the constant 1, it needs a wire.
    kept = [literal for literal in named if literal > TRUE]
    logic = TiedCircuit(design.logic, kept, design.ties, design.peeks)
    placement = place_tiles(logic, blocks, max_cells)
    if TRUE in named and TRUE not in constant_cells(placement.board):
        placement = place_tiles(replace(logic, kept=[*kept, TRUE]), blocks, max_cells)
    board, waived = placement.board, tuple(one for one in get_args(Promise) if one not in promises)
    if "balanced" in waived:
        board = Board(board.grid, board.cells, None, board.rule)
    manifest = manifest_of(design, board.grid, _evidence(design, placement, named))
    return Construction(board, replace(manifest, waived=waived))


def _evidence(design: Design, placement: TextbookPlacement, named: Iterable[int]) -> Evidence:
    ports = {block: _port_cells(block) for block in dict.fromkeys(one.block for one in placement.blocks)}
    indices = {block: index for index, block in enumerate(ports)}

    def part(placed: PlacedBlock) -> Part:
        block, _, entry = placed
        signals = (entry.signals[side] ^ port.negated for side, port in ports[block].items())
        return Part(indices[block], *placement.cell(placed), tuple(signals), entry.gate, entry.tie)

    def peek_cells(placed: PlacedBlock) -> tuple[Cell, Cell]:
        low, high = (placement.cell(placed, cell) for cell in placed.block.peeks)
        return low, high

    peeking = {one.entry.peek: one for one in placement.blocks if one.entry.peek is not None}
    return Evidence(
        netlist=design.logic,
        images=range(2 * design.logic.node_count),
        shapes=tuple(_shape(block, ports[block]) for block in ports),
        parts=tuple(map(part, placement.blocks)),
        peek_cells=[peek_cells(peeking[index]) for index in range(len(design.peeks))],
        cells=_cells(placement, set(named)),
    )


def _port_cells(block: Block) -> dict[int, _PortCell]:
    """For each side, a cell just west or north of the seam, so that the parts on both sides name the same."""
    ports = {}
    for side in block.sides:
        slot, facing = port_slot((0, 0), block, side), side
        if side >= WEST:
            slot, facing = stepped(slot, side), opposite(side)
        mouth = block.frame.mouth(facing)
        level, cell = max((level, cell) for cell, level in mouth.items() if level is not None)
        ports[side] = _PortCell(plus(block.frame.origin(slot), cell), 1 - level)
    return ports


def _shape(block: Block, ports: Mapping[int, _PortCell]) -> Shape:
    negations = [port.negated for port in ports.values()]
    return Shape(
        block.name,
        (*block.covered, *sorted(block.flags)),
        tuple(port.cell for port in ports.values()),
        tuple(tuple(map(xor, case.row, negations)) for case in block.cases),
        block.covered,
        tuple(tuple(int(cell in case.mines) for cell in block.covered) for case in block.cases),
    )


def _cells(placement: TextbookPlacement, literals: set[int]) -> dict[int, Cell]:
    """For each literal, a cell that is a mine exactly when it is 1: in a terminal, if there is one."""
    cells = constant_cells(placement.board)
    for placed in sorted(placement.blocks, key=lambda one: len(one.block.sides)):
        block = placed.block
        for port, side in enumerate(block.sides):
            for negated in (0, 1):
                literal = placed.entry.signals[side] ^ negated
                if literal in literals and literal not in cells and (cell := _follower(block, port, negated)):
                    cells[literal] = placement.cell(placed, cell)
    return cells


def _follower(block: Block, port: int, negated: int) -> Cell | None:
    """A covered cell that is a mine exactly when a port, or its negation, is 1."""
    cells = (
        cell
        for cell in block.covered
        if all((cell in case.mines) == case.row[port] ^ negated for case in block.cases)
    )
    return next(cells, None)
