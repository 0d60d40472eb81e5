"""Small random positions under built-in and random rules, and their layouts by brute force."""

import contextlib
import random
from functools import cache
from itertools import product

import numpy as np
from hypothesis import strategies as st
from positions import ALL_GRIDS
from random_rules import random_rule_text

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import built_in_rules, parse_rules, rule_named
from minesmith.support.errors import InputError

GRIDS = [*ALL_GRIDS.values(), grid_named("deviation")]
RANDOM_RULES = 25


@cache
def random_rule(seed):
    """A seeded rule on a grid that it fits. Some have sets of clues that never overlap."""
    chance = random.Random(seed)
    text = random_rule_text(seed).replace("clue: count\n", "clue: {2 * count, 2 * count + 1}\n")
    with contextlib.suppress(InputError):
        return parse_rules(text, grid=chance.choice([grid for grid in GRIDS if grid.degree <= 8]))
    return parse_rules(text)


def some_rule(chance):
    kind = chance.random()
    if kind < 0.15:
        return rule_named(None, chance.choice(GRIDS))
    if kind < 0.55:
        return rule_named(chance.choice([*built_in_rules(), "liar+quad", "wall+triplet"]))
    return random_rule(chance.randrange(RANDOM_RULES))


@cache
def brute_layouts(board):
    """Every layout, as the set of its mines, by trying all placings on the rule's one-cell questions."""
    covered, flags = cells_of(board.cells == COVERED), cells_of(board.cells == FLAG)
    placings = np.array(list(product((0, 1), repeat=len(covered))), int)
    if board.mines is not None:
        placings = placings[placings.sum(1) + len(flags) == board.mines]
    for cell in cells_of(board.cells >= 0):
        clue = [board.rule.clue(cell, board[cell])] if board[cell] < BLANK else []
        for constraint in [*clue, *board.rule.forbidden(cell, board.bounds)]:
            patterns = np.zeros(len(placings), int)
            for bit, at in enumerate(constraint.cells):
                patterns += (placings[:, covered.index(at)] if at in covered else at in flags) << bit
            placings = placings[np.isin(patterns, constraint.patterns)]
    return [
        frozenset([*flags, *(cell for cell, mine in zip(covered, row, strict=True) if mine)])
        for row in placings
    ]


def as_mask(board, mines):
    return np.array([[(x, y) in mines for x in range(board.width)] for y in range(board.height)])


def ruled_position(chance, spoil, most_covered):
    rule = some_rule(chance)
    width, height = chance.choice([(4, 3), (3, 4), (2, 5), (7, 1), (3, 3)])
    blank = Board(rule.grid, np.full((height, width), COVERED), None, rule)
    mines = chance.choice(brute_layouts(blank) or [frozenset()])
    cells, shown = blank.cells.copy(), chance.uniform(0.1, 0.6)
    for x, y in cells_of(cells >= 0):
        if chance.random() < shown or y * width + x >= most_covered:
            codes = sorted(rule.shows((x, y), mines)) if chance.random() < 0.85 else []
            cells[y, x] = FLAG if (x, y) in mines else chance.choice(codes or [BLANK])
    if spoil and chance.random() < 0.25:
        cells[chance.randrange(height), chance.randrange(width)] = chance.choice([FLAG, BLANK, 0, 1])
    total = max(0, len(mines) + (chance.randint(-2, 2) if spoil and chance.random() < 0.2 else 0))
    return Board(rule.grid, cells, None if chance.random() < 0.25 else total, rule)


def ruled_positions(spoil=True, most_covered=12):
    """Positions with clues, flags and cells that show nothing. Some have no counter, or no layout."""
    return st.integers(0, 1 << 30).map(lambda seed: ruled_position(random.Random(seed), spoil, most_covered))
