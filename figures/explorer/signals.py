"""The side panel of a page: its signals, each with its part in the construction, and what follows them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.circuits.relation import Row, relation_text
from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.board.peeks import either
from minesmith.figures.board.signals import cells_of_literals
from minesmith.figures.board.view import BoardView
from minesmith.figures.circuit.board_circuit import board_circuit
from minesmith.figures.circuit.circuit_scene import circuit_scene
from minesmith.figures.explorer.formula_text import Term, output_terms, prefix_text, variable_text
from minesmith.figures.explorer.looks import Data, flat
from minesmith.figures.options import FigureOptions
from minesmith.figures.render.svg import svg_text
from minesmith.figures.scene.fonts import printable
from minesmith.figures.scene.names import free_wire_names, target_cells
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Manifest

# A larger circuit is drawn only on request.
_MOST_NODES = 200
_HEADINGS = {
    "port": "Ports: where its wires leave it",
    "input": "Inputs",
    "choice": "Your choices (∃)",
    "random": "Coins, thrown by chance",
    "coin": "The last coin",
    "output": "Outputs",
    "target": "The signal in question",
    "share": "Shares",
    "wire": "The construction’s other free wires",
}
# The roles of the signals on which bets are offered. A later group waits until the earlier ones are known.
_BET_ROLES = {
    "pp": [["output"]],
    "solvable": [["target"]],
    "inference": [["target"], ["input", "wire"]],
    "pspace": [["choice"], ["coin"]],
}
# The roles and notes of the free wires that are neither choices nor shares.
_OTHER_WIRES = {
    "coin": ("coin", ""),
    "switch": ("input", "the switch, added by the construction"),
    "gate": ("wire", "a gate's value, which a check compares with the gate; it follows the inputs"),
    "mask": ("wire", "a mask, XORed with one clause or check"),
}


class PageSignal(NamedTuple):
    """Its value is whether `cell` is a mine. One that has no wire on the board has no cell."""

    name: str
    cell: Cell | None
    role: str
    note: str = ""
    # Whether the reader may set it.
    free: bool = False
    # A random variable is a function of a number. For each bit of that: the free wires whose XOR it
    # is, and its value in a number that makes the variable 0, and in one that makes it 1.
    bits: tuple[tuple[list[int], tuple[int, int]], ...] = ()
    # Its value in every layout, if the board fixes it.
    constant: int | None = None
    # An output's literal in the source.
    literal: int | None = None


class StateTable(NamedTuple):
    """A gadget's layouts, with a column for each port, for each other letter, and for each peek cell."""

    columns: list[str]
    # Each row under its ports' values in words.
    rows: dict[str, list[object]]


