"""What a user may ask of a gadget, by name or by flag, and the request that it comes to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from minesmith.circuits.relation import Relation, relation_from
from minesmith.gadgets.check.theorems import BALANCED, BOARD_PROPERTIES
from minesmith.gadgets.search.crossing import Crossing
from minesmith.gadgets.search.request import SYMMETRIES, Request, Terms
from minesmith.gadgets.search.sites import ALL_PROPERTIES
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST, Box
from minesmith.gadgets.weights import port_dependence
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import quoted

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
_STRAIGHT = {"sides": ("west", "east"), "phases": (0, 0)}
# The wishes that a name implies.
IMPLIED: dict[str, dict[str, Any]] = {
    "wire": _STRAIGHT,
    "inverter": _STRAIGHT,
    "ballast": _STRAIGHT | {"weights": (1, 0)},
    "curve": {"sides": ("west", "south")},
    "shifter": {"sides": ("west", "east")},
    "crossover": {"sides": ("west", "east", "north", "south")},
    "peek": {"peek": True},
}

MAX_SIZE = 15
_LEAST_SIZE, _SIZES = 5, 7
_USUAL_SIDES = ((EAST,), (WEST, EAST), (WEST, EAST, SOUTH), (WEST, EAST, NORTH, SOUTH))


def named_relation(text: str, ports: Sequence[str] | None) -> tuple[str, Relation]:
    """A name for a gadget, and its relation."""
    word = text.strip().lower()
    name = _ALIASES.get(word, word)
    if name not in NAMED_RELATIONS or text.strip() in (ports or ()):
        if ports is None and re.fullmatch(r"[^\W\d][\w-]+", word):
            raise InputError(f"no relation is named {quoted(text)}: choose from {', '.join(NAMED_RELATIONS)}")
        return "gadget", relation_from(text, ports)
    relation = relation_from(NAMED_RELATIONS[name])
    ports = relation.ports if ports is None else tuple(ports)
    if not len(set(ports)) == len(ports) == len(relation.ports):
        raise InputError(f"{name} needs {len(relation.ports)} different names for its ports")
    return name, replace(relation, ports=ports)


@dataclass(frozen=True, kw_only=True)
class Wishes(Terms):
    """What is asked of a gadget beside its relation: the flags of `gadget find` of these names."""

    sides: Sequence[str] | None = None
    size: int | tuple[int, int] | None = None
    box: Sequence[int] | None = None
    balanced: bool = False
    drop: Sequence[str] = ()

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(Wishes))
        return {
            field.name: tuple(value) if isinstance(value, list) else value
            for field, value in values
            if value not in (None, field.default)
        }

    @property
    def properties(self) -> frozenset[str]:
        for name in self.drop:
            if name.lower() not in ALL_PROPERTIES:
                choices = ", ".join(BOARD_PROPERTIES)
                raise InputError(f"no property is named {quoted(name)}: choose from {choices}")
        return ALL_PROPERTIES.difference(map(str.lower, self.drop))

    @property
    def side_numbers(self) -> tuple[int, ...]:
        for side in self.sides or ():
            if side.lower() not in SIDES:
                raise InputError(f"unknown side {side!r}: choose from {', '.join(SIDES)}")
        return tuple(SIDES.index(side.lower()) for side in self.sides or ())

    def boxes(self, reach: int) -> list[Box]:
        """Those to try, smallest first, under a rule that reaches so many units."""
        if self.box is not None:
            return [Box(*self.box)]
        usual = range(_LEAST_SIZE, MAX_SIZE + 1, min(reach, 2))[:_SIZES]
        size = usual[-1] if self.size is None else self.size
        width, height = (size, size) if isinstance(size, int) else size
        smaller = [_box_of(side, side) for side in usual if side <= min(width, height)]
        return list(dict.fromkeys([*smaller, _box_of(width, height)]))

    def refuse_senseless(self, relation: Relation) -> None:
        """Raise InputError unless a gadget in one piece could meet them on some wires."""
        count, rows = len(relation.ports), relation.rows
        if count > len(SIDES):
            raise InputError(f"a gadget in one piece has at most 4 ports, and this relation has {count}")
        for what, values in {"sides": self.sides, "weights": self.weights, "phases": self.phases}.items():
            if values is not None and len(values) != count:
                raise InputError(f"{len(values)} {what} for the {count} ports {', '.join(relation.ports)}")
        if self.sides and len(set(self.side_numbers)) < count:
            raise InputError("two ports cannot share a side")
        if self.balanced and self.weights:
            raise InputError("balanced means that every weight is 0: give one or the other")
        if (self.balanced or self.weights) and BALANCED not in self.properties:
            raise InputError("a gadget whose balance is dropped has no weights")
        for port, weight in enumerate(self.weights or ()):
            if weight and not port_dependence(rows, port)[1 + port]:
                cause = "a port that follows linearly from earlier ones has no weight of its own"
                raise InputError(f"{cause}: write 0 or any")
        if self.peek and not len(rows) == len({row[:2] for row in rows}) == 4:
            raise InputError("a peek needs four rows, in which its first two ports are free")
        if not set(self.phases or ()) <= {0, 1, None}:
            raise InputError("a phase is 0, 1 or any")
        if min(self.cells or 0, self.changes or 0) < 0:
            raise InputError("the cells and the changes cannot be negative")
        if (self.symmetry or "none") not in SYMMETRIES:
            raise InputError(f"a symmetry is one of {', '.join(SYMMETRIES)}")
        if self.size is not None and self.box is not None:
            raise InputError("give a size or a box, not both")
        if self.box is not None and len(self.box) != len(SIDES):
            raise InputError(f"a box has a reach for each of {', '.join(SIDES)}")
        if max(self.boxes(1)[-1]) > MAX_SIZE // 2:
            raise LimitError(f"a box is at most {MAX_SIZE} units across")
        if min(self.boxes(1)[-1]) < 1:
            raise InputError("a box is at least 3 units across, and reaches at least 1 from its centre")

    def request(self, crossing: Crossing, relation: Relation) -> Request:
        """That for the largest box and the usual sides. Raises InputError if it does not suit the wires."""
        count = len(relation.ports)
        box = self.boxes(crossing.reach)[-1]
        shift = self.shift or (0, 0)
        sides = self.side_numbers or _USUAL_SIDES[count - 1]
        if any(abs(weight or 0) > len(crossing.units.cells_in(box)) for weight in self.weights or ()):
            raise InputError("a weight cannot exceed the cells in the box")
        if max(map(abs, shift)) >= min(box):
            raise InputError("the shift must be less than the box's reach")
        if not crossing.standard and not crossing.is_kept_by(*shift):
            raise InputError("the shift does not keep the grid, the rule and the background")
        if (self.unfolds or self.deep) and (self.drop or not crossing.standard):
            cause = "one-click boards are made only of gadgets with every property, on a catalogue's wires"
            raise InputError(cause)
        moves = SYMMETRIES[self.symmetry or "none"]
        for side, phase in zip(sides, self.phases or [None] * count, strict=True):
            if phase is None and any(images[side] != side for images in moves):
                raise InputError("a symmetry needs a phase for every port that it moves")
        terms = {term.name: getattr(self, term.name) for term in fields(Terms)}
        terms |= {
            "weights": (0,) * count if self.balanced else self.weights,
            "shift": shift if any(shift) else None,
            "symmetry": self.symmetry if moves else None,
            "unfolds": self.unfolds or self.deep,
        }
        return Request(crossing, relation, sides, box, **terms)


def _box_of(width: int, height: int) -> Box:
    """A box so many units across. With an even size the centre is west or north of the middle."""
    return Box(width // 2, height // 2, (width - 1) // 2, (height - 1) // 2)
