"""A scene as SVG."""

import base64
import io

import numpy as np

from minesmith.figures.scene.marks import PAPER, Points, Polylines, Text, plain_marks
from minesmith.figures.scene.scene import Scene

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
    svg = svgwrite.Drawing(size=(f"{width}pt", f"{height}pt"), viewBox=f"0 0 {width} {height}", debug=False)
    svg.update({"stroke-linejoin": "round", "stroke-linecap": "round"})
    svg.add(svg.rect(size=(width, height), fill=PAPER))
    for mark in plain_marks(scene.marks):
        if isinstance(mark, Polylines):
            path = svg.add(svg.path(_steps(mark), class_=mark.role.replace(" ", "-")))
            path.fill(mark.fill or "none")
            if mark.stroke:
                path.stroke(mark.stroke, decimal(mark.size * mark.width))
        elif isinstance(mark, Text):
            font = {"font_size": decimal(mark.size), **_FACES[mark.face]}
            group = svg.add(svg.g(fill=mark.colour, text_anchor=mark.anchor, **font))
            for x, y in mark.at.tolist():
                group.add(svg.text(mark.text, (decimal(x), decimal(y + mark.drop))))
        else:
            box = mark.bounds()
            stream = io.BytesIO()
            mark.image.save(stream, "png")
            data = "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
            corner, size = (decimal(box.left), decimal(box.top)), (decimal(box.width), decimal(box.height))
            svg.add(svg.image(data, corner, size, preserveAspectRatio="none"))
    return svg.tostring() + "\n"


def decimal(value: float, places: int = 2) -> str:
    """A number rounded to so many places, in as few digits as that takes."""
    return f"{round(value, places) + 0.0:.12g}"


def pairs(places: Points, pattern: str, digits: int = 2) -> list[str]:
    """Each point written into a pattern with two gaps."""
    rounded = places.round(digits) + 0.0
    return [pattern.format(f"{x:.12g}", f"{y:.12g}") for x, y in rounded.tolist()]


def _steps(mark: Polylines) -> str:
    steps = []
    for line in mark.lines:
        # Rounding the corners, and not the steps between them, keeps errors from adding up.
        corners = (mark.size * line).round(2)
        tail = " ".join(pairs(np.diff(corners, axis=0), "{} {}")) + "z" * mark.closed
        steps += pairs(mark.at + corners[0], "M{} {}l" + tail)
    return "".join(steps)
