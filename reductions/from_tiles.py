"""Boards from a tile set, compact or as the textbook matrix. Each block is one part of the manifest."""

from collections.abc import Container, Mapping
from dataclasses import replace
from operator import xor
from typing import NamedTuple, get_args

from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import WEST
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import Part, Promise, Shape
from minesmith.placement.finish.floorplan import PlacerOptions
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.place import place_tiles
from minesmith.placement.tiled.place import place_compactly
from minesmith.placement.tiled.printing import PlacedBlock, TilePlacement, counting
from minesmith.reductions.design import Design
from minesmith.reductions.evidence import Evidence, constant_cells
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Block, opposite, port_slot, stepped
from minesmith.tiles.tile import TileSet


class _PortCell(NamedTuple):
    """The covered cell that stands for a port, and 1 if it is a mine when the wire's level is 0."""

    cell: Cell
    negated: int


class TileSupply(NamedTuple):
    """Tiles that are known to keep some promises. Their boards claim just those."""

    tile_set: TileSet
    promises: Container[str]
    textbook: bool

    def lay_out(self, design: Design, logic: TiedCircuit, options: PlacerOptions) -> Evidence:
        if self.textbook:
            placement = place_tiles(logic, Blocks(self.tile_set), options.limits)
        else:
            placement = place_compactly(logic, self.tile_set, options)
        board, waived = placement.board, tuple(one for one in get_args(Promise) if one not in self.promises)
        ports = {block: _port_cells(block) for block in dict.fromkeys(one.block for one in placement.blocks)}
        return Evidence(
            board=Board(board.grid, board.cells, None, board.rule) if "balanced" in waived else board,
            netlist=placement.netlist,
            images=placement.images,
            shapes=tuple(_shape(block, ports[block]) for block in ports),
            parts=_parts(placement, ports),
            peek_cells=_peek_cells(design, placement),
            cells=_cells(placement, {placement.images[literal] for literal in design.named}),
            options=replace(design.options, tiled=True, textbook=self.textbook),
            waived=waived,
        )


def _parts(placement: TilePlacement, ports: Mapping[Block, Mapping[int, _PortCell]]) -> tuple[Part, ...]:
    indices = {block: index for index, block in enumerate(ports)}

    def part(placed: PlacedBlock) -> Part:
        signals = (placed.levels[side] ^ port.negated for side, port in ports[placed.block].items())
        return Part(indices[placed.block], *placement.cell(placed), tuple(signals), placed.gate, placed.tie)

    return tuple(map(part, counting("listing the parts", placement.blocks)))


def _peek_cells(design: Design, placement: TilePlacement) -> list[tuple[Cell, Cell]]:
    peeking = {one.peek: one for one in placement.blocks if one.peek is not None}
    cells = []
    for index, (guard, _) in enumerate(design.peeks):
        placed = peeking[index]
        low, high = (placement.cell(placed, cell) for cell in placed.block.peeks)
        cells.append(
            (low, high) if placed.levels[placed.block.sides[0]] == placement.images[guard] else (high, low)
        )
    return cells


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
        tuple(block.covered),
        tuple(tuple(int(cell in case.mines) for cell in block.covered) for case in block.cases),
    )


def _cells(placement: TilePlacement, literals: Container[int | None]) -> dict[int, Cell]:
    """For each literal, a cell that is a mine exactly when it is 1: in a terminal, if there is one."""
    cells = constant_cells(placement.board)
    for placed in sorted(placement.blocks, key=lambda one: len(one.block.sides)):
        block = placed.block
        for port, side in enumerate(block.sides):
            for negated in (0, 1):
                literal = placed.levels[side] ^ negated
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
