"""Atomic writes: a failure leaves earlier files whole, and no partial one."""

import contextlib
import gzip
import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from minesmith.support.errors import InputError
from minesmith.support.inputs import note_output, note_written
from minesmith.support.reading import PathLike
from minesmith.support.signals import cleaned_up, signals_deferred


def write_file(path: PathLike, content: bytes | str, kinds: Collection[str] = ()) -> None:
    """Write one file, packed if its name ends in `.gz`."""
    write_files({path: content}, kinds)


def write_files(contents: Mapping[PathLike, bytes | str], kinds: Collection[str] = ()) -> None:
    """Write files that belong together. None is replaced until all are on the disk.

    A file that the program has read is replaced only if it was read as one of these `kinds`.
    """
    staged: dict[Path, Path] = {}

    def remove_temporaries() -> None:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()

    with cleaned_up(remove_temporaries):
        for path, content in contents.items():
            check_writable(path, kinds)
            with failures_named(path):
                _stage(path, content.encode() if isinstance(content, str) else content, staged)
        # A signal between two renames would pair a new board with an old manifest.
        with signals_deferred():
            for target, temporary in staged.items():
                with failures_named(target):
                    os.replace(temporary, target)
    for path in contents:
        note_written(path)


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
    staged[target] = target.with_name(f".minesmith-{os.urandom(6).hex()}.tmp")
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


def check_writable(path: PathLike, kinds: Collection[str] = ()) -> None:
    """Refuse an output name that cannot work or is an input's, so that long work need not end in that."""
    if os.fspath(path) in ("", "-"):
        raise InputError(f"cannot write to {os.fspath(path)!r}: give a file's name")
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError("cannot write: it is a folder", os.fspath(path))
    if not Path(path).parent.is_dir():
        raise InputError(f"cannot write: no such folder {Path(path).parent}", os.fspath(path))
    note_output(path, kinds)
