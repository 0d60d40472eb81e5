"""The solver's speed and memory targets, with ms-toollib beside it. Exits 1 if one is missed.

Times are seconds of CPU. Each starts from a board in memory and ends with every covered cell's Fraction.
"""

import argparse
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median, quantiles

import numpy as np
from timing import timed

from minesmith.circuits.readers.dimacs import parse_dimacs
from minesmith.circuits.source import read_source
from minesmith.grids.board import Board
from minesmith.grids.board_file import read_board
from minesmith.grids.grid_file import GRIDS, SQUARE
from minesmith.grids.rule import COVERED
from minesmith.grids.rules.named import built_in_rules
from minesmith.reductions.reduce import reduce
from minesmith.solver.games.generate import generate
from minesmith.solver.hint import hint
from minesmith.solver.solve import solve

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "helpers"))
from positions import scattered  # noqa: E402

Result = tuple[bool, str]

REPEATS = 3
PUZZLE_MINES = {"alike": 50, "antiknight": 26, "apart": 26, "dual": 30, "horizontal": 30}
GENERATED = [
    ("np", "data/cnf/uf50-01.cnf", "tri", 24),
    ("count", "data/bench/c1908.bench", "tri", 2**33),
    *(("np", "data/cnf/uf20-01.cnf", grid, 8) for grid in GRIDS),
    ("count", "data/bench/c432.bench", "hex", 2**36),
    ("count", "data/bench/c880.bench", "square", 2**60),
]


def all_probabilities(board: Board) -> tuple[int, list[Fraction]]:
    solution = solve(board, seconds=None)
    return solution.layouts, list(solution.probabilities.values())


def _measure(board: Board) -> tuple[float, int, int, bool]:
    seconds, (layouts, chances) = timed(partial(all_probabilities, board))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    # Over one denominator, since adding thousands of long Fractions would take longer than solving.
    mined = sum(cells * p.numerator * (layouts // p.denominator) for p, cells in Counter(chances).items())
    flags = int(np.count_nonzero(board.cells > COVERED))
    return seconds, megabytes, layouts, mined == layouts * (board.mines - flags)


def in_new_process(
    name: str, board: Board, limit: float = float("inf"), layouts: int | None = None
) -> Result:
    """The time includes loading SciPy and FLINT, and the memory is the whole process's peak."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        seconds, megabytes, found, exact_sum = pool.submit(_measure, board).result()
    ok = exact_sum and seconds < limit and megabytes < 2000 and layouts in (None, found)
    size = f"{found:,}" if found < 1 << 64 else f"2^{found.bit_length() - 1} or more"
    return ok, f"{name}: {board.cells.size:,} cells, {size} layouts, {seconds:.2f} s, {megabytes} MB"


def expert(data: Path) -> Iterator[Result]:
    import ms_toollib

    ours, theirs, error = [], [], 0.0
    for path in sorted(data.glob("positions/expert_*.mine")):
        board = read_board(path)
        rows = np.where(board.cells >= COVERED, 10, board.cells).tolist()
        runs = [timed(partial(all_probabilities, board)) for _ in range(REPEATS)]
        peer = [timed(partial(ms_toollib.cal_probability_onboard, rows, board.mines)) for _ in range(REPEATS)]
        ours.append(1000 * median(seconds for seconds, _ in runs))
        theirs.append(1000 * median(seconds for seconds, _ in peer))
        floats = np.array(peer[0][1][0])[board.cells == COVERED]
        error = max(error, np.abs(floats - np.array(runs[0][1][1], float)).max())
    yield error < 1e-9, f"{len(ours)} Expert positions: the largest difference from ms-toollib is {error:.1e}"
    for name, times in (("ms-toollib", theirs), ("minesmith", ours)):
        ok = times is theirs or (2 * median(ours) <= median(theirs) and max(ours) < max(theirs))
        figures = f"median {median(times):.2f}, 95th percentile {quantiles(times, n=20)[-1]:.2f}"
        yield ok, f"{name}: {figures}, worst {max(times):.2f} ms"


def wide(data: Path) -> Iterator[Result]:
    for path in sorted(data.glob("positions/wide_*.mine")):
        yield in_new_process(path.stem, read_board(path), 20)


def growth(_: Path) -> Iterator[Result]:
    for side in (100, 141, 224, 316):
        yield in_new_process(f"{side}x{side}", scattered(SQUARE, side, side, 1, 0.2, 0.25)[0])


def generated(data: Path) -> Iterator[Result]:
    for kind, name, grid, layouts in GENERATED:
        board = reduce(kind, read_source(data / name), grid=grid).board
        yield in_new_process(f"{kind} {name} {grid}", board, 5, layouts)


def million(_: Path) -> Iterator[Result]:
    """A random 3-SAT formula that "all true" satisfies. Its board is mostly crossovers."""
    chance, variables = Random(1), 92
    clauses = []
    while len(clauses) < 7 * variables:
        clause = [v * chance.choice((1, -1)) for v in chance.sample(range(1, variables + 1), 3)]
        if max(clause) > 0:
            clauses.append("{} {} {} 0\n".format(*clause))
    formula = parse_dimacs(f"p cnf {variables} {len(clauses)}\n{''.join(clauses)}", "random")
    yield in_new_process(f"np random 3-SAT, {variables} variables", reduce("np", formula).board, 5)


def no_guess(_: Path) -> Iterator[Result]:
    for grid in GRIDS:
        times = [timed(partial(generate, "expert", grid=grid, seed=s, no_guess=True))[0] for s in range(21)]
        yield (
            median(times) < 2,
            f"no-guess Expert, {grid}: median {median(times):.3f}, worst {max(times):.3f} s",
        )


def rules(_: Path) -> Iterator[Result]:
    """No-guess 10x10 puzzles at their first move, when most cells are still covered."""
    worst = {}
    for name in built_in_rules():
        size = (10, 10, PUZZLE_MINES.get(name, 40))
        boards = [generate(size, rules=name, seed=seed, no_guess=True).board for seed in range(3)]
        worst[name] = max(
            timed(partial(ask, board))[0] for ask in (all_probabilities, hint) for board in boards
        )
    slowest = ", ".join(
        f"{name} {worst[name]:.2f}" for name in sorted(worst, key=worst.get, reverse=True)[:3]
    )
    yield max(worst.values()) < 1, f"three 10x10 puzzles for each rule, solved or hinted: slowest {slowest} s"


def main() -> int:
    parts = {part.__name__: part for part in (expert, wide, growth, generated, million, no_guess, rules)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds positions/, circuits/ and data/")
    parser.add_argument("--part", choices=parts, action="append")
    args = parser.parse_args()
    missed = 0
    for name in args.part or parts:
        for ok, line in parts[name](args.data):
            print("ok    " if ok else "MISSED", line, flush=True)
            missed += not ok
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
