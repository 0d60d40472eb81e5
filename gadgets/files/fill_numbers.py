"""The numbers of a picture that was typed with letters and flags alone."""

from dataclasses import replace

import numpy as np

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.embedding import Embedding
from minesmith.gadgets.gadget import Gadget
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
    never, always = np.zeros_like(values[0]), np.ones_like(values[0])
    mines |= dict.fromkeys(gadget.flags, always)
    for cell, (port, value) in Embedding(gadget).onward.items():
        mines[cell] = always if value is None else ports[port] ^ (1 - value)
    seeing = sorted({near for cell in mines for near in gadget.grid.neighbours(cell)} & gadget.numbers.keys())
    counts = [
        sum((mines.get(near, never) for near in gadget.grid.neighbours(cell)), never) for cell in seeing
    ]
    rows: dict[bytes, list[tuple[int, ...]]] = {}
    for numbers, row in zip(_columns(counts, len(never)), _columns(ports, len(never)), strict=True):
        rows.setdefault(numbers, []).append(tuple(row))
    numbered = [
        replace(gadget, numbers={**gadget.numbers, **dict(zip(seeing, numbers, strict=True))})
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
