"""A scene as TikZ, in one file that compiles alone and can be `\\input`.

A small figure is a `tikzpicture` for an author to edit: in cell coordinates, with named styles and ports.
TikZ takes milliseconds for each path, so a large figure sets each mark once, in a box that is then copied.
The copies are laid on sheets, which pdfTeX writes out one by one, so that no figure can fill its memory.
"""

import re
import textwrap
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from minesmith.figures.board.geometry import centres, pitch
from minesmith.figures.render.svg import decimal, pairs
from minesmith.figures.render.tex_text import tex_text
from minesmith.figures.scene.glyphs import ROOM
from minesmith.figures.scene.marks import CellAxes, Glyph, Mark, Points, Polylines, Raster, Text, plain_marks
from minesmith.figures.scene.scene import MARGIN, Scene
from minesmith.figures.scene.theme import channels
from minesmith.figures.templates import filled

_MOST_PATHS = 4000
# TeX's lengths end at 16,384 points.
_FARTHEST = 8000
# The document's fonts may be wider than those that the scene was measured in. Words may grow by this
# share, but by no more than a scene's margin, or its edge would cut them off.
_SLACK = 0.06
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_LINES_A_PATH = 50
_STAMPS_A_LINE = 8
# Words of TeX's memory, of which pdflatex has 5 million: for a sheet, a stamp, and a letter of its code.
_SHEET_WORDS = 600_000
_STAMP_WORDS = 200
_LETTER_WORDS = 2
_STRIP_BYTES = 100_000


def tikz_text(scene: Scene) -> str:
    writer = _Writer()
    editable = _is_editable(scene)
    lines = list(writer.picture(scene) if editable else writer.sheets(scene))
    size = {"width": decimal(scene.width), "height": decimal(scene.height)}
    return filled("figure.tex", editable=editable, lines=lines, styles=writer.styles.values(), **size)


def _is_editable(scene: Scene) -> bool:
    """Whether TikZ can draw a scene path by path in a few seconds, at coordinates that TeX can hold."""
    paths = 0
    for mark in scene.marks:
        if isinstance(mark, Raster):
            return False
        if isinstance(mark, CellAxes):
            farthest = np.abs(mark.at) + (scene.width, scene.height)
            if (farthest > _FARTHEST * (mark.size * pitch(mark.grid)).clip(max=1)).any():
                return False
        paths += len(mark.at) * (len(mark.lines) if isinstance(mark, Polylines) else 1)
    return paths <= _MOST_PATHS


