"""Reading files as people save them: gzip, any common encoding, any line ending."""

import codecs
import gzip
import io
import os
import sys
import zlib
from typing import IO

from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_QUOTED_LENGTH = 60
_SAMPLE_BYTES = 4096
_BLOCK_BYTES = 1 << 22
_GZIP_MARK = b"\x1f\x8b\x08"

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def display_name(path: PathLike) -> str:
    """The name by which errors call a file."""
    return "<stdin>" if os.fspath(path) == "-" else os.fspath(path)


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, or of standard input for `-`, unpacked if it is gzip."""
    name = display_name(path)
    try:
        if os.fspath(path) == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed", name)
            data = _drain(sys.stdin.buffer, name)
        else:
            _refuse_past_limit(os.stat(path).st_size, name)
            with open(path, "rb") as stream:
                data = stream.read() if os.path.isfile(path) else _drain(stream, name)
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", name) from None
    if data.startswith(_GZIP_MARK):
        try:
            data = _drain(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"damaged or truncated gzip file: {error}", name) from None
    return data


def _drain(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    """All of a stream of unknown length. One read of the limit would reserve that much memory."""
    content = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        content.write(block)
        _refuse_past_limit(content.tell(), name)
    return content.getvalue()


def _refuse_past_limit(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes", name)


def decode_text(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte-order mark."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    # UTF-16 without a mark: the high byte of each ASCII character is zero.
    even, odd = data[0:_SAMPLE_BYTES:2], data[1:_SAMPLE_BYTES:2]
    if encoding == "utf-8" and len(data) % 2 == 0 and 2 * abs(even.count(0) - odd.count(0)) > len(odd):
        encoding = "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"not valid {encoding} text: {error.reason}", name) from None
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("not a text file", name, text.count("\n", 0, text.index("\0")) + 1)
    return plain_lines(text)


def plain_lines(text: str) -> str:
    """Text without byte-order marks, DOS's end-of-file mark, or any line end but `\\n`."""
    return text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike) -> str:
    """The text of a file, however it was saved."""
    return decode_text(read_bytes(path), display_name(path))


def suffix_of(path: PathLike) -> str:
    """A name's last suffix but for `.gz`, in lower case."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def quoted(text: str) -> str:
    """A piece of the user's text, short enough for an error line."""
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}...")
