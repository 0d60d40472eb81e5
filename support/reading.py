"""Reading files as people save them: gzip, any common encoding, any line ending."""

import codecs
import gzip
import io
import os
import sys
import zlib

from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_QUOTED_LENGTH = 60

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
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            _refuse_past_limit(os.stat(path).st_size, name)
            with open(path, "rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", name) from None
    if data.startswith(b"\x1f\x8b\x08"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"damaged or truncated gzip file: {error}", name) from None
    _refuse_past_limit(len(data), name)
    return data


def _refuse_past_limit(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes", name)


def decode_text(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte-order mark."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"not valid {encoding} text: {error.reason}", name) from None
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("not a text file", name, text.count("\n", 0, text.index("\0")) + 1)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike) -> str:
    """The text of a file, however it was saved."""
    return decode_text(read_bytes(path), display_name(path))


def suffix_of(path: PathLike) -> str:
    """A name's last suffix but for `.gz`, in lower case."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def quoted(text: str) -> str:
    """A piece of the user's text, short enough for an error line."""
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}...")
