"""Tiny random boards, each with a manifest written to suit it and then bent, and their plain truth."""

from dataclasses import replace
from itertools import product

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import COVERED, FLAG, Board, cells_of
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Manifest, Options, Part, Shape


def all_layouts(board):
    """The layouts of the numbers alone, as sets of mines, by trying every one."""
    hidden, numbers = cells_of(board.cells >= COVERED), cells_of(board.cells < COVERED)
    sees = np.array([[cell in near for cell in hidden] for near in map(board.neighbours, numbers)], int)
    choices = np.array(list(product((0, 1), repeat=len(hidden))))
    fitting = choices[(choices @ sees.T == [board[cell] for cell in numbers]).all(axis=1)]
    return [{cell for cell, mine in zip(hidden, row, strict=True) if mine} for row in fitting]


def random_board(chance, grid):
    """Most have several layouts."""
    while True:
        width, height = chance.randint(3, 5), chance.randint(2, 4)
        hidden = chance.sample(list(product(range(width), range(height))), chance.randint(2, 5))
        mines = {cell for cell in hidden if chance.random() < 0.5}
        cells = [
            [len(mines.intersection(grid.neighbours((x, y)))) for x in range(width)] for y in range(height)
        ]
        for x, y in hidden:
            cells[y][x] = (
                FLAG if (x, y) in mines and (x, y) != hidden[0] and chance.random() < 0.3 else COVERED
            )
        board = Board(grid, np.array(cells), len(mines))
        if len(all_layouts(board)) > 1 or chance.random() < 0.03:
            return board


def forged(chance, grid):
    """A board and a claim about it. About one choice in ten is a lie."""

    def lie():
        return chance.random() < 0.1

    board = random_board(chance, grid)
    covered = cells_of(board.cells == COVERED)
    layouts = [mines for mines in all_layouts(board) if mines >= set(cells_of(board.cells == FLAG))]
    ports = chance.choices(covered, k=chance.randint(1, 3))
    if lie():
        layouts.append({cell for cell in covered if chance.getrandbits(1)})
    body = tuple(cell for cell in covered if not lie())
    table = {_values(ports, mines): _values(body, mines) for mines in layouts}
    while lie():
        table[tuple(chance.getrandbits(1) for _ in ports)] = tuple(chance.getrandbits(1) for _ in body)
    if len(table) > 1 and lie():
        table.popitem()
    shape = Shape("forged", body, tuple(ports), tuple(table), body, tuple(table.values()))

    nets = list(dict.fromkeys(ports))
    inputs = {f"x{index}": chance.choice(covered) if lie() else cell for index, cell in enumerate(nets)}
    signals = tuple((2 + 2 * nets.index(cell)) ^ lie() for cell in ports)
    builder = Builder(inputs)
    allowed = builder.any_of(
        builder.all_of(signal ^ value ^ 1 for signal, value in zip(signals, row, strict=True))
        for row in table
    )
    f = chance.randrange(len(nets))
    outputs = {"f": chance.choice(cells_of(board.cells >= 0)) if lie() else nets[f]}
    source = builder.build([("f", (2 + 2 * f) ^ lie()), ("allowed", allowed ^ lie())])
    options = Options(fix={} if lie() else {"allowed": 1}, output="f")
    if chance.getrandbits(1):
        roles = tuple(FreeWire("input", name) for name in inputs)
        part = Part(0, 0, 0, signals, tie=None if lie() else allowed)
        keys = {"netlist": source, "free_wires": roles, "ties": (allowed,), "options": options}
        kind = chance.choice(["np", "count"])
    else:
        if flags := cells_of(board.cells == FLAG):
            outputs["allowed"] = flags[0]
        else:
            source, options = replace(source, outputs=source.outputs[:1]), Options()
        kind, part = "assembled", Part(0, 0, 0, signals)
        keys = {"netlist": Circuit(tuple(inputs), (), ()), "free_wires": (), "options": Options(options.fix)}
    manifest = Manifest(kind, grid, inputs, outputs, source, shapes=(shape,), parts=(part,), **keys)
    return Construction(Board(grid, board.cells, board.mines + lie()), manifest)


def _values(cells, mines):
    return tuple(int(cell in mines) for cell in cells)


def plain_truth(construction):
    """Which of its claims hold of a board without peeks, under the names of the verifier's checks."""
    board, manifest = construction.board, construction.manifest
    flags, every = set(cells_of(board.cells == FLAG)), all_layouts(board)
    layouts = [mines for mines in every if mines >= flags]
    numbers = (
        {len(mines.intersection(board.neighbours(cell))) for mines in layouts if cell not in mines}
        for cell in cells_of(board.cells == COVERED)
    )
    source, named = manifest.source, manifest.inputs | manifest.outputs
    tied = manifest.options.fix or ({"f": 1} if manifest.kind == "np" else {})
    rows = [dict(zip(source.inputs, row, strict=True)) for row in product((0, 1), repeat=len(source.inputs))]
    signals = [row | source(row) for row in rows]
    wanted = [tuple(values[name] for name in named) for values in signals if tied.items() <= values.items()]
    return {
        "balanced": all(len(mines) == board.mines for mines in layouts),
        "self-evident": len(layouts) == len(every),
        "silent": all(len(shown) <= 1 for shown in numbers),
        "circuit": sorted(_values(named.values(), mines) for mines in layouts) == sorted(wanted),
    }
