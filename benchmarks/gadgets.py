"""The gadget workbench: the checker on published patterns, the search's time targets, and the catalogue.

python benchmarks/gadgets.py --data DIR [check] [find] [hard] [smallest] [catalogue]
"""

import argparse
import contextlib
import io
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from minesmith.cli import main as command
from minesmith.finding import find_gadget
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, read_gadget
from minesmith.grids.grid_file import GRIDS

PUBLISHED = {"minesweeper_kaye_wire": 2, "minesweeper_kaye_splitter": 131_072, "minethegap-and-lr": 5}
# A line of the report, and whether its target was met.
Results = Iterator[tuple[str, bool]]


def since(started: float) -> float:
    return time.process_time() - started


def check(data: Path) -> Results:
    for name, layouts in PUBLISHED.items():
        started = time.process_time()
        report = check_gadget(read_gadget(data / "data" / "minesweeper" / f"{name}.txt"))
        yield f"{report!r}: {report.layouts:,} layouts, {since(started):.2f} s", report.layouts == layouts
    for grid in GRIDS:
        started = time.process_time()
        gadgets = catalogue(grid, variants=True).values()
        reading, started = since(started), time.process_time()
        right = all(check_gadget(gadget, unfolding=False) for gadget in gadgets)
        yield (
            f"{grid}: {len(gadgets)} gadgets read in {reading:.2f} s, checked in {since(started):.2f} s",
            right,
        )
        gadget = find_gadget("h = a ^ b ^ c ^ d ^ e ^ f ^ g", grid=grid).gadget
        assert gadget is not None
        cells, started = len(gadget.numbers) + len(gadget.flags) + len(gadget.covered), time.process_time()
        report = check_gadget(gadget)
        yield (
            f"{grid}: {cells:,} cells and {report.layouts} rows checked in {since(started):.2f} s",
            report.ok,
        )


def searches(names: tuple[str, ...], target: float) -> Results:
    for name, grid in product(names, GRIDS):
        started = time.process_time()
        found = find_gadget(name, grid=grid)
        seconds = since(started)
        yield f"{name}, {grid}: {seconds:.1f} s; {found.statement}", bool(found.gadget) and seconds < target


def smallest() -> Results:
    """The smallest of each principal gadget on the square grid, in a box of up to 5x5."""
    for name in ("terminal", "constant", "inverter", "curve", "splitter", "junction", "and", "peek"):
        found = find_gadget(name, size=5, smallest=True, seconds=40)
        best = found.statement.partition(";")[0]
        yield f"{name}: {best}; lower bound {found.lower_bound} ({found.outcome})", True


def recorded_commands() -> Results:
    """Each catalogue gadget that a search found must come back from its command."""
    for grid in GRIDS:
        started, same = time.process_time(), 0
        for name, gadget in catalogue(grid, variants=True).items():
            program, *words = shlex.split(gadget.notes["found"])
            if program == "minesmith":
                with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
                    path = Path(folder, f"{name}.gadget")
                    expected = gadget_text(replace(gadget, notes={"found": gadget.notes["found"]}))
                    again = command([*words, "-o", str(path)]) == 0 and path.read_text() == expected
                same += again
                if not again:
                    yield f"{grid} {name}: its command gives another gadget", False
        yield f"{grid}: {same} gadgets found again in {since(started):.0f} s", True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of public inputs")
    parser.add_argument("parts", nargs="*", help="default: all")
    args = parser.parse_args()
    parts = {
        "check": check(args.data),
        "find": searches(("splitter", "junction", "peek"), 30),
        "hard": searches(("majority", "mux"), 600),
        "smallest": smallest(),
        "catalogue": recorded_commands(),
    }
    missed = 0
    for part in args.parts or parts:
        for line, met in parts[part]:
            print(line if met else f"{line}  MISSED", flush=True)
            missed += not met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
