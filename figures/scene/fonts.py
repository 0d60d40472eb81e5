"""The faces that figures use, all shipped with matplotlib, and the width of text set in them."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

Face = Literal["digit", "italic", "roman"]

_FILES = {"digit": "DejaVuSans-Bold.ttf", "italic": "STIXGeneralItalic.ttf", "roman": "STIXGeneral.ttf"}
_FALLBACK = "DejaVuSans.ttf"


def printable(text: str) -> str:
    """The text with code points for its control characters, which have no glyph and which XML forbids."""
    return "".join(letter if letter.isprintable() else code_point(letter) for letter in text)


def code_point(letter: str) -> str:
    return f"[U+{ord(letter):04X}]"


def font_for(text: str, face: Face) -> tuple[Path, str]:
    """A font file that can set the text, and the text with code points for letters that no font has."""
    if all(ord(letter) in _letters(_FILES[face]) for letter in text):
        return _path(_FILES[face]), text
    known = _letters(_FALLBACK)
    return _path(_FALLBACK), "".join(one if ord(one) in known else code_point(one) for one in text)


def text_width(text: str, face: Face) -> float:
    """The width of a line of text, in units of the font's size."""
    path, text = font_for(printable(text), face)
    return sum(_advance(path.name, letter) for letter in text)


def _path(file: str) -> Path:
    from matplotlib import get_data_path

    return Path(get_data_path(), "fonts", "ttf", file)


@cache
def _font(file: str) -> Any:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(str(_path(file)))
    font.set_size(100, 72)
    return font


@cache
def _letters(file: str) -> frozenset[int]:
    return frozenset(_font(file).get_charmap())


@cache
def _advance(file: str, letter: str) -> float:
    return _font(file).load_char(ord(letter)).linearHoriAdvance / 65536 / 100
