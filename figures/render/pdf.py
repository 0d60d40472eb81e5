"""A scene as PDF, with its TrueType fonts embedded, and as a PNG of that page."""

import io
import unicodedata
from functools import lru_cache

import numpy as np
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from minesmith.figures.board.overview import with_palette
from minesmith.figures.render.svg import pairs
from minesmith.figures.scene.fonts import font_for
from minesmith.figures.scene.marks import Polylines, Raster, Text, plain_marks
from minesmith.figures.scene.scene import Scene

# Streams stay binary, since ReportLab is slow to write them as text.
rl_config.useA85 = 0
_FINE_DPI = 200
_FEW_PIXELS = 2_000_000
# The operator that paints a path, by whether that is closed, filled and stroked.
_PAINT = {(0, 0, 1): "S", (1, 0, 1): "s", (1, 1, 0): "f", (1, 1, 1): "b"}
_ROUND = 1
_UPWARDS = (1, -1)
_RIGHT_TO_LEFT = ("R", "AL")
_LAST_SHORT_LETTER = "\uffff"


# A PNG is often wanted of the page that has just been written.
@lru_cache(maxsize=1)
def pdf_bytes(*pages: Scene) -> bytes:
    # The first font is named on every page, and the default one would not be embedded.
    font = font_for("", "roman")[0].fontName
    canvas = Canvas(io.BytesIO(), invariant=True, pageCompression=True, initialFontName=font)
    canvas.setCreator("minesmith")
    for scene in pages:
        canvas.setPageSize((scene.width, scene.height))
        canvas.translate(0, scene.height)
        canvas.setLineJoin(_ROUND)
        canvas.setLineCap(_ROUND)
        for mark in plain_marks(scene.marks):
            if isinstance(mark, Polylines):
                _draw_lines(canvas, mark)
            elif isinstance(mark, Text) and _needs_outlines(mark.text):
                _draw_lines(canvas, _outlines(mark))
            elif isinstance(mark, Text):
                _draw_text(canvas, mark)
            else:
                box = mark.bounds()
                canvas.drawImage(ImageReader(mark.image), box.left, -box.bottom, box.width, box.height)
        canvas.showPage()
    return canvas.getpdfdata()


def png_bytes(scene: Scene, dpi: float) -> bytes:
    import pypdfium2

    # PDFium draws no line thinner than a pixel, so a coarse image is reduced from a finer one.
    is_coarse = dpi < _FINE_DPI and scene.width * scene.height * (dpi / 72) ** 2 < _FEW_PIXELS
    zoom = 3 if is_coarse else 1
    pixels = zoom * max(1, round(scene.width * dpi / 72))
    with pypdfium2.PdfDocument(pdf_bytes(scene)) as document:
        page = document[0]
        # PDFium rounds sizes up, so the least excess would add a column.
        image = page.render((pixels - 0.001) / page.get_width()).to_pil()
    if is_coarse:
        image = image.reduce(zoom)
    if any(isinstance(mark, Raster) for mark in scene.marks):
        # Resampling gives an overview countless colours, which triple the file and show nothing.
        image = with_palette(image, 256)
    stream = io.BytesIO()
    image.save(stream, "png", dpi=(dpi, dpi), compress_level=3)
    return stream.getvalue()


def _draw_lines(canvas: Canvas, mark: Polylines) -> None:
    if mark.fill:
        canvas.setFillColor(mark.fill)
    if mark.stroke:
        canvas.setStrokeColor(mark.stroke)
        canvas.setLineWidth(mark.size * mark.width)
    # PDF's own operators, since ReportLab's paths would format each corner again for each stamp.
    steps = []
    for line in mark.lines:
        first, *rest = pairs(mark.size * line * _UPWARDS, "{} {}", 3)
        steps += [f"{first} m", *(f"{corner} l" for corner in rest)]
    stamp = " ".join(
        ["q 1 0 0 1 {} {} cm", *steps, _PAINT[mark.closed, bool(mark.fill), bool(mark.stroke)], "Q"]
    )
    stamps = pairs(mark.at * _UPWARDS, stamp, 3)
    canvas.addLiteral("\n".join(stamps))


def _needs_outlines(words: str) -> bool:
    """ReportLab sets letters only from left to right, and tells readers only 16 bits of each one's code."""
    return any(one > _LAST_SHORT_LETTER or unicodedata.bidirectional(one) in _RIGHT_TO_LEFT for one in words)


def _outlines(mark: Text) -> Polylines:
    """Text as the shapes of its letters, which matplotlib orders and joins."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import text_to_path

    font, words = font_for(mark.text, mark.face)
    corners, steps = text_to_path.get_text_path(FontProperties(fname=font.face.filename), words)
    shapes = Path(corners, steps).to_polygons()
    start = mark.frame.left, mark.drop / mark.size
    lines = [start + np.multiply(line, _UPWARDS) / text_to_path.FONT_SCALE for line in shapes]
    return Polylines(mark.role, mark.frame, mark.at, mark.size, lines, True, mark.colour, None, 0)


def _draw_text(canvas: Canvas, mark: Text) -> None:
    font, words = font_for(mark.text, mark.face)
    canvas.setFillColor(mark.colour)
    lines = canvas.beginText()
    lines.setFont(font.fontName, mark.size)
    for x, y in (mark.at + (mark.size * mark.frame.left, mark.drop)).tolist():
        lines.setTextOrigin(x, -y)
        lines.textOut(words)
    canvas.drawText(lines)
