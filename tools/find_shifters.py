"""Search for the shifters and curves that join wires off the lattice, and write their pictures.

    python tools/find_shifters.py square [--seconds 30]

The placer never leaves the lattice, but wires between gadgets placed by hand do. With these they
need no detour to get in line, or in phase.
"""

import argparse
import time
from dataclasses import replace

from find_catalogue import smallest
from wanted import off_lattice

from minesmith.gadgets.search.request import Request
from minesmith.gadgets.standard import Box
from minesmith.grids.grid_file import grid_named

BOX = Box(2, 2, 2, 2)


class InvertedRequest(Request):
    """Its first wire lies one cell further right, on triangles that point the other way.

    That is where a wire ends up when a gadget is given an odd number of turns.
    """

    def periods(self, port, length):
        return (wire.slid((port == 0, 0)) for wire in super().periods(port, length))

    def command(self, seed=0):
        return f"python tools/find_shifters.py {self.crossing.setting.rule.grid.name}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grid", type=grid_named)
    parser.add_argument("--seconds", type=float, default=30, help="for each search")
    args = parser.parse_args()
    for row in off_lattice(args.grid):
        if row.path(args.grid, False).exists():
            continue
        started, request = time.monotonic(), row.request(args.grid, BOX)
        if row.form == "inverted":
            request = InvertedRequest(**vars(request))
        if gadget := smallest(request, row.family, args.seconds, 2):
            row.save(replace(gadget, centre=None), False, "routing")
        outcome = "found" if gadget else "not found"
        print(f"{row.file_stem(False)}: {outcome}, {time.monotonic() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main()
