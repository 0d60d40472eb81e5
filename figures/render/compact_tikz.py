"""A scene of many marks as LaTeX.

A mark that is stamped many times is set once, in a box that is then copied. That takes a hundredth
of the time of a path or a node for each cell.
"""

import textwrap
import zlib
from collections.abc import Iterator

from minesmith.figures.render.svg import decimal
from minesmith.figures.render.tex_text import TEX_FACES, TEX_SLACK, tex_colour, tex_text
from minesmith.figures.scene.scene import ANCHOR_SHARE, Points, Polylines, Raster, Scene, Text
from minesmith.figures.scene.theme import channels

_OPENING = r"""\ifdefined\minesmithbox\else\csname newbox\endcsname\minesmithbox\fi
% \S{path}: a shape. \T{size/10}{widest}{anchor}{text}: a text. \P x,y; stamps the last of them.
\def\S#1{\global\setbox\minesmithbox\hbox{\tikz[overlay,x=1bp,y=-1bp,line join=round,line cap=round]{#1}}}%
\def\T#1#2#3#4{\setbox0\hbox{\scalebox{#1}{\normalfont\fontsize{10}{12}\selectfont#4}}%
  \ifdim\wd0>#2bp \setbox0\hbox{\resizebox{#2bp}{!}{\box0}}\fi
  \global\setbox\minesmithbox\hbox to0pt{\kern-#3\wd0\box0\hss}}%
\def\P#1,#2;{\rlap{\kern#1bp\lower#2bp\copy\minesmithbox}\ignorespaces}%
\leavevmode\raise HEIGHTbp\hbox to WIDTHbp{\vrule width0pt height0pt depth HEIGHTbp\smash{\hbox{%
"""
_CLOSING = "}}\\hss}%\n"
_LINES_A_PATH = 50


def compact_picture(scene: Scene) -> str:
    lines: list[str] = []
    for mark in scene.plain_marks():
        if isinstance(mark, Polylines):
            lines += _shape(mark)
        elif isinstance(mark, Text):
            lines += _text(mark)
        else:
            lines += _raster(mark)
    opening = _OPENING.replace("WIDTH", decimal(scene.width)).replace("HEIGHT", decimal(scene.height))
    return opening + "".join(f"{line}%\n" for line in lines) + _CLOSING


def _stamps(places: Points) -> list[str]:
    stamps = [f"\\P{decimal(x)},{decimal(y)};" for x, y in places.tolist()]
    return ["".join(stamps[first : first + 8]) for first in range(0, len(stamps), 8)]


def _shape(mark: Polylines) -> Iterator[str]:
    style = [f"fill={tex_colour(mark.fill)}"] if mark.fill else []
    if mark.stroke:
        style += [f"draw={tex_colour(mark.stroke)}", f"line width={decimal(mark.width)}bp"]
    for first in range(0, len(mark.lines), _LINES_A_PATH):
        yield f"\\S{{\\path[{','.join(style)}]"
        for line in mark.lines[first : first + _LINES_A_PATH]:
            corners = [f"({decimal(x)},{decimal(y)})" for x, y in line.tolist()]
            yield "  " + "--".join(corners + ["cycle"] * mark.closed)
        yield ";}"
        yield from _stamps(mark.at)


def _text(mark: Text) -> Iterator[str]:
    red, green, blue = channels(mark.colour)
    words = f"\\color[RGB]{{{red},{green},{blue}}}{TEX_FACES[mark.face]}{tex_text(mark.text)}"
    widest = decimal(max(TEX_SLACK * mark.width, mark.size))
    yield f"\\T{{{mark.size / 10:.3f}}}{{{widest}}}{{{ANCHOR_SHARE[mark.anchor]}}}{{{words}}}"
    yield from _stamps(mark.at)


def _raster(mark: Raster) -> Iterator[str]:
    """An inline image of PDF, so that the figure stays one file."""
    frame, image = mark.frame, mark.image
    palette = bytes(image.getpalette())
    yield f"\\S{{\\csname pgfsys@invoke\\endcsname{{q {decimal(frame.width)} 0 0 {decimal(frame.height)} "
    yield f"0 0 cm BI /W {image.width} /H {image.height} /BPC 8 /F [/AHx /Fl] "
    yield f"/CS [/I /RGB {len(palette) // 3 - 1} <"
    yield from textwrap.wrap(palette.hex(), 120)
    yield ">] ID "
    data = zlib.compress(image.tobytes(), 9).hex()
    yield from (data[first : first + 120] for first in range(0, len(data), 120))
    yield "> EI Q}}"
    yield f"\\P{decimal(frame.left)},{decimal(frame.bottom)};"
