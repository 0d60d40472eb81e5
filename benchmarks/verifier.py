"""Time and memory of `verify` on public circuits, and the time of unfolding alone."""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from minesmith.grids.grid_file import GRIDS
from minesmith.manifests.manifest_file import load, save
from minesmith.reductions.reduce import reduce
from minesmith.solver.unfold.unfold import unfold
from minesmith.verifier.verify import verify

INPUTS = {
    "cnf/uf20-01.cnf": "np",
    "bench/c432.bench": "count",
    "bench/c880.bench": "count",
    "bench/c1908.bench": "count",
    "bench/c6288.bench": "count",
    "bench/c7552.bench": "count",
    "qdimacs/pec_adder_sat.qdimacs": "pspace",
    "sdimacs/SC-1.sdimacs": "pspace",
}


def build(kind: str, source: Path, board: Path, options: dict[str, Any]) -> None:
    save(reduce(kind, source, effort=0, **options), board)


def measure(board: Path) -> str:
    started = time.process_time()
    construction = load(board)
    report = verify(construction)
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    if not report:
        raise SystemExit(report.statement)
    cells, parts = construction.board.cells.size, len(construction.manifest.parts)
    row = f"{cells:,} | {parts:,} | {seconds:.1f} | {megabytes:,}"
    if construction.manifest.start is not None:
        started = time.process_time()
        unfold(construction.board, construction.manifest.start)
        row += f" (unfolding alone: {time.process_time() - started:.1f} s)"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--grid", choices=GRIDS, default="square")
    parser.add_argument("--one-click", action="store_true")
    parser.add_argument("--only", default="", help="run the inputs whose names hold this text")
    args = parser.parse_args()
    options = {"grid": args.grid, "one_click": args.one_click}
    print("| input | cells | parts | CPU seconds | peak MB |\n|---|---|---|---|---|")
    # A process for each task, so that the peak is the verifier's own.
    with (
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        tempfile.TemporaryDirectory() as folder,
    ):
        board = Path(folder, "board.mine.gz")
        for name, kind in INPUTS.items():
            if args.only in name:
                pool.submit(build, kind, args.data / "data" / name, board, options).result()
                print(f"| {Path(name).stem} | {pool.submit(measure, board).result()} |", flush=True)


if __name__ == "__main__":
    main()
