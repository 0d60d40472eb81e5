"""A board from gadgets placed by hand. Its manifest lists them, so that the verifier can prove it."""

from collections.abc import Collection, Mapping

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.motions import snapped
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Options, Part, Peek, Shape
from minesmith.placement.manual.assembly import Assembly, PlacedPort
from minesmith.placement.manual.bodies import Body
from minesmith.placement.manual.nets import states_of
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
    inputs, outputs, fix = inputs or {}, outputs or {}, dict(fix or {})
    _check_claim(inputs, outputs, circuit, fix)
    wired, mines = assembly.closed()
    states = states_of(wired)
    # An even corner keeps each of the three tilings.
    frame = snapped(Rectangle.around(states), (2, 2))
    check_limit(frame.width * frame.height, MAX_CELLS, "cells")
    cells = np.zeros((frame.height, frame.width), np.uint8)
    for (x, y), state in states.items():
        cells[y - frame.y, x - frame.x] = state
    shapes: dict[Shape, int] = {}
    parts, peeks = [], []
    # The total rests on the junctions' relations. Where constants contradict one, the first part counts.
    for body, signals in sorted(wired, key=lambda part: len(part.body.rows) == 1):
        if not body.plain:
            origin = min(body.covered)
            at_origin = body.slid(origin, (0, 0))
            shape = shapes.setdefault(_shape(at_origin), len(shapes))
            parts.append(Part(shape, *frame.local(origin), signals))
        if body.peeks:
            shown = next(
                signal
                for port, signal in enumerate(signals)
                if len({row[0] ^ row[port] for row in body.rows}) > 1
            )
            peeks.append(Peek(signals[0], shown, (frame.local(body.peeks[0]), frame.local(body.peeks[1]))))
    nets = max(signal for part in parts for signal in part.signals) >> 1
    manifest = Manifest(
        kind="assembled",
        grid=assembly.grid,
        inputs={name: frame.local(assembly.cell_of(port)) for name, port in inputs.items()},
        outputs={name: frame.local(assembly.cell_of(port)) for name, port in outputs.items()},
        source=circuit,
        netlist=Circuit(tuple(f"net{net}" for net in range(1, nets + 1)), (), ()),
        free_wires=(),
        shapes=tuple(shapes),
        parts=tuple(parts),
        peeks=tuple(peeks),
        options=Options(fix=fix),
    )
    return Construction(Board(assembly.grid, cells, mines), manifest)


def _check_claim(
    inputs: Collection[str], outputs: Collection[str], circuit: Circuit | None, fix: Mapping[str, int]
) -> None:
    if not all((*inputs, *outputs)):
        raise InputError("inputs and outputs need names")
    if circuit is not None:
        for role, named, wanted in (
            ("input", inputs, circuit.inputs),
            ("output", outputs, dict(circuit.outputs)),
        ):
            if odd := sorted(set(named) ^ set(wanted)):
                raise InputError(f"the named {role}s and the circuit's differ in {', '.join(odd)}")
    for name, value in fix.items():
        if circuit is None or name not in {*inputs, *outputs} or value not in (0, 1):
            raise InputError(
                f"cannot fix {name}={value}: that needs a circuit, one of its signals, and 0 or 1"
            )


def _shape(body: Body) -> Shape:
    covered = tuple(sorted(body.covered))
    ports = tuple(port.cell for port in body.ports)
    layouts = tuple(zip(*map(body.column, covered), strict=True))
    return Shape(body.name, tuple(sorted(body.picture)), ports, body.rows, covered, layouts)
