"""Composing gadgets by hand: place them, say which ports meet, and let the wires find their way."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.files.infer_ports import Exits
from minesmith.gadgets.from_rows import complement
from minesmith.gadgets.gadget import UNLABELLED, Gadget, Label
from minesmith.gadgets.motions import corners, plus
from minesmith.gadgets.standard import SIDES, side_of, standard_for
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.bodies import Body, body_of
from minesmith.placement.manual.nets import End, Link, WiredBody, port_name, states_of
from minesmith.placement.manual.wiring import OpenPort, Wiring
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured


@dataclass(frozen=True, repr=False)
class PlacedPort:
    """A port of a placed gadget. `~port` is its negation."""

    assembly: "Assembly"
    end: End
    name: str
    # The gadget's last covered cell on this port's wire.
    cell: Cell
    # Where its wire heads: east, south, west or north, or on a third axis south-west or north-east.
    side: str

    def __invert__(self) -> "PlacedPort":
        return replace(self, end=self.end._replace(negated=self.end.negated ^ 1))

    def __repr__(self) -> str:
        return f"<{'~' * self.end.negated}{self.name}: cell {cell_name(self.cell)}, {self.side}>"


class PlacedGadget(dict[str, PlacedPort]):
    """A placed gadget's ports, by name."""

    def __missing__(self, name: str) -> PlacedPort:
        raise InputError(f"the gadget has no port {name!r}: its ports are {', '.join(self)}")


class Draft(NamedTuple):
    """An assembly as far as it goes: its gadgets, the wires that fit, and what is still wrong."""

    # Every cell in the assembly's own coordinates. Each net has a letter: w1, w2 and so on.
    picture: Gadget
    bodies: Sequence[Body]
    # The name of each unconnected port, at its mouth.
    open_ports: dict[Cell, str]
    # For each connection whose wire does not fit, the cells of its two ports, and the reason.
    failed: list[tuple[Cell, Cell, str]]


