"""Press Ctrl-C at step after step of an `ordered_map`, and print how each run ends. Run as a script."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from contextlib import closing
from itertools import count, repeat

from minesmith.support.parallel import ordered_map


def ending(step):
    """How taking a result ends with Ctrl-C at that call or return. None if it has fewer steps."""
    parent, steps = os.getpid(), count(1)

    def press(_frame, event, _argument):
        if os.getpid() == parent and event in ("call", "c_return") and next(steps) == step:
            signal.raise_signal(signal.SIGINT)

    try:
        with closing(ordered_map(time.sleep, repeat(0.002), jobs=2)) as results:
            sys.setprofile(press)
            next(results)
            sys.setprofile(None)
    except KeyboardInterrupt:
        return "workers left" if multiprocessing.active_children() else "interrupted"
    return "lost" if next(steps) > step else None


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Python drops an exception that is raised while it collects the pool of an earlier run.
    gc.disable()
    list(ordered_map(abs, [1], jobs=2))
    for step in count(1, 3):
        if (outcome := ending(step)) is None:
            break
        print(outcome, flush=True)