class Panel:
    """What the template shows, and the `data` by which the script makes it follow the mines."""

    def __init__(self, view: BoardView, options: FigureOptions) -> None:
        self._view, subject = view, view.subject
        self._signals: list[PageSignal] = []
        self.data: Data = {"betRoles": []}
        # A construction's quantifiers, and each output that is short, with its terms and required value.
        self.prefix = ""
        self.formula: list[tuple[str, list[Term], int | None]] = []
        # Its circuit as SVG, unless that is too large to help.
        self.circuit = ""
        # What a gadget's numbers force on its ports.
        self.relation = ""
        self.states: StateTable | None = None
        self._cells = {} if isinstance(subject, Board) else cells_of_literals(view, view.signals.literals)
        if isinstance(subject, Gadget):
            self._add_gadget(subject)
        elif isinstance(subject, Construction):
            self._add_construction(subject.manifest, options)
        self.data["signals"] = [self._signal_data(signal, options) for signal in self._signals]

    def groups(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each role with its heading and its signals' labels."""
        for role, signals in groupby(self._signals, lambda signal: signal.role):
            yield role, _HEADINGS[role], [variable_text(signal.name) for signal in signals]

    def _signal_data(self, signal: PageSignal, options: FigureOptions) -> Data:
        view, cell = self._view, signal.cell
        is_wired = cell is not None and view.board[cell] == COVERED
        complement = self._cells.get(view.literal_at(cell) ^ 1) if cell and is_wired else None
        return signal._asdict() | {
            "label": variable_text(signal.name),
            "cell": flat(view.board, cell) if cell else -1,
            "complement": flat(view.board, complement) if complement else -1,
            "asked": (options.values or {}).get(signal.name),
        }

    def _add_gadget(self, gadget: Gadget) -> None:
        view = self._view
        report = check_gadget(gadget, unfolding=False)
        for name, cell in view.ports.items():
            self._signals.append(PageSignal(name, view.to_board(cell), "port", free=True))
        self.relation = printable(in_symbols(relation_text(report.relation)))
        self.states = _state_table(gadget, report.row_layouts)
        flags = view.board.cells == FLAG
        self.data["cases"] = [{"mines": view.mask(mines) | flags} for mines in report.row_layouts.values()]

    def _add_construction(self, manifest: Manifest, options: FigureOptions) -> None:
        quantifiers = {one.variable: one for one in manifest.prefix} if manifest.kind == "pspace" else {}
        self._signals = [
            *(self._input(manifest, name, quantifiers.get(name)) for name in manifest.inputs),
            *(self._output(manifest, name) for name in manifest.outputs),
            *(_target(manifest, name, cell) for name, cell in target_cells(manifest).items()),
            *(() if manifest.kind == "assembled" else self._added_wires(manifest)),
        ]
        self.data["betRoles"] = _BET_ROLES.get(manifest.kind, [["input", "output"]])
        # What the first bet is made on comes first, and a switch is chosen before the user's variables.
        roles = [*self.data["betRoles"][0], *_HEADINGS]
        if manifest.options.switch:
            self._signals.sort(key=lambda signal: signal.name in manifest.inputs)
        self._signals.sort(key=lambda signal: roles.index(signal.role))
        if manifest.source is not None:
            self._add_formula(manifest, manifest.source)
            if options.circuit or max(manifest.source.node_count, manifest.netlist.node_count) <= _MOST_NODES:
                self._add_circuit(manifest, options)

    def _input(self, manifest: Manifest, name: str, quantifier: Quantifier | None) -> PageSignal:
        role = "input" if quantifier is None else "choice" if quantifier.kind == "exists" else "random"
        if name in self._view.constants:
            return PageSignal(name, None, role, "fixed", constant=self._view.constants[name])
        if quantifier is None or role == "choice":
            return PageSignal(name, manifest.inputs[name], role, free=True)
        heads, throws = quantifier.probability.as_integer_ratio()
        # A fair coin is its one bit. Any other variable says that its number is below `heads`.
        zero, one = (0, 1) if throws == 2 else (heads, 0)
        shares: dict[int, list[int]] = {}
        for index, wire in enumerate(manifest.free_wires):
            if wire.role == "share" and wire.variable == name:
                shares.setdefault(wire.bit, []).append(index)
        bits = tuple((wires, (zero >> bit & 1, one >> bit & 1)) for bit, wires in shares.items())
        odds = f"1 with probability {heads}/{throws}"
        note = "∀, played by a fair coin" if quantifier.kind == "forall" else odds
        return PageSignal(name, manifest.inputs[name], role, note, True, bits)

    def _output(self, manifest: Manifest, name: str) -> PageSignal:
        """The manifest gives a constant output any flag or open cell. Its row has its own wire, or none."""
        literal = dict(manifest.source.outputs).get(name) if manifest.source else None
        if name not in self._view.constants:
            return PageSignal(name, manifest.outputs[name], "output", literal=literal)
        placed = dict(manifest.steps).get(literal >> 1, FALSE) ^ literal & 1 if literal else FALSE
        cell, required = self._cells.get(placed) if placed > TRUE else None, _required(manifest).get(name)
        notes = [] if required is None else [f"must be {required}"]
        if cell is None:
            notes.append("the gadgets see to that, with no wire of its own" if notes else "it has no wire")
        return PageSignal(
            name, cell, "output", "; ".join(notes), constant=self._view.constants[name], literal=literal
        )

    def _added_wires(self, manifest: Manifest) -> Iterator[PageSignal]:
        """The signals that the construction added: free wires, and a pspace board's last share."""
        wires = dict(zip(free_wire_names(manifest), manifest.free_wires, strict=True))
        choices = [variable_text(name) for name, wire in wires.items() if wire.role == "choice"]
        for node, (name, wire) in enumerate(wires.items(), 1):
            if name not in manifest.inputs and 2 * node in self._cells:
                yield PageSignal(name, self._cells[2 * node], *_role(wire, manifest, choices), free=True)
        shown = manifest.peeks[-1].shown if manifest.kind == "pspace" and manifest.peeks else FALSE
        if shown > TRUE and shown in self._cells:
            last = FreeWire("result share", holder=len(choices) - 1 if choices else None)
            name = self._view.signals.names[shown >> 1].full
            if name not in (*wires, *manifest.inputs, *manifest.outputs):
                yield PageSignal(name, self._cells[shown], *_role(last, manifest, choices))

    def _add_formula(self, manifest: Manifest, source: Circuit) -> None:
        terms, required = output_terms(source), _required(manifest)
        # No wire of an inference board carries its output.
        shown = manifest.outputs or [name for name in terms if manifest.options.output in (None, name)]
        self.prefix = prefix_text(manifest.prefix) if manifest.kind == "pspace" else ""
        self.formula = [
            (variable_text(name), terms[name], required.get(name))
            for name in terms
            if name in shown or name in required
        ]
        goals = [
            (variable_text(name), one, required[name]) for name, one in source.outputs if name in required
        ]
        self.data["formula"] = self._circuit_data(source) | {"goals": goals}

    def _add_circuit(self, manifest: Manifest, options: FigureOptions) -> None:
        drawn = board_circuit(self._view, manifest, None if options.wires is False else options.colours)
        circuit = drawn.circuit
        labelled = replace(circuit, inputs=tuple(map(variable_text, circuit.inputs)))
        constants = {
            variable_text(name): bit for name, bit in drawn.constants.items() if name in circuit.inputs
        }
        # The page has its own words for the prefix and the notes.
        bare = replace(drawn, circuit=labelled, constants=constants, prefix=(), notes=())
        self.circuit = svg_text(circuit_scene(bare, None, max_gates=options.max_gates))
        carried = [
            (literal ^ flip, flat(self._view.board, self._cells[placed ^ flip]))
            for literal, placed in drawn.carried.items()
            for flip in (0, 1)
            if placed ^ flip in self._cells
        ]
        self.data["circuit"] = self._circuit_data(circuit) | {"carried": carried}

    def _circuit_data(self, circuit: Circuit) -> Data:
        """Its gates, and the indices of the signals that are its inputs and outputs."""
        indices = {(one.name, one.role in ("output", "target")): at for at, one in enumerate(self._signals)}
        return {
            "gates": circuit,
            "inputs": [indices.get((name, False)) for name in circuit.inputs],
            "outputs": [(literal, indices.get((name, True))) for name, literal in circuit.outputs],
        }


def _state_table(gadget: Gadget, layouts: Mapping[Row, Collection[Cell]]) -> StateTable:
    ports = {variable_text(port.name): port.cell for port in gadget.ports}
    taken = {label.letter for cell, label in gadget.covered.items() if cell in ports.values()}
    letters = {label.letter: cell for cell, label in gadget.covered.items() if label.letter}
    inner = {letter: letters[letter] for letter in sorted(letters.keys() - taken)}

    def shown(cell: Cell, mines: Collection[Cell]) -> str:
        return "mine" if cell in mines else f"shows {either(gadget.rule, gadget.rule.shows(cell, mines))}"

    rows: dict[str, list[object]] = {}
    for row, mines in layouts.items():
        words = ", ".join(f"{name} = {bit}" for name, bit in zip(ports, row, strict=True))
        values = [int((cell in mines) != gadget.covered[cell].primed) for cell in inner.values()]
        rows[words] = [*row, *values, *(shown(cell, mines) for cell in gadget.peeks)]
    peeks = [f"peek {cell_name(cell)}" for cell in gadget.peeks]
    return StateTable([*ports, *inner, *peeks], rows)


def _required(manifest: Manifest) -> dict[str, int]:
    """The values to which the board ties outputs."""
    fixed = {name: int(bit) for name, bit in manifest.options.fix.items() if name not in manifest.inputs}
    return dict.fromkeys(manifest.outputs, 1) if manifest.kind == "np" and not fixed else fixed


def _target(manifest: Manifest, name: str, cell: Cell) -> PageSignal:
    """The signal on whose safety the question of an inference or a solvable board turns."""
    if manifest.kind != "solvable":
        return PageSignal(name, cell, "target", "1 just when every check holds and every mask is 0")
    output = variable_text(next(iter(manifest.outputs)))
    switch = free_wire_names(manifest)[manifest.free_wires.index(FreeWire("switch"))]
    return PageSignal(name, cell, "target", f"{output} ∧ {switch}, which guards every peek")


def _role(wire: FreeWire, manifest: Manifest, choices: list[str]) -> tuple[str, str]:
    """The role of a wire that is none of the user's inputs, and a note on it."""
    shown = "shown at the start" if wire.holder is None else f"shown by a right bet on {choices[wire.holder]}"
    if wire.role == "choice":
        return "choice", "the switch" if manifest.options.switch else "the prediction"
    if wire.role == "share":
        return "share", f"of {variable_text(wire.variable or 'the extra coin')}; {shown}"
    if wire.role == "result share":
        return "share", f"of the result; {shown}"
    return _OTHER_WIRES[wire.role]
