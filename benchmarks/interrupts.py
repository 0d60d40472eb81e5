"""Interrupt a gadget search twice in one process, as in a notebook, and count the clean endings.

    python benchmarks/interrupts.py [--processes 200]

Each search must end in KeyboardInterrupt, and each process must then exit normally.
"""

import argparse
import multiprocessing
import os
import random
import signal
import statistics
import sys
import time
from multiprocessing.connection import Connection

import minesmith


def search_twice(parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(2):
        try:
            parent.send("searching")
            minesmith.find_gadget("xor", grid="tri", balanced=True, compose=False)
        except KeyboardInterrupt:
            parent.send("interrupted")


def interrupt_twice(chance: random.Random) -> list[float] | None:
    """The seconds that each interrupt took to act, or None if the process ended badly."""
    child, parent = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=search_twice, args=(parent,))
    process.start()
    parent.close()
    delays = []
    try:
        for _ in range(2):
            child.recv()
            time.sleep(chance.uniform(0.02, 0.5))
            sent = time.monotonic()
            os.kill(process.pid, signal.SIGINT)
            if not child.poll(30) or child.recv() != "interrupted":
                return None
            delays.append(time.monotonic() - sent)
        process.join(30)
        return delays if process.exitcode == 0 else None
    except EOFError:
        return None
    finally:
        process.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--processes", type=int, default=200)
    count, chance = parser.parse_args().processes, random.Random(0)
    # Loaded once here, so that the interrupts fall in the search.
    minesmith.find_gadget("wire")
    clean = [delays for _ in range(count) if (delays := interrupt_twice(chance))]
    print(f"{len(clean)} of {count} double interrupts ended in KeyboardInterrupt")
    if every := [delay for delays in clean for delay in delays]:
        print(f"delay: median {statistics.median(every):.3f} s, longest {max(every):.3f} s")
    return int(len(clean) < count)


if __name__ == "__main__":
    sys.exit(main())
