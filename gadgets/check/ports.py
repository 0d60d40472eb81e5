"""How a gadget meets the world: its wires, its centre, and the numbers just outside its picture."""

from collections.abc import Iterator
from itertools import pairwise

from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, Layout
from minesmith.gadgets.check.surroundings import Scene, in_reading_order
from minesmith.gadgets.gadget import Port
from minesmith.gadgets.plain_wire import Wire
from minesmith.gadgets.standard import SIDES
from minesmith.gadgets.wires import axis_phase, place_in
from minesmith.grids.tiling import Cell

# What is wrong, where, and the layouts that show it.
_Fault = tuple[str, list[Cell], list[Layout]]


def check_ports(layouts: Layouts) -> GadgetCheck:
    scene = layouts.scene
    for detail, cells, shown in _faults(layouts):
        captions = tuple(map(layouts.caption, shown))
        return GadgetCheck("ports", False, detail, Counterexample(tuple(cells), tuple(shown), captions))
    described = [
        f"{port.name} at {place_in(scene.frame, port.cell)} ({_kind(wire)})"
        for port, wire in zip(scene.gadget.ports, scene.wires, strict=True)
    ]
    centre = scene.gadget.centre
    fit = f"on the lattice, centre {place_in(scene.frame, centre)}" if centre else "not on the lattice"
    return GadgetCheck(
        "ports", True, f"{', '.join(described)}; {fit}" if described else "none: no wire leaves the picture"
    )


def _kind(wire: Wire | None) -> str:
    return "no plain wire" if wire is None else "third axis" if wire.side is None else SIDES[wire.side]


def _faults(layouts: Layouts) -> Iterator[_Fault]:
    scene, gadget = layouts.scene, layouts.scene.gadget
    for port, wire in zip(gadget.ports, scene.wires, strict=True):
        if wire is not None:
            yield from _wire_faults(layouts, port, wire)
        elif port.onward or port.side is not None:
            yield f"what goes on from port {port.name} is not plain wire", [port.cell], []
    if scene.collisions:
        yield f"two wires meet outside the picture, at {scene.places(scene.collisions)}", [], []
    if gadget.centre is not None:
        yield from _centre_faults(scene, gadget.centre)
    if all(scene.wires) and gadget.ports and not scene.open_rim:
        for cell in in_reading_order(scene.outside(scene.covered)):
            shown = layouts.sums(scene.grid.neighbours(cell))
            if len(shown) > 1:
                cells = [near for near in scene.grid.neighbours(cell) if near in gadget.covered]
                detail = f"no number would fit outside the picture, beside the covered {scene.places(cells)}"
                yield detail, cells, [*shown.values()][:2]


def _wire_faults(layouts: Layouts, port: Port, wire: Wire) -> Iterator[_Fault]:
    """The scene takes a wire's onward cells to follow the port. Here that is proved."""
    scene, gadget = layouts.scene, layouts.scene.gadget
    cells = list(wire.within(scene.frame.grown_by_steps(scene.grid, 3)))
    for cell, value in cells:
        if cell in scene.picture:
            place = f"the wire of port {port.name} at {place_in(scene.frame, cell)}"
            if cell not in (gadget.flags if value is None else gadget.covered):
                yield f"{place} lacks a {'flag' if value is None else 'covered cell'}", [cell], []
            elif (
                value is not None and (layout := layouts.disagreement(port.cell, cell, not value)) is not None
            ):
                yield f"{place} does not follow the port", [port.cell, cell], [layout]
    for pair in pairwise(cell for cell, value in cells if value is not None):
        if pair[0] in scene.picture and pair[1] not in scene.picture and not _linked(layouts, *pair):
            yield f"no number ties port {port.name} to its wire outside the picture", [pair[0]], []


def _linked(layouts: Layouts, last: Cell, first: Cell) -> bool:
    """Whether some safe cell sees these two and, but for flags, nothing else that can be a mine."""
    scene = layouts.scene

    def in_doubt(cell: Cell) -> bool:
        if cell in scene.gadget.covered:
            return cell == last or 1 in layouts.sums([cell])
        return cell in scene.onward and scene.onward[cell][1] is not None

    return any(
        set(filter(in_doubt, scene.grid.neighbours(cell))) == {last, first}
        for cell in scene.grid.neighbours(first)
        if not in_doubt(cell) and cell not in scene.gadget.flags and cell not in scene.onward
    )


def _centre_faults(scene: Scene, centre: Cell) -> Iterator[_Fault]:
    gadget, place = scene.gadget, place_in(scene.frame, centre)
    if scene.open_rim:
        yield "a picture with an open rim cannot have a centre", [centre], []
    if not scene.frame.holds(*centre):
        yield f"the centre {place} is outside the picture", [], []
    sides = [wire.side for wire in scene.wires if wire]
    for port, wire in zip(gadget.ports, scene.wires, strict=True):
        if wire is None or axis_phase(scene.grid, centre, wire) is None:
            detail = (
                f"the wire of port {port.name} is off the axes through the centre {place}, or out of phase"
            )
            yield detail, [port.cell, centre], []
        elif sides.count(wire.side) > 1:
            yield f"port {port.name} shares its side with another", [port.cell], []
