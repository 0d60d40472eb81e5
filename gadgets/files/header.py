"""The header of a gadget file, read line by line, with every fault placed."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from minesmith.circuits.relation import MAX_PORTS, relation_from
from minesmith.gadgets.files.infer_ports import Exits, ports_towards, settled
from minesmith.gadgets.files.picture_text import Entry
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import keeps, minus, plus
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
        reader = _PortReader(picture, self._file)
        with self.reading("onward") as text:
            reader.read_onward(text or "")
        with self.reading("ports") as text:
            ports = reader.exits.ports if text is None else reader.declared(text)
            check_limit(len(ports), MAX_PORTS, "ports")
        with self.reading("onward"):
            if stray := reader.onward.keys() - reader.continued:
                raise InputError(f"`ports` must give the cell and the side of {quoted(min(stray))}")
        with self.reading("relation") as text:
            if text is not None and "ports" not in self:
                ports = [*ports, *reader.unwired(text, ports)]
            relation = None if text is None else relation_from(text, [port.name for port in ports])
        with self.reading("peeks") as text:
            peeks = () if text is None else tuple(map(reader.covered, reader.cells(text, 2)))
            if peeks and len(ports) < 2:
                raise InputError("a peek needs two ports: its guard, then the wire that it shows")
        with self.reading("centre") as text:
            centre = None if text is None else reader.cells(text, 1)[0]
        return replace(picture, ports=tuple(ports), relation=relation, peeks=peeks, centre=centre)


class _PortReader:
    """Reads the cells and ports that a header names in a picture."""

    def __init__(self, picture: Gadget, file: str) -> None:
        self._picture, self._file = picture, file
        # The wires that the header spells out, and the names of the ports that have taken theirs.
        self.onward: dict[str, Wire] = {}
        self.continued: set[str] = set()

    def read_onward(self, text: str) -> None:
        """Note the cells of the wires that an `onward` line spells out."""
        for part in filter(str.strip, text.split(";")):
            name, *words = part.split()
            cells = [re.fullmatch(_ONWARD_CELL, word) for word in words]
            if not cells or not all(cells):
                raise InputError(f"expected NAME X,Y=1 X,Y=0 X,Y=* ..., found {quoted(part.strip())}")
            corner, found = self._picture.bounds.corner, (cell.groups() for cell in cells if cell)
            self.onward[name] = self._wire(
                name, {plus(corner, (int(x), int(y))): sign for x, y, sign in found}
            )

    def _wire(self, name: str, signs: Mapping[Cell, str]) -> Wire:
        """The wire of the shortest period of which these cells, nearest first, are two or more."""
        levels = {cell: None if sign == "*" else int(sign) for cell, sign in signs.items() if sign != "."}
        first = next(iter(signs))
        for step in sorted((minus(cell, first) for cell in signs), key=lambda step: sum(map(abs, step)))[1:]:
            repeats = all(signs.get(minus(cell, step), sign) == sign for cell, sign in signs.items())
            if repeats and keeps(self._picture.rule, self._picture.background, step):
                wire = repeating(step, levels, signs.keys() - levels.keys())
                second = wire.later(1)
                if signs.keys() >= second.opened.union(second.cells) and set(levels.values()) - {None}:
                    return wire
        raise InputError(f"the cells of {quoted(name)} are not two periods of a wire, nearest first")

    @cached_property
    def exits(self) -> Exits:
        return Exits(self._picture, self._file)

    def _cell(self, x: str, y: str) -> Cell:
        bounds = self._picture.bounds
        cell = bounds.x + int(x), bounds.y + int(y)
        if not bounds.holds(*cell):
            last = f"{bounds.width - 1},{bounds.height - 1}"
            raise InputError(f"cell {x},{y} is outside the picture, which runs from 0,0 to {last}")
        return cell

    def cells(self, text: str, count: int) -> list[Cell]:
        found = re.findall(_CELL, text)
        if len(found) != count or re.sub(_CELL, "", text).strip(" \t;,"):
            raise InputError(f"expected {'; '.join(['X,Y'] * count)}, found {quoted(text)}")
        return [self._cell(x, y) for x, y in found]

    def covered(self, cell: Cell) -> Cell:
        if cell not in self._picture.covered:
            raise InputError(
                f"cell {self._picture.place(cell)} is not covered (columns and rows count from 0)"
            )
        return cell

    def declared(self, text: str) -> list[Port]:
        """The ports of a `ports` line."""
        # For each port, the readings that the picture's cells allow. The numbers choose among them.
        options: list[list[Port]] = []
        rest = "" if text.lower() == "none" else text
        while rest:
            match = _PORT.match(rest)
            if not match:
                raise InputError(f"expected NAME X,Y SIDE, found {quoted(rest)}")
            name, x, y, word = match.groups()
            side = None if word is None else _SIDE_NAMES.index(word.lower()) % len(SIDES)
            readings = [self._by_name(name, side)] if x is None else self._at(name, self._cell(x, y), side)
            place = readings[0].cell, readings[0].side
            if any(other.name == name or (other.cell, other.side) == place for other, *_ in options):
                raise InputError(f"port {name} repeats an earlier one")
            options.append(readings)
            check_limit(len(options), MAX_PORTS, "ports")
            rest = rest[match.end() :]
        return settled(self._picture, options, self._file)

    def _at(self, name: str, cell: Cell, side: int | None) -> list[Port]:
        self.covered(cell)
        if side is None:
            return self.exits.readings_at(name, cell)
        if name in self.onward:
            self.continued.add(name)
            port = Port(name, cell, self.onward[name], side)
            return [leaving_picture(self._picture.grid, port, self._picture.bounds)]
        if not (readings := ports_towards(self._picture, name, cell, side)):
            advice = "show two periods of it, with the port's letter"
            raise InputError(f"no wire runs {SIDES[side]} from port {name} to the edge: {advice}")
        return readings

    def _by_name(self, name: str, side: int | None) -> Port:
        found = [port for port in self.exits.ports if side in (None, port.side)]
        named = [port for port in found if port.name == name] or (found if side is not None else [])
        if len(named) == 1:
            return named[0]._replace(name=name)
        cell = self.exits.outermost(name)
        if side is not None or cell is None:
            raise InputError(f"cannot tell where port {quoted(name)} is: write NAME X,Y SIDE")
        return Port(name, cell)

    def unwired(self, relation: str, ports: Sequence[Port]) -> list[Port]:
        """Ports for the letters that a relation names but no wire carries out of the picture."""
        names = sorted(set(re.findall(r"\w+", relation)) - {port.name for port in ports})
        return [Port(name, cell) for name in names if (cell := self.exits.outermost(name))]
