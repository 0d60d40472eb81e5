"""An ordered map over local processes or a Dask cluster. Results do not depend on which is used."""

import logging
import math
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from minesmith.support.errors import InputError, LimitError
from minesmith.support.progress import Progress
from minesmith.support.signals import signals_deferred

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 2
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2

# A KeyboardInterrupt inside a pool or a future can be lost, or leave a lock held or a worker running.
_uninterrupted = partial(signals_deferred, [signal.SIGINT])


class _Workers(NamedTuple):
    """How to start a task, which gives its future, and how many workers there are now."""

    submit: Callable[..., Any]
    size: Callable[[], int]


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    deadline: float = math.inf,
) -> Generator[Result, None, None]:
    """`map`, run in `jobs` processes, or on the Dask scheduler at an address.

    Items are drawn a few ahead of the results, so they may be endless. Closing the generator, or Ctrl-C,
    ends the work in hand. The function, items and results must be picklable. Waiting for a worker ends with
    TimeoutError once `time.time()` passes the deadline.

    >>> list(ordered_map(abs, [-1, 2]))
    [1, 2]
    """
    if jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    if jobs == 1 and scheduler is None:
        yield from map(function, items)
        return
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as workers:
        rest, running = iter(items), deque[Any]()
        while True:
            wanted = _AHEAD * max(workers.size(), 1) - len(running)
            for item in islice(rest, max(wanted, 0)):
                with _uninterrupted():
                    running.append(workers.submit(function, item))
            if not running:
                return
            _wait_for(running[0], workers, deadline)
            yield running.popleft().result()


def _wait_for(future: Any, workers: _Workers, deadline: float) -> None:
    progress = Progress("waiting", interval=10)
    while not _is_done_soon(future):
        if time.time() > deadline:
            raise TimeoutError
        if not workers.size():
            progress.update("the cluster has no worker")


def _is_done_soon(future: Any) -> bool:
    with _uninterrupted():
        with suppress(TimeoutError):
            future.exception(timeout=_POLL_SECONDS)
        return bool(future.done())


@contextmanager
def _processes(jobs: int) -> Iterator[_Workers]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    with _uninterrupted():
        pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        yield _Workers(pool.submit, lambda: jobs)
    except BrokenProcessPool:
        raise LimitError("a worker process died, perhaps for lack of memory") from None
    finally:
        with _uninterrupted():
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
def _cluster(address: str) -> Iterator[_Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'minesmith[dask]'") from None
    # The client logs tracebacks when it loses its scheduler, which is reported here in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    stopped = LimitError(f"the Dask scheduler at {address} has stopped")

    def size() -> int:
        if client.status != "running":
            raise stopped
        try:
            return sum(client.nthreads(callback_timeout=_CONNECT_SECONDS).values())
        except OSError:
            raise stopped from None

    with client:
        try:
            yield _Workers(partial(client.submit, pure=False), size)
        except KilledWorker:
            raise LimitError("a worker process died, perhaps for lack of memory") from None
        except CancelledError:
            raise stopped from None
