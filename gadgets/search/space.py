"""What a user may ask of a gadget, and the requests that would do if the sides or the box are left open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import permutations, product, repeat
from typing import Any

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.theorems import BALANCED, BOARD_PROPERTIES
from minesmith.gadgets.search.crossing import Crossing
from minesmith.gadgets.search.request import SYMMETRIES, Request
from minesmith.gadgets.search.sites import ALL_PROPERTIES
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST, Box
from minesmith.gadgets.weights import port_dependence
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import quoted

MAX_REACH = 7
USUAL_SIDES = ((EAST,), (WEST, EAST), (WEST, EAST, SOUTH), (WEST, EAST, NORTH, SOUTH))
_LEAST_SIZE, _SIZES = 5, 7


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """What is asked of a gadget beside its relation: the flags of `gadget find` of these names."""

    sides: Sequence[str] | None = None
    size: int | tuple[int, int] | None = None
    box: Sequence[int] | None = None
    phases: Sequence[int | None] | None = None
    weights: Sequence[int | None] | None = None
    balanced: bool = False
    peek: bool = False
    drop: Sequence[str] = ()
    unfolds: bool = False
    deep: bool = False
    shift: tuple[int, int] | None = None
    cells: int | None = None
    symmetry: str | None = None
    changes: int | None = None

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(Wishes))
        return {field.name: value for field, value in values if value not in (None, field.default)}


def box_of(width: int, height: int) -> Box:
    """A box so many units across. With an even size the centre is west or north of the middle."""
    return Box(width // 2, height // 2, (width - 1) // 2, (height - 1) // 2)


def size_of(box: Box) -> tuple[int, int]:
    return box.west + box.east + 1, box.north + box.south + 1


def box_text(box: Box) -> str:
    return "{}x{}".format(*size_of(box))


@dataclass(frozen=True)
class SearchSpace:
    """A request, with the other sides and boxes that may stand in for its own."""

    request: Request
    wishes: Wishes
    # The boxes to try, smallest first.
    boxes: tuple[Box, ...]

    @property
    def is_pinned(self) -> bool:
        """Whether the request is to be run just as it is, as a catalogue file records it."""
        return self.wishes.box is not None and self.wishes.sides is not None

    def arrangements(self) -> list[tuple[int, ...]]:
        """The sides that the ports could take. Turns and mirror images of earlier ones come last."""
        if self.wishes.sides is not None:
            return [self.request.sides]
        every = [self.request.sides, *permutations(range(len(SIDES)), len(self.request.sides))]
        choices = {self._key(sides): sides for sides in reversed(every)}
        first: dict[frozenset[object], tuple[int, ...]] = {}
        for sides in every:
            first.setdefault(frozenset(self._key([image[s] for s in sides]) for image in self._images), sides)
        return list(dict.fromkeys([*first.values(), *sorted(choices.values())]))

    def placings(self, largest: Box) -> list[Request]:
        """A request for each box up to a size and each choice of sides, small boxes first.

        Of those that a symmetry of the plain wires takes to each other, one stands for all.
        """
        request, (width, height) = self.request, size_of(largest)
        across = [
            [pair for pair in product(range(1, side), repeat=2) if sum(pair) < side]
            for side in (width, height)
        ]
        boxes = [Box(east, south, west, north) for (east, west), (south, north) in product(*across)]
        boxes = (
            [largest]
            if self.wishes.box
            else [box for box in boxes if min(box) > max(map(abs, request.shift))]
        )
        is_symmetric = not self.wishes.given().keys() & {"phases", "weights", "balanced", "shift", "symmetry"}
        images = self._images if is_symmetric and not request.unfolds else self._images[:1]
        first: dict[frozenset[object], Request] = {}
        for box, sides in product(sorted(boxes, key=lambda box: (sum(box), max(box))), self.arrangements()):
            key = frozenset(
                (tuple(box[image.index(side)] for side in range(4)), self._key([image[s] for s in sides]))
                for image in images
            )
            first.setdefault(key, replace(request, box=box, sides=sides))
        return [*first.values()]

    @property
    def _images(self) -> list[tuple[int, ...]]:
        """Where each symmetry of the wires takes the sides, the identity first."""
        standard = self.request.crossing.standard
        return [*standard.symmetries.values()] if standard else [(EAST, SOUTH, WEST, NORTH)]

    def _key(self, sides: Sequence[int]) -> object:
        """Equal for arrangements that ask the same, as when a gate's inputs are swapped."""
        request = self.request
        if request.phases or any(w != 0 for w in request.weights or ()) or request.peek or any(request.shift):
            return tuple(sides)
        return frozenset(frozenset(zip(sides, row, strict=True)) for row in request.relation.rows)


def search_space(crossing: Crossing, relation: Relation, wishes: Wishes) -> SearchSpace:
    """The requests for a gadget in one piece. Call `refuse_senseless` first."""
    boxes = tuple(_boxes(wishes, crossing.reach))
    request = Request(
        crossing,
        relation,
        USUAL_SIDES[len(relation.ports) - 1] if wishes.sides is None else _side_numbers(wishes.sides),
        boxes[-1],
        phases=None if wishes.phases is None else tuple(wishes.phases),
        weights=_weights(wishes, relation),
        shift=(wishes.shift[0], wishes.shift[1]) if wishes.shift else (0, 0),
        peek=wishes.peek,
        properties=properties_of(wishes),
        unfolds=wishes.unfolds or wishes.deep,
        deep=wishes.deep,
        cells=wishes.cells,
        symmetry=wishes.symmetry or "none",
        changes=wishes.changes,
    )
    _refuse_misfit(request)
    return SearchSpace(request, wishes, boxes)


