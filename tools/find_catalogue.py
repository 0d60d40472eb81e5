"""Search for the gadgets that the catalogue lacks, and write their pictures.

    python tools/find_catalogue.py square [--unfolds [--deep]] [--seconds 20] [--only NAME...]

It covers the principal gadgets, fittings and gates of `wanted.py`, but for the gates that unfold. Each
picture records the one `minesmith gadget find` command that gives it again.
"""

import argparse
import time
from contextlib import suppress
from dataclasses import replace

from wanted import PICTURES, fittings, gates, principal_gadgets, ring_parts

from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.proposing import Effort
from minesmith.gadgets.search.request import BoxSearch
from minesmith.gadgets.standard import Box
from minesmith.grids.grid_file import grid_named
from minesmith.placement.supply.stock import catalogue_stock
from minesmith.support.writing import write_file

SMALL = [Box(2, 2, 2, 2)]
LARGER = [
    *SMALL,
    *(
        Box(*reaches)
        for reaches in ((2, 2, 2, 4), (2, 4, 2, 2), (4, 2, 2, 2), (2, 2, 4, 2), (3, 2, 3, 2), (3, 3, 3, 3))
    ),
]
# On the square grid these fit the rows, 9 cells apart, of the crossover that unfolds.
UNFOLDING = {
    "square": [*SMALL, Box(2, 3, 2, 2), Box(4, 2, 2, 2), Box(4, 3, 2, 2), Box(4, 3, 4, 2)],
    "tri": [*SMALL, Box(2, 3, 2, 2), Box(3, 3, 3, 3)],
}


def smallest(request, name, seconds, polish):
    """A gadget, with as few cells as `polish` more seconds can reach."""
    gadget, deadline = None, time.time() + seconds
    with suppress(TimeoutError):
        while (request.cells or 0) >= 0 and (
            found := BoxSearch(request, Effort(None)).run(deadline).solution
        ):
            deadline = deadline if gadget else time.time() + polish
            gadget, request = request.gadget(found, name), replace(request, cells=request.size_of(found) - 1)
    return gadget


def in_first_box(row, boxes, args, polish):
    """A gadget for a row of the table in the first box that holds one, or None."""
    started, gadget = time.monotonic(), None
    for box in boxes:
        request = replace(row.request(args.grid, box), unfolds=args.unfolds, deep=args.deep)
        if gadget := smallest(request, row.family, args.seconds, polish):
            break
    outcome = tuple(box) if gadget else "not found"
    print(f"{row.file_stem(args.unfolds)}: {outcome}, {time.monotonic() - started:.1f} s", flush=True)
    return gadget


def find_principal_gadgets(args):
    for row in principal_gadgets(args.grid):
        path = PICTURES / args.grid.name / f"{row.family}.gadget"
        missing = row.family in (args.only or [row.family]) and not path.exists()
        # In a larger box, a wire could save cells by a detour, and would no longer be the plain one.
        boxes = [Box(1, 1, 1, 1)] if row.family == "wire" else LARGER
        if missing and (gadget := in_first_box(row, boxes, args, polish=4)):
            write_file(path, gadget_text(gadget))


def is_quick_to_unfold(row, most_weight):
    weight = row.weights[0] if row.weights else 0
    return row.family not in ("and", "adder") and abs(weight) <= most_weight


def find_variants(args):
    rows, boxes = [*fittings(), *gates()], LARGER if args.larger else SMALL
    if args.unfolds:
        rows = [row for row in (*ring_parts(), *rows) if is_quick_to_unfold(row, args.most_weight)]
        boxes = UNFOLDING[args.grid.name]
    stock = catalogue_stock(args.grid, args.unfolds)
    for row in rows:
        missing = row.family in (args.only or [row.family]) and not row.is_in(stock, args.grid)
        if missing and (gadget := in_first_box(row, boxes, args, args.polish)):
            row.save(gadget, args.unfolds, "one-click" if args.deep else "any")
            if piece := piece_of(gadget):
                stock.add(piece)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grid", type=grid_named)
    parser.add_argument("--unfolds", action="store_true", help="variants for one-click boards")
    parser.add_argument("--deep", action="store_true", help="with --unfolds: slower, but finds smaller ones")
    parser.add_argument("--seconds", type=float, default=20, help="for each search")
    parser.add_argument("--polish", type=float, default=0.5, help="seconds spent on shrinking each variant")
    parser.add_argument("--larger", action="store_true", help="try larger boxes for variants too")
    parser.add_argument("--most-weight", type=int, default=1, help="of the variants that unfold")
    parser.add_argument("--only", nargs="*")
    args = parser.parse_args()
    (PICTURES / args.grid.name).mkdir(exist_ok=True)
    if not args.unfolds:
        find_principal_gadgets(args)
    find_variants(args)


if __name__ == "__main__":
    main()
