"""The relations that can be asked for by name, and the wishes that each name implies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from minesmith.circuits.relation import Relation, relation_from
from minesmith.gadgets.search.crossing import Crossing
from minesmith.grids.grid import Cell
from minesmith.support.errors import InputError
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


def named_relation(text: str, ports: Sequence[str] | None) -> tuple[str, Relation, dict[str, Any]]:
    """A name for a gadget, its relation, and the wishes that the name implies."""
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
    straight = {"sides": ("west", "east"), "phases": (0, 0)}
    implied: dict[str, dict[str, Any]] = {
        "wire": straight,
        "inverter": straight,
        "ballast": straight | {"weights": (1, 0)},
        "curve": {"sides": ("west", "south")},
        "shifter": {"sides": ("west", "east")},
        "crossover": {"sides": ("west", "east", "north", "south")},
        "peek": {"peek": True},
    }
    return name, relation, implied.get(name, {})


def shifted(crossing: Crossing) -> Cell:
    """The shift that the name `shifter` implies."""
    if crossing.standard:
        # Where a wire's covered cells are evenly spaced, a shift along it is no gadget at all.
        return (1, 0) if crossing.standard.period > 2 else (0, 1)
    return 0, next(south for south in count(1) if crossing.is_kept_by(0, south))