class _Writer:
    """Writes marks in some coordinates, at first points, and gathers the styles that they need."""

    def __init__(self) -> None:
        self.styles: dict[str, str] = {}
        self._origin = np.zeros(2)
        self._pitch = np.ones(2)

    def picture(self, scene: Scene) -> Iterator[str]:
        """The first board's cells are the picture's coordinates. Each further board has a scope."""
        boards = [mark for mark in scene.marks if isinstance(mark, CellAxes)]
        vectors = self._take_axes(boards[0]) if boards else "x=1bp, y=-1bp"
        home = self._origin
        yield rf"\begin{{tikzpicture}}[{vectors}]"
        corners = (np.array([(0, 0), (scene.width, scene.height)]) - home) * (1, -1)
        yield r"\useasboundingbox {} rectangle {};".format(*pairs(corners, "({}bp,{}bp)"))
        for mark in scene.marks:
            if not isinstance(mark, CellAxes):
                yield from self._at_each(mark)
                continue
            if number := boards.index(mark):
                if number > 1:
                    yield r"\end{scope}"
                [shift] = pairs((mark.at - home) * (1, -1), "xshift={}bp, yshift={}bp")
                yield rf"\begin{{scope}}[{shift}, {self._take_axes(mark)}]"
            yield from _cell_system(mark, f"board {number + 1} " if number else "")
        if boards[1:]:
            yield r"\end{scope}"
        if boards:
            start = next(map(_port_name, boards[0].ports), "cell cs:0,0")
            yield rf"% Add your own here, such as: \draw[->, thick] ({start}) -- (cell cs:2,1);"
        yield r"\end{tikzpicture}%"

    def _take_axes(self, axes: CellAxes) -> str:
        self._origin = axes.at[0]
        self._pitch = axes.size * pitch(axes.grid)
        return pairs(self._pitch[None], "x={}bp, y=-{}bp", 4)[0]

    def _pairs(self, vectors: Points, pattern: str = "({},{})") -> list[str]:
        return pairs(vectors / self._pitch, pattern, 3)

    def _at_each(self, mark: Mark) -> Iterator[str]:
        places = mark.at - self._origin
        if len(places) == 1:
            yield _wrapped(self._command(mark, *self._pairs(places)))
        else:
            listed = ", ".join(self._pairs(places, "{}/{}"))
            yield _wrapped(rf"\foreach \x/\y in {{{listed}}}")
            yield "  " + _wrapped(self._command(mark, r"(\x,\y)"))

    def _command(self, mark: Mark, place: str = "(0,0)", *, named: bool = True) -> str:
        """The command that draws a mark once. Unless it is `named`, its style is spelt out."""

        def style(*keys: str) -> str:
            return self._defined(mark.role, "style", ", ".join(keys)) if named else ", ".join(keys)

        if isinstance(mark, Polylines):
            lines = [" -- ".join(self._pairs(mark.size * line, "+({},{})")) for line in mark.lines]
            if mark.closed:
                lines.append("-- cycle")
            return rf"\path[{style(*_paint(mark))}] {place} {' '.join(lines)};"
        if isinstance(mark, Text):
            widest = mark.width + min(_SLACK * mark.width, MARGIN)
            limit = f", {_at_most(widest / mark.size)}" if len(mark.text) > 2 else ""
            return rf"\node[{style(_type(mark))}{limit}] at {place} {{{tex_text(mark.text)}}};"
        assert isinstance(mark, Glyph)
        parts = [part.placed((0, 0), mark.size) for part in mark.parts]
        if mark.maths and isinstance(letter := parts[0], Text):
            name = style(_type(replace(letter, anchor="middle")), _at_most(ROOM * mark.size / letter.size))
            return rf"\node[{name}] at {place} {{{_maths(*mark.maths)}}};"
        code = ""
        for part in parts:
            code += "\n    " + self._command(part, *self._pairs(part.at), named=False)
        return rf"\pic at {place} {{{self._defined(mark.role, 'pic', code)}}};"

    def _defined(self, role: str, handler: str, code: str) -> str:
        """The name of a style or a pic. Where one role needs several, the later ones are numbered."""
        for number in count(1):
            name = role if number == 1 else f"{role} variant {number}"
            definition = f"{name}/.{handler}={{{code}}}"
            if self.styles.setdefault(name, definition) == definition:
                break
        return name

    def sheets(self, scene: Scene) -> Iterator[str]:
        used = 0
        for code, at in self._stamps(scene):
            yield rf"\S{{{code}}}%"
            places = pairs(at, r"\P{},{};")
            for first in range(0, len(places), _STAMPS_A_LINE):
                if used > _SHEET_WORDS:
                    yield r"\E\B%"
                    used = 0
                some = places[first : first + _STAMPS_A_LINE]
                yield "".join(some) + "%"
                used += len(some) * (_STAMP_WORDS + _LETTER_WORDS * len(code))

    def _stamps(self, scene: Scene) -> Iterator[tuple[str, Points]]:
        """The code that sets each box, and where its copies go."""
        for mark in plain_marks(scene.marks):
            if isinstance(mark, Raster):
                yield from _strips(mark)
            elif isinstance(mark, Text):
                yield self._command(mark, named=False), mark.at
            else:
                for first in range(0, len(mark.lines), _LINES_A_PATH):
                    some = replace(mark, lines=mark.lines[first : first + _LINES_A_PATH])
                    yield self._command(some, named=False), mark.at


