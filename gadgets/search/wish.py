"""What a user wants of a gadget. It may leave open the sides and the box, which a request fixes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, repeat
from typing import Any

from minesmith.circuits.relation import Relation
from minesmith.circuits.relation_text import relation_from
from minesmith.gadgets.search.request import SYMMETRIES, Request
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST, Box, standard_for
from minesmith.gadgets.weights import affine_fit
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import quoted

MAX_REACH = 7
NAMED_RELATIONS = {
    "wire": "a = b",
    "curve": "a = b",
    "shifter": "a = b",
    "inverter": "a != b",
    "ballast": "a = b",
    "splitter": "a = b = c",
    "terminal": "a | ~a",
    "constant": "a = 1",
    "junction": "one(a, b, c)",
    "and": "c = a & b",
    "or": "c = a | b",
    "nand": "c = ~(a & b)",
    "nor": "c = ~(a | b)",
    "adder": "c = a ^ b",
    "xnor": "c = ~(a ^ b)",
    "clause": "a | b",
    "crossover": "a = b, c = d",
    "peek": "(g | ~g) & (z | ~z)",
    "majority": "d = a & b | a & c | b & c",
    "mux": "y = ~s & a | s & b",
}
_ALIASES = {"not": "inverter", "xor": "adder", "multiplexer": "mux"}
_USUAL_SIDES = ((EAST,), (WEST, EAST), (WEST, EAST, SOUTH), (WEST, EAST, NORTH, SOUTH))
_SIZES = range(5, 12)


def named_relation(
    text: str, ports: Sequence[str] | None, grid: Grid
) -> tuple[str, Relation, dict[str, Any]]:
    """A name for a gadget, its relation, and the settings that the name implies."""
    word = text.strip().lower()
    name = _ALIASES.get(word, word)
    if name not in NAMED_RELATIONS or text.strip() in (ports or ()):
        if ports is None and re.fullmatch(r"[^\W\d][\w-]+", word):
            raise InputError(f"no relation is named {quoted(text)}: choose from {', '.join(NAMED_RELATIONS)}")
        return "gadget", relation_from(text, ports), {}
    relation = relation_from(NAMED_RELATIONS[name])
    if ports is not None:
        if len(set(ports)) != len(ports) or len(ports) != len(relation.ports):
            raise InputError(f"{name} needs {len(relation.ports)} different names for its ports")
        relation = replace(relation, ports=tuple(ports))
    straight = {"sides": (WEST, EAST), "phases": (0, 0)}
    implied: dict[str, dict[str, Any]] = {
        "wire": straight,
        "inverter": straight,
        "ballast": straight | {"weights": (1, 0)},
        "curve": {"sides": (WEST, SOUTH)},
        # Where a wire's covered cells are evenly spaced, a shift along it is no gadget at all.
        "shifter": {"sides": (WEST, EAST), "shift": (1, 0) if standard_for(grid).period > 2 else (0, 1)},
        "crossover": {"sides": _USUAL_SIDES[3]},
        "peek": {"peek": True},
    }
    return name, relation, implied.get(name, {})


def box_of(width: int, height: int) -> Box:
    """A box so many units across. With an even size the centre is west or north of the middle."""
    return Box(width // 2, height // 2, (width - 1) // 2, (height - 1) // 2)


@dataclass(frozen=True)
class Wish:
    """`request` holds all settings. Its sides, or its box, count only where they are not left open."""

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


def wish_for(
    grid: Grid,
    relation: Relation,
    *,
    sides: Sequence[int] | None = None,
    size: tuple[int, int] | None = None,
    box: Sequence[int] | None = None,
    **settings: Any,
) -> Wish:
    """A wish for a gadget in one piece. `settings` are fields of `Request`."""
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
    return Wish(request, sides is None, tuple(boxes), pinned=box is not None and sides is not None)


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
            weight and not (affine_fit(rows, [row[port] for row in rows]) or ())[1 + port]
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
    for cause in filter(faults.get, faults):
        raise InputError(cause)
