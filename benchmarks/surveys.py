"""Surveys: rebuilding the atlas from the shipped sets, and a local Dask cluster of one worker against two.

The clusters are timed by the clock, so the machine should have two idle cores.
"""

import tempfile
import time
from pathlib import Path

from timing import timed

import minesmith

# Pairs that no shipped set serves, so that each is searched for.
SEARCHED = [
    f"{clues}+{mines}+beside" for clues in ("multiple", "liar", "pair") for mines in ("quad", "flowers")
]


def on_cluster(workers, folder):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local:
        started = time.monotonic()
        minesmith.survey(SEARCHED, folder, scheduler=local.scheduler_address)
        return time.monotonic() - started


def main():
    with tempfile.TemporaryDirectory() as name:
        for title, variants in (("numbers", ["numbers"]), ("rules", [])):
            seconds, atlas = timed(lambda: minesmith.survey(variants, Path(name, title), effort=0))  # noqa: B023
            print(f"{title}: {atlas} in {seconds:.0f} s", flush=True)
        one, two = (on_cluster(workers, Path(name, str(workers))) for workers in (1, 2))
        is_same = Path(name, "1", "atlas.json").read_bytes() == Path(name, "2", "atlas.json").read_bytes()
        print(f"{len(SEARCHED)} searches, by the clock: {one:.0f} s on one worker, {two:.0f} s on two")
        print(f"ratio {two / one:.2f}; the atlases are {'the same' if is_same else 'DIFFERENT'}")


if __name__ == "__main__":
    main()
