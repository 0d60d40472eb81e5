"""An ordered map over local processes or a Dask cluster. Results do not depend on which is used."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from minesmith.support.errors import InputError, LimitError

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 2
_CONNECT_SECONDS = 10


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """`map`, run in `jobs` processes, or on the Dask scheduler at an address.

    Items are drawn a few ahead of the results, so they may be endless. Closing the generator, or Ctrl-C,
    ends the work in hand. The function, items and results must be picklable.

    >>> list(ordered_map(abs, [-1, 2]))
    [1, 2]
    """
    if jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    if jobs == 1 and scheduler is None:
        yield from map(function, items)
        return
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as (executor, workers):
        rest, running = iter(items), deque[Any]()
        while True:
            wanted = _AHEAD * workers() - len(running)
            running.extend(executor.submit(function, item) for item in islice(rest, max(wanted, 0)))
            if not running:
                return
            yield running.popleft().result()


_Workers = Iterator[tuple[Any, Callable[[], int]]]


@contextmanager
def _processes(jobs: int) -> _Workers:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        yield pool, lambda: jobs
    except BrokenProcessPool:
        raise LimitError("a worker process died, perhaps for lack of memory") from None
    finally:
        # Before Python 3.14 the pool has no public way to end running tasks.
        for process in list(pool._processes.values()):
            process.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Make this process end when its parent does, and not before."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # The terminal sends Ctrl-C to every worker too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> _Workers:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'minesmith[dask]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
        except KilledWorker:
            raise LimitError("a worker process died, perhaps for lack of memory") from None
