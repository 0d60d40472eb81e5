"""The file formats of figures, and the lengths that size them."""

import os
import re
from collections.abc import Sequence

from minesmith.figures.render.svg import svg_text
from minesmith.figures.render.tikz import tikz_text
from minesmith.figures.scene.scene import Scene
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import check_writable

SUFFIXES = (".svg", ".pdf", ".png", ".tex", ".html")
# A column of a two-column paper, and the text of a one-column paper.
WIDTHS = {"column": 240.0, "page": 468.0}
_UNITS = {"pt": 1.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}
NARROWEST = 36.0
# TeX and PDF both end a little above this.
LONGEST = 14_000.0
_DPI = 300.0
_PLAIN_PIXELS = 16_000_000
_MOST_PIXELS = 200_000_000
_LONGEST_PIXELS = 60_000


def check_figure_names(
    path: PathLike | None, solution: PathLike | None = None, suffixes: Sequence[str] = SUFFIXES
) -> None:
    """Refuse names that a figure and its solution could not be written to."""
    for name in (path, solution):
        if name is not None:
            if suffix_of(name) not in suffixes:
                raise InputError(f"a figure's name must end in one of {', '.join(suffixes)}", os.fspath(name))
            check_writable(name)
    if solution is not None and (path is None or os.path.realpath(solution) == os.path.realpath(path)):
        raise InputError("the figure and its solution each need a file of their own", os.fspath(solution))


def length(text: str) -> float:
    """A width in points.

    >>> length("2in"), length("column")
    (144.0, 240.0)
    """
    words = str(text).strip().lower()
    if words in WIDTHS:
        return WIDTHS[words]
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([a-z]+)", words)
    if not found or found[2] not in _UNITS:
        raise InputError(f"{text!r} is no width: give column, page, or a length in {', '.join(_UNITS)}")
    points = float(found[1]) * _UNITS[found[2]]
    if not NARROWEST <= points <= LONGEST:
        raise InputError(f"the width must be between {NARROWEST:g}pt and {LONGEST:g}pt")
    return points


def rendered(scene: Scene, suffix: str, dpi: float | None = None) -> bytes | str:
    """A scene in any format but HTML."""
    if (longest := max(scene.width, scene.height)) > LONGEST:
        scene = scene.scaled(LONGEST / longest)
    if suffix == ".svg":
        return svg_text(scene)
    if suffix == ".tex":
        return tikz_text(scene)
    from minesmith.figures.render.matplotlib_backend import pdf_bytes, png_bytes

    return pdf_bytes(scene) if suffix == ".pdf" else png_bytes(scene, _resolution(scene, dpi))


def _resolution(scene: Scene, dpi: float | None) -> float:
    square_inches = scene.width * scene.height / 72**2
    if dpi is None:
        return min(_DPI, (_PLAIN_PIXELS / square_inches) ** 0.5)
    if not dpi >= 10:
        raise InputError("the resolution must be at least 10 dots an inch")
    if (
        square_inches * dpi * dpi > _MOST_PIXELS
        or max(scene.width, scene.height) / 72 * dpi > _LONGEST_PIXELS
    ):
        raise LimitError(f"a PNG holds at most {_MOST_PIXELS:,} pixels: lower --dpi or --width")
    return dpi
