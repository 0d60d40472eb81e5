"""What a certificate claims, in the checker's words and as signals of a graph of AND gates."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate
from minesmith.manifests.manifest import FreeWire, Manifest, Options
from minesmith.verifier.assembled import NetFunctions
from minesmith.verifier.network import Network
from minesmith.verifier.specification import Specification, Variable, picked_output, variables_of


class GateGraph(Builder):
    """An and-inverter graph over free wires. Equal gates are shared, and nothing is simplified.

    The checker builds its goals gate for gate in the same way, and so finds these gates again. For signals
    that it never builds, `folds` may be set: a gate with a constant operand is then left out.
    """

    def __init__(self, wires: int) -> None:
        super().__init__(map(str, range(wires)))
        self.wires = wires
        self.folds = False
        # The operands of each gate, by its literal.
        self.operands: dict[int, tuple[int, int]] = {}
        self._gate_of: dict[tuple[int, int], int] = {}
        self._used: list[int] = []

    def and_(self, left: int, right: int) -> int:
        operands = low, high = min(left, right), max(left, right)
        if self.folds and low <= TRUE:
            return FALSE if low == FALSE else high
        if operands not in self._gate_of:
            self.gates.append(Gate("and", low, high))
            self._gate_of[operands] = gate = 2 * (self.wires + len(self.gates))
            self.operands[gate] = operands
        self._used.append(self._gate_of[operands])
        return self._gate_of[operands]

    def xor(self, left: int, right: int) -> int:
        return self.and_(self.and_(left, right) ^ 1, self.or_(left, right))

    @contextmanager
    def recording(self, gates: list[int]) -> Iterator[None]:
        """Add to a list the gates that are made or used again within the block."""
        start = len(self._used)
        yield
        gates += self._used[start:]


def aiger_text(circuit: Circuit) -> str:
    """A circuit in ASCII AIGER, with each XOR as three ANDs."""
    graph = GateGraph(len(circuit.inputs))
    wires = list(graph.inputs.values())
    images = graph.include(circuit, wires)
    sizes = len(wires) + len(graph.gates), len(wires), 0, len(circuit.outputs), len(graph.gates)
    lines = [f"aag {' '.join(map(str, sizes))}"]
    lines += map(str, wires)
    lines += (str(images[literal]) for _, literal in circuit.outputs)
    lines += (f"{gate} {right} {left}" for gate, (left, right) in graph.operands.items())
    for side, names in (("i", circuit.inputs), ("o", dict(circuit.outputs))):
        for index, name in enumerate(names):
            if name and name.isprintable():
                lines.append(f"{side}{index} {name}")
    return "\n".join(lines) + "\n"


class CertifiedClaim(Specification):
    """The construction for `circuit`, which is the manifest's source or is equivalent to it."""

    def __init__(self, manifest: Manifest, circuit: Circuit) -> None:
        free_inputs = [name for name in circuit.inputs if name not in manifest.options.fix]
        self.graph = GateGraph(len(free_inputs if manifest.kind == "assembled" else manifest.free_wires))
        # Each free wire's literal, numbered in the order in which the construction takes them.
        self.wires: dict[FreeWire, int] = {}
        # The images of the literals of the manifest's source, to which its steps refer.
        self.source_images: list[int] = []
        # The place of each input, and of each output, in the circuit's file.
        sides = {"input": circuit.inputs, "output": dict(circuit.outputs)}
        self.numbers = {side: {name: at for at, name in enumerate(names)} for side, names in sides.items()}
        super().__init__(manifest, circuit, self.graph)
        self.gates = list(self.graph.operands)

    def take(self, role: FreeWire) -> int:
        return self.wires.setdefault(role, 2 * len(self.wires) + 2)

    def feed(self) -> Sequence[int]:
        if source := self.manifest.source:
            self.source_images = self.graph.include(source, [self.inputs[name] for name in source.inputs])
        return self.graph.include(self.source, [self.inputs[name] for name in self.source.inputs])

    def lines(self) -> Iterator[str]:
        manifest = self.manifest
        inputs = self.numbers["input"]
        outputs = self.numbers["output"]
        is_game = manifest.kind in ("pp", "pspace", "solvable")
        yield f"wires {self.graph.wires}"
        for gate, (left, right) in self.graph.operands.items():
            yield f"gate {gate} {left} {right}"
        yield f"kind {manifest.kind if is_game else 'circuit'}"
        if manifest.waived:
            yield f"waive {' '.join(manifest.waived)}"
        for name, value in self.fixed_inputs.items():
            yield f"fix {inputs[name]} {value}"
        if manifest.kind == "pspace":
            yield from map(self._quantifier, variables_of(manifest, self.source))
        if is_game:
            name, _ = picked_output(manifest, self.source)
            yield f"play {outputs[name]}"
            return
        for name, value in self.tied_outputs.items():
            yield f"tie {outputs[name]} {value}"
        for guard, shown in self.peeks:
            yield f"peek {guard} {shown}"

    def _quantifier(self, variable: Variable) -> str:
        name, chance = variable
        extra = "t" if self.manifest.options.predict else "s" if chance is None else "w"
        word = extra if name is None else self.numbers["input"][name]
        if chance is None:
            return f"exists {word}"
        return f"random {word} {chance.numerator}/{chance.denominator}"


def with_relations_as_source(network: Network) -> Manifest:
    """An assembled board's manifest, with a source that takes the nets and ties the parts' relations."""
    manifest = network.manifest
    wired = sorted({signal >> 1 for part in manifest.parts for signal in part.signals})
    builder = Builder(f"net{net}" for net in wired)
    nets = NetFunctions(manifest, builder)
    nets.known.update(zip(wired, builder.inputs.values(), strict=True))
    cells = {f"in.{name}": cell for name, cell in manifest.inputs.items()}
    cells |= {f"out.{name}": cell for name, cell in manifest.outputs.items()}
    outputs = [(name, nets.signal(network.signal_at(cell))) for name, cell in cells.items()]
    source = builder.build([*outputs, ("relations", builder.all_of(map(nets.holds, nets.relations)))])
    return replace(manifest, source=source, inputs={}, outputs=cells, options=Options(fix={"relations": 1}))


def with_netlist_as_source(network: Network) -> Manifest:
    """An inference board's manifest, as that of the count board of its target."""
    manifest, netlist = network.manifest, network.manifest.netlist
    assert manifest.target is not None
    named = zip(netlist.inputs, manifest.free_wires, strict=True)
    return replace(
        manifest,
        kind="count",
        source=replace(netlist, outputs=(("target", network.signal_at(manifest.target)),)),
        free_wires=tuple(FreeWire("input", name) for name in netlist.inputs),
        inputs={name: manifest.inputs[wire.variable or ""] for name, wire in named if wire.role == "input"},
        outputs={"target": manifest.target},
        steps=(),
        options=Options(),
    )
