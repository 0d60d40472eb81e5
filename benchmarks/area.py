"""Area, time and memory of real boards. Each is built and verified by the command, in a process of its own.

python benchmarks/area.py --data DIR [area] [one-click] [scale] [adders] [solve]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

GRIDS = ("square", "hex", "tri")
# The construction, and the cells of the smallest board that a peer builds.
INPUTS = {
    "circuits/fulladder.bench": ("count", 62_748),
    "data/bench/c17.bench": ("count", 44_730),
    "circuits/add8.bench": ("count", 3_487_176),
    "data/bench/c432.bench": ("count", 40_447_296),
    "data/cnf/uf20-01.cnf": ("np", 15_461_160),
}


class CommandRun(NamedTuple):
    data: dict
    seconds: float
    megabytes: int


def run(*words):
    started = time.monotonic()
    process = subprocess.Popen(
        [sys.executable, "-m", "minesmith", *map(str, words), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    out = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: minesmith {' '.join(map(str, words))}\n{out.decode()}")
    return CommandRun(json.loads(out), time.monotonic() - started, usage.ru_maxrss // 1024)


def proved(folder, kind, source, *options):
    """The runs of `reduce` and `verify`, and the board's cells."""
    built = run("reduce", kind, source, "-o", folder / "board.mine.gz", *options)
    verified = run("verify", folder / "board.mine.gz", "--against", source)
    return built, verified, built.data["width"] * built.data["height"]


def table(*heads):
    print()
    row(*heads)
    row(*["---"] * len(heads))


def row(*values):
    words = (f"{v:,}" if isinstance(v, int) else f"{v:.1f}" if isinstance(v, float) else v for v in values)
    print(f"| {' | '.join(words)} |", flush=True)


def area(data, folder):
    table(
        "input",
        "smallest peer's cells",
        "grid",
        "cells",
        "gates, crossings, wire, empty (%)",
        "build s",
        "verify s",
    )
    for name, (kind, peer) in INPUTS.items():
        for grid in GRIDS:
            built, verified, cells = proved(folder, kind, data / name, "--grid", grid)
            shares = ", ".join(str(round(100 * part / cells)) for part in built.data["area"].values())
            heading = (Path(name).stem, peer) if grid == "square" else ("", "")
            row(*heading, grid, cells, shares, built.seconds, verified.seconds)


def one_click(data, folder):
    table(
        "input",
        "grid",
        "cells",
        "times the plain board",
        "gates, crossings, wire, empty (%)",
        "build s",
        "verify s",
    )
    for name, (kind, _) in INPUTS.items():
        for grid in ("square", "tri"):
            plain = run("reduce", kind, data / name, "--grid", grid, "-o", folder / "plain.mine").data
            built, verified, cells = proved(folder, kind, data / name, "--grid", grid, "--one-click")
            shares = ", ".join(str(round(100 * part / cells)) for part in built.data["area"].values())
            ratio = cells / (plain["width"] * plain["height"])
            row(Path(name).stem, grid, cells, ratio, shares, built.seconds, verified.seconds)


def sizes(folder, sources):
    table("input", "cells", "build s", "build MB", "verify s", "verify MB")
    for source in sources:
        built, verified, cells = proved(folder, "count", source)
        row(source.stem, cells, *built[1:], *verified[1:])


def scale(data, folder):
    sizes(folder, [data / "data" / "bench" / f"{name}.bench" for name in ("c880", "c1908", "c6288", "c7552")])


def adders(_, folder):
    sources = [folder / f"adder of {bits} bits.bench" for bits in (8, 80, 800)]
    for source, bits in zip(sources, (8, 80, 800), strict=True):
        stages = (
            f"INPUT(a{i})\nINPUT(b{i})\nOUTPUT(s{i})\np{i} = XOR(a{i}, b{i})\ns{i} = XOR(p{i}, c{i})\n"
            f"g{i} = AND(a{i}, b{i})\nt{i} = AND(p{i}, c{i})\nc{i + 1} = OR(g{i}, t{i})\n"
            for i in range(bits)
        )
        source.write_text(f"INPUT(c0)\n{''.join(stages)}OUTPUT(c{bits})\n")
    sizes(folder, sources)


def solve(data, folder):
    table("uf20-01 on", "layouts", "build, verify and solve s", "most MB")
    for grid in GRIDS:
        *runs, _ = proved(folder, "np", data / "data" / "cnf" / "uf20-01.cnf", "--grid", grid)
        runs.append(run("solve", folder / "board.mine.gz"))
        row(
            grid,
            runs[-1].data["layouts"],
            sum(one.seconds for one in runs),
            max(one.megabytes for one in runs),
        )


def main():
    parts = {"area": area, "one-click": one_click, "scale": scale, "adders": adders, "solve": solve}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public inputs")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts or parts:
            parts[name](args.data, Path(folder))


if __name__ == "__main__":
    main()
