"""`prove` from a variant alone: built-in grids and rules, and seeded random ones.

python benchmarks/prove.py [--jobs 2] [--seeds 10] [built-in] [random] [random-rules] [GRID|RULE...]
"""

import argparse
import math
import os
import random
import resource
import sys
from itertools import chain, product
from statistics import median

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rule import Rule, plain_rule
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.proving import prove
from minesmith.support.errors import LimitError
from minesmith.tiles.search.topology import count_components

BUILT_IN = ("orthogonal", "knight", "cross", "octagon", "cairo")
STEPS = [step for step in product(range(-2, 3), repeat=2) if step > (0, 0)]
RING = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
TARGET_SECONDS = 300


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


def random_rule(seed: int) -> Rule:
    """A rule like those of the games, on the square grid: an odd clue, and half the time a ban."""
    chance = random.Random(seed)
    one, two, three = (f"mine({x},{y})" for x, y in chance.sample(RING, 3))
    clues = [
        f"count + {one} + {two}",
        f"count - {one}",
        f"abs(count - 2 * ({one} + {two} + {three}))",
        f"(count + {one}) % {chance.randint(3, 5)}",
        f"min(count, {chance.randint(3, 5)})",
        f"{{count, count + {chance.randint(2, 3)}}}",
        f"sorted(({one} + {two} + {three}, count - {one} - {two} - {three}))",
        f"count + x * ({one} + {two})",
    ]
    # Each kind of clue has its turn, so that a few seeds already make a fair sample.
    lines = ["format: 1", f"name: random-{seed}", "period: 2x1", f"clue: {clues[seed % len(clues)]}"]
    if chance.random() < 0.5:
        lines.append(
            "forbid: mine(0,0) and mine({},{}) and mine({},{})".format(*chain(*chance.sample(RING, 2)))
        )
    return parse_rules("\n".join(lines))


def cpu_seconds() -> float:
    """Those of this process and of its workers that have ended."""
    return sum(os.times()[:4])


def measure(rule: Rule, args: argparse.Namespace) -> float:
    """Print a row of the table. Returns the CPU seconds, or infinity if nothing is proved."""
    name, started = rule.grid.name if rule.is_plain else rule.name, cpu_seconds()
    try:
        report = prove(rules=rule, search=True, seconds=args.seconds, jobs=args.jobs, effort=args.effort)
    except LimitError as error:
        print(f"| {name} | | {error.cause} | {cpu_seconds() - started:.0f} |", flush=True)
        return math.inf
    spent, frame = cpu_seconds() - started, report.tile_set.frame
    proved = sum(report.theorems.values())
    print(f"| {name} | {frame.width}x{frame.height} | {proved} | {spent:.0f} |", flush=True)
    return spent


def variants(part: str, seeds: range) -> list[Rule]:
    if part == "random":
        return [plain_rule(random_grid(seed)) for seed in seeds]
    if part == "random-rules":
        return [*map(random_rule, seeds)]
    names = BUILT_IN if part == "built-in" else [part]
    return [rule_named(grid=name) if name in BUILT_IN_GRIDS else rule_named(name) for name in names]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["built-in", "random", "random-rules"])
    parser.add_argument("--seeds", type=int, default=10, help="of each random part")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--effort", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=900, help="the time limit of each search")
    args = parser.parse_args()
    print("| variant | tile | theorems | CPU seconds |\n|---|---|---|---|")
    times = {part: [measure(rule, args) for rule in variants(part, range(args.seeds))] for part in args.parts}
    for part, spent in times.items():
        proved = sum(map(math.isfinite, spent))
        print(f"\n{part}: {proved} of {len(spent)} proved, in {median(spent):.0f} CPU seconds at the median")
    print(f"\npeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    return int(any(median(spent) > TARGET_SECONDS for spent in times.values()))


if __name__ == "__main__":
    sys.exit(main())
