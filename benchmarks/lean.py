"""`lake build` from nothing, library included, for each shipped tile set. It needs Lean on the PATH.

python benchmarks/lean.py [SET...]
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from minesmith.lean.proof import prove_in_lean
from minesmith.tiles.files import read_tiles
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.shipped import SETS

SECONDS, MEGABYTES = 300, 4096


def measure(name: str) -> bool:
    """Print a set's row, and say whether it meets the targets. The memory is the largest process's."""
    report = check_tiles(with_images(read_tiles(SETS / name)))
    started = time.monotonic()
    accepted = prove_in_lean(report).accepted
    wall, cpu = time.monotonic() - started, sum(os.times()[2:4])
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    print(f"| {name} | {', '.join(accepted)} | {cpu:.0f} | {wall:.0f} | {megabytes} |", flush=True)
    is_whole = len(accepted) == sum(report.theorems.values()) > 0
    return is_whole and min(cpu, wall) < SECONDS and megabytes < MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", nargs="*", default=sorted(folder.name for folder in SETS.iterdir()))
    names = parser.parse_args().sets
    print("| set | accepted | CPU seconds | wall seconds | MB |\n|---|---|---|---|---|", flush=True)
    # A process for each set, since the peak of memory cannot be reset.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return int(not all(list(pool.map(measure, names))))


if __name__ == "__main__":
    sys.exit(main())
