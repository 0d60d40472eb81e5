"""Search for the gadgets that the catalogue lacks, and write their pictures.

    python tools/find_catalogue.py square [--unfolds [--deep]] [--seconds 20] [--only NAME...]

Run on an empty `gadgets/pictures/GRID` it finds the whole catalogue. Each picture records the one
`minesmith gadget find` command that gives it again.
"""

import argparse
import time
from dataclasses import replace
from itertools import count, product
from pathlib import Path

from minesmith.circuits.relation_text import relation_from
from minesmith.gadgets.files.gadget_file import gadget_text, read_gadget
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.search import search
from minesmith.gadgets.standard import Box, standard_for
from minesmith.gadgets.stock import Need, Stock
from minesmith.grids.tilings import grid_named
from minesmith.placement.adapt.families import Want
from minesmith.support.writing import write_file

PICTURES = Path(__file__).resolve().parents[1] / "gadgets" / "pictures"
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


def principal_wishes(grid):
    """The gadgets that papers draw: (name, relation, sides, settings)."""
    # Where a wire's covered cells are evenly spaced, a shift along it is no gadget at all.
    shift = (1, 0) if standard_for(grid).period > 2 else (0, 1)
    yield "wire", "a = b", "we", {"phases": (0, 0), "weights": (0, 0)}
    yield "curve", "a = b", "ws", {"weights": (0, 0)}
    yield "shifter", "a = b", "we", {"weights": (0, 0), "shift": shift}
    yield "inverter", "a != b", "we", {"phases": (0, 0), "weights": (0, 0)}
    yield "ballast", "a = b", "we", {"phases": (0, 0), "weights": (1, 0)}
    yield "splitter", "a = b = c", "wns", {"weights": (0, 0, 0)}
    yield "terminal", "a | ~a", "e", {"weights": (0,)}
    yield "constant", "a", "e", {"phases": (int(standard_for(grid).mouth(0, SMALL[0])[1]),)}
    yield "junction", "one(a, b, c)", "wes", {"weights": (0, 0, 0)}
    yield "and", "c = a & b", "wes", {}
    yield "adder", "c = a ^ b", "wes", {}
    yield "crossover", "a = b, c = d", "wens", {}
    yield "peek", "(g | ~g) & (z | ~z)", "we", {"peek": True}


def fitting_wishes():
    """Pieces of wire in every phase and weight, which let the placer do without inverters and ballast."""
    for weight, flip in product((0, 1, -1, 2, -2), (0, 1)):
        for side in "eswn":
            yield "terminal", "a | ~a", side, {"phases": (0,), "weights": (weight,)}
        for sides in ("we", "ns", "ne", "nw", "se", "sw"):
            name = "curve" if sides not in ("we", "ns") else "inverter" if flip else "ballast"
            yield name, "a = b", sides, {"phases": (0, flip), "weights": (weight, None)}
        for side, through in product("ew", (0, 1)):
            if abs(weight) + through < 3:
                settings = {"phases": (0, through, flip), "weights": (weight, None, None)}
                yield "splitter", "a = b = c", "ns" + side, settings
    for side, phase in product("eswn", (0, 1)):
        yield "constant", "a", side, {"phases": (phase,)}


def gate_wishes():
    """Gates and peeks that stand on a vertical wire, which ends there or passes through."""
    for end in "ns":
        yield "and", "c = a & b", "we" + end, {}
        yield "adder", "c = a ^ b", "we" + end, {}
    for side, end in product("we", "ns"):
        yield "peek", "(a | ~a) & (b | ~b)", side + end, {"peek": True}
    for side in "we":
        yield "peek", "(a | ~a) & (b <-> c)", side + "ns", {"peek": True}
    for phase, (near, far) in product((0, 1), ("we", "ew")):
        yield "and", "b = a & c, c = d", near + far + "ns", {"phases": (None, None, phase, None)}
        for end in "ns":
            yield "and", "b = a & c", near + far + end, {"phases": (None, None, phase)}
            yield "clause", "a | b", near + end, {"phases": (None, phase)}
        for other, weight in product((0, 1), (0, 1, -1)):
            settings = {"phases": (other, phase, None), "weights": (weight, None, None)}
            yield "clause", "a | b, b = c", near + "ns", settings
    for phase in (0, 1):
        yield "and", "c = a & b, c = d", "wens", {"phases": (None, None, phase, None)}
    yield "adder", "c = a ^ b, c = d", "wens", {}


def ring_wishes():
    """Junctions and splitters on every three sides, from which find_composites.py builds its rings."""
    for sides in ("wen", "wes", "nse", "nsw"):
        yield "junction", "one(a, b, c)", sides, {}
        yield "splitter", "a = b = c", sides, {}


def in_stock(stock, request):
    need = Need(request.sides, request.relation.rows, request.peek)
    return Want(need, request.phases, request.weights).met_by(stock)


def smallest(request, name, seconds, polish):
    """A gadget, with as few cells as `polish` more seconds can reach."""
    answer = search(request, name, time.monotonic() + seconds)
    deadline = time.monotonic() + polish
    while answer.gadget:
        better = (
            search(replace(request, most_cells=answer.cells - 1), name, deadline) if answer.cells else None
        )
        if not better or not better.gadget or better.cells >= answer.cells:
            break
        answer = better
    return answer.gadget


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
    folder = PICTURES / args.grid.name
    folder.mkdir(parents=True, exist_ok=True)
    pieces = (piece_of(read_gadget(path)) for path in sorted(folder.glob("*.gadget")))
    stock = Stock(filter(None, pieces), args.unfolds)
    wishes = [(True, *wish) for wish in principal_wishes(args.grid)]
    if args.unfolds:
        wishes = [(False, *wish) for wish in ring_wishes()]
    wishes += [(False, *wish) for wish in (*fitting_wishes(), *gate_wishes())]
    for principal, name, relation, sides, settings in wishes:
        sides = tuple("eswn".index(side) for side in sides)
        request = Request(args.grid, relation_from(relation), sides, SMALL[0], most_changes=2, **settings)
        request = replace(request, unfolds=args.unfolds, deep=args.deep)
        # An unfolding gate needs a search of its own, and each variant's search is slow.
        if args.unfolds and (
            name in ("and", "adder")
            or max(map(abs, filter(None, request.weights or ())), default=0) > args.most_weight
        ):
            continue
        if args.only and name not in args.only:
            continue
        if (folder / f"{name}.gadget").exists() if principal else in_stock(stock, request):
            continue
        if not principal:
            name = next(f"{name}-{n}" for n in count(1) if not (folder / f"{name}-{n}.gadget").exists())
        started = time.monotonic()
        boxes = LARGER if principal or args.larger else SMALL
        for box in UNFOLDING[args.grid.name] if args.unfolds else boxes:
            gadget = smallest(replace(request, box=box), name, args.seconds, 4 if principal else args.polish)
            if gadget:
                write_file(folder / f"{name}.gadget", gadget_text(gadget))
                if piece := piece_of(gadget):
                    stock.add(piece)
                break
        outcome = tuple(box) if gadget else "not found"
        print(
            f"{name}: {relation} {sides} {settings}: {outcome}, {time.monotonic() - started:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
