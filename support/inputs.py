"""The files that were read, which no output may replace.

Every read and write of a user's file reports here, so no command or call needs a check of its own. A command
replaces none of its inputs. In Python, where reading and writing are separate calls, a file that the program
has read may be replaced only by one of its own kind: a board by a board, say. Files are compared by device
and inode, which sees through links and other spellings of a path.
"""

import contextlib
import os
import stat
from collections.abc import Collection, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

from minesmith.support.errors import InputError

_Name = str | os.PathLike[str]
# With the time of the last change, since the inode of a removed file is soon used again.
_Identity = tuple[int, int, int]


@dataclass
class _Files:
    # Each with its kind, if a later file of that kind may replace it.
    inputs: dict[_Identity, str | None] = field(default_factory=dict)
    # Outputs that a command has named but not yet written, so that a clash is refused before the work.
    planned: set[str] = field(default_factory=set)
    written: set[_Identity | None] = field(default_factory=set)


_PROGRAM = _Files()
_files: ContextVar[_Files] = ContextVar("files", default=_PROGRAM)


@contextlib.contextmanager
def inputs_protected() -> Iterator[None]:
    """The block is one command: writing over a file that it reads is an InputError."""
    token = _files.set(_Files())
    try:
        yield
    finally:
        _files.reset(token)


def note_input(path: _Name, kind: str | None = None) -> None:
    """Protect a file that the kit did not just write, or for `-` the file behind standard input."""
    files = _files.get()
    if (identity := _identity(path)) and identity not in files.written:
        files.inputs[identity] = kind if files is _PROGRAM else None
        for output in files.planned:
            _refuse_input(output, ())


def is_input(path: _Name) -> bool:
    """Whether the command that is running has read a file."""
    return _files.get() is not _PROGRAM and _identity(path) in _files.get().inputs


def allow_update(path: _Name) -> None:
    """Let an input be replaced by its next state, unless it is read once more."""
    if identity := _identity(path):
        _files.get().inputs.pop(identity, None)


def forget_input(path: _Name) -> None:
    """The same for a file that an earlier call has read, but not for a command's input."""
    if not is_input(path):
        allow_update(path)


def note_output(path: _Name, kinds: Collection[str] = ()) -> None:
    """Refuse to write `path` if it is an input of none of these kinds, or turns out to be one."""
    _refuse_input(os.fspath(path), kinds)
    if _files.get() is not _PROGRAM:
        _files.get().planned.add(os.fspath(path))


def note_written(path: _Name) -> None:
    _files.get().planned.discard(os.fspath(path))
    _files.get().written.add(_identity(path))


def _refuse_input(output: str, kinds: Collection[str]) -> None:
    inputs, identity = _files.get().inputs, _identity(output)
    if identity in inputs and inputs[identity] not in kinds:
        raise InputError("cannot write over an input: give the output another name", output)


def _identity(path: _Name) -> _Identity | None:
    """None for a missing file, and for a device or a pipe, which a write does not replace."""
    try:
        status = os.stat(0 if os.fspath(path) == "-" else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None
