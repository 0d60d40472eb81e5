"""The faces that figures use, all shipped with matplotlib, and the width of text set in them."""

from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import Literal

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

Face = Literal["digit", "italic", "roman"]

_FILES = {"digit": "DejaVuSans-Bold", "italic": "STIXGeneralItalic", "roman": "STIXGeneral"}
_FALLBACK = "DejaVuSans"


def printable(text: str) -> str:
    """The text with code points for its control characters, which have no glyph and which XML forbids."""
    return "".join(letter if letter.isprintable() else code_point(letter) for letter in text)


def code_point(letter: str) -> str:
    return f"[U+{ord(letter):04X}]"


def font_for(text: str, face: Face) -> tuple[TTFont, str]:
    """A font that can set the text, and the text with code points for letters that no font has."""
    font = _font(_FILES[face])
    if not all(ord(letter) in font.face.charToGlyph for letter in text):
        font = _font(_FALLBACK)
    return font, "".join(one if ord(one) in font.face.charToGlyph else code_point(one) for one in text)


@lru_cache(maxsize=4096)
def text_width(text: str, face: Face) -> float:
    """The width of a line of text, in units of the font's size."""
    font, text = font_for(printable(text), face)
    return font.stringWidth(text, 1)


@cache
def _font(name: str) -> TTFont:
    # Importing matplotlib to ask for its folder would take longer than drawing most figures.
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    # Otherwise every PDF would embed all of ASCII.
    font = TTFont(name, str(file), asciiReadable=False)
    registerFont(font)
    return font
