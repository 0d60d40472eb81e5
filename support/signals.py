"""Signals that end the process, where they must wait or must tidy up first."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterable, Iterator

# Python turns Ctrl-C into an exception. These end it without running any `finally`.
_TERMINATING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def on_main_thread() -> bool:
    """Whether this is the one thread that may set signal handlers."""
    return threading.current_thread() is threading.main_thread()


@contextlib.contextmanager
def signals_deferred(numbers: Iterable[int] = (signal.SIGINT, *_TERMINATING)) -> Iterator[None]:
    """Hold back signals until the block ends: by default Ctrl-C, SIGTERM and SIGHUP."""
    received: list[int] = []
    try:
        with _handled(numbers, received.append):
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextlib.contextmanager
def cleaned_up(clean: Callable[[], None]) -> Iterator[None]:
    """Call `clean` however the block ends, even if SIGTERM or SIGHUP ends the process."""

    def terminate(number: int) -> None:
        clean()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with _handled([one for one in _TERMINATING if signal.getsignal(one) == signal.SIG_DFL], terminate):
        try:
            yield
        finally:
            clean()


@contextlib.contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int], None]) -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        for number in numbers if on_main_thread() else ():
            previous = signal.signal(number, lambda received, _frame: handler(received))
            restore.callback(signal.signal, number, previous)
        yield
