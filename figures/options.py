"""The options of a figure."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from minesmith.figures.scene.theme import Theme, theme_named
from minesmith.grids.board_file import BoardOptions
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import SECONDS
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike

# A mask of the board, or the cells that are mines.
Mines = Mask | Collection[Cell]

MAX_GATES = 5000
# In points: a column of a two-column paper, and the text of a one-column paper.
WIDTHS = {"column": 240.0, "page": 468.0}
# TeX and PDF both end a little above this.
LONGEST = 14_000.0
_NARROWEST = 36.0
_UNITS = {"pt": 1.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}


@dataclass(frozen=True)
class FigureOptions(BoardOptions):
    """The keywords of `draw`. Those of `read_board` say how to read a subject that is given by name."""

    theme: str = "colour"
    width: str | None = None
    dpi: float | None = None
    title: str | None = None
    titles: Sequence[str] = ()
    window: tuple[int, int, int, int] | None = None
    wires: bool | None = None
    outlines: bool = False
    circuit: bool = False
    values: Mapping[str, int] | None = None
    layouts: Sequence[Mines] = ()
    marks: Collection[Cell] = ()
    probabilities: bool = False
    peeks: bool = False
    hint: bool = False
    unfolding: bool | Cell = False
    labels: bool = True
    coordinates: bool = False
    cases: bool = False
    # A scene or a page that is drawn with this set is the solution.
    solution: PathLike | None = None
    seconds: float | None = SECONDS
    max_gates: int = MAX_GATES

    def __post_init__(self) -> None:
        theme_named(self.theme)
        _length(self.width)

    @property
    def colours(self) -> Theme:
        return theme_named(self.theme)

    @property
    def points(self) -> float | None:
        """The width in points.

        >>> FigureOptions(width="2in").points, FigureOptions(width="column").points
        (144.0, 240.0)
        """
        return _length(self.width)


def _length(text: str | None) -> float | None:
    words = str(text).strip().lower()
    if text is None or words in WIDTHS:
        return WIDTHS.get(words)
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([a-z]+)", words)
    if not found or found[2] not in _UNITS:
        raise InputError(f"{text!r} is no width: give column, page, or a length in {', '.join(_UNITS)}")
    points = float(found[1]) * _UNITS[found[2]]
    if not _NARROWEST <= points <= LONGEST:
        raise InputError(f"the width must be between {_NARROWEST:g}pt and {LONGEST:g}pt")
    return points
