"""Folders that a command fills. A record in each tells which files are still as the kit wrote them."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Literal

import msgspec

from minesmith.support.errors import InputError
from minesmith.support.inputs import forget_input, is_input
from minesmith.support.reading import PathLike
from minesmith.support.text import listed
from minesmith.support.writing import failures_named, write_files

RECORD = ".minesmith.json"

# For each command that has filled a folder, its files and their digests.
_Record = dict[str, dict[str, str]]


class _RecordFile(msgspec.Struct):
    format: Literal[1]
    files: _Record


class OutputFolder:
    """A folder that `command` is to fill. It is checked at once, so that long work need not end in a refusal.

    `patterns` are globs for the names that may be written. Unless `force` is set, no file is replaced but
    those that the same command wrote and nobody has changed. Its earlier files are removed when it writes,
    unless it `adds` to them.
    """

    def __init__(
        self, path: PathLike, command: str, patterns: Iterable[str], force: bool = False, adds: bool = False
    ) -> None:
        _check_name(path)
        self.path, self._command, self._force, self._adds = Path(path), command, force, adds
        found = [file for pattern in patterns for file in self.path.glob(pattern) if not file.is_dir()]
        self._refuse_loss({file.relative_to(self.path).as_posix() for file in found}, self._record())

    def write(self, contents: Mapping[str, bytes | str]) -> list[Path]:
        """Write files that are named by their paths within the folder: all of them, or none."""
        data = {name: text.encode() if isinstance(text, str) else text for name, text in contents.items()}
        digests = {name: _digest(content) for name, content in data.items()}
        record = self._record()
        self._refuse_loss(
            [name for name in data if self._digest_of(name) not in (None, digests[name])], record
        )
        stale = self._take_over(record, digests)
        for parent in dict.fromkeys([self.path, *((self.path / name).parent for name in data)]):
            with failures_named(parent):
                parent.mkdir(parents=True, exist_ok=True)
        data[RECORD] = msgspec.json.format(
            msgspec.json.encode(_RecordFile(1, record), order="sorted"), indent=1
        )
        for name in data:
            forget_input(self.path / name)
        write_files({self.path / name: content for name, content in data.items()})
        for name in stale:
            self._remove(name)
        return [self.path / name for name in contents]

    def _take_over(self, record: _Record, digests: dict[str, str]) -> list[str]:
        """Enter the new files in the record. Returns the unchanged files of the outputs that they end."""
        earlier = record.pop(self._command, {})
        record[self._command] = earlier | digests if self._adds else digests
        for other in [one for one in record if one != self._command and record[one].keys() & digests.keys()]:
            earlier |= record.pop(other)
        return [
            name
            for name, digest in earlier.items()
            if name not in record[self._command] and self._digest_of(name) == digest
        ]

    def _remove(self, name: str) -> None:
        """Remove a file that this command has not read, and the folders that it leaves empty."""
        if not is_input(self.path / name):
            with contextlib.suppress(OSError):
                (self.path / name).unlink()
                for parent in Path(name).parents[:-1]:
                    (self.path / parent).rmdir()

    def _refuse_loss(self, names: Collection[str], record: _Record) -> None:
        if self._force:
            return
        advice = "choose another folder, or give --force"
        for command, files in record.items():
            if command != self._command and (shared := sorted(files.keys() & names)):
                raise InputError(f"{shared[0]} here belongs to `{command}`: {advice}", str(self.path))
        own = record.get(self._command, {})
        if lost := sorted(name for name in names if own.get(name) != self._digest_of(name)):
            cause = (
                f"it has files that were edited, or that `{self._command}` did not write ({listed(lost, 6)})"
            )
            raise InputError(f"{cause}: {advice}", str(self.path))

    def _digest_of(self, name: str) -> str | None:
        file = self.path / name
        with failures_named(file):
            return _digest(file.read_bytes()) if file.is_file() else None

    def _record(self) -> _Record:
        """The record's files that lie within the folder. A damaged record vouches for none."""
        home = self.path.resolve()

        def inside(digests: dict[str, str]) -> dict[str, str]:
            return {name: digests[name] for name in digests if (home / name).resolve().is_relative_to(home)}

        try:
            stored = msgspec.json.decode((home / RECORD).read_bytes(), type=_RecordFile)
            return {command: inside(digests) for command, digests in stored.files.items()}
        except (OSError, ValueError, msgspec.DecodeError):
            return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _check_name(folder: PathLike) -> None:
    home = Path(folder).absolute()
    if os.fspath(folder) in ("", "-"):
        raise InputError(f"cannot write to {os.fspath(folder)!r}: give a folder's name")
    if (home / "__init__.py").exists():
        raise InputError("this folder is a Python package: choose another", os.fspath(folder))
    nearest = next(one for one in (home, *home.parents) if one.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot make the folder: {nearest.name} is a file", os.fspath(folder))
