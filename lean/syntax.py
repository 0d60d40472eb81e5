"""Values as Lean writes them. Nothing but numbers gets in, so no name or description can become code."""

import textwrap
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle

WIDTH = 120
# The sides of a tile (east 0, south 1, west 2, north 3) in the order of the fields of `Sides`.
SIDE_FIELDS = (2, 0, 3, 1)


def record(*fields: object) -> str:
    """
    >>> record(3, listing(map(cell, [(0, -1), (2, 5)])))
    '⟨3, [⟨0, -1⟩, ⟨2, 5⟩]⟩'
    """
    return f"⟨{', '.join(map(str, fields))}⟩"


def listing(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def cell(at: Cell) -> str:
    return record(*at)


def sides(chosen: Container[int]) -> str:
    """A `Sides` whose bits are set on these sides."""
    return record(*(str(side in chosen).lower() for side in SIDE_FIELDS))


def bits(box: Rectangle, cells: Container[Cell]) -> str:
    """A numeral with a bit for each cell of the box, in reading order.

    >>> bits(Rectangle(0, 0, 4, 2), {(0, 0), (3, 1)})
    '0x81'
    """
    return hex(int("".join(str(int(at in cells)) for row in box.rows() for at in row), 2))


def byte_rows(box: Rectangle, byte: Callable[[Cell], int]) -> str:
    """A numeral for each row of the box, with a byte for each cell, so that they read as a picture."""
    rows = ("0x" + "_".join(f"{byte(at):02X}" for at in row) for row in box.rows())
    return "[\n    " + ",\n    ".join(rows) + "]"


def wrapped(text: str, indent: int = 4) -> str:
    """One long line as several."""
    return textwrap.fill(
        text, WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )


def commented(words: str) -> str:
    """Words that can stand in a comment without ending it or opening another.

    >>> commented("wire-we -/ axiom x\\n")
    'wire-we -? axiom x?'
    """
    return "".join(sign if sign.isascii() and (sign.isalnum() or sign in " +-_") else "?" for sign in words)


def index(box: Rectangle, at: Cell) -> int:
    """A cell's `Box.index`: which bit or byte of a numeral is its own."""
    return (box.bottom - 1 - at[1]) * box.width + box.right - 1 - at[0]


class Trigger(NamedTuple):
    """A constraint: the cell or slot by which Lean finds it, and the variables that it reads."""

    anchor: Cell
    variables: frozenset[int]
    # Of two that lack equally many variables, the one with fewer ways to hold goes first.
    ways: int = 0


def search_order(tests: Collection[Trigger], needed: Iterable[int] = ()) -> dict[int, list[Trigger]]:
    """An order for Lean's backtracking in which constraints are decided early. It is only a hint.

    It has the variables in turn, `needed` ones included, each with the tests of which it is the last.
    """
    order: dict[int, list[Trigger]] = {}

    def urgency(test: Trigger) -> tuple[bool, int, int]:
        lacking = len(test.variables.difference(order))
        return lacking == len(test.variables), lacking, test.ways

    pending = [test for test in tests if test.variables]
    while pending:
        for variable in sorted(min(pending, key=urgency).variables.difference(order)):
            order[variable] = []
            order[variable] += [test for test in pending if test.variables <= order.keys()]
            pending = [test for test in pending if test not in order[variable]]
    return order | {variable: [] for variable in needed if variable not in order}


def order_text(order: Mapping[int, list[Trigger]]) -> str:
    anchors = {variable: dict.fromkeys(test.anchor for test in tests) for variable, tests in order.items()}
    steps = (f"({variable}, {listing(map(cell, cells))})" for variable, cells in anchors.items())
    return wrapped(f"  order := {listing(steps)}")
