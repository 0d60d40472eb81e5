"""The requests that would satisfy a user, who may leave the sides and the box open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, repeat
from typing import Any

from minesmith.circuits.relation import Relation
from minesmith.gadgets.search.request import SYMMETRIES, Request
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST, Box, standard_for
from minesmith.gadgets.weights import port_dependence
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError, LimitError

MAX_REACH = 7
_USUAL_SIDES = ((EAST,), (WEST, EAST), (WEST, EAST, SOUTH), (WEST, EAST, NORTH, SOUTH))
_SIZES = range(5, 12)


def box_of(width: int, height: int) -> Box:
    """A box so many units across. With an even size the centre is west or north of the middle."""
    return Box(width // 2, height // 2, (width - 1) // 2, (height - 1) // 2)


@dataclass(frozen=True)
class SearchSpace:
    """A request, with the other sides and boxes that may stand in for its own."""

    request: Request
    any_sides: bool
    # The boxes to try, smallest first.
    boxes: tuple[Box, ...]
    # The request is to be run just as it is, as a catalogue file records it.
    pinned: bool

    def arrangements(self) -> list[tuple[int, ...]]:
        """The sides that the ports could take. Turns and mirror images of earlier ones come last."""
        request = self.request
        if not self.any_sides:
            return [request.sides]
        choices = {self._key(sides): sides for sides in [*self._all_sides()][::-1]}
        first: dict[frozenset[object], tuple[int, ...]] = {}
        for sides in self._all_sides():
            images = standard_for(request.grid).symmetries.values()
            first.setdefault(frozenset(self._key([image[s] for s in sides]) for image in images), sides)
        return list(dict.fromkeys([*first.values(), *sorted(choices.values())]))

    def _all_sides(self) -> Iterator[tuple[int, ...]]:
        yield self.request.sides
        yield from permutations(range(len(SIDES)), len(self.request.sides))

    def _key(self, sides: Sequence[int]) -> object:
        """Equal for arrangements that ask the same, as when a gate's inputs are swapped."""
        request = self.request
        if request.phases or any(w != 0 for w in request.weights or ()) or request.peek or any(request.shift):
            return tuple(sides)
        return frozenset(frozenset(zip(sides, row, strict=True)) for row in request.relation.rows)


def search_space(
    grid: Grid,
    relation: Relation,
    *,
    sides: Sequence[int] | None = None,
    size: tuple[int, int] | None = None,
    box: Sequence[int] | None = None,
    **settings: Any,
) -> SearchSpace:
    """The requests for a gadget in one piece. `settings` are fields of `Request`."""
    count = len(relation.ports)
    if count > len(SIDES):
        raise InputError(
            f"a gadget in one piece has at most {len(SIDES)} ports, and this relation has {count}"
        )
    if size is not None and box is not None:
        raise InputError("give a size or a box, not both")
    if box is not None and len(box) != len(SIDES):
        raise InputError(f"a box has a reach for each of {', '.join(SIDES)}")
    boxes = [box_of(size, size) for size in _SIZES]
    if box is not None:
        boxes = [Box(*box)]
    elif size is not None:
        boxes = [box_of(n, n) for n in _SIZES if n <= min(size) and (n, n) != size] + [box_of(*size)]
    request = Request(grid, relation, tuple(sides or _USUAL_SIDES[count - 1]), boxes[-1], **settings)
    _refuse_senseless(request)
    return SearchSpace(request, sides is None, tuple(boxes), pinned=box is not None and sides is not None)


def _refuse_senseless(request: Request) -> None:
    count, rows = len(request.relation.ports), request.relation.rows
    if max(request.box) > MAX_REACH:
        raise LimitError(f"a box is at most {2 * MAX_REACH + 1} units across")
    lists = {"sides": request.sides, "phases": request.phases, "weights": request.weights}
    for what, values in lists.items():
        if values is not None and len(values) != count:
            raise InputError(
                f"{len(values)} {what} for the {count} ports {', '.join(request.relation.ports)}"
            )
    reach = min(request.box)
    faults = {
        "a box is at least 3 units across, and reaches at least 1 from its centre": reach < 1,
        "two ports cannot share a side": len(set(request.sides)) < count,
        "a phase is 0, 1 or any": not set(request.phases or ()) <= {0, 1, None},
        "a weight cannot exceed the cells in the box": any(
            abs(weight or 0) > len(standard_for(request.grid).cells_in(request.box))
            for weight in request.weights or ()
        ),
        "a port that follows linearly from earlier ones has no weight of its own: write 0 or any": any(
            weight and not port_dependence(rows, port)[1 + port]
            for port, weight in enumerate(request.weights or ())
        ),
        "the shift must be less than the box's reach": max(map(abs, request.shift)) >= max(reach, 1),
        f"a symmetry is one of {', '.join(SYMMETRIES)}": request.symmetry not in SYMMETRIES,
        "a symmetry needs a phase for every port that it moves": any(
            phase is None and images[side] != side
            for images in SYMMETRIES.get(request.symmetry, ())
            for side, phase in zip(request.sides, request.phases or repeat(None), strict=False)
        ),
        "the cells and the changes cannot be negative": min(
            request.most_cells or 0, request.most_changes or 0
        )
        < 0,
        "a peek needs four rows, in which its first two ports are free": request.peek
        and not len(rows) == len({row[:2] for row in rows}) == 4,
    }
    for cause, found in faults.items():
        if found:
            raise InputError(cause)
