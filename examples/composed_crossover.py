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

from minesmith import Assembly, InputError, catalogue, gadget_text
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, standard_for
from minesmith.gadgets.stock import bulk
from minesmith.grids.tilings import grid_named

# The gadget in each column and row, and the side on which it has no port.
LADDER = {
    (0, 0): ("splitter", NORTH),
    (1, 0): ("adder", NORTH),
    (2, 0): ("splitter", EAST),
    (0, 1): ("adder", WEST),
    (1, 1): ("splitter", SOUTH),
    (2, 1): ("adder", SOUTH),
}


def choices(grid, family, blank):
    """The catalogue's three-port gadgets of a family, in each orientation that leaves one side blank."""
    found = []
    for name, gadget in catalogue(grid, variants=True).items():
        if name.startswith(family) and len(gadget.ports) == 3:
            images = zip(standard_for(grid).symmetries, piece_of(gadget).orientations(), strict=True)
            found += [(gadget, *image) for image in images if blank not in image[1].sides]
    return sorted(found, key=lambda choice: (bulk(choice[2]), len(choice[2].flags) + len(choice[2].covered)))


def ladder(grid, chosen, across, down):
    """The assembly, and its four open ports."""
    assembly, ports = Assembly(grid), {}
    for (column, row), (gadget, (turns, mirror), piece) in chosen.items():
        at = standard_for(grid).point(column * across, row * down)
        placed = assembly.place(gadget, at, turns=turns, mirror=mirror)
        # An adder's ports may be negated at will, so each is taken in the phase that needs no inverter.
        for side, port, value, level in zip(
            piece.sides, placed.values(), gadget.relation.rows[0], piece.rows[0], strict=True
        ):
            ports[column, row, side] = ~port if value != level else port
    for column, row in product((0, 1), repeat=2):
        assembly.connect(ports[column, row, EAST], ports[column + 1, row, WEST])
    for column in range(3):
        assembly.connect(ports[column, 0, SOUTH], ports[column, 1, NORTH])
    return assembly, {
        "a": ports[0, 0, WEST],
        "b": ports[2, 1, EAST],
        "c": ports[2, 0, NORTH],
        "d": ports[0, 1, SOUTH],
    }


def weight_of_s(middle, chosen):
    """The mines that s adds, with this piece as the middle splitter and no ballast."""
    total = 0
    for side, level, weight in zip(middle.sides, middle.rows[0], middle.mine_formula[1:], strict=True):
        adder = chosen[{NORTH: (1, 0), WEST: (0, 1), EAST: (2, 1)}[side]][2]
        total += (weight + adder.mine_formula[1 + adder.sides.index(side ^ 2)]) * (-1) ** level
    return total


def composed_crossover(grid):
    """The tightest ladder that leaves room for its wires."""
    chosen = {place: choices(grid, *wish)[0] for place, wish in LADDER.items()}
    chosen[1, 1] = min(choices(grid, *LADDER[1, 1]), key=lambda choice: abs(weight_of_s(choice[2], chosen)))
    for across, down in sorted(
        product(range(2, 12), repeat=2), key=lambda pitch: (2 * pitch[0] + 3) * (pitch[1] + 3)
    ):
        try:
            assembly, ports = ladder(grid, chosen, across, down)
            _, b, _, d = assembly.gadget("trial", ports).relation.rows[0]
        except InputError:
            continue
        ports |= {name: ~ports[name] for name, negated in (("b", b), ("d", d)) if negated}
        notes = {"found": f"python examples/composed_crossover.py {grid.name}"}
        return replace(assembly.gadget("composed-crossover", ports), notes=notes)
    raise InputError("the ladder does not fit")


if __name__ == "__main__":
    print(gadget_text(composed_crossover(grid_named(sys.argv[1] if sys.argv[1:] else "square"))), end="")
