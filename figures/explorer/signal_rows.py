"""The signals that a page lists beside its board, each with its part in the construction."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.formula import Quantifier
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.circuit_data import required_outputs
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.scene.names import free_wire_names
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import COVERED, Board
from minesmith.grids.tiling import Cell
from minesmith.manifests.manifest import FreeWire, Manifest

Role = Literal["port", "input", "choice", "random", "coin", "output", "target", "share", "wire"]

_OTHER_ROLES: dict[str, tuple[Role, str]] = {
    "coin": ("coin", ""),
    "switch": ("input", "added by the construction"),
    "gate": ("wire", "a gate's value, which a check compares with the gate"),
    "mask": ("wire", "a mask, XORed with one clause or check"),
}


class SignalRow(NamedTuple):
    """A signal, whose value is whether `cell` is a mine."""

    name: str
    cell: Cell
    role: Role
    note: str = ""
    # Whether the reader may set it.
    free: bool = False
    # A random variable is a function of a number. For each bit of that: the free wires whose XOR it
    # is, and its value in a number that makes the variable 0, and in one that makes it 1.
    bits: tuple[tuple[list[int], tuple[int, int]], ...] = ()


def signal_rows(view: BoardView) -> list[SignalRow]:
    subject = view.subject
    if isinstance(subject, Board):
        return []
    if isinstance(subject, Gadget):
        return [SignalRow(port.name, view.to_board(port.cell), "port", free=True) for port in subject.ports]
    manifest = subject.manifest
    quantifiers = {one.variable: one for one in manifest.prefix} if manifest.kind == "pspace" else {}
    required = {name: f"must be {bit}" for name, bit in required_outputs(manifest).items()}
    rows = [
        *(_input_row(view, manifest, name, quantifiers.get(name)) for name in manifest.inputs),
        *(SignalRow(name, cell, "output", required.get(name, "")) for name, cell in manifest.outputs.items()),
        *_target_rows(manifest),
        *(() if manifest.kind == "assembled" else _own_rows(view, manifest)),
    ]
    if manifest.options.switch:
        # The switch is chosen before all the user's variables.
        rows.sort(key=lambda row: row.role != "choice" or row.name in manifest.inputs)
    return rows


def _input_row(view: BoardView, manifest: Manifest, name: str, quantifier: Quantifier | None) -> SignalRow:
    cell = manifest.inputs[name]
    free = view.board[cell] == COVERED
    if quantifier is None or quantifier.kind == "exists":
        return SignalRow(name, cell, "choice" if quantifier else "input", "" if free else "fixed", free)
    if not free:
        return SignalRow(name, cell, "random", "fixed")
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


def _target_rows(manifest: Manifest) -> Iterator[SignalRow]:
    """The signal on whose safety the question of an inference or a solvable board turns."""
    note = "can be 1 just when the formula can be satisfied"
    if manifest.target is not None:
        yield SignalRow("o", manifest.target, "target", f"every check holds and every mask is 0; {note}")
    if manifest.kind == "solvable" and manifest.bets:
        switch = free_wire_names(manifest)[manifest.free_wires.index(FreeWire("switch"))]
        name = f"{next(iter(manifest.outputs))} ∧ {switch}"
        yield SignalRow(name, manifest.bets[0], "target", f"guards every peek; {note}")


def _own_rows(view: BoardView, manifest: Manifest) -> Iterator[SignalRow]:
    """The signals that the construction added: free wires, and a pspace board's last share."""
    literals, places = np.unique(view.signals.literals, return_index=True)
    ys, xs = np.divmod(view.covered[places], view.board.width)
    cells = dict(zip(literals.tolist(), zip(xs.tolist(), ys.tolist(), strict=True), strict=True))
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
