"""Composing gadgets by hand: place them, say which ports meet, and let the wires find their way."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.files.infer_ports import Exits
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.plain_wire import side_of
from minesmith.gadgets.standard import SIDES, standard_for
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.as_gadget import as_gadget
from minesmith.placement.manual.bodies import Body, body_of
from minesmith.placement.manual.draft import Draft, draft_of
from minesmith.placement.manual.nets import End, Link, body_name, port_name
from minesmith.placement.manual.wiring import OpenPort, Wired, wire_up
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured


@dataclass(frozen=True, repr=False)
class PlacedPort:
    """A port of a placed gadget. `~port` is its negation."""

    assembly: "Assembly"
    end: End
    name: str
    _mouth: Wire

    @property
    def cell(self) -> Cell:
        """The gadget's last covered cell on this port's wire."""
        return self._mouth.cell

    @property
    def side(self) -> str:
        """Where its wire heads: east, south, west or north, or on a third axis south-west or north-east."""
        if (side := side_of(self.assembly.grid, self._mouth)) is None:
            return "south-west" if self._mouth.step[1] > 0 else "north-east"
        return SIDES[side]

    def __invert__(self) -> "PlacedPort":
        return replace(self, end=self.end._replace(negated=self.end.negated ^ 1))

    def __repr__(self) -> str:
        return f"<{'~' * self.end.negated}{self.name}: cell {self.cell[0]},{self.cell[1]}, {self.side}>"


class PlacedGadget(dict[str, PlacedPort]):
    """A placed gadget's ports, by name."""

    def __missing__(self, name: str) -> PlacedPort:
        raise InputError(f"the gadget has no port {name!r}: its ports are {', '.join(self)}")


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
        body = body_of(_completed(self._gadget_for(gadget))).placed(at, turns, mirror)
        for other in self._bodies:
            if clash := body.overlap(other):
                x, y = min(clash)
                raise InputError(f"the {body_name(body)} overlaps the {body_name(other)}, at {x},{y}")
        self._bodies.append(body)
        ends = {name: End(len(self._bodies) - 1, port) for port, name in enumerate(body.ports)}
        return PlacedGadget(
            {
                name: PlacedPort(self, end, port_name(self._bodies, end), body.mouths[end.port])
                for name, end in ends.items()
            }
        )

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
        self._check_unused(link)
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
        ends = [self._end_of(port) for port in ports.values()]
        if sides is None:
            if centre is not None:
                raise InputError("a centre needs sides for the ports")
            wired = self._wired([OpenPort(end) for end in ends])
        else:
            if sides.keys() != ports.keys() or len(set(sides.values()) & set(SIDES)) < len(sides):
                raise InputError(f"each port needs a side of its own, from {', '.join(SIDES)}")
            centre = self._middle() if centre is None else centre
            openings = [
                OpenPort(end, SIDES.index(sides[port]), weight=0)
                for port, end in zip(ports, ends, strict=True)
            ]
            wired = self._wired(openings, centre)
        return as_gadget(name, wired, dict(zip(ports, map(wired.signal, ends), strict=True)), centre)

    def closed(self, *named: Mapping[str, PlacedPort]) -> tuple[Wired, list[dict[str, End]]]:
        """For `construction_of`: the routed assembly, and the ends that some named ports stand for."""
        ends = [{name: self._end_of(port) for name, port in ports.items()} for ports in named]
        return self._wired(), ends

    def draft(self) -> Draft:
        """For `draw`: the assembly as far as it can be routed."""
        self._require_bodies()
        return draft_of(self._bodies, self._links)

    def _require_bodies(self) -> None:
        if not self._bodies:
            raise InputError("the assembly is empty: place a gadget")

    def _gadget_for(self, gadget: Gadget | str) -> Gadget:
        if isinstance(gadget, str) and os.path.isfile(gadget):
            gadget = read_gadget(gadget, grid=self.grid)
        if isinstance(gadget, Gadget):
            if gadget.grid != self.grid:
                raise InputError(
                    f"gadget {gadget.name} is for the {gadget.grid.name} grid, not {self.grid.name}"
                )
            return gadget
        stock = catalogue(self.grid, variants=True)
        if gadget not in stock:
            raise InputError(
                f"the catalogue has no gadget {gadget!r}: choose from {', '.join(catalogue(self.grid))}"
            )
        return stock[gadget]

    def _end_of(self, port: PlacedPort) -> End:
        if port.assembly is not self:
            raise InputError('a port is written gadget["a"], for a gadget placed in this assembly')
        return port.end

    def _check_unused(self, ends: Iterable[End]) -> set[tuple[int, int]]:
        """Returns the ports that are in use with these."""
        used = {end[:2] for link in self._links for end in link}
        for end in ends:
            if end[:2] in used:
                raise InputError(f"{port_name(self._bodies, end)} is used twice: a splitter shares a signal")
            used.add(end[:2])
        return used

    def _middle(self) -> Cell:
        frame = Rectangle.around(cell for body in self._bodies for cell in body.halo)
        return (frame.x + frame.right - 1) // 4 * 2, (frame.y + frame.bottom - 1) // 4 * 2

    def _wired(self, openings: Sequence[OpenPort] = (), centre: Cell = (0, 0)) -> Wired:
        self._require_bodies()
        used = self._check_unused(opening.end for opening in openings)
        for index, body in enumerate(self._bodies):
            for port in range(len(body.ports)):
                if (index, port) not in used:
                    name = port_name(self._bodies, End(index, port))
                    raise InputError(f"{name} is left open: connect it, if only to a terminal")
        return wire_up(self._bodies, self._links, openings, centre)


def _completed(gadget: Gadget) -> Gadget:
    """A gadget with the ports that leave its picture, and the relation that its numbers force."""
    if not gadget.ports:
        gadget = replace(gadget, ports=tuple(Exits(gadget, gadget.name).ports))
    if gadget.relation is None:
        gadget = replace(gadget, relation=check_gadget(gadget, unfolding=False).relation)
    return gadget
