"""Atomic writes: a failure leaves earlier files whole, and no partial one."""

import contextlib
import gzip
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike


def write_file(path: PathLike, content: bytes | str) -> None:
    """Write one file, packed if its name ends in `.gz`."""
    write_files({path: content})


def write_files(contents: Mapping[PathLike, bytes | str]) -> None:
    """Write files that belong together. None is replaced until all are on the disk."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            check_writable(path)
            with failures_named(path):
                _stage(path, content.encode() if isinstance(content, str) else content, staged)
        with _interrupts_deferred():
            for target, temporary in staged.items():
                with failures_named(target):
                    os.replace(temporary, target)
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def _stage(path: PathLike, data: bytes, staged: dict[Path, Path]) -> None:
    """Put the data in a temporary file beside its target, and note that in `staged`."""
    if os.fspath(path).lower().endswith(".gz"):
        data = gzip.compress(data, compresslevel=6, mtime=0)
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must be written to, not replaced.
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    if target in staged:
        raise InputError("cannot write two outputs to one file", os.fspath(path))
    staged[target] = target.with_name(f".minesmith-{secrets.token_hex(6)}.tmp")
    with open(staged[target], "xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    # A new file has no mode to keep, and some file systems have no modes at all.
    with contextlib.suppress(OSError):
        shutil.copymode(target, staged[target])


@contextlib.contextmanager
def failures_named(path: PathLike) -> Iterator[None]:
    """Report a failed write as an InputError about `path`. A closed pipe is no fault, and passes."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", os.fspath(path)) from None


def check_writable(path: PathLike) -> None:
    """Refuse an output name that cannot work, so that long work need not end in that."""
    if os.fspath(path) in ("", "-"):
        raise InputError(f"cannot write to {os.fspath(path)!r}: give a file's name")
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError("cannot write: it is a folder", os.fspath(path))
    if not Path(path).parent.is_dir():
        raise InputError(f"cannot write: no such folder {Path(path).parent}", os.fspath(path))


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Ctrl-C between two renames would pair a new board with an old manifest."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if received:
        raise KeyboardInterrupt
