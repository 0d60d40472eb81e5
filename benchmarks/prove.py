"""`prove` from nothing but a grid's neighbours: the five newer built-in grids, and seeded random ones.

python benchmarks/prove.py [--jobs 2] [--keep DIR] [built-in] [random] [GRID...]
"""

import argparse
import os
import random
import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

from minesmith.grids.rule import plain_rule
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import grid_named
from minesmith.proving import prove
from minesmith.support.errors import LimitError
from minesmith.tiles.search.topology import count_components

BUILT_IN = ("orthogonal", "knight", "cross", "octagon", "cairo")
STEPS = [step for step in product(range(-2, 3), repeat=2) if step > (0, 0)]
SEEDS = range(10)


def random_grid(seed: int) -> Grid:
    """A connected grid of 5 to 10 neighbours within two steps.

    With one kind of cell, steps come in opposite pairs. So an odd count takes two kinds, in alternate
    columns, whose last steps lead to each other.
    """
    chance, degree = random.Random(seed), 5 + seed % 6
    while True:
        *pairs, (dx, dy) = chance.sample(STEPS, degree // 2 + 1)
        shared = [*pairs, *((-x, -y) for x, y in pairs)]
        if degree % 2 == 0:
            grid = Grid(f"random-{seed}", (1, 1), (tuple(shared),))
        elif dx % 2:
            grid = Grid(f"random-{seed}", (2, 1), ((*shared, (dx, dy)), (*shared, (-dx, -dy))))
        else:
            continue
        if count_components(plain_rule(grid)) == 1:
            return grid


def cpu_seconds() -> float:
    """Those of this process and of its workers that have ended."""
    return sum(os.times()[:4])


def measure(grid: Grid, limit: float, folder: Path, args: argparse.Namespace) -> bool:
    cpu, wall = cpu_seconds(), time.monotonic()
    try:
        report = prove(
            grid, folder / grid.name, seconds=limit * args.patience, jobs=args.jobs, effort=args.effort
        )
    except LimitError as error:
        print(f"| {grid.name} | {grid.degree} | | {error.cause} | | |", flush=True)
        return False
    cpu, wall, frame = cpu_seconds() - cpu, time.monotonic() - wall, report.tile_set.frame
    proved = ", ".join(theorem for theorem, holds in report.theorems.items() if holds)
    print(
        f"| {grid.name} | {grid.degree} | {frame.width}x{frame.height} | {proved} | {cpu:.0f} | {wall:.0f} |",
        flush=True,
    )
    return bool(report) and min(cpu, wall) < limit


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["built-in", "random"])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--effort", type=int, default=1)
    parser.add_argument(
        "--patience", type=float, default=1, help="a factor on time limits, for a busy machine"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="an empty folder for the proofs")
    args = parser.parse_args()
    print("| grid | neighbours | tile | theorems | CPU seconds | wall seconds |\n|---|---|---|---|---|---|")
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for part in args.parts:
            if part == "random":
                met &= sum(measure(random_grid(seed), 900, folder, args) for seed in SEEDS) >= 8
                continue
            for grid in map(grid_named, BUILT_IN if part == "built-in" else [part]):
                # Under another name a grid has no shipped set.
                met &= measure(replace(grid, name=f"my-{grid.name}"), 300, folder, args)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
