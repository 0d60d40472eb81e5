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
USUAL_SIDES = ((EAST,), (WEST, EAST), (WEST, EAST, SOUTH), (WEST, EAST, NORTH, SOUTH))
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
    refuse_senseless_ports(relation, sides, settings.get("weights"), settings.get("peek", False))
    if size is not None and box is not None:
        raise InputError("give a size or a box, not both")
    if box is not None and len(box) != len(SIDES):
        raise InputError(f"a box has a reach for each of {', '.join(SIDES)}")
    boxes = [box_of(size, size) for size in _SIZES]
    if box is not None:
        boxes = [Box(*box)]
    elif size is not None:
        boxes = [box_of(n, n) for n in _SIZES if n <= min(size) and (n, n) != size] + [box_of(*size)]
    request = Request(
        grid, relation, tuple(sides or USUAL_SIDES[len(relation.ports) - 1]), boxes[-1], **settings
    )
    _refuse_senseless(request)
    return SearchSpace(request, sides is None, tuple(boxes), pinned=box is not None and sides is not None)


def refuse_senseless_ports(
    relation: Relation, sides: Sequence[int] | None, weights: Sequence[int | None] | None, peek: bool
) -> None:
    """Raise InputError unless a gadget in one piece could have such ports, on any grid."""
    count, rows = len(relation.ports), relation.rows
    if count > len(SIDES):
        raise InputError(
            f"a gadget in one piece has at most {len(SIDES)} ports, and this relation has {count}"
        )
    _require_one_a_port(relation, "sides", sides)
    _require_one_a_port(relation, "weights", weights)
    if sides is not None and len(set(sides)) < count:
        raise InputError("two ports cannot share a side")
    if any(weight and not port_dependence(rows, port)[1 + port] for port, weight in enumerate(weights or ())):
        raise InputError(
            "a port that follows linearly from earlier ones has no weight of its own: write 0 or any"
        )
    if peek and not len(rows) == len({row[:2] for row in rows}) == 4:
        raise InputError("a peek needs four rows, in which its first two ports are free")


def _require_one_a_port(relation: Relation, what: str, values: Sequence[object] | None) -> None:
    if values is not None and len(values) != len(relation.ports):
        raise InputError(
            f"{len(values)} {what} for the {len(relation.ports)} ports {', '.join(relation.ports)}"
        )


def _refuse_senseless(request: Request) -> None:
    if max(request.box) > MAX_REACH:
        raise LimitError(f"a box is at most {2 * MAX_REACH + 1} units across")
    _require_one_a_port(request.relation, "phases", request.phases)
    reach, cells = min(request.box), len(standard_for(request.grid).cells_in(request.box))
    if reach < 1:
        raise InputError("a box is at least 3 units across, and reaches at least 1 from its centre")
    if not set(request.phases or ()) <= {0, 1, None}:
        raise InputError("a phase is 0, 1 or any")
    if any(abs(weight or 0) > cells for weight in request.weights or ()):
        raise InputError("a weight cannot exceed the cells in the box")
    if max(map(abs, request.shift)) >= reach:
        raise InputError("the shift must be less than the box's reach")
    if min(request.most_cells or 0, request.most_changes or 0) < 0:
        raise InputError("the cells and the changes cannot be negative")
    if request.symmetry not in SYMMETRIES:
        raise InputError(f"a symmetry is one of {', '.join(SYMMETRIES)}")
    open_sides = [
        side
        for side, phase in zip(request.sides, request.phases or repeat(None), strict=False)
        if phase is None
    ]
    if any(images[side] != side for images in SYMMETRIES[request.symmetry] for side in open_sides):
        raise InputError("a symmetry needs a phase for every port that it moves")
