"""Reading files as people save them: gzip, any common encoding, any line ending."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from minesmith.support.errors import InputError, LimitError
from minesmith.support.inputs import note_input
from minesmith.support.limits import MAX_FILE_BYTES, check_limit

PathLike = str | os.PathLike[str]

MAX_BLANK_BYTES = 1 << 25

_QUOTED_LENGTH = 60
_BLOCK_BYTES = 1 << 22
_DOS_END = b"\x1a"
_GZIP_MARK = b"\x1f\x8b\x08"
_OTHER_PACKINGS = {b"\xfd7zXZ\0": "xz", b"BZh91AY&SY": "bzip2", b"PK\3\4": "zip", b"\x28\xb5\x2f\xfd": "zstd"}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_VISIBLE = re.compile(r"\S")


def display_name(path: PathLike) -> str:
    """The name by which errors call a file."""
    return "<stdin>" if os.fspath(path) == "-" else os.fspath(path)


def read_bytes(path: PathLike, kind: str | None = None) -> bytes:
    """The content of a file, or of standard input for `-`, unpacked if it is gzip.

    A program may later write over it only a file of the same `kind`.
    """
    name = display_name(path)
    note_input(path, kind)
    try:
        if os.fspath(path) == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed", name)
            data = _drain(sys.stdin.buffer, name)
        else:
            _refuse_past_limit(os.stat(path).st_size, name)
            with open(path, "rb") as stream:
                data = _drain(stream, name)
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", name) from None
    if data.startswith(_GZIP_MARK):
        try:
            data = _drain(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"damaged or truncated gzip file: {error}", name) from None
    for mark, packing in _OTHER_PACKINGS.items():
        if data.startswith(mark):
            raise InputError(f"this is a {packing} archive, and only gzip is read: unpack it first", name)
    return data


def _drain(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    """All of a stream. One that is too long, or nearly all blank, is refused before it fills the memory."""
    content = io.BytesIO()
    blank = 0
    while block := stream.read(_BLOCK_BYTES):
        blank += len(block) if block.isspace() else 0
        check_limit(blank, MAX_BLANK_BYTES, "bytes of blank space", name)
        _refuse_past_limit(content.tell() + len(block), name)
        content.write(block)
    return content.getvalue()


def _refuse_past_limit(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes", name)


def decode_text(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte-order mark."""
    import chardet

    data = data.rstrip(_DOS_END)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        line = data.count(b"\n", 0, max(0, data.find(b"\0"))) + 1
        raise InputError("not a text file, or one with control characters: save it as UTF-8", name, line)
    return plain_lines(text)


def plain_lines(text: str) -> str:
    """Text without byte-order marks, DOS's end-of-file mark, or any line end but `\\n`."""
    return text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number from 1. They come one by one, so a reader can stop early.

    >>> list(numbered_lines("a\\n \\n b"))
    [(1, 'a'), (3, ' b')]
    """
    number, end = 1, 0
    while visible := _VISIBLE.search(text, end):
        number += text.count("\n", end, visible.start())
        start = text.rfind("\n", end, visible.start()) + 1
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        yield number, text[start:end]


def line_starting(pattern: str, text: str) -> re.Match[str] | None:
    """The first line that starts with the pattern, in any letter case and after any indentation."""
    return re.search(rf"^[ \t]*+(?:{pattern})", text, re.MULTILINE | re.IGNORECASE)


def read_text(path: PathLike, kind: str | None = None) -> str:
    """The text of a file, however it was saved."""
    return decode_text(read_bytes(path, kind), display_name(path))


def suffix_of(path: PathLike) -> str:
    """A name's last suffix but for `.gz`, in lower case."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def quoted(text: str) -> str:
    """A piece of the user's text, short enough for an error line."""
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}...")