def _boxes(wishes: Wishes, reach: int) -> Iterator[Box]:
    if wishes.box is not None:
        yield Box(*wishes.box)
        return
    sizes = [*range(_LEAST_SIZE, 2 * MAX_REACH + 2, min(reach, 2))][:_SIZES]
    largest = (wishes.size, wishes.size) if isinstance(wishes.size, int) else wishes.size or (sizes[-1],) * 2
    yield from (box_of(n, n) for n in sizes if n <= min(largest) and (n, n) != tuple(largest))
    yield box_of(*largest)


def _side_numbers(sides: Sequence[str]) -> tuple[int, ...]:
    for side in sides:
        if side.lower() not in SIDES:
            raise InputError(f"unknown side {side!r}: choose from {', '.join(SIDES)}")
    return tuple(SIDES.index(side.lower()) for side in sides)


def _weights(wishes: Wishes, relation: Relation) -> tuple[int | None, ...] | None:
    if wishes.weights is None:
        return (0,) * len(relation.ports) if wishes.balanced else None
    return tuple(wishes.weights)


def properties_of(wishes: Wishes) -> frozenset[str]:
    for name in wishes.drop:
        if name.lower() not in ALL_PROPERTIES:
            raise InputError(
                f"no property is named {quoted(name)}: choose from {', '.join(BOARD_PROPERTIES)}"
            )
    return ALL_PROPERTIES.difference(map(str.lower, wishes.drop))


def refuse_senseless(relation: Relation, wishes: Wishes) -> None:
    """Raise InputError unless a gadget in one piece could meet these wishes on some wires."""
    count, rows = len(relation.ports), relation.rows
    if count > len(SIDES):
        raise InputError(
            f"a gadget in one piece has at most {len(SIDES)} ports, and this relation has {count}"
        )
    for what, values in {"sides": wishes.sides, "weights": wishes.weights, "phases": wishes.phases}.items():
        if values is not None and len(values) != count:
            raise InputError(f"{len(values)} {what} for the {count} ports {', '.join(relation.ports)}")
    if wishes.sides is not None and len(set(_side_numbers(wishes.sides))) < count:
        raise InputError("two ports cannot share a side")
    if wishes.balanced and wishes.weights is not None:
        raise InputError("balanced means that every weight is 0: give one or the other")
    if _weights(wishes, relation) and BALANCED not in properties_of(wishes):
        raise InputError("a gadget whose balance is dropped has no weights")
    if any(
        weight and not port_dependence(rows, port)[1 + port]
        for port, weight in enumerate(wishes.weights or ())
    ):
        raise InputError(
            "a port that follows linearly from earlier ones has no weight of its own: write 0 or any"
        )
    if wishes.peek and not len(rows) == len({row[:2] for row in rows}) == 4:
        raise InputError("a peek needs four rows, in which its first two ports are free")
    if not set(wishes.phases or ()) <= {0, 1, None}:
        raise InputError("a phase is 0, 1 or any")
    if min(wishes.cells or 0, wishes.changes or 0) < 0:
        raise InputError("the cells and the changes cannot be negative")
    if (wishes.symmetry or "none") not in SYMMETRIES:
        raise InputError(f"a symmetry is one of {', '.join(SYMMETRIES)}")
    if wishes.size is not None and wishes.box is not None:
        raise InputError("give a size or a box, not both")
    if wishes.box is not None and len(wishes.box) != len(SIDES):
        raise InputError(f"a box has a reach for each of {', '.join(SIDES)}")
    *_, box = _boxes(wishes, 1)
    if max(box) > MAX_REACH:
        raise LimitError(f"a box is at most {2 * MAX_REACH + 1} units across")
    if min(box) < 1:
        raise InputError("a box is at least 3 units across, and reaches at least 1 from its centre")


def _refuse_misfit(request: Request) -> None:
    """Raise InputError if the wishes do not suit the wires or the box."""
    crossing = request.crossing
    if any(abs(weight or 0) > len(crossing.units.cells_in(request.box)) for weight in request.weights or ()):
        raise InputError("a weight cannot exceed the cells in the box")
    if max(map(abs, request.shift)) >= min(request.box):
        raise InputError("the shift must be less than the box's reach")
    if not crossing.standard and not crossing.is_kept_by(*request.shift):
        raise InputError("the shift does not keep the grid, the rule and the background")
    if request.unfolds and not (crossing.standard and request.properties == ALL_PROPERTIES):
        raise InputError(
            "one-click boards are made only of gadgets with every property, on a catalogue's wires"
        )
    phases = zip(request.sides, request.phases or repeat(None), strict=False)
    open_sides = [side for side, phase in phases if phase is None]
    if any(images[side] != side for images in SYMMETRIES[request.symmetry] for side in open_sides):
        raise InputError("a symmetry needs a phase for every port that it moves")
