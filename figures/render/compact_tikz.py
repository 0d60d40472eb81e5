"""A scene of many marks as LaTeX.

A mark that is stamped many times is set once, in a box that is then copied. That takes a hundredth
of the time of a path or a node for each cell. The stamps are laid on sheets, which pdfTeX writes out
one by one, so that no figure can fill its memory.
"""

import textwrap
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from minesmith.figures.render.svg import decimal
from minesmith.figures.render.tex_text import TEX_FACES, TEX_SLACK, tex_colour, tex_text
from minesmith.figures.scene.scene import ANCHOR_SHARE, Bounds, Points, Polylines, Raster, Scene, Text, points
from minesmith.figures.scene.theme import channels

_OPENING = r"""\ifdefined\minesmithbox\else\csname newbox\endcsname\minesmithbox\fi
% \S{path}: a shape. \T{size/10}{widest}{anchor}{text}: a text. \P x,y; stamps the last of them.
\def\S#1{\global\setbox\minesmithbox\hbox{\tikz[overlay,x=1bp,y=-1bp,line join=round,line cap=round]{#1}}}%
\def\T#1#2#3#4{\setbox0\hbox{\scalebox{#1}{\normalfont\fontsize{10}{12}\selectfont#4}}%
  \ifdim\wd0>#2bp \setbox0\hbox{\resizebox{#2bp}{!}{\box0}}\fi
  \global\setbox\minesmithbox\hbox to0pt{\kern-#3\wd0\box0\hss}}%
\def\P#1,#2;{\rlap{\kern#1bp\lower#2bp\copy\minesmithbox}\ignorespaces}%
% \B begins a sheet, and \E lays it down.
\def\B{\setbox2\hbox\bgroup}\def\D{\box2}%
\ifnum0\ifdefined\pdfxform\the\pdfoutput\fi>0 \def\D{\immediate\pdfxform2\pdfrefxform\pdflastxform}\fi
\def\E{\egroup\wd2=WIDTHbp \ht2=0pt \dp2=HEIGHTbp \rlap{\D}}%
\leavevmode\raise HEIGHTbp\hbox to WIDTHbp{\B%
"""
_CLOSING = "\\E\\hss}%\n"
_LINES_A_PATH = 50
_STAMPS_A_LINE = 8
# Words of TeX's memory, of which pdflatex has 5 million: for a sheet, a stamp, and a corner of a shape.
_SHEET_WORDS = 600_000
_STAMP_WORDS = 200
_CORNER_WORDS = 30
_STRIP_BYTES = 100_000


class _Stamp(NamedTuple):
    """The lines that set a box, the memory that a copy of it takes, and where its copies go."""

    setting: list[str]
    words: int
    at: Points


def compact_picture(scene: Scene) -> str:
    lines: list[str] = []
    used = 0
    for stamp in _stamps(scene):
        lines += stamp.setting
        places = [f"\\P{decimal(x)},{decimal(y)};" for x, y in stamp.at.tolist()]
        for first in range(0, len(places), _STAMPS_A_LINE):
            if used > _SHEET_WORDS:
                lines.append("\\E\\B")
                used = 0
            some = places[first : first + _STAMPS_A_LINE]
            lines.append("".join(some))
            used += len(some) * stamp.words
    opening = _OPENING.replace("WIDTH", decimal(scene.width)).replace("HEIGHT", decimal(scene.height))
    return opening + "".join(f"{line}%\n" for line in lines) + _CLOSING


def _stamps(scene: Scene) -> Iterator[_Stamp]:
    for mark in scene.plain_marks():
        if isinstance(mark, Polylines):
            yield from _shapes(mark)
        elif isinstance(mark, Text):
            yield _text(mark)
        else:
            yield from _strips(mark)


def _shapes(mark: Polylines) -> Iterator[_Stamp]:
    style = [f"fill={tex_colour(mark.fill)}"] if mark.fill else []
    if mark.stroke:
        style += [f"draw={tex_colour(mark.stroke)}", f"line width={decimal(mark.width)}bp"]
    for first in range(0, len(mark.lines), _LINES_A_PATH):
        lines = mark.lines[first : first + _LINES_A_PATH]
        setting = [f"\\S{{\\path[{','.join(style)}]"]
        for line in lines:
            corners = [f"({decimal(x)},{decimal(y)})" for x, y in line.tolist()]
            setting.append("  " + "--".join(corners + ["cycle"] * mark.closed))
        yield _Stamp([*setting, ";}"], _STAMP_WORDS + _CORNER_WORDS * sum(map(len, lines)), mark.at)


def _text(mark: Text) -> _Stamp:
    red, green, blue = channels(mark.colour)
    words = f"\\color[RGB]{{{red},{green},{blue}}}{TEX_FACES[mark.face]}{tex_text(mark.text)}"
    widest = decimal(max(TEX_SLACK * mark.width, mark.size))
    setting = f"\\T{{{mark.size / 10:.3f}}}{{{widest}}}{{{ANCHOR_SHARE[mark.anchor]}}}{{{words}}}"
    return _Stamp([setting], _STAMP_WORDS + len(words), mark.at)


def _strips(mark: Raster) -> Iterator[_Stamp]:
    """An image in as many strips as its bytes need."""
    frame, image = mark.frame, mark.image
    count = min(1 + len(zlib.compress(image.tobytes())) // _STRIP_BYTES, image.height)
    for top, bottom in pairwise(np.linspace(0, image.height, count + 1).astype(int).tolist()):
        upper, lower = (frame.top + frame.height * row / image.height for row in (top, bottom))
        setting = _image(image.crop((0, top, image.width, bottom)), frame._replace(top=upper, bottom=lower))
        yield _Stamp(setting, sum(map(len, setting)), points((frame.left, lower)))


def _image(image: Any, frame: Bounds) -> list[str]:
    """An inline image of PDF, so that the figure stays one file."""
    palette, data = bytes(image.getpalette()), zlib.compress(image.tobytes(), 9).hex()
    return [
        f"\\S{{\\csname pgfsys@invoke\\endcsname{{q {decimal(frame.width)} 0 0 {decimal(frame.height)} ",
        f"0 0 cm BI /W {image.width} /H {image.height} /BPC 8 /F [/AHx /Fl] ",
        f"/CS [/I /RGB {len(palette) // 3 - 1} <",
        *textwrap.wrap(palette.hex(), 120),
        ">] ID ",
        *(data[first : first + 120] for first in range(0, len(data), 120)),
        "> EI Q}}",
    ]