class Assembly(Pictured):
    """Gadgets placed on a grid, and the connections between their ports.

    Wires are routed when a result is asked for, so they avoid every gadget, whatever the order of the calls.
    `draw` shows an assembly at any stage.

    >>> assembly = Assembly("square")
    >>> gate = assembly.place("and", (0, 0))
    >>> assembly.gadget("or", {"a": ~gate["a"], "b": ~gate["b"], "c": ~gate["c"]}).relation.rows
    ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1))
    """

    def __init__(self, grid: Grid | str = "square") -> None:
        self.grid = grid_named(grid)
        self._bodies: list[Body] = []
        self._links: list[Link] = []

    def __repr__(self) -> str:
        return f"<Assembly on {self.grid.name}: {len(self._bodies)} gadgets, {len(self._links)} connections>"

    def place(self, gadget: Gadget | str, at: Cell, *, turns: int = 0, mirror: bool = False) -> PlacedGadget:
        """Put a gadget, or the one of that file or catalogue name, with its centre on the cell `at`.

        It is first mirrored left to right, then turned clockwise by `turns` right angles on the square
        grid, or sixths of a turn on the others. Where the triangle `at` points the wrong way, the gadget
        goes one cell further right. Ports and a relation that it lacks are inferred, as by `gadget check`.
        """
        body = body_of(self._gadget_for(gadget)).placed(at, turns, mirror)
        for other in self._bodies:
            if clash := body.overlap(other):
                raise InputError(f"the {body} overlaps the {other}, at {cell_name(min(clash))}")
        self._bodies.append(body)
        placed = PlacedGadget()
        for port, (name, mouth) in enumerate(zip(body.port_names, body.mouths, strict=True)):
            end = End(len(self._bodies) - 1, port)
            side = side_of(self.grid, mouth)
            third_axis = "south-west" if mouth.step[1] > 0 else "north-east"
            heads = third_axis if side is None else SIDES[side]
            placed[name] = PlacedPort(self, end, port_name(self._bodies, end), mouth.cell, heads)
        return placed

    def point(self, east: int, south: int) -> Cell:
        """The cell so many periods of wire from (0, 0) along the grid's two axes.

        Gadgets placed on such cells are in line and in phase with each other.

        >>> Assembly("hex").point(1, 2)
        (4, 4)
        """
        return standard_for(self.grid).point(east, south)

    def connect(self, one: PlacedPort, other: PlacedPort) -> None:
        """Join two ports by a wire that makes them equal. `connect(a, ~b)` makes them opposite."""
        link = Link(self._end_of(one), self._end_of(other))
        self._open_ends(link)
        self._links.append(link)

    def gadget(
        self,
        name: str,
        ports: Mapping[str, PlacedPort],
        *,
        sides: Mapping[str, str] | None = None,
        centre: Cell | None = None,
    ) -> Gadget:
        """The assembly as one gadget, whose ports are the ones left unconnected, under these names.

        Their wires run straight out. With `sides` ("east", "south", "west" or "north" for each port) they
        are led to the axes through `centre`, by default the middle, and the mine count is made constant.
        """
        if not ports or not all(port.isidentifier() for port in ports):
            raise InputError("a gadget needs ports, each named by a word")
        openings = {key: OpenPort(self._end_of(port)) for key, port in ports.items()}
        if sides is not None:
            if sides.keys() != ports.keys() or len(set(sides.values()) & set(SIDES)) < len(sides):
                raise InputError(f"each port needs a side of its own, from {', '.join(SIDES)}")
            centre = centre or self._middle()
            openings = {
                key: OpenPort(one.end, SIDES.index(sides[key]), weight=0) for key, one in openings.items()
            }
        elif centre is not None:
            raise InputError("a centre needs sides for the ports")
        wiring = self._wiring([opening.end for opening in openings.values()])
        return wiring.gadget(name, openings, centre)

    def cell_of(self, port: PlacedPort) -> Cell:
        """For `construction_of`: the mouth or the cell after it, whichever is a mine when a port is 1."""
        end = self._end_of(port)
        is_negated = self._bodies[end.body].negated_at(end.port) ^ end.negated
        return self._mouth(end).following if is_negated else port.cell

    def closed(self) -> tuple[list[WiredBody], int]:
        """For `construction_of`: the gadgets and their wires, and the mine count."""
        wiring = self._wiring(())
        mines = wiring.close()
        return wiring.parts, mines

    def draft(self) -> Draft:
        """For `draw`: the assembly as far as it can be routed."""
        open_ports: dict[Cell, list[str]] = {}
        for end in self._open_ends(()):
            name = self._bodies[end.body].port_names[end.port]
            open_ports.setdefault(self._mouth(end).cell, []).append(name)
        wiring = Wiring(self._bodies, self._links)
        failed = [
            (self._mouth(start).cell, self._mouth(end).cell, cause)
            for (start, end), cause in wiring.route_what_fits(balance=not open_ports).items()
        ]
        picture = Gadget("assembly", self.grid).with_states(states_of(wiring.parts))
        labels = {cell: label for part in wiring.parts for cell, label in _labels(part).items()}
        names = {cell: ", ".join(some) for cell, some in open_ports.items()}
        return Draft(replace(picture, covered=labels), self._bodies, names, failed)

    def _mouth(self, end: End) -> Wire:
        return self._bodies[end.body].mouths[end.port]

    def _middle(self) -> Cell:
        """An even cell near the middle of the gadgets."""
        area = Rectangle.around(cell for body in self._bodies for cell in body.halo)
        x, y = plus(*corners(area))
        return x // 4 * 2, y // 4 * 2

    def _gadget_for(self, gadget: Gadget | str) -> Gadget:
        """With the ports that leave its picture, and the relation that its numbers force, if it has none."""
        if isinstance(gadget, str) and os.path.isfile(gadget):
            gadget = read_gadget(gadget, grid=self.grid)
        elif isinstance(gadget, str):
            if gadget not in (stock := catalogue(self.grid, variants=True)):
                names = ", ".join(catalogue(self.grid))
                raise InputError(f"the catalogue has no gadget {gadget!r}: choose from {names}")
            gadget = stock[gadget]
        if gadget.grid != self.grid:
            raise InputError(f"gadget {gadget.name} is for the {gadget.grid.name} grid, not {self.grid.name}")
        gadget = replace(gadget, ports=gadget.ports or tuple(Exits(gadget, gadget.name).ports))
        return replace(gadget, relation=gadget.relation or check_gadget(gadget, unfolding=False).relation)

    def _end_of(self, port: PlacedPort) -> End:
        if port.assembly is not self:
            raise InputError('a port is written gadget["a"], for a gadget placed in this assembly')
        return port.end

    def _open_ends(self, ends: Iterable[End]) -> list[End]:
        """The ports that are neither connected nor among these, which must be unused so far."""
        if not self._bodies:
            raise InputError("the assembly is empty: place a gadget")
        used = set()
        for end in chain(*self._links, ends):
            if end[:2] in used:
                raise InputError(f"{port_name(self._bodies, end)} is used twice: a splitter shares a signal")
            used.add(end[:2])
        every = (
            End(index, port) for index, body in enumerate(self._bodies) for port in range(len(body.ports))
        )
        return [end for end in every if end[:2] not in used]

    def _wiring(self, openings: Sequence[End]) -> Wiring:
        for end in self._open_ends(openings):
            raise InputError(
                f"{port_name(self._bodies, end)} is left open: connect it, if only to a terminal"
            )
        return Wiring(self._bodies, self._links)


def _labels(part: WiredBody) -> dict[Cell, Label]:
    """A cell that follows a port takes the letter of that port's net."""
    labels = {}
    for signal, column in zip(part.signals, zip(*part.body.rows, strict=True), strict=True):
        labels[column] = Label(f"w{signal >> 1}", bool(signal & 1))
        labels[complement(column)] = Label(f"w{signal >> 1}", not signal & 1)
    return {cell: labels.get(part.body.column(cell), UNLABELLED) for cell in part.body.covered}
