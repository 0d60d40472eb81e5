"""Time, memory and size of certificates for public circuits."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from minesmith import reduce, save
from minesmith.grids.grid_file import GRIDS

INPUTS = {
    "cnf/hole6.cnf": "np",
    "sdimacs/SC-1.sdimacs": "pspace",
    "bench/c432.bench": "count",
    "bench/c880.bench": "count",
    "bench/c1908.bench": "count",
    "bench/c6288.bench": "count",
}


def measured(*words: str | Path) -> str:
    """The CPU seconds and peak megabytes of a run of Python, which must succeed."""
    process = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {words}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss >> 10:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--grid", choices=GRIDS, default="square")
    parser.add_argument("--only", default="", help="run the inputs whose names hold this text")
    args = parser.parse_args()
    print("| input | cells | certificate, MB | `certify`, s | peak MB | `check.py`, s | peak MB |")
    print("|---" * 7 + "|")
    for name in (name for name in INPUTS if args.only in name):
        with tempfile.TemporaryDirectory() as folder:
            board, proof = Path(folder, "board.mine"), Path(folder, "proof")
            built = reduce(INPUTS[name], args.data / "data" / name, grid=args.grid, effort=0)
            save(built, board)
            certifying = measured("-m", "minesmith", "certify", board, "-o", proof)
            checking = measured("-I", "-S", proof / "check.py", proof)
            size = f"{built.board.cells.size:,} | {(proof / 'certificate.txt').stat().st_size / 1e6:.1f}"
            print(f"| {Path(name).stem} | {size} | {certifying} | {checking} |", flush=True)


if __name__ == "__main__":
    main()
