"""Area, time and memory of real boards. Each is built and verified by the command, in a process of its own.

python benchmarks/area.py --data DIR [--only INPUT,...] [PART...]

DIR holds these files, which are not part of this repository:

- data/bench/c17.bench and so on: the ISCAS-85 circuits, as in
  github.com/Shakil06/CE6320_AppliedDSA_Project at 1a6f2057df.
- data/cnf/uf20-01.cnf: from SATLIB, as in github.com/jaras209/SAT_solver at 27021965ce.
- circuits/fulladder.bench: two XORs, two ANDs and an OR.
- circuits/add8.bench: eight of those, as a ripple adder with a carry in.
"""

import argparse
import tempfile
from math import isqrt
from pathlib import Path

from timing import THIS, head, row, run

from minesmith.gadgets.standard import has_standard
from minesmith.grids.grid_file import BUILT_IN_GRIDS, grid_named
from minesmith.tiles.shipped import shipped_sets

INPUTS = [
    "circuits/fulladder.bench",
    "data/bench/c17.bench",
    "circuits/add8.bench",
    "data/cnf/uf20-01.cnf",
    *(f"data/bench/{name}.bench" for name in ("c432", "c880", "c1908", "c6288", "c7552")),
]
OPTIONS = {
    "square": [()],
    "hex": [("--grid", "hex")],
    "tri": [("--grid", "tri")],
    "one-click": [("--one-click",), ("--one-click", "--grid", "tri")],
}
SHAPES = [
    ("circuits/fulladder.bench", "--effort", "2"),
    ("circuits/fulladder.bench", "--effort", "3"),
    ("circuits/fulladder.bench", "--effort", "3", "--fit", "30x16"),
    ("data/bench/c432.bench", "--fit", "255x255"),
    ("data/bench/c432.bench", "--fit", "400x120"),
]


def measure(folder, source, *options):
    """The runs that build a board and verify it against its source, or None if it does not fit."""
    board = folder / "board.mine.gz"
    built = run(THIS, "reduce", "np" if source.suffix == ".cnf" else "count", source, "-o", board, *options)
    return built and (built, run(THIS, "verify", board, "--against", source))


def cells(built):
    return built.data["width"] * built.data["height"]


def board_row(folder, source, *options):
    title = " ".join([source.stem, *options])
    if (runs := measure(folder, source, *options)) is None:
        row(title, "does not fit")
        return
    seconds = (one.cpu_seconds for one in runs)
    row(title, cells(runs[0]), *seconds, max(one.megabytes for one in runs))


def tiles_table(folder, sources):
    head("variant", *(f"{source.stem}, cells" for source in sources))
    every = []
    for options in games_of_tiles():
        pairs = [measure(folder, source, *options) for source in sources]
        row(options[-1], *(cells(built) for built, _ in pairs))
        every += pairs
    building, verifying = (max(one.cpu_seconds for one in runs) for runs in zip(*every, strict=True))
    memory = max(one.megabytes for pair in every for one in pair)
    print(f"\nEach takes at most {building:.0f} s to build, {verifying:.0f} s to verify, and {memory} MB.")


def adder(gates):
    """A ripple-carry adder."""
    yield "INPUT(c0)"
    for i in range(gates // 5):
        yield f"INPUT(a{i})\nINPUT(b{i})\nOUTPUT(s{i})\np{i} = XOR(a{i}, b{i})\ns{i} = XOR(p{i}, c{i})"
        yield f"g{i} = AND(a{i}, b{i})\nt{i} = AND(p{i}, c{i})\nc{i + 1} = OR(g{i}, t{i})"
    yield f"OUTPUT(c{gates // 5})"


def chain(gates):
    """Each gate reads the one before it and an input of its own."""
    yield f"INPUT(g0)\nOUTPUT(g{gates})"
    for i in range(gates):
        yield f"INPUT(x{i})\ng{i + 1} = {('AND', 'XOR', 'OR')[i % 3]}(g{i}, x{i})"


def array(gates):
    """A square of pairs of gates. Each pair reads the pairs to its north and west, and an input."""
    side = isqrt(gates // 2)
    for i in range(1, side + 1):
        yield f"INPUT(g{i}_0)\nINPUT(g0_{i})\nOUTPUT(g{side}_{i})"
        for j in range(1, side + 1):
            yield f"INPUT(x{i}_{j})\nh{i}_{j} = AND(g{i}_{j - 1}, x{i}_{j})"
            yield f"g{i}_{j} = XOR(g{i - 1}_{j}, h{i}_{j})"


def games_of_tiles():
    """The options of each built-in grid and rule whose boards are built from a shipped tile set."""
    for grid in map(grid_named, BUILT_IN_GRIDS):
        for one in shipped_sets(grid):
            options = () if one.rules == "plain" else ("--rules", one.rules)
            is_of_the_atlas = one.numbers is not None or "+" in one.rules
            if not is_of_the_atlas and (options or not has_standard(grid)):
                yield ("--grid", grid.name, *options)


def cases(part, data, folder):
    """The sources of one part of the table, each with its options."""
    if part in OPTIONS:
        yield from ((data / name, *options) for options in OPTIONS[part] for name in INPUTS)
    elif part == "multiplier":
        yield data / "data/bench/c6288.bench", "--grid", "octagon"
    elif part == "shapes":
        yield from ((data / name, *options) for name, *options in SHAPES)
    else:
        for lines in (adder, chain, array):
            for gates in (10_000, 100_000):
                source = folder / f"{lines.__name__} of {gates:,} gates.bench"
                source.write_text("\n".join(lines(gates)) + "\n")
                yield (source,)


def main():
    parts = [*OPTIONS, "multiplier", "shapes", "scale", "tiles"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of public inputs")
    parser.add_argument("--only", metavar="INPUT,...", help="the inputs to build, such as c17,add8")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    args = parser.parse_args()
    if unknown := set(args.parts).difference(parts):
        parser.error(f"there is no part {min(unknown)!r}")
    chosen = args.parts or parts
    with tempfile.TemporaryDirectory() as name:
        # The first large build compiles the placer's loops, which is done once for an installation.
        run(THIS, "reduce", "count", args.data / INPUTS[0], "--effort", 2, "-o", Path(name) / "first.mine")
        if chosen != ["tiles"]:
            head("input", "cells", "build, s", "verify, s", "MB")
        for part in (part for part in chosen if part != "tiles"):
            for case in cases(part, args.data, Path(name)):
                if args.only is None or case[0].stem in args.only.split(","):
                    board_row(Path(name), *case)
        if "tiles" in chosen:
            inputs = (args.only or "c17,c432").split(",")
            tiles_table(Path(name), [args.data / one for one in INPUTS if Path(one).stem in inputs])


if __name__ == "__main__":
    main()
