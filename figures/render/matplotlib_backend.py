"""A scene as PDF or PNG, through matplotlib."""

import io
import pathlib
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL import Image

from minesmith.figures.board.overview import with_palette
from minesmith.figures.scene.fonts import font_for
from minesmith.figures.scene.scene import ANCHOR_SHARE, Points, Polylines, Raster, Scene, Text

# Type 42 embeds TrueType fonts, which publishers ask for. The user's own settings must not leak in.
_STYLE: list[Any] = ["default", {"pdf.fonttype": 42, "path.simplify": False, "path.snap": False}]
_STAMPS_A_PATH = 2000


def pdf_bytes(*pages: Scene, fonts: bool = True) -> bytes:
    """Without `fonts` text becomes outlines, which cannot be searched but take a third of the time."""
    stream = io.BytesIO()
    with (
        style.context(_STYLE),
        PdfPages(stream, metadata={"CreationDate": None, "Creator": "minesmith"}) as pdf,
    ):
        for scene in pages:
            pdf.savefig(_figure(scene, 72, text_as_outlines=not fonts))
    return stream.getvalue()


def png_bytes(scene: Scene, dpi: float) -> bytes:
    stream = io.BytesIO()
    with style.context(_STYLE):
        _figure(scene, dpi, text_as_outlines=True).savefig(
            stream, format="png", metadata={"Software": "minesmith"}
        )
    if any(isinstance(mark, Raster) for mark in scene.marks):
        # Resampling gives an overview countless colours, which triple the file and show nothing.
        image, stream = Image.open(stream).convert("RGB"), io.BytesIO()
        with_palette(image, 256).save(stream, "png", dpi=(dpi, dpi))
    return stream.getvalue()


def _figure(scene: Scene, dpi: float, *, text_as_outlines: bool) -> Figure:
    figure = Figure(figsize=(max(scene.width / 72, 1 / dpi), max(scene.height / 72, 1 / dpi)), dpi=dpi)
    figure.add_artist(_Painter(scene, text_as_outlines=text_as_outlines))
    return figure


class _Painter(Artist):
    """One matplotlib artist that draws a whole scene. An artist for each digit would take 1 ms each."""

    def __init__(self, scene: Scene, *, text_as_outlines: bool) -> None:
        super().__init__()
        self._scene = scene
        # Glyphs that are rasterised as text snap to whole pixels, off the middle of their cells.
        self._text_as_outlines = text_as_outlines

    def draw(self, renderer: Any) -> None:
        scale = renderer.points_to_pixels(1.0)
        to_page = Affine2D().translate(0, -self._scene.height).scale(scale, -scale)
        for mark in self._scene.plain_marks():
            if isinstance(mark, Polylines):
                _draw_shape(renderer, mark, to_page)
            elif isinstance(mark, Text):
                self._draw_text(renderer, mark, to_page)
            else:
                self._draw_raster(renderer, mark, to_page)

    def _draw_text(self, renderer: Any, mark: Text, to_page: Affine2D) -> None:
        file, words = font_for(mark.text, mark.face)
        starts = mark.at - (mark.width * ANCHOR_SHARE[mark.anchor], 0)
        context = _context(renderer, mark.colour, 0)
        if self._text_as_outlines:
            _stamp(renderer, context, _outline(words, file, mark.size), starts, to_page, mark.colour)
        else:
            font = FontProperties(fname=file, size=mark.size)
            for x, y in to_page.transform(starts).tolist():
                renderer.draw_text(context, x, y, words, font, 0)
        context.restore()

    def _draw_raster(self, renderer: Any, mark: Raster, to_page: Affine2D) -> None:
        frame = mark.frame
        box = TransformedBbox(Bbox.from_extents(frame.left, frame.bottom, frame.right, frame.top), to_page)
        image = BboxImage(box, interpolation="antialiased", origin="upper")
        image.set_figure(self.figure)
        image.set_data(np.asarray(mark.image.convert("RGB")))
        if not isinstance(renderer, MixedModeRenderer):
            image.draw(renderer)
            return
        # A PDF takes the pixels as they are, where matplotlib would resample them to 72 an inch.
        pixels = np.asarray(mark.image.convert("RGBA"))[::-1]
        context = renderer.new_gc()
        renderer.draw_image(context, box.x0, box.y0, pixels, Affine2D().scale(box.width, box.height))
        context.restore()


@lru_cache(maxsize=1024)
def _outline(words: str, file: pathlib.Path, size: float) -> Path:
    outline = TextPath((0, 0), words.replace("$", r"\$"), prop=FontProperties(fname=file, size=size))
    return Path(np.multiply(outline.vertices, (1, -1)), outline.codes)


def _draw_shape(renderer: Any, mark: Polylines, to_page: Affine2D) -> None:
    lines = [
        Path(np.vstack((line, line[:1])), closed=True) if mark.closed else Path(line) for line in mark.lines
    ]
    context = _context(renderer, mark.stroke or "black", mark.width)
    for first in range(0, len(lines), _STAMPS_A_PATH):
        stamp = Path.make_compound_path(*lines[first : first + _STAMPS_A_PATH])
        _stamp(renderer, context, stamp, mark.at, to_page, mark.fill)
    context.restore()


def _context(renderer: Any, colour: str, width: float) -> Any:
    context = renderer.new_gc()
    context.set_foreground(colour)
    context.set_linewidth(width)
    context.set_joinstyle("round")
    context.set_capstyle("round")
    return context


def _stamp(
    renderer: Any, context: Any, stamp: Any, places: Points, to_page: Affine2D, fill: str | None
) -> None:
    """Draw copies of a path: in a PDF as one object that is used again, and else in batches."""
    face = to_rgba(fill) if fill else None
    if isinstance(renderer, MixedModeRenderer):
        renderer.draw_markers(context, stamp, Affine2D().scale(1, -1), Path(places), to_page, face)
        return
    # The rasteriser would snap markers to whole pixels.
    for batch in np.split(places, range(_STAMPS_A_PATH, len(places), _STAMPS_A_PATH)):
        copies = Path((batch[:, None] + stamp.vertices).reshape(-1, 2), np.tile(stamp.codes, len(batch)))
        renderer.draw_path(context, copies, to_page, face)
