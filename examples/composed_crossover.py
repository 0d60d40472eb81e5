"""A planar crossover of three splitters and three adders: s = a xor c, then b = s xor c and d = s xor a.

python examples/composed_crossover.py square > composed-crossover.gadget

                                      c
    a --- splitter --- adder --- splitter
             |           | s         |
           adder --- splitter --- adder --- b
             d
"""

import sys
from dataclasses import replace
from itertools import product

from minesmith import Assembly, gadget_text

SIDES = ("east", "south", "west", "north")
# For each grid: the periods of wire from one gadget to the next, then the six gadgets in reading order.
# Each has its turns, whether it is mirrored, and its port on each side. An adder's ports may be negated
# at will, so each is taken in the phase that needs no inverter.
LADDERS = {
    "square": (
        3,
        [
            ("splitter_nsw_p000_w1", 3, False, "b ~c a ."),
            ("adder", 0, False, "~b c a ."),
            ("splitter_nsw_p000_w1", 0, False, ". b c a"),
            ("adder", 3, False, "c ~a . b"),
            ("splitter_nsw_p000_w1", 1, False, "~a . ~b c"),
            ("adder", 2, False, "~a . b ~c"),
        ],
    ),
    "hex": (
        5,
        [
            ("splitter_nse_p011_w1", 4, True, "~b ~c a ."),
            ("adder", 0, False, "b c a ."),
            ("splitter_nse_p011_w1", 3, False, ". a ~c ~b"),
            ("adder", 4, True, "c b . a"),
            ("splitter_nse_p010_w0", 1, True, "a . ~b c"),
            ("adder", 3, False, "a . b c"),
        ],
    ),
    "tri": (
        6,
        [
            ("splitter_nse_p001_w1", 4, True, "b ~c a ."),
            ("adder", 0, False, "~b ~c a ."),
            ("splitter", 0, False, ". c ~a b"),
            ("adder", 4, True, "~c ~b . a"),
            ("splitter_nsw_p011_w1", 4, True, "~b . a ~c"),
            ("adder_wen", 0, False, "~b . ~a ~c"),
        ],
    ),
}


def composed_crossover(grid):
    assembly, ports = Assembly(grid), {}
    pitch, gadgets = LADDERS[assembly.grid.name]
    for (row, column), (name, turns, mirror, words) in zip(product(range(2), range(3)), gadgets, strict=True):
        placed = assembly.place(name, assembly.point(column * pitch, row * pitch), turns=turns, mirror=mirror)
        for side, word in zip(SIDES, words.split(), strict=True):
            if word != ".":
                ports[column, row, side] = ~placed[word[1]] if word[0] == "~" else placed[word]
    for column, row in product((0, 1), repeat=2):
        assembly.connect(ports[column, row, "east"], ports[column + 1, row, "west"])
    for column in range(3):
        assembly.connect(ports[column, 0, "south"], ports[column, 1, "north"])
    ends = {
        "a": ports[0, 0, "west"],
        "b": ports[2, 1, "east"],
        "c": ports[2, 0, "north"],
        "d": ports[0, 1, "south"],
    }
    # The row with a = c = 0 shows which of b and d came out negated.
    first = next(row for row in assembly.gadget("trial", ends).relation.rows if row[0] == row[2] == 0)
    ends = {
        name: ~port if negated else port for (name, port), negated in zip(ends.items(), first, strict=True)
    }
    notes = {"found": f"python examples/composed_crossover.py {assembly.grid.name}"}
    return replace(assembly.gadget("composed-crossover", ends), notes=notes)


if __name__ == "__main__":
    print(gadget_text(composed_crossover(sys.argv[1] if sys.argv[1:] else "square")), end="")
