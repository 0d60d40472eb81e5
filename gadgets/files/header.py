"""The header of a gadget file, read line by line, with every fault placed."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial

from minesmith.circuits.relation import MAX_PORTS, relation_from
from minesmith.gadgets.files.infer_ports import Exits, outermost, ports_towards, settled
from minesmith.gadgets.files.picture_text import Entry
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import corners, keeps, minus, plus
from minesmith.gadgets.standard import SIDES, leaving_picture
from minesmith.gadgets.wire import Wire, repeating
from minesmith.grids.grid import Cell
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.limits import check_limit
from minesmith.support.reading import quoted

# The second is for other rules, backgrounds, and open cells that show nothing.
FORMATS = ("1", "2")
_KEYS = (
    *("format", "name", "grid", "rules", "background", "parity", "dot", "rim"),
    *("ports", "onward", "relation", "peeks", "centre"),
)
_ALIASES = {"center": "centre", "port": "ports", "peek": "peeks", "rule": "rules"}
_SIDE_NAMES = (*SIDES, "right", "down", "left", "up")
_CELL = r"\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?"
_ONWARD_CELL = r"(-?[0-9]{1,9}),(-?[0-9]{1,9})=([01*.])"
_PORT = re.compile(
    rf"([^\s;,=:()]+)(?:\s*(?:[=:]|at\s)?\s*{_CELL})?(?:\s*\b({'|'.join(_SIDE_NAMES)})\b)?[\s;,]*",
    re.IGNORECASE,
)


class GadgetHeader:
    """The entries of a header, with the means to read each and to place its faults."""

    def __init__(self, entries: Mapping[str, Entry], file: str) -> None:
        self._entries: dict[str, Entry] = {}
        for key, entry in entries.items():
            if entry.value and self._entries.setdefault(_ALIASES.get(key, key), entry).value != entry.value:
                raise InputError(f"a second `{key}` line disagrees with the first", file, entry.line, 1)
        self._file = file
        with self.reading("format") as version:
            if version not in (None, *FORMATS):
                raise InputError(f"format {quoted(version or '')} is unknown: this release reads 1 and 2")
        for key in self.notes:
            # A relation under a mistyped key would go unchecked.
            if key != "found" and (meant := difflib.get_close_matches(key, _KEYS, 1, 0.8)):
                line = entries[key].line
                raise InputError(f"unknown key `{key}`: did you mean `{meant[0]}`?", file, line, 1)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    @cached_property
    def notes(self) -> dict[str, str]:
        return {key: entry.value for key, entry in self._entries.items() if key not in _KEYS}

    @contextmanager
    def reading(self, key: str) -> Iterator[str | None]:
        """A key's value. An error in the block is placed on its line."""
        entry = self._entries.get(key)
        try:
            yield entry and entry.value
        except MinesmithError as error:
            raise type(error)(error.cause, self._file, *(entry[1:] if entry else ())) from None

    def choice(self, key: str, choices: Collection[str], given: str | None = None) -> str | None:
        """One of some words, from the header or else as the caller gives it."""
        with self.reading(key) as value:
            words = [word.lower() for word in (value, given) if word is not None]
            for word in words:
                if word not in choices:
                    raise InputError(f"unknown {key} {quoted(word)}: choose from {', '.join(choices)}")
            if len(set(words)) > 1:
                raise InputError(f"the file says {key} {words[0]}, but --{key} says {words[1]}")
        return words[0] if words else None

    def applied(self, picture: Gadget) -> Gadget:
        """A bare picture with its ports, relation, peeks and declared centre."""
        with self.reading("onward") as text:
            parts = filter(str.strip, (text or "").split(";"))
            onward = dict(_onward_wire(picture, part) for part in parts)
        exits = cache(partial(Exits, picture, self._file))
        with self.reading("ports") as text:
            ports = (
                exits().ports
                if text is None
                else settled(picture, _declared(text, exits, picture, onward), self._file)
            )
            check_limit(len(ports), MAX_PORTS, "ports")
        with self.reading("onward"):
            if onward:
                raise InputError(f"`ports` must give the cell and the side of {quoted(min(onward))}")
        with self.reading("relation") as text:
            if text is not None and "ports" not in self:
                # A letter that the relation names is a port, though no wire carries it out of the picture.
                names = sorted(set(re.findall(r"\w+", text)) - {port.name for port in ports})
                unwired = [Port(name, cell) for name in names if (cell := outermost(picture, name))]
                ports = [*ports, *unwired]
            relation = None if text is None else relation_from(text, [port.name for port in ports])
        with self.reading("peeks") as text:
            cells = [] if text is None else _cells(picture, text, 2)
            peeks = tuple(_covered(picture, cell) for cell in cells)
            if peeks and len(ports) < 2:
                raise InputError("a peek needs two ports: its guard, then the wire that it shows")
        with self.reading("centre") as text:
            centre = None if text is None else _cells(picture, text, 1)[0]
        return replace(picture, ports=tuple(ports), relation=relation, peeks=peeks, centre=centre)


