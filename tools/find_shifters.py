"""Search for the shifters and curves that join wires off the lattice, and write their pictures.

    python tools/find_shifters.py square [--seconds 30]

The placer never leaves the lattice, but wires between gadgets placed by hand do. With these they
need no detour to get in line, or in phase.
"""

import argparse
import time
from dataclasses import replace
from itertools import product

from find_catalogue import PICTURES, smallest

from minesmith.circuits.relation_text import relation_from
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Box, standard_for
from minesmith.grids.tilings import grid_named
from minesmith.support.writing import write_file

BOX = Box(2, 2, 2, 2)


class Inverted(Request):
    """Its first wire lies one cell further right, on triangles that point the other way.

    That is where a wire ends up when a gadget is given an odd number of turns.
    """

    def wire(self, port, length):
        return {(x + (port == 0), y): kind for (x, y), kind in super().wire(port, length).items()}

    def command(self):
        return f"python tools/find_shifters.py {self.grid.name}"


def requests(grid):
    """Pairs (name, request)."""
    along = range(-1, 2) if standard_for(grid).period > 2 else [0]
    plain = [("shifter", EAST, shift) for shift in product(along, (0, 1)) if any(shift)]
    plain += [
        ("curve", SOUTH, shift) for shift in product((-1, 0, 1), along) if any(shift) and len(along) > 1
    ]
    wishes = [(Request, *wish) for wish in plain]
    if grid.parity((1, 0)):
        wishes += [(Inverted, "shifter", EAST, (0, south)) for south in (-1, 0, 1)]
        wishes += [(Inverted, "curve", side, (0, 0)) for side in (SOUTH, NORTH)]
    for (kind, name, side, shift), flip in product(wishes, (0, 1)):
        request = kind(
            grid, relation_from("a = b"), (WEST, side), BOX, phases=(0, flip), shift=shift, most_changes=2
        )
        yield f"{name}-off", request


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grid", type=grid_named)
    parser.add_argument("--seconds", type=float, default=30, help="for each search")
    args = parser.parse_args()
    for number, (stem, request) in enumerate(requests(args.grid), 1):
        path = PICTURES / args.grid.name / f"{stem}-{number}.gadget"
        if not path.exists():
            started = time.monotonic()
            if gadget := smallest(request, path.stem, args.seconds, 2):
                write_file(path, gadget_text(replace(gadget, centre=None)))
            print(
                f"{path.stem}: {'found' if gadget else 'not found'}, {time.monotonic() - started:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
