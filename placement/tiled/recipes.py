"""Small tables of tiles for the blocks that a set may lack.

Each stands for its eight turned and mirrored images, and may negate any of its ports. A SAT solver found
the larger ones, among the tables of each size. Some use few orientations, for sets that have no others.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.standard import STEPS
from minesmith.tiles.diagrams import Slot

LETTERS = "eswn"


class TileRecipe(NamedTuple):
    """A kind of block, the sides of its ports, the slot of its axis, and each slot's kind and sides."""

    kind: str
    sides: str
    axis: Slot
    table: dict[Slot, tuple[str, str]]

    def images(self) -> Iterator["TileRecipe"]:
        for exchanged, east, south in product((False, True), (1, -1), (1, -1)):
            yield self._image(exchanged, east, south)

    def _image(self, exchanged: bool, east: int, south: int) -> "TileRecipe":
        def moved(slot: Slot) -> Slot:
            x, y = slot[::-1] if exchanged else slot
            return east * x, south * y

        turn = str.maketrans(LETTERS, "".join(LETTERS[STEPS.index(moved(step))] for step in STEPS))
        table = {moved(slot): (kind, sides.translate(turn)) for slot, (kind, sides) in self.table.items()}
        return TileRecipe(self.kind, self.sides.translate(turn), moved(self.axis), table)


def _recipe(name: str, axis: Slot, text: str) -> TileRecipe:
    kind, _, sides = name.partition("-")
    table = {
        (column, row): word.partition("-")[::2]
        for row, line in enumerate(text.strip().split("\n"))
        for column, word in enumerate(line.split())
        if word != "."
    }
    return TileRecipe(kind, sides, axis, table)


