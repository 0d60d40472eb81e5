"""A scene as SVG."""

import base64
import io
from typing import Any

import numpy as np

from minesmith.figures.scene.scene import PAPER, Points, Polylines, Raster, Scene, Text

_SERIF = "'STIX Two Text',STIXGeneral,'Times New Roman',Times,'Liberation Serif',serif"
_FACES = {
    "digit": {"font_family": "'DejaVu Sans',Verdana,Arial,sans-serif", "font_weight": "bold"},
    "italic": {"font_family": _SERIF, "font_style": "italic"},
    "roman": {"font_family": _SERIF},
}


def svg_text(scene: Scene) -> str:
    """The `svg` element, which stands as a file or inside a page."""
    import svgwrite

    width, height = decimal(scene.width), decimal(scene.height)
    drawing = svgwrite.Drawing(
        size=(f"{width}pt", f"{height}pt"), viewBox=f"0 0 {width} {height}", debug=False
    )
    drawing.update({"stroke-linejoin": "round", "stroke-linecap": "round"})
    drawing.add(drawing.rect(size=(width, height), fill=PAPER))
    for mark in scene.plain_marks():
        if isinstance(mark, Polylines):
            drawing.add(_path(drawing, mark))
        elif isinstance(mark, Text):
            drawing.add(_texts(drawing, mark))
        else:
            drawing.add(_image(drawing, mark))
    return drawing.tostring() + "\n"


def decimal(value: float, places: int = 2) -> str:
    """A number rounded to so many places, in as few digits as that takes."""
    return f"{round(value, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")


def _pairs(places: Points) -> list[str]:
    return [f"{decimal(x)} {decimal(y)}" for x, y in places.tolist()]


def _path(drawing: Any, mark: Polylines) -> Any:
    steps = []
    for line in mark.lines:
        # Rounding the corners, and not the steps between them, keeps errors from adding up.
        tail = f"l{' '.join(_pairs(np.diff(line.round(2), axis=0)))}{'z' * mark.closed}"
        steps += [f"M{start}{tail}" for start in _pairs(mark.at + line[0])]
    stroke = {"stroke": mark.stroke, "stroke_width": decimal(mark.width)} if mark.stroke else {}
    return drawing.path(
        "".join(steps), fill=mark.fill or "none", class_=mark.role.replace(" ", "-"), **stroke
    )


def _texts(drawing: Any, mark: Text) -> Any:
    group = drawing.g(
        fill=mark.colour, font_size=decimal(mark.size), text_anchor=mark.anchor, **_FACES[mark.face]
    )
    for x, y in mark.at.tolist():
        group.add(drawing.text(mark.text, (decimal(x), decimal(y))))
    return group


def _image(drawing: Any, mark: Raster) -> Any:
    stream = io.BytesIO()
    mark.image.save(stream, "png")
    frame = mark.frame
    return drawing.image(
        "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode(),
        insert=(decimal(frame.left), decimal(frame.top)),
        size=(decimal(frame.width), decimal(frame.height)),
        preserveAspectRatio="none",
    )
