"""The signals that a page lists beside its board, each with its part in the construction."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.formula import Quantifier
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.circuit_data import required_outputs
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.scene.names import free_wire_names, target_cells
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import FreeWire, Manifest

Role = Literal["port", "input", "choice", "random", "coin", "output", "target", "share", "wire"]

_OTHER_ROLES: dict[str, tuple[Role, str]] = {
    "coin": ("coin", ""),
    "switch": ("input", "the switch, added by the construction"),
    "gate": ("wire", "a gate's value, which a check compares with the gate; it follows the inputs"),
    "mask": ("wire", "a mask, XORed with one clause or check"),
}


class SignalRow(NamedTuple):
    """A signal, whose value is whether `cell` is a mine. One that has no wire on the board has no cell."""

    name: str
    cell: Cell | None
    role: Role
    note: str = ""
    # Whether the reader may set it.
    free: bool = False
    # A random variable is a function of a number. For each bit of that: the free wires whose XOR it
    # is, and its value in a number that makes the variable 0, and in one that makes it 1.
    bits: tuple[tuple[list[int], tuple[int, int]], ...] = ()
    # Its value in every layout, if the board fixes it.
    constant: int | None = None


def signal_rows(view: BoardView) -> list[SignalRow]:
    subject = view.subject
    if isinstance(subject, Board):
        return []
    if isinstance(subject, Gadget):
        return [SignalRow(port.name, view.to_board(port.cell), "port", free=True) for port in subject.ports]
    manifest = subject.manifest
    quantifiers = {one.variable: one for one in manifest.prefix} if manifest.kind == "pspace" else {}
    cells = _cells_of_literals(view)
    rows = [
        *(_input_row(view, manifest, name, quantifiers.get(name)) for name in manifest.inputs),
        *_output_rows(view, manifest, cells),
        *_target_rows(manifest),
        *(() if manifest.kind == "assembled" else _own_rows(view, manifest, cells)),
    ]
    if manifest.options.switch:
        # The switch is chosen before all the user's variables.
        rows.sort(key=lambda row: row.role != "choice" or row.name in manifest.inputs)
    return rows


def _cells_of_literals(view: BoardView) -> dict[int, Cell]:
    """For each literal that has one, a cell that is a mine just when it is true."""
    literals, places = np.unique(view.signals.literals, return_index=True)
    ys, xs = np.divmod(view.covered[places], view.board.width)
    return dict(zip(literals.tolist(), zip(xs.tolist(), ys.tolist(), strict=True), strict=True))


def _input_row(view: BoardView, manifest: Manifest, name: str, quantifier: Quantifier | None) -> SignalRow:
    cell = manifest.inputs[name]
    role: Role = "input" if quantifier is None else "choice" if quantifier.kind == "exists" else "random"
    if name in view.constants:
        return SignalRow(name, None, role, "fixed", constant=view.constants[name])
    if quantifier is None or role == "choice":
        return SignalRow(name, cell, role, free=True)
    heads, throws = quantifier.probability.as_integer_ratio()
    # A fair coin is its one bit. Any other variable says that its number is below `heads`.
    zero, one = (0, 1) if throws == 2 else (heads, 0)
    shares: dict[int, list[int]] = {}
    for index, wire in enumerate(manifest.free_wires):
        if wire.role == "share" and wire.variable == name:
            shares.setdefault(wire.bit, []).append(index)
    bits = tuple((wires, (zero >> bit & 1, one >> bit & 1)) for bit, wires in shares.items())
    note = (
        "∀, played by a fair coin" if quantifier.kind == "forall" else f"1 with probability {heads}/{throws}"
    )
    return SignalRow(name, cell, "random", note, True, bits)


def _output_rows(view: BoardView, manifest: Manifest, cells: dict[int, Cell]) -> Iterator[SignalRow]:
    """The manifest gives a constant output any flag or open cell. Its row has its own wire, or none."""
    required, constants, steps = required_outputs(manifest), view.constants, dict(manifest.steps)
    literals = dict(manifest.source.outputs) if manifest.source else {}
    for name, cell in manifest.outputs.items():
        if name not in constants:
            yield SignalRow(name, cell, "output")
            continue
        literal = literals.get(name, FALSE)
        placed = steps.get(literal >> 1, FALSE) ^ literal & 1
        wire = cells.get(placed) if placed > TRUE else None
        notes = [f"must be {required[name]}"] if name in required else []
        if wire is None:
            notes.append("the gadgets see to that, with no wire of its own" if notes else "it has no wire")
        yield SignalRow(name, wire, "output", "; ".join(notes), constant=constants[name])


def _target_rows(manifest: Manifest) -> Iterator[SignalRow]:
    """The signal on whose safety the question of an inference or a solvable board turns."""
    for name, cell in target_cells(manifest).items():
        meaning = "1 just when every check holds and every mask is 0"
        if manifest.kind == "solvable":
            switch = free_wire_names(manifest)[manifest.free_wires.index(FreeWire("switch"))]
            meaning = f"{variable_text(next(iter(manifest.outputs)))} ∧ {switch}, which guards every peek"
        yield SignalRow(name, cell, "target", meaning)


def _own_rows(view: BoardView, manifest: Manifest, cells: dict[int, Cell]) -> Iterator[SignalRow]:
    """The signals that the construction added: free wires, and a pspace board's last share."""
    names = free_wire_names(manifest)
    choices = [
        variable_text(name)
        for name, wire in zip(names, manifest.free_wires, strict=True)
        if wire.role == "choice"
    ]
    for node, (name, wire) in enumerate(zip(names, manifest.free_wires, strict=True), 1):
        if name not in manifest.inputs and 2 * node in cells:
            yield SignalRow(name, cells[2 * node], *_role(wire, manifest, choices), free=True)
    shown = manifest.peeks[-1].shown if manifest.kind == "pspace" and manifest.peeks else FALSE
    if shown > TRUE and shown in cells:
        last = FreeWire("result share", holder=len(choices) - 1 if choices else None)
        name = view.signals.names[shown >> 1].full
        if name not in (*names, *manifest.inputs, *manifest.outputs):
            yield SignalRow(name, cells[shown], *_role(last, manifest, choices))


def _role(wire: FreeWire, manifest: Manifest, choices: list[str]) -> tuple[Role, str]:
    """The role of a wire that is none of the user's inputs, and a note on it."""
    shown = "shown at the start" if wire.holder is None else f"shown by a right bet on {choices[wire.holder]}"
    if wire.role == "choice":
        return "choice", "the switch" if manifest.options.switch else "the prediction"
    if wire.role == "share":
        return "share", f"of {variable_text(wire.variable or 'the extra coin')}; {shown}"
    if wire.role == "result share":
        return "share", f"of the result; {shown}"
    return _OTHER_ROLES[wire.role]
