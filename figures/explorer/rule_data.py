"""A rule as the tables that a page's script reads."""

import numpy as np

from minesmith.figures.explorer.packing import Data, packed
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Ban, Rule


def rule_data(rule: Rule) -> Data:
    return {
        "period": rule.period,
        "texts": [rule.clue_text(code) for code in range(len(rule.clues))],
        "sets": [sorted(codes) for codes in rule.clue_sets],
        "kinds": [_kind(rule, cell) for cell in rule.kinds],
    }


def _kind(rule: Rule, cell: Cell) -> Data:
    """The tables of one cell of the period. A plain count needs no table of outcomes."""
    kind = rule.kind(*cell)
    steps, shown = rule.tables[kind]
    index = {codes: number for number, codes in enumerate(rule.clue_sets)}
    return {
        "steps": steps,
        "outcomes": None if rule.counts_neighbours else packed([index[codes] for codes in shown], "<u2"),
        "neighbours": rule.grid.offsets(*cell),
        "near": [(x - cell[0], y - cell[1]) for x, y in rule.near(cell)],
        "bans": [_ban(ban) for ban in rule.all_bans[kind]],
        "shade": rule.shade(cell),
    }


def _ban(ban: Ban) -> Data:
    allowed = [ban.allowed >> pattern & 1 for pattern in range(1 << len(ban.steps))]
    return ban._asdict() | {"allowed": packed(allowed, np.uint8)}