def _onward_wire(picture: Gadget, text: str) -> tuple[str, Wire]:
    """A port's name, and the wire of the shortest period of which the cells after it are two or more."""
    name, *words = text.split()
    found = [match.groups() for word in words if (match := re.fullmatch(_ONWARD_CELL, word))]
    if not 0 < len(found) == len(words):
        raise InputError(f"expected NAME X,Y=1 X,Y=0 X,Y=* ..., found {quoted(text.strip())}")
    signs = {plus(picture.bounds.corner, (int(x), int(y))): sign for x, y, sign in found}
    levels = {cell: None if sign == "*" else int(sign) for cell, sign in signs.items() if sign != "."}
    first = next(iter(signs))
    for step in sorted((minus(cell, first) for cell in signs), key=lambda step: sum(map(abs, step)))[1:]:
        repeats = all(signs.get(minus(cell, step), sign) == sign for cell, sign in signs.items())
        if repeats and keeps(picture.rule, picture.background, step):
            wire = repeating(step, levels, signs.keys() - levels.keys())
            second = wire.later(1)
            if signs.keys() >= second.opened.union(second.cells) and set(levels.values()) - {None}:
                return name, wire
    raise InputError(f"the cells of {quoted(name)} are not two periods of a wire, nearest first")


def _cells(picture: Gadget, text: str, count: int) -> list[Cell]:
    found, bounds = re.findall(_CELL, text), picture.bounds
    if len(found) != count or re.sub(_CELL, "", text).strip(" \t;,"):
        raise InputError(f"expected {'; '.join(['X,Y'] * count)}, found {quoted(text)}")
    cells = [plus(bounds.corner, (int(x), int(y))) for x, y in found]
    for cell in (cell for cell in cells if cell not in picture.picture):
        extent = f"which runs from 0,0 to {picture.place(corners(bounds)[1])}"
        raise InputError(f"cell {picture.place(cell)} is outside the picture, {extent}")
    return cells


def _covered(picture: Gadget, cell: Cell) -> Cell:
    if cell not in picture.covered:
        raise InputError(f"cell {picture.place(cell)} is not covered (columns and rows count from 0)")
    return cell


def _declared(
    text: str, exits: Callable[[], Exits], picture: Gadget, onward: dict[str, Wire]
) -> list[list[Port]]:
    """The readings that the cells allow for each port of a line. It takes its wire out of `onward`."""
    options: list[list[Port]] = []
    rest = "" if text.lower() == "none" else text
    while rest:
        if not (match := _PORT.match(rest)):
            raise InputError(f"expected NAME X,Y SIDE, found {quoted(rest)}")
        (name, x, y, word), rest = match.groups(), rest[match.end() :]
        side = None if word is None else _SIDE_NAMES.index(word.lower()) % len(SIDES)
        cell = None if x is None else _covered(picture, *_cells(picture, f"{x},{y}", 1))
        if cell is None:
            readings = [exits().named(name, side)]
        elif side is None:
            readings = exits().readings_at(name, cell)
        elif name in onward:
            readings = [
                leaving_picture(picture.grid, Port(name, cell, onward.pop(name), side), picture.bounds)
            ]
        elif not (readings := ports_towards(picture, name, cell, side)):
            advice = "show two periods of it, with the port's letter"
            raise InputError(f"no wire runs {SIDES[side]} from port {name} to the edge: {advice}")
        place = readings[0].cell, readings[0].side
        if any(other.name == name or (other.cell, other.side) == place for other, *_ in options):
            raise InputError(f"port {name} repeats an earlier one")
        options.append(readings)
        check_limit(len(options), MAX_PORTS, "ports")
    return options
