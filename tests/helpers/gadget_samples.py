"""Small gadget pictures, and their properties by plain enumeration."""

from itertools import combinations

WIRE = """
1 1 1  1 1 1  1
1 x x' 1 x x' 1
1 1 1  1 1 1  1
"""
AND = """
. . . . 1 2 3 2 1 . .
. . . 1 3 * * * 2 . .
1 1 1 2 * * p * 4 1 1
1 A a 2 A q 6 * b B 1
1 1 1 2 3 r B 3 3 1 1
. . . 1 * 3 3 * 1 . .
. . . 1 2 c 2 1 1 . .
. . . . 1 C 1 . . . .
"""
CROSSOVER = """
. . . . . 1 C 1 . . . .
. . . 1 1 2 c 2 1 . . .
. . . 2 * 4 3 * 1 . . .
. . . 3 * C * 2 1 . . .
1 1 1 3 * 5 3 2 1 1 1 1
1 A a 3 A c a A 1 a A 1
1 1 1 3 * C 3 2 2 1 1 1
. . . 2 * 3 2 * 1 . . .
. . . 1 1 2 c 2 1 . . .
. . . . . 1 C 1 . . . .
"""
INVERTER = """
.  .  1  1  2  1  2  1  1  .  .
1  1  2  *  3  *  3  *  2  1  1
a  a' 2  a  4  a' 4  a  2  a' a
1  1  2  2  a' a  a' 2  2  1  1
.  .  1  *  3  *  3  *  1  .  .
.  .  1  1  2  1  2  1  1  .  .
"""
# As in Kaye's paper, the letters mark the same two states on both sides.
LETTERED_NOT = """
.  .  .  .  1  1  1  .  .  .  .
1  1  1  1  2  *  2  1  1  1  1
x  1  x' x  3  x' 3  x  x' 1  x
1  1  1  1  2  *  2  1  1  1  1
.  .  .  .  1  1  1  .  .  .  .
"""
BALLAST = """
.  .  .  .  1  2  3  2  1  .  .
.  .  1  1  2  *  *  *  1  .  .
1  1  2  *  3  3  a  3  2  1  1
a  a' 3  a  3  a' 2  a' 1  a  a'
1  1  2  *  3  3  a  3  2  1  1
.  .  1  1  2  *  *  *  1  .  .
.  .  .  .  1  2  3  2  1  .  .
"""
PEEK = """
.  .  1  1  1  1  1  1  .  .  .
.  .  1  *  2  2  *  1  .  .  .
1  1  2  2  g  g' 3  2  1  1  1
g' g  2  g' 4  g  z' z  1  z' z
1  1  2  *  3  *  *  2  1  1  1
.  .  1  1  2  2  2  1  .  .  .
"""
# Two free wires, whose mine count is one lower for a = 0, b = 1 alone.
NOT_AFFINE = """
.  .  1  1  2  1  2  1  1  .  .
.  .  1  *  3  *  3  *  1  .  .
1  1  2  3  p' p  p' 3  2  1  1
a  a' 1  a  q' r' s' b' 2  b  b'
1  1  2  4  p' 6  *  *  2  1  1
.  .  1  *  *  *  3  2  1  .  .
.  .  1  2  3  2  1  .  .  .  .
"""
# A wire above a pair of cells that nothing decides.
WIRE_AND_COIN = """
1 1 1  1  1 1  1
1 x x' 1  x x' 1
1 1 1  1  1 1  1
1 1 1  1  1 1  .
2 * 3  3  * 2  .
3 * y  y' * 3  .
2 * 3  3  * 2  .
1 1 1  1  1 1  .
"""
# A wire above a block of flags, whose middle no number sees.
WIRE_AND_BLOCK = """
1 1 1  1 1 1  1
1 x x' 1 x x' 1
1 1 1  1 1 1  1
1 2 3  2 1 .  .
2 * *  * 2 .  .
3 * *  * 3 .  .
2 * *  * 2 .  .
1 2 3  2 1 .  .
"""


def onward(gadget, port):
    """The cells of a port's wire for some way beyond the picture, with their levels."""
    cells = port.wire.through(gadget.bounds.grown(12)).cells if port.wire else {}
    return [(cell, level) for cell, level in cells.items() if cell not in gadget.picture]


def all_layouts(gadget, trust_flags=True):
    """Each layout as its set of mines, by backtracking. Onward cells follow their ports."""
    ties = {cell: (port.cell, value) for port in gadget.ports for cell, value in onward(gadget, port)}
    unknown = [*sorted(gadget.covered), *([] if trust_flags else sorted(gadget.flags))]
    around = {cell: gadget.grid.neighbours(cell) for cell in gadget.numbers}

    def value_of(cell, values):
        if cell in ties:
            source, wanted = ties[cell]
            return 1 if wanted is None else int(values[source] == wanted) if source in values else None
        return values.get(cell) if cell in unknown else int(cell in gadget.flags)

    def possible(values, numbers):
        for cell in numbers:
            seen = [value_of(near, values) for near in around[cell]]
            if not seen.count(1) <= gadget.numbers[cell] <= seen.count(1) + seen.count(None):
                return False
        return True

    partial = [{}]
    for cell in unknown:
        numbers = [near for near in gadget.grid.neighbours(cell) if near in around]
        partial = [v for values in partial for bit in (0, 1) if possible(v := values | {cell: bit}, numbers)]
    cells = [*gadget.covered, *gadget.flags, *ties]
    return [{c for c in cells if value_of(c, values)} for values in partial if possible(values, around)]


def leaks(gadget, layouts):
    """The covered cells that can show two numbers."""
    return {
        cell
        for cell in gadget.covered
        if len({len(m.intersection(gadget.grid.neighbours(cell))) for m in layouts if cell not in m}) > 1
    }


def labels_hold(gadget, layouts):
    named = [(cell, *label) for cell, label in gadget.covered.items() if label.letter]
    named += [(port.cell, port.name, False) for port in gadget.ports]
    return all(
        (one in mines) ^ primed == (other in mines) ^ other_primed
        for (one, letter, primed), (other, other_letter, other_primed) in combinations(named, 2)
        if letter == other_letter
        for mines in layouts
    )
