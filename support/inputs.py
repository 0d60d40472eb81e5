"""The files that a command reads, which none of its outputs may replace.

Every read and write of a user's file reports here, so a command needs no check of its own. Files are
compared by device and inode, which sees through links and other spellings of a path.
"""

import contextlib
import os
import stat
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

from minesmith.support.errors import InputError

_Name = str | os.PathLike[str]
_Identity = tuple[int, int]


@dataclass
class _Files:
    inputs: set[_Identity] = field(default_factory=set)
    # Outputs that are named but not yet written, so that a clash is refused before the work.
    planned: set[str] = field(default_factory=set)


_files: ContextVar[_Files | None] = ContextVar("files", default=None)


@contextlib.contextmanager
def inputs_protected() -> Iterator[None]:
    """Within this block, writing over a file that it reads is an InputError."""
    token = _files.set(_Files())
    try:
        yield
    finally:
        _files.reset(token)


def note_input(path: _Name) -> None:
    """Protect a file, or for `-` the file behind standard input."""
    if (files := _files.get()) and (identity := _identity(path)):
        files.inputs.add(identity)
        for output in files.planned:
            _refuse_input(files, output)


def allow_update(path: _Name) -> None:
    """Let an input be replaced by its next state, unless it is read once more."""
    if (files := _files.get()) and (identity := _identity(path)):
        files.inputs.discard(identity)


def note_output(path: _Name) -> None:
    """Refuse to write `path` if it is an input, or turns out to be one."""
    if files := _files.get():
        _refuse_input(files, os.fspath(path))
        files.planned.add(os.fspath(path))


def note_written(path: _Name) -> None:
    """A command may read back what it has written."""
    if files := _files.get():
        files.planned.discard(os.fspath(path))


def _refuse_input(files: _Files, output: str) -> None:
    if _identity(output) in files.inputs:
        raise InputError("cannot write over an input: give the output another name", output)


def _identity(path: _Name) -> _Identity | None:
    """None for a missing file, and for a device or a pipe, which a write does not replace."""
    try:
        status = os.stat(0 if os.fspath(path) == "-" else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
