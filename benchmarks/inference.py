"""Inference and solvable boards of public formulas: built, verified and answered. Exits 1 on a miss.

Times are seconds of CPU. The provable cells of each inference board must be listed in under a minute.
"""

import argparse
import sys
from functools import partial
from itertools import product
from pathlib import Path

from timing import timed

import minesmith
from minesmith.grids.grid_file import GRIDS

SATISFIABLE = {"uf20-01": True, "hole6": False, "uf50-01": True, "uuf50-01": False}
SECONDS = 60


def is_answered_rightly(built: minesmith.Construction, satisfiable: bool) -> bool:
    if built.hidden_layout is not None:
        return minesmith.solvable(built.board, built.hidden_layout, seconds=None).won != satisfiable
    found = minesmith.provable(built.board, seconds=None)
    return not found.safe + found.mines if satisfiable else built.manifest.target in found.safe


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds data/cnf/")
    parser.add_argument("--kind", choices=("inference", "solvable"), action="append")
    parser.add_argument("--formula", choices=SATISFIABLE, action="append")
    parser.add_argument("--grid", choices=GRIDS, action="append", help="default: square")
    args = parser.parse_args()
    missed = 0
    for kind, name, grid in product(
        args.kind or ("inference", "solvable"), args.formula or SATISFIABLE, args.grid or ["square"]
    ):
        path = args.data / "data" / "cnf" / f"{name}.cnf"
        building, built = timed(partial(minesmith.reduce, kind, path, grid=grid))
        verifying, report = timed(partial(minesmith.verify, built, against=path))
        answering, right = timed(partial(is_answered_rightly, built, SATISFIABLE[name]))
        ok = report.ok and right and answering < SECONDS
        missed += not ok
        print(
            "ok    " if ok else "MISSED",
            f"{kind} {name} {grid}: {built.board.cells.size:,} cells, built in {building:.1f} s,",
            f"verified in {verifying:.1f} s, answered in {answering:.1f} s",
            flush=True,
        )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
