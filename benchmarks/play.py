"""Best play: the published values, the time targets, and generated boards against the theorems."""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from minesmith.circuits.formula import Formula
from minesmith.circuits.source import read_source
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import GRIDS
from minesmith.reductions.reduce import reduce
from minesmith.solver.play.best import play
from minesmith.verifier.verify import verify

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "helpers"))
from theorems import HALF, pp_win, pspace_win, random_circuit, random_formula, variants  # noqa: E402

MOST_LAYOUTS = 1 << 16
E, A = "exists", "forall"
ORDINARY = [
    ("4x4x4\n" + "HHHH\n" * 4, Fraction(961, 1820), 3),
    ("5x4x5\nHHHHH\nH1HHH\nH3HHH\nHHHHH", Fraction(285, 360), 3),
]
# Each has 2^16 layouts: the most guesses, the most alternation, and the most shares to a guess.
LARGE = [(E,) * 8, (A, A, A, A, E, A, E, A, E, A), (E, E, A, A, A, A, A, A)]
PLAYED = {
    "qdimacs/true.qdimacs": Fraction(1),
    "qdimacs/false.qdimacs": Fraction(1, 2),
    "qdimacs/test_sat.qdimacs": Fraction(1, 4),
    "qdimacs/rareqs_paper_example.qdimacs": Fraction(3, 64),
    "sdimacs/r.sdimacs": (1 + Fraction(98, 125)) / 2,
    "sdimacs/er.sdimacs": (1 + Fraction(7, 10)) / 4,
}
TOO_LARGE_TO_PLAY = ["qdimacs/pec_adder_sat.qdimacs", "sdimacs/SC-1.sdimacs"]


def report(name: str, ok: bool, started: float, detail: str, target: float = float("inf")) -> bool:
    seconds = time.process_time() - started
    verdict = "WRONG" if not ok else "SLOW" if seconds > target else "ok"
    print(f"{verdict:5} {seconds:7.2f} s  {name}: {detail}", flush=True)
    return verdict == "ok"


def timed(name: str, board: Any, win: Fraction, target: float = float("inf")) -> bool:
    started = time.process_time()
    result = play(board)
    detail = f"{board.width}x{board.height}, {result.layouts} layouts, win {result.win}"
    return report(name, result.win == win, started, detail, target)


def speed(grid: str, _data: Path | None) -> Iterator[bool]:
    for text, win, target in ORDINARY if grid == "square" else ():
        yield timed(text.split()[0], parse_board(text), win, target)
    for kinds in LARGE:
        formula = random_formula(random.Random(1), kinds)
        name = f"{grid} {''.join(kind[0] for kind in kinds)}"
        yield timed(name, reduce("pspace", formula, grid=grid).board, pspace_win(formula), 60)


def public(grid: str, data: Path | None) -> Iterator[bool]:
    if data is None:
        return
    for name, win in PLAYED.items():
        yield timed(
            f"{grid} {name}", reduce("pspace", read_source(data / "data" / name), grid=grid).board, win
        )
    for name in TOO_LARGE_TO_PLAY:
        started = time.process_time()
        built = reduce("pspace", read_source(data / "data" / name), grid=grid)
        detail = f"{built.board.width}x{built.board.height}, built and verified by structure"
        yield report(f"{grid} {name}", verify(built).ok, started, detail)


def layout_count(formula: Formula, predict: bool = False, switch: bool = False) -> int:
    """A coin a/b after k choices has b values, and k - 1 more free shares of each bit."""
    chances = [None if kind == E else chance for kind, _, chance in formula.prefix]
    chances = [None] * (predict + switch) + chances + [HALF] * switch
    coins = [(chance.denominator, chances[:at].count(None)) for at, chance in enumerate(chances) if chance]
    shares = sum((size - 1).bit_length() * max(holders - 1, 0) for size, holders in coins)
    return prod(size for size, _ in coins) << shares + max(2 * chances.count(None), 1)


def pp_cases(chance: random.Random) -> Iterator[tuple[Any, dict[str, bool], Fraction, int]]:
    for inputs in [*range(11)] * 3:
        circuit = random_circuit(chance, inputs)
        yield circuit, {}, pp_win(circuit), 1 << inputs


def pspace_cases(chance: random.Random) -> Iterator[tuple[Any, dict[str, bool], Fraction, int]]:
    """Every prefix of up to four variables, as a QBF or with coins of 1/2, 1/3 and 1/4, in each variant."""
    alphabets = [(E, A), (E, HALF, Fraction(1, 3), Fraction(1, 4))]
    prefixes = (
        kinds for letters in alphabets for size in range(5) for kinds in product(letters, repeat=size)
    )
    for kinds in dict.fromkeys(prefixes):
        formula = random_formula(chance, kinds)
        for options in variants(kinds):
            if (count := layout_count(formula, **options)) <= MOST_LAYOUTS:
                yield formula, options, pspace_win(formula, **options), count


def theorems(grid: str, _data: Path | None) -> Iterator[bool]:
    for kind, cases in (("pp", pp_cases), ("pspace", pspace_cases)):
        started, agreed = time.process_time(), []
        for source, options, win, count in cases(random.Random(grid)):
            result = play(reduce(kind, source, grid=grid, **options).board)
            agreed.append((result.win, result.layouts) == (win, count))
            if not agreed[-1]:
                print(
                    f"{source} {options}: played {result.win} on {result.layouts}, expected {win} on {count}"
                )
        yield report(f"{grid} {kind}", all(agreed), started, f"{sum(agreed)} of {len(agreed)} boards agree")


def main() -> int:
    parts = {part.__name__: part for part in (speed, public, theorems)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, metavar="DIR", help="the folder of public inputs")
    parser.add_argument("--grid", choices=GRIDS, action="append", help="default: all")
    parser.add_argument("--part", choices=parts, action="append", help="default: all")
    args = parser.parse_args()
    runs = product(args.part or parts, args.grid or GRIDS)
    failures = sum(not ok for part, grid in runs for ok in parts[part](grid, args.data))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
