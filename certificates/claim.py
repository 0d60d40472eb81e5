"""What a certificate claims, in the checker's words and as signals of a gate graph."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from minesmith.certificates.gate_graph import GateGraph
from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.manifests.manifest import FreeWire, Manifest, Options
from minesmith.verifier.assembled import NetFunctions
from minesmith.verifier.claim import SPECIFICATIONS
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.pspace import Variable, variables_of
from minesmith.verifier.specification import Drafting, Specification, circuit_specification, picked_output


class CertifiedClaim:
    """The construction for `circuit`, which is the manifest's source or is equivalent to it."""

    def __init__(self, manifest: Manifest, circuit: Circuit) -> None:
        self.manifest, self.circuit = manifest, circuit
        assembled = manifest.kind == "assembled"
        free_inputs = [name for name in circuit.inputs if name not in manifest.options.fix]
        self.graph = GateGraph(len(free_inputs if assembled else manifest.free_wires))
        # Each free wire's literal, numbered in the order in which the construction takes them.
        self.wires: dict[FreeWire, int] = {}
        # The images of the literals of the manifest's source, to which its steps refer.
        self.source_images: list[int] = []
        draft = Drafting(manifest, circuit, self.graph, self._take, self._feed)
        self.signals: Specification = (circuit_specification if assembled else SPECIFICATIONS[manifest.kind])(
            draft
        )
        self.gates = list(self.graph.operands)
        self._fixed_inputs, self._tied = draft.fixed_inputs, draft.tied_outputs()

    def _take(self, role: FreeWire) -> int:
        return self.wires.setdefault(role, 2 * len(self.wires) + 2)

    def _feed(self, inputs: dict[str, int]) -> Sequence[int]:
        if source := self.manifest.source:
            self.source_images = self.graph.include(source, [inputs[name] for name in source.inputs])
        return self.graph.include(self.circuit, [inputs[name] for name in self.circuit.inputs])

    def numbers(self, side: str) -> dict[str, int]:
        """The place of each input, or of each output, in the circuit's file."""
        names = self.circuit.inputs if side == "input" else dict(self.circuit.outputs)
        return {name: index for index, name in enumerate(names)}

    def lines(self) -> list[str]:
        manifest, inputs, outputs = self.manifest, self.numbers("input"), self.numbers("output")
        is_game = manifest.kind in ("pp", "pspace", "solvable")
        lines = [f"kind {manifest.kind if is_game else 'circuit'}"]
        if manifest.waived:
            lines.append(f"waive {' '.join(manifest.waived)}")
        lines += (f"fix {inputs[name]} {value}" for name, value in self._fixed_inputs.items())
        if manifest.kind == "pspace":
            lines += (self._quantifier(variable, inputs) for variable in variables_of(manifest, self.circuit))
        if is_game:
            return [*lines, f"play {outputs[picked_output(manifest, self.circuit)]}"]
        lines += (f"tie {outputs[name]} {value}" for name, value in self._tied.items())
        return lines + [f"peek {guard} {shown}" for guard, shown in self.signals.peeks]

    def _quantifier(self, variable: Variable, inputs: dict[str, int]) -> str:
        name, chance = variable
        extra = "t" if self.manifest.options.predict else "s" if chance is None else "w"
        word = extra if name is None else inputs[name]
        return f"exists {word}" if chance is None else f"random {word} {_fraction(chance)}"


def _fraction(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def with_relations_as_source(network: CellNetwork) -> Manifest:
    """An assembled board's manifest, with a source that takes the nets and ties the parts' relations."""
    manifest = network.manifest
    wired = sorted({signal >> 1 for part in manifest.parts for signal in part.signals})
    builder = Builder(f"net{net}" for net in wired)
    nets = NetFunctions(manifest, builder)
    nets.known.update(zip(wired, builder.inputs.values(), strict=True))
    sides = {"in": manifest.inputs, "out": manifest.outputs}
    cells = {f"{side}.{name}": cell for side, named in sides.items() for name, cell in named.items()}
    outputs = [(name, nets.signal(network.signal_at(cell))) for name, cell in cells.items()]
    source = builder.build([*outputs, ("relations", builder.all_of(map(nets.holds, nets.relations)))])
    return replace(manifest, source=source, inputs={}, outputs=cells, options=Options(fix={"relations": 1}))


def with_netlist_as_source(network: CellNetwork) -> Manifest:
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
