"""Atomic writes: a failure leaves earlier files whole, and no partial one."""

import contextlib
import gzip
import os
import secrets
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
    path: PathLike = ""
    try:
        for path, content in contents.items():
            check_writable(path)
            data = content.encode() if isinstance(content, str) else content
            if os.fspath(path).lower().endswith(".gz"):
                data = gzip.compress(data, compresslevel=6, mtime=0)
            if os.path.exists(path) and not os.path.isfile(path):
                # A device or a pipe must be written to, not replaced.
                Path(path).write_bytes(data)
                continue
            target = Path(os.path.realpath(path))
            staged[target] = target.with_name(f".minesmith-{secrets.token_hex(6)}.tmp")
            with open(staged[target], "xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        with _interrupts_deferred():
            for path, temporary in staged.items():
                os.replace(temporary, path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", os.fspath(path)) from None
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def check_writable(path: PathLike) -> None:
    """Refuse an output name that cannot work, so that long work need not end in that."""
    if os.path.isdir(path):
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
