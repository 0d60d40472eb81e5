"""What a figure is to show, apart from its subjects and its size."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from minesmith.figures.board.view import Mines
from minesmith.figures.circuit.circuit_scene import MAX_GATES
from minesmith.figures.scene.theme import THEMES, Theme
from minesmith.grids.grid import Cell
from minesmith.solver.budget import SECONDS


@dataclass(frozen=True)
class FigureOptions:
    """The options of `draw` that decide what a figure shows."""

    theme: Theme = THEMES["colour"]
    window: tuple[int, int, int, int] | None = None
    wires: bool | None = None
    outlines: bool = False
    circuit: bool = False
    values: Mapping[str, int] | None = None
    layouts: Sequence[Mines] = ()
    titles: Sequence[str] = ()
    marks: Collection[Cell] = ()
    probabilities: bool = False
    peeks: bool = False
    hint: bool = False
    unfolding: bool | Cell = False
    labels: bool = True
    coordinates: bool = False
    cases: bool = False
    # Whether this is the second figure, which shows what lies under the covered cells.
    solved: bool = False
    # The layout that was dealt with a game. A page plays it, and only a solution shows it.
    dealt: Mines | None = None
    seconds: float | None = SECONDS
    max_gates: int = MAX_GATES