_ENDS_AND_INVERTERS = (
    _recipe("terminal-w", (0, 0), "curve-ws \n terminal-n"),
    _recipe("constant-w", (0, 0), "curve-ws \n constant-n"),
    _recipe(
        "inverter-ns",
        (0, 0),
        """
        curve-ne inverter-we curve-ws
        curve-es wire-we     curve-nw
        """,
    ),
)
# With a terminal on one port, a junction says that the others are not both 1.
_CLAUSES = (
    _recipe("clause-we", (0, 0), "junction-wes \n terminal-n"),
    _recipe("clause-ws", (0, 0), "junction-wes terminal-w"),
)
# Three junctions in a ring say one(a, r, p), one(b, r, q) and one(p, q, t). Each of p, q and r is then an
# AND of a or its negation with b or its negation, and t is 1 when a equals b.
_RINGS = (
    _recipe(
        "adder-wes",
        (0, 0),
        """
        junction-wes junction-wes
        junction-nse curve-nw
        """,
    ),
    _recipe(
        "adder-wes",
        (1, 0),
        """
        junction-wes wire-we      junction-wes
        curve-ne     junction-wes curve-nw
        """,
    ),
    _recipe(
        "and-wes",
        (0, 0),
        """
        junction-wes junction-wes wire-we
        splitter-nse junction-wen terminal-w
        """,
    ),
    _recipe(
        "and-wes",
        (0, 0),
        """
        junction-wes junction-wes
        splitter-nse junction-nsw
        wire-ns      terminal-n
        """,
    ),
    _recipe(
        "and-wes",
        (1, 0),
        """
        junction-wes splitter-wes
        junction-nse junction-nsw
        terminal-n   wire-ns
        """,
    ),
    _recipe(
        "and-wes",
        (0, 0),
        """
        junction-wes splitter-wes
        junction-nse junction-nsw
        wire-ns      terminal-n
        """,
    ),
    _recipe(
        "and-wes",
        (0, 0),
        """
        junction-wes splitter-wes wire-we
        junction-nse junction-wen terminal-w
        """,
    ),
    _recipe(
        "and-wes",
        (2, 0),
        """
        wire-we    junction-wes splitter-wes
        terminal-e junction-wen junction-nsw
        """,
    ),
    *(
        _recipe(
            "and-wes",
            (column, 0),
            f"""
            junction-wes junction-wes junction-wes
            wire-ns      terminal-n   wire-ns
            {last_row}
            """,
        )
        for column, last_row in enumerate(("splitter-nse wire-we curve-nw", "curve-ne splitter-wes curve-nw"))
    ),
    _recipe(
        "and-wes",
        (0, 0),
        """
        junction-wes wire-we      junction-wes
        splitter-nse junction-wes curve-nw
        wire-ns      terminal-n   .
        """,
    ),
    _recipe(
        "and-wse",
        (1, 1),
        """
        terminal-e   junction-wes curve-ws
        junction-wes curve-nw     splitter-nse
        curve-ne     junction-wes curve-nw
        """,
    ),
    _recipe(
        "and-wen",
        (1, 0),
        """
        junction-wes splitter-wen junction-wes
        curve-ne     junction-wes curve-nw
        .            terminal-n   .
        """,
    ),
    _recipe(
        "and-wsn",
        (1, 0),
        """
        junction-wes splitter-wen junction-wes curve-ws
        curve-ne     junction-wes curve-nw     terminal-n
        """,
    ),
    _recipe(
        "and-wne",
        (3, 1),
        """
        terminal-e   junction-wes junction-wes curve-nw
        junction-wes curve-nw     splitter-nse wire-we
        curve-ne     wire-we      curve-nw     .
        """,
    ),
    _recipe(
        "and-wes",
        (1, 1),
        """
        terminal-e   junction-wes curve-ws
        junction-wes curve-nw     junction-nse
        curve-ne     splitter-wes curve-nw
        """,
    ),
    _recipe(
        "and-esw",
        (1, 1),
        """
        terminal-e   junction-wes curve-ws
        splitter-wes curve-nw     junction-nse
        curve-ne     junction-wes curve-nw
        """,
    ),
)
_CROSSOVERS = (
    # With s = a ^ b, the far ports are s ^ b and s ^ a.
    _recipe(
        "crossover-wens",
        (2, 1),
        """
        curve-es     adder-wes    splitter-nsw
        splitter-nsw splitter-nse adder-enw
        curve-ne     adder-wen    curve-ws
        """,
    ),
    _recipe(
        "crossover-wens",
        (2, 1),
        """
        curve-es     adder-wes splitter-nsw .
        splitter-nsw wire-ns   curve-ne     adder-wes
        wire-ns      curve-ne  wire-we      splitter-nsw
        curve-ne     wire-we   adder-wes    curve-nw
        """,
    ),
    # Four wires stand for the four rows. Two junctions make just one of them 1, and four more read the ports.
    _recipe(
        "crossover-wens",
        (2, 2),
        """
        curve-es     wire-we      junction-wen splitter-wes curve-ws
        splitter-nse junction-wes inverter-we  junction-nsw wire-ns
        junction-wen splitter-wen junction-wes splitter-wen junction-wen
        """,
    ),
    _recipe(
        "crossover-wens",
        (4, 1),
        """
        .            .            curve-es     junction-wes curve-nw     .
        junction-wes wire-we      splitter-nsw splitter-nse wire-we      junction-wes
        splitter-nse junction-wes curve-nw     curve-ne     junction-wes splitter-nsw
        wire-ns      curve-ne     inverter-we  wire-we      curve-nw     wire-ns
        curve-ne     wire-we      wire-we      wire-we      junction-wes curve-nw
        """,
    ),
    _recipe(
        "crossover-wens",
        (5, 1),
        """
        .            curve-es     splitter-wes junction-wes wire-we      curve-nw
        junction-wes curve-nw     wire-ns      splitter-nse wire-we      junction-wes
        splitter-nse junction-wes curve-nw     junction-nse splitter-wes curve-nw
        wire-ns      curve-ne     inverter-we  curve-nw     junction-nse curve-ws
        curve-ne     wire-we      wire-we      wire-we      curve-nw     wire-ns
        """,
    ),
)

RECIPES = (*_ENDS_AND_INVERTERS, *_CLAUSES, *_RINGS, *_CROSSOVERS)
