"""A scene as a `tikzpicture` that an author can edit: in cell coordinates, with named styles and ports."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from minesmith.figures.render.svg import decimal
from minesmith.figures.render.tex_text import TEX_FACES, TEX_SLACK, tex_colour, tex_text
from minesmith.figures.scene.scene import CellAxes, Glyph, Points, Polylines, Raster, Scene, Text, points

# TikZ takes a few milliseconds for each path or node.
MOST_PATHS = 4000
# TeX's lengths end at 16,384 points.
_FARTHEST = 8000
# A polygon with more corners is a circle.
_MOST_CORNERS = 12
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_AT_MOST = (
    r"at most/.style={execute at begin node=\setbox0\hbox\bgroup,"
    "\n    "
    r"execute at end node=\egroup\ifdim\wd0>#1\resizebox{#1}{!}{\box0}\else\box0\fi}"
)
# Text is set at 10 points and scaled, since not every font comes in every size.
_TYPES = [
    f"{face} type/.style={{font=\\normalfont\\fontsize{{10}}{{12}}\\selectfont{font.strip()}, "
    "inner sep=0pt, outer sep=0pt}"
    for face, font in TEX_FACES.items()
]
_POINTS = CellAxes(np.zeros(2), np.ones(2), (1, 1), points((0, 0)), {})


def is_editable(scene: Scene) -> bool:
    """Whether TikZ can draw a scene path by path in a few seconds, at coordinates that TeX can hold."""
    paths = 0
    for mark in scene.marks:
        if isinstance(mark, Raster):
            return False
        if not isinstance(mark, CellAxes):
            paths += len(mark.at) * (len(mark.lines) if isinstance(mark, Polylines) else 1)
        elif (np.abs(mark.origin) + (scene.width, scene.height) > _FARTHEST * mark.pitch.clip(max=1)).any():
            return False
    return paths <= MOST_PATHS


def editable_picture(scene: Scene) -> str:
    """The first board's cells are the picture's coordinates. Each further board has a scope of its own."""
    boards = [mark for mark in scene.marks if isinstance(mark, CellAxes)]
    main = boards[0] if boards else _POINTS
    writer = _PictureWriter(main)
    page = (points([(0, 0), (scene.width, scene.height)]) - main.origin).round(2) * (1, -1)
    corners = " rectangle ".join(f"({decimal(x)}bp,{decimal(y)}bp)" for x, y in page.tolist())
    body = [f"\\useasboundingbox {corners};", *(_cell_system(main, "") if boards else ())]
    for mark in scene.marks:
        if not isinstance(mark, CellAxes):
            assert not isinstance(mark, Raster)
            body += writer.lines(mark)
        elif mark is not main:
            writer.axes, number = mark, boards.index(mark) + 1
            right, down = map(decimal, mark.origin - main.origin)
            body += ["\\end{scope}"] * (number > 2)
            body.append(f"\\begin{{scope}}[xshift={right}bp, yshift=-({down}bp), {_vectors(mark)}]")
            body += _cell_system(mark, f"board {number} ")
    body += ["\\end{scope}"] * (len(boards) > 1)
    options = [
        f"{_vectors(main)}, line join=round, line cap=round",
        _AT_MOST,
        *_TYPES,
        *writer.definitions.values(),
    ]
    lines = ["\\begin{tikzpicture}[", ",\n".join(f"  {option}" for option in options), "]", *body]
    return "\n".join([*lines, *_example(main), "\\end{tikzpicture}%\n"])


def _number(value: float) -> str:
    return decimal(value, 3)


def _vectors(axes: CellAxes) -> str:
    return f"x={decimal(axes.pitch[0], 4)}bp, y=-{decimal(axes.pitch[1], 4)}bp"


def _port_name(name: str) -> str:
    """TikZ reads punctuation in a name as part of a coordinate."""
    return "port " + re.sub(r"[^A-Za-z0-9_]", lambda found: f"-{ord(found[0]):x}-", name)


def _cell_system(axes: CellAxes, prefix: str) -> Iterator[str]:
    """The definitions of `(cell cs:X,Y)` and of each `(port NAME)`."""
    cases = [f"\\pgfpointxy{{#1+{_number(x)}}}{{#2+{_number(y)}}}" for x, y in axes.offsets.tolist()]
    if axes.is_lattice:
        yield "\\def\\minesmithcell#1,#2;{\\pgfpointxy{#1}{#2}}"
    else:
        columns, rows = axes.period
        kind = f"\\pgfmathtruncatemacro\\kind{{Mod(#1,{columns})+{columns}*Mod(#2,{rows})}}"
        yield f"\\def\\minesmithcell#1,#2;{{{kind}\\ifcase\\kind\\relax"
        yield "  " + "\\or".join(cases) + "\\fi}"
    yield "\\tikzdeclarecoordinatesystem{cell}{\\minesmithcell#1;}"
    for name, (x, y) in axes.ports.items():
        yield f"\\coordinate ({prefix}{_port_name(name)}) at {_cell(axes, x, y)};"


def _cell(axes: CellAxes, x: object, y: object) -> str:
    return f"({x},{y})" if axes.is_lattice else f"(cell cs:{x},{y})"


def _example(axes: CellAxes) -> Iterator[str]:
    if axes is not _POINTS:
        start = f"({_port_name(next(iter(axes.ports)))})" if axes.ports else _cell(axes, 0, 0)
        yield f"% Add your own here, such as: \\draw[->, thick] {start} -- {_cell(axes, 2, 1)};"


class _PictureWriter:
    """Writes marks in the coordinates of `axes`, and gathers the styles that they need."""

    def __init__(self, axes: CellAxes) -> None:
        self.axes = axes
        self.definitions: dict[str, str] = {}

    def lines(self, mark: Polylines | Text | Glyph) -> Iterator[str]:
        if isinstance(mark, Text):
            style = self._defined(mark.role, "style", _type_style(mark))
            yield from self._at_each(
                mark.middles, f"\\node[{style}{_limit(mark)}] at ", f" {{{tex_text(mark.text)}}};"
            )
        elif isinstance(mark, Glyph):
            yield from self._glyph(mark)
        elif len(mark.at) > 1 or (len(mark.lines) == 1 and self.axes.cells_at(mark.at)):
            outline = self._defined(
                "cell shape" if self._fills_a_cell(mark) else f"{mark.role} shape",
                "style",
                f"insert path={{{self._path(mark, '+')}}}",
            )
            yield from self._at_each(mark.at, f"\\path[{self._path_style(mark)}] ", f" [{outline}];")
        else:
            yield f"\\path[{self._path_style(mark)}] {self._path(mark, '', mark.at[0] - self.axes.origin)};"

    def _pairs(self, vectors: Points) -> list[str]:
        return [f"({_number(x)},{_number(y)})" for x, y in (vectors / self.axes.pitch).tolist()]

    def _at_each(self, places: Points, before: str, after: str) -> Iterator[str]:
        """One command at each place, as a loop over cells if the places are their centres."""
        cells = self.axes.cells_at(places) if self.axes is not _POINTS else None
        if cells is None:
            yield from (before + place + after for place in self._pairs(places - self.axes.origin))
        elif len(cells) == 1:
            yield before + _cell(self.axes, *cells[0]) + after
        else:
            loop = f"\\foreach \\x/\\y in {{{', '.join(f'{x}/{y}' for x, y in cells)}}}"
            yield from textwrap.wrap(loop, 100, subsequent_indent="    ", break_on_hyphens=False)
            yield "  " + before + _cell(self.axes, "\\x", "\\y") + after

    def _defined(self, role: str, handler: str, code: str) -> str:
        """The name of a style or a pic. Where one role needs several, the later ones are numbered."""
        names = (role if number == 1 else f"{role} variant {number}" for number in count(1))
        for name in names:
            definition = f"{name}/.{handler}={{{code}}}"
            if self.definitions.setdefault(name, definition) == definition:
                break
        return name

    def _fills_a_cell(self, mark: Polylines) -> bool:
        return mark.closed and len(mark.lines[0]) <= _MOST_CORNERS and bool(self.axes.cells_at(mark.at))

    def _path_style(self, mark: Polylines) -> str:
        return self._defined(mark.role, "style", _paint(mark))

    def _path(self, mark: Polylines, prefix: str, shift: Points | float = 0.0) -> str:
        lines = ([prefix + pair for pair in self._pairs(line + shift)] for line in mark.lines)
        words = " ".join(" -- ".join(corners + ["cycle"] * mark.closed) for corners in lines)
        return "\n    ".join(textwrap.wrap(words, 100, break_on_hyphens=False))

    def _glyph(self, glyph: Glyph) -> Iterator[str]:
        if glyph.maths:
            letter = glyph.parts[0]
            assert isinstance(letter, Text)
            style = _type_style(letter, "base") + _width_key(glyph.room, letter.size)
            name = self._defined(glyph.role, "style", style)
            yield from self._at_each(glyph.at, f"\\node[{name}] at ", f" {{{_maths(*glyph.maths)}}};")
        else:
            name = self._defined(
                glyph.role, "pic", "".join(f"\n    {one}" for one in self._parts(glyph.parts))
            )
            yield from self._at_each(glyph.at, "\\pic at ", f" {{{name}}};")

    def _parts(self, parts: Sequence[Polylines | Text]) -> Iterator[str]:
        for part in parts:
            if isinstance(part, Text):
                at = self._pairs(part.middles)[0]
                yield f"\\node[{_type_style(part)}{_limit(part)}] at {at} {{{tex_text(part.text)}}};"
            else:
                yield f"\\path[{_paint(part)}] {self._path(part, '', part.at[0])};"


def _paint(mark: Polylines) -> str:
    keys = [f"fill={tex_colour(mark.fill)}"] if mark.fill else []
    if mark.stroke:
        keys += [f"draw={tex_colour(mark.stroke)}", f"line width={decimal(mark.width)}bp"]
    return ", ".join(keys)


def _type_style(mark: Text, anchor: str | None = None) -> str:
    place = f"anchor={anchor or _ANCHORS[mark.anchor]}, yshift=-{decimal(mark.drop)}bp"
    return f"{mark.face} type, text={tex_colour(mark.colour)}, {place}, scale={_number(mark.size / 10)}"


def _limit(mark: Text) -> str:
    """The key that keeps words to the width that they were given room for."""
    return _width_key(TEX_SLACK * mark.width, mark.size) if len(mark.text) > 2 else ""


def _width_key(width: float, size: float) -> str:
    return f", at most={decimal(width * 10 / size, 1)}bp"


def _maths(letter: str, subscript: str, primed: bool) -> str:
    stem = letter if letter.isascii() and len(letter) == 1 else f"\\mbox{{{tex_text(letter)}}}"
    prime = "'" if primed else ""
    return f"${stem}{prime}_{{{subscript}}}$" if subscript else f"${stem}{prime}$"
