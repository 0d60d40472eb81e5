"""Tiny random boards, each with a manifest written to suit it and then bent, and their plain truth."""

from dataclasses import replace
from functools import cache
from itertools import compress, product

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import Board, cells_of
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import rule_named
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Manifest, Options, Part, Shape


def all_layouts(board):
    """The layouts of the clues and the rule alone, as sets of mines, by trying every one."""
    hidden, rule = cells_of(board.cells >= COVERED), board.rule
    clues = [(cell, board[cell]) for cell in cells_of(board.cells < BLANK)]
    choices = (set(compress(hidden, row)) for row in product((0, 1), repeat=len(hidden)))
    fitting = (mines for mines in choices if all(code in rule.shows(cell, mines) for cell, code in clues))
    return [mines for mines in fitting if obeys(rule, board.bounds, mines)]


@cache
def _bans(rule, bounds):
    return [
        ban
        for cell in product(range(bounds.width), range(bounds.height))
        for ban in rule.forbidden(cell, bounds)
    ]


def obeys(rule, bounds, mines):
    return all(ban.holds(mines) for ban in _bans(rule, bounds))


def random_board(chance, rule):
    """Most have several layouts. A few break the rule, and some have cells that show nothing."""
    while True:
        width, height = chance.randint(3, 5), chance.randint(2, 4)
        every = list(product(range(width), range(height)))
        hidden = chance.sample(every, chance.randint(2, 6 if rule.forbids else 5))
        mines = {cell for cell in hidden if chance.random() < 0.5}
        if not obeys(rule, Rectangle(0, 0, width, height), mines) and chance.random() < 0.99:
            continue
        cells, blanks = np.full((height, width), BLANK), chance.choice([0, 0, 0.4])
        for x, y in every:
            if (x, y) in hidden:
                is_flag = (x, y) in mines and (x, y) != hidden[0] and chance.random() < 0.3
                cells[y, x] = FLAG if is_flag else COVERED
            elif chance.random() >= blanks:
                cells[y, x] = chance.choice(sorted(rule.shows((x, y), mines)) or [BLANK])
        board = Board(rule.grid, cells, len(mines), rule)
        if len(all_layouts(board)) > 1 or chance.random() < 0.03:
            return board


def forged(chance, grid, rules=None):
    """A board and a claim about it. About one choice in ten is a lie."""

    def lie():
        return chance.random() < 0.1

    board = random_board(chance, rule_named(rules, grid))
    covered = cells_of(board.cells == COVERED)
    layouts = [mines for mines in all_layouts(board) if mines >= set(cells_of(board.cells == FLAG))]
    ports = chance.choices(covered, k=chance.randint(1, 3))
    if lie():
        layouts.append({cell for cell in covered if chance.getrandbits(1)})
    body = tuple(cell for cell in covered if not lie())
    layouts = layouts or [set()]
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
    manifest = Manifest(
        kind, grid, inputs, outputs, source, shapes=(shape,), parts=(part,), rule=board.rule, **keys
    )
    return Construction(replace(board, mines=board.mines + lie()), manifest)


def _values(cells, mines):
    return tuple(int(cell in mines) for cell in cells)


def plain_truth(construction):
    """Which of its claims hold of a board without peeks, under the names of the verifier's checks."""
    board, manifest = construction.board, construction.manifest
    flags, every = set(cells_of(board.cells == FLAG)), all_layouts(board)
    layouts = [mines for mines in every if mines >= flags]
    numbers = (
        {board.rule.shows(cell, mines) for mines in layouts if cell not in mines}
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
