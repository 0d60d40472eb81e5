"""A board from gadgets placed by hand. Its manifest lists them, so that the verifier can prove it."""

from collections.abc import Mapping

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.motions import minus
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Options, Part, Peek, Shape
from minesmith.placement.manual.assembly import Assembly, PlacedPort
from minesmith.placement.manual.bodies import Body
from minesmith.placement.manual.nets import End
from minesmith.placement.manual.wiring import Wired
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit


def construction_of(
    assembly: Assembly,
    *,
    inputs: Mapping[str, PlacedPort] | None = None,
    outputs: Mapping[str, PlacedPort] | None = None,
    circuit: Circuit | None = None,
    fix: Mapping[str, int] | None = None,
) -> Construction:
    """The board of an assembly whose ports are all connected, with its signals named by ports.

    It claims to be parsimonious, balanced, self-evident and silent. Given a `circuit`, it also claims
    to compute that, with one layout for each assignment of the inputs that agrees with `fix`.

    >>> assembly = Assembly("hex")
    >>> left, right = assembly.place("terminal", (0, 0)), assembly.place("terminal", (20, 0), turns=3)
    >>> assembly.connect(left["a"], ~right["a"])
    >>> construction_of(assembly, inputs={"x": left["a"]}, outputs={"f": right["a"]}).manifest.kind
    'assembled'
    """
    _check_claim(inputs or {}, outputs or {}, circuit, fix or {})
    wired, named = assembly.closed(inputs or {}, outputs or {})
    frame = Rectangle.around(cell for part in wired.parts for cell in part.body.halo)
    # An even corner keeps each of the three tilings.
    frame = Rectangle.around([(frame.x & ~1, frame.y & ~1), (frame.right - 1, frame.bottom - 1)])
    shapes: dict[Shape, int] = {}
    parts, peeks = [], []
    # The total rests on the junctions' relations. Where constants contradict one, the first part counts.
    for body, signals in sorted(wired.parts, key=lambda part: len(part.body.rows) == 1):
        if not body.plain:
            origin = min(body.covered)
            parts.append(
                Part(shapes.setdefault(_shape(body, origin), len(shapes)), *frame.local(origin), signals)
            )
        if body.peeks:
            guard = [row[0] for row in body.rows]
            shown = next(
                s
                for port, s in enumerate(signals)
                if len({g ^ row[port] for g, row in zip(guard, body.rows, strict=True)}) > 1
            )
            peeks.append(Peek(signals[0], shown, (frame.local(body.peeks[0]), frame.local(body.peeks[1]))))
    nets = max(signal for part in parts for signal in part.signals) >> 1
    input_cells, output_cells = (
        {name: frame.local(_cell_of(wired, end)) for name, end in ends.items()} for ends in named
    )
    manifest = Manifest(
        kind="assembled",
        grid=assembly.grid,
        inputs=input_cells,
        outputs=output_cells,
        source=circuit,
        netlist=Circuit(tuple(f"net{net}" for net in range(1, nets + 1)), (), ()),
        free_wires=(),
        shapes=tuple(shapes),
        parts=tuple(parts),
        peeks=tuple(peeks),
        options=Options(fix=dict(fix or {})),
    )
    return Construction(_board(wired, frame), manifest)


def _check_claim(
    inputs: Mapping[str, PlacedPort],
    outputs: Mapping[str, PlacedPort],
    circuit: Circuit | None,
    fix: Mapping[str, int],
) -> None:
    if not all(isinstance(name, str) and name for name in (*inputs, *outputs)):
        raise InputError("inputs and outputs need names")
    if circuit is not None:
        for role, named, wanted in (
            ("input", inputs, circuit.inputs),
            ("output", outputs, dict(circuit.outputs)),
        ):
            if odd := sorted(named.keys() ^ set(wanted)):
                raise InputError(f"the named {role}s and the circuit's differ in {', '.join(odd)}")
    for name, value in fix.items():
        if circuit is None or name not in {*inputs, *outputs} or value not in (0, 1):
            raise InputError(
                f"cannot fix {name}={value}: that needs a circuit, one of its signals, and 0 or 1"
            )


def _shape(body: Body, origin: Cell) -> Shape:
    """Its ports are the mouths, or the cells after them where the mouths are negated."""
    covered = sorted(body.covered)
    ports = [body.port_cell(port) for port in range(len(body.ports))]
    cells, port_cells, covered_cells = (
        tuple(minus(cell, origin) for cell in some)
        for some in (sorted([*covered, *body.flags]), ports, covered)
    )
    layouts = tuple(zip(*(body.covered[cell] for cell in covered), strict=True))
    return Shape(body.name, cells, port_cells, body.rows, covered_cells, layouts)


def _cell_of(wired: Wired, end: End) -> Cell:
    return wired.parts[end.body].body.port_cell(end.port, end.negated)


def _board(wired: Wired, frame: Rectangle) -> Board:
    check_limit(frame.width * frame.height, MAX_CELLS, "cells")
    states = wired.numbers()
    for body, _ in wired.parts:
        states |= dict.fromkeys(body.covered, COVERED) | dict.fromkeys(body.flags, FLAG)
    cells = np.zeros((frame.height, frame.width), np.uint8)
    for (x, y), state in states.items():
        cells[y - frame.y, x - frame.x] = state
    return Board(wired.parts[0].body.grid, cells, wired.mines[0])
