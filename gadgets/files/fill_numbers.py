"""The numbers of a picture that was typed with letters and flags alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.support.progress import warn

MAX_LETTERS = 16
_MOST_CHECKED = 8


def lacks_numbers(gadget: Gadget) -> bool:
    """Whether every covered cell has a letter, and every open cell is blank."""
    lettered = all(label.letter for label in gadget.covered.values())
    return bool(gadget.covered and gadget.numbers) and lettered and not any(gadget.numbers.values())


def with_numbers(gadget: Gadget, file: str) -> Gadget:
    """The picture with the numbers under which its letters obey its relation, or else have the most layouts.

    Each value of the letters gives some numbers, and the values that give the same ones are their layouts.
    Like all that a picture leaves unsaid, the result is a guess for the checker to test.
    """
    letters = sorted({label.letter for label in gadget.covered.values()})
    check_limit(len(letters), MAX_LETTERS, "letters in a picture without numbers")
    values = (np.arange(1 << len(letters)) >> np.arange(len(letters))[:, None] & 1).astype(np.uint8)
    mines = {
        cell: values[letters.index(letter)] ^ primed for cell, (letter, primed) in gadget.covered.items()
    }
    ports = [mines[port.cell] for port in gadget.ports]
    field, rule = OpenField(gadget), gadget.rule
    mines |= dict.fromkeys(field.given, np.ones_like(values[0]))
    mines |= {cell: ports[port] ^ (1 - level) for cell, (port, level) in field.following.items()}

    def patterns(cells: Sequence[Cell]) -> np.ndarray:
        terms = (mines[cell].astype(int) << index for index, cell in enumerate(cells) if cell in mines)
        return sum(terms, np.zeros(len(values[0]), int))

    legal = np.ones(len(values[0]), bool)
    for _, constraint in field.forbidden:
        legal &= np.isin(patterns(constraint.cells), constraint.patterns)
    if not legal.any():
        raise InputError(f"the rule {rule.name} forbids these flags and letters, whatever the numbers", file)
    least = [np.array([min(codes, default=BLANK) for codes in table.shown]) for table in rule.tables]
    seeing = sorted({near for cell in mines for near in rule.seen_by(cell)} & gadget.numbers.keys())
    clues = [least[rule.kind(*cell)][patterns(rule.sees(cell))[legal]].astype(np.uint8) for cell in seeing]
    far = {cell: int(least[rule.kind(*cell)][0]) for cell in gadget.numbers}
    rows: dict[bytes, list[tuple[int, ...]]] = {}
    levels = _columns([port[legal] for port in ports], int(legal.sum()))
    for numbers, row in zip(_columns(clues, len(levels)), levels, strict=True):
        rows.setdefault(numbers, []).append(tuple(row))
    numbered = [
        replace(gadget, numbers=far | dict(zip(seeing, numbers, strict=True)))
        for numbers in _likeliest(gadget, rows, file)[:_MOST_CHECKED]
    ]
    # Several numberings may give one relation, and only some of them be silent.
    passing = (one for one in numbered if len(numbered) == 1 or check_gadget(one, unfolding=False).ok)
    return next(passing, numbered[0])


def _columns(lines: list[np.ndarray], length: int) -> list[bytes]:
    return [column.tobytes() for column in np.array(lines, np.uint8).reshape(len(lines), length).T]


def _likeliest(gadget: Gadget, rows: dict[bytes, list[tuple[int, ...]]], file: str) -> list[bytes]:
    """Of all ways to number a picture, each with the ports' values in its layouts, the likeliest ones."""
    if gadget.relation is not None:
        wanted = set(gadget.relation.rows)
        if fitting := [numbers for numbers, found in rows.items() if set(found) == wanted]:
            return sorted(fitting, key=lambda numbers: (len(rows[numbers]), numbers))
        warn("no numbers make these letters obey the relation: taking those with the most layouts", file)
    most = max(map(len, rows.values()))
    best = sorted(numbers for numbers, found in rows.items() if len(found) == most)
    if len(best) > 1 and gadget.relation is None:
        warn(f"the numbers can be filled in {len(best):,} ways; a `relation` line settles it", file)
    return best
