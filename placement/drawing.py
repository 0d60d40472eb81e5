"""What a placer returns: pieces on a lattice, and the plain wire between them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from minesmith.circuits.circuit import Circuit
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.logic import NO_ROLE, Role
from minesmith.support.progress import Progress

_Piece = TypeVar("_Piece", covariant=True)
_Item = TypeVar("_Item")


class Placed(NamedTuple, Generic[_Piece]):
    """A piece at a lattice point, with the literal that is the level of its port on each side."""

    piece: _Piece
    point: tuple[int, int]
    levels: Mapping[int, int]
    role: Role = NO_ROLE


class Run(NamedTuple):
    """Plain wire along an axis, on a line of the lattice, between two units inclusive."""

    axis: int
    line: int
    first: int
    last: int
    level: int


class Floorplan(NamedTuple, Generic[_Piece]):
    """Pieces and wires, the board's rectangle round them, and the circuit that they compute."""

    pieces: list[Placed[_Piece]]
    runs: list[Run]
    bounds: Rectangle
    netlist: Circuit
    # The netlist's literal for those of the caller's circuit, as in `TiedCircuit`.
    images: Mapping[int, int]

    @property
    def cells(self) -> int:
        return self.bounds.width * self.bounds.height


def counting(task: str, pieces: Collection[_Item]) -> Iterator[_Item]:
    """The pieces in turn, with progress shown."""
    progress = Progress(task)
    for done, piece in enumerate(pieces):
        if not done % 1024:
            progress.update(f"{done:,} of {len(pieces):,} pieces")
        yield piece
