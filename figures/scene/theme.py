"""The colours of figures. No meaning rests on hue alone: it is also told by lightness, shape or text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from minesmith.figures.scene.marks import INK, PAPER
from minesmith.support.errors import InputError


@dataclass(frozen=True)
class Theme:
    # For the numbers 1 to 12.
    digits: tuple[str, ...]
    wires: tuple[str, ...]
    # Scales from low to high, whose lightness falls all the way.
    heat: tuple[str, ...]
    steps: tuple[str, ...]
    flag: str
    accent: str
    highlight: str
    # For thin lines, where wires' own colours would be too faint.
    line: str | None = None
    covered: str = "#c8c8c8"
    flagged: str = "#e6e6e6"
    rule: str = "#d4d4d4"
    edge: str = "#707070"

    def wire(self, index: int) -> str:
        return self.wires[index % len(self.wires)]

    def pen(self, index: int) -> str:
        return self.line or self.wire(index)


_CLASSIC = ("#1f3fe0", "#1b7a2b", "#d92114", "#10107a", "#7d1010", "#0a7c80", "#000000", "#666666")
# From Okabe and Ito's palette and Paul Tol's muted scheme, with similar hues far apart in the order.
_WIRES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#332288", "#999933", "#d55e00", "#56b4e9", "#882255")

THEMES = {
    "colour": Theme(
        digits=(*_CLASSIC, "#6a2c91", "#8a5200", "#a31d6b", "#33505e"),
        wires=_WIRES,
        heat=("#fffbd9", "#fed98e", "#fb9a29", "#cc4c02", "#662506"),
        steps=("#fbf8c8", "#c3e6b0", "#6cc5be", "#4aa3d0", "#5470d0"),
        flag="#d92114",
        accent="#b0006d",
        highlight="#fff0a0",
    ),
    "grey": Theme(
        digits=(INK,) * 12,
        wires=("#606060", "#9c9c9c", "#7e7e7e"),
        heat=("#f4f4f4", "#303030"),
        steps=("#ececec", "#909090"),
        flag=INK,
        accent="#000000",
        highlight="#e8e8e8",
        line=INK,
    ),
}
_SPELLINGS = {"color": "colour", "gray": "grey", "greyscale": "grey", "grayscale": "grey"}


def theme_named(name: str) -> Theme:
    key = _SPELLINGS.get(name.lower(), name.lower())
    if key not in THEMES:
        raise InputError(f"unknown theme {name!r}: choose from {', '.join(THEMES)}")
    return THEMES[key]


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def along(scale: Sequence[str], share: float) -> str:
    """The colour so far along a scale, from 0 to 1."""
    stops = np.linspace(0, 1, len(scale))
    levels = zip(*map(channels, scale), strict=True)
    return "#" + bytes(round(np.interp(share, stops, row)) for row in levels).hex()


@cache
def tint(colour: str, strength: float) -> str:
    return along((PAPER, colour), strength)


def is_dark(colour: str) -> bool:
    """Whether white reads better on it than black."""
    return float(np.dot(channels(colour), (0.299, 0.587, 0.114))) < 128
