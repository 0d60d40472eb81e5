"""The file formats of figures."""

import os
from collections.abc import Sequence

from minesmith.figures.options import LONGEST
from minesmith.figures.render.pdf import pdf_bytes, png_bytes
from minesmith.figures.render.svg import svg_text
from minesmith.figures.render.tikz import tikz_text
from minesmith.figures.scene.scene import Scene
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import check_writable

PICTURE_SUFFIXES = (".svg", ".pdf", ".png", ".tex")
SUFFIXES = (*PICTURE_SUFFIXES, ".html")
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


def rendered(scene: Scene, suffix: str, dpi: float | None = None) -> bytes | str:
    """A scene in any format but HTML."""
    if (longest := max(scene.width, scene.height)) > LONGEST:
        scene = scene.scaled(LONGEST / longest)
    if suffix == ".png":
        return png_bytes(scene, _resolution(scene.width / 72, scene.height / 72, dpi))
    if suffix == ".pdf":
        return pdf_bytes(scene)
    return svg_text(scene) if suffix == ".svg" else tikz_text(scene)


def _resolution(width: float, height: float, dpi: float | None) -> float:
    """The dots an inch for a PNG of so many inches."""
    if dpi is None:
        return min(_DPI, (_PLAIN_PIXELS / width / height) ** 0.5)
    if not dpi >= 10:
        raise InputError("the resolution must be at least 10 dots an inch")
    if width * height * dpi * dpi > _MOST_PIXELS or max(width, height) * dpi > _LONGEST_PIXELS:
        raise LimitError(f"a PNG holds at most {_MOST_PIXELS:,} pixels: lower --dpi or --width")
    return dpi