def _wrapped(code: str) -> str:
    return textwrap.fill(code, 110, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False)


def _cell_system(axes: CellAxes, prefix: str) -> Iterator[str]:
    """The definitions of `(cell cs:X,Y)` and of each `(port NAME)`."""
    columns, rows = axes.grid.period
    firsts = centres(axes.grid, axes.grid.kinds)
    # How far each cell of one period lies from where the mean steps between columns and rows would put it.
    offsets = (firsts - firsts[0]) / pitch(axes.grid) - axes.grid.kinds
    kind = rf"\pgfmathtruncatemacro\kind{{Mod(#1,{columns})+{columns}*Mod(#2,{rows})}}"
    cases = r"\or".join(pairs(offsets, r"\pgfpointxy{{#1+{}}}{{#2+{}}}", 3))
    yield rf"\def\minesmithcell#1,#2;{{{kind}\ifcase\kind\relax{cases}\fi}}"
    yield r"\tikzdeclarecoordinatesystem{cell}{\minesmithcell#1;}"
    for name, (x, y) in axes.ports.items():
        yield rf"\coordinate ({prefix}{_port_name(name)}) at (cell cs:{x},{y});"


def _port_name(name: str) -> str:
    """TikZ reads punctuation in a name as part of a coordinate."""
    return "port " + re.sub(r"[^A-Za-z0-9_]", lambda found: f"-{ord(found[0]):x}-", name)


def _colour(colour: str) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*channels(colour))


def _paint(mark: Polylines) -> Iterator[str]:
    if mark.fill:
        yield f"fill={_colour(mark.fill)}"
    if mark.stroke:
        yield f"draw={_colour(mark.stroke)}"
        yield f"line width={decimal(mark.size * mark.width)}bp"


def _type(mark: Text) -> str:
    """Text is set at 10 points and scaled, since not every font comes in every size."""
    place = f"anchor={_ANCHORS[mark.anchor]}, yshift=-{decimal(mark.drop)}bp"
    return f"{mark.face} type, text={_colour(mark.colour)}, {place}, scale={decimal(mark.size / 10, 3)}"


def _at_most(width: float) -> str:
    """The key that keeps words to a width, which is given in units of their size."""
    return f"at most={decimal(10 * width, 1)}bp"


def _maths(letter: str, subscript: str, primed: bool) -> str:
    stem = letter if letter.isascii() and len(letter) == 1 else rf"\mbox{{{tex_text(letter)}}}"
    prime = "'" * primed
    return f"${stem}{prime}_{{{subscript}}}$" if subscript else f"${stem}{prime}$"


def _strips(mark: Raster) -> Iterator[tuple[str, Points]]:
    """An image as inline images of PDF, so that the figure stays one file: as many as its bytes need."""
    box, image = mark.bounds(), mark.image
    palette = bytes(image.getpalette())
    row = box.height / image.height
    strips = min(1 + len(zlib.compress(image.tobytes())) // _STRIP_BYTES, image.height)
    for top, bottom in pairwise(np.linspace(0, image.height, strips + 1).astype(int).tolist()):
        data = zlib.compress(image.crop((0, top, image.width, bottom)).tobytes(), 9)
        operators = [
            f"q {decimal(box.width)} 0 0 {decimal(row * (bottom - top))} 0 0 cm",
            f"BI /W {image.width} /H {bottom - top} /BPC 8 /F [/AHx /Fl]",
            f"/CS [/I /RGB {len(palette) // 3 - 1} <{palette.hex()}>] ID",
            data.hex("\n", 60) + "> EI Q",
        ]
        code = r"\csname pgfsys@invoke\endcsname{" + "\n".join(operators) + "}"
        yield code, np.array([(box.left, box.top + row * bottom)])
