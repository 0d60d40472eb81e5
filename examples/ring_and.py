"""An AND made of a ring of three junctions, with a splitter on r and a terminal on t.

    python examples/ring_and.py hex > ring-and.gadget

one(~a, r, p), one(~b, r, q) and one(p, q, t) force r = a & b, with one layout for each a and b.
"""

import sys

from minesmith import Assembly, gadget_text


def ring_and(grid):
    assembly = Assembly(grid)
    # Positions are counted in periods of wire, along the grid's two axes.
    at = assembly.point
    # Mirrored and turned so far, a gadget has those axes exchanged.
    transposed = {"mirror": True, "turns": assembly.grid.turns // 2 + 1}
    left, right, bottom = (assembly.place("junction", at(*point)) for point in ((-8, 0), (8, 0), (0, 8)))
    splitter = assembly.place("splitter", at(0, 0), **transposed)
    terminal = assembly.place("terminal", at(0, 19), turns=assembly.grid.turns // 2 + 1)
    assembly.connect(left["b"], splitter["b"])
    assembly.connect(right["a"], splitter["c"])
    assembly.connect(left["c"], bottom["a"])
    assembly.connect(right["c"], bottom["b"])
    assembly.connect(bottom["c"], terminal["a"])
    return assembly.gadget("ring-and", {"a": ~left["a"], "b": ~right["b"], "c": splitter["a"]})


if __name__ == "__main__":
    print(gadget_text(ring_and(sys.argv[1] if sys.argv[1:] else "square")), end="")
