"""What each construction should put on the board, built afresh from the source and the options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from minesmith.circuits.circuit import Circuit
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import node_name, one_word


@dataclass
class Specification:
    """The signals, ties and peeks of a construction, as literals over the free wires."""

    inputs: dict[str, int]
    outputs: dict[str, int]
    ties: list[int] = field(default_factory=list)
    # Pairs (guard, shown).
    peeks: list[tuple[int, int]] = field(default_factory=list)
    guesses: int | None = None
    # The signal that the bets are on.
    bet: int | None = None
    # The signal that an inference board's target cell carries.
    target: int | None = None


class FreeWires:
    """The free wires by role. A construction must take each exactly once."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._untaken = {role: 2 * node for node, role in enumerate(manifest.free_wires, 1)}
        if not len(self._untaken) == len(manifest.free_wires) == len(manifest.netlist.inputs):
            raise Refusal("the netlist's inputs do not each have a role of their own")

    def take(self, role: FreeWire) -> int:
        if role not in self._untaken:
            seen = "" if role.holder is None else f" that choice {role.holder} sees"
            of = "" if role.variable is None else f" of {one_word(role.variable)}"
            raise Refusal(f"the board lacks a free wire: the {role.role}{of}{seen}")
        return self._untaken.pop(role)

    def check_all_taken(self) -> None:
        if self._untaken:
            name = node_name(self._manifest, min(self._untaken.values()) >> 1)
            raise Refusal(f"the construction has no use for the free wire {name}")


class GateMaker(Protocol):
    """Anything that builds gates on literals."""

    def and_(self, left: int, right: int) -> int: ...
    def or_(self, left: int, right: int) -> int: ...
    def xor(self, left: int, right: int) -> int: ...


class Drafting:
    """The steps that the constructions share.

    `take` gives the free wire that has a role. `feed` copies the source in, fed by these signals, and
    returns the image of each of its literals.
    """

    def __init__(
        self,
        manifest: Manifest,
        source: Circuit,
        gates: GateMaker,
        take: Callable[[FreeWire], int],
        feed: Callable[[dict[str, int]], Sequence[int]],
    ) -> None:
        self.manifest, self.source, self.gates, self.take, self._feed = manifest, source, gates, take, feed
        self.fixed_inputs, self.fixed_outputs = fixed_signals(manifest, source)

    def plain_inputs(self) -> dict[str, int]:
        fixed = self.fixed_inputs
        return {
            name: fixed[name] if name in fixed else self.take(FreeWire("input", name))
            for name in self.source.inputs
        }

    def outputs(self, inputs: dict[str, int]) -> dict[str, int]:
        images = self._feed(inputs)
        return {name: images[literal] for name, literal in self.source.outputs}

    def shown_outputs(self) -> list[str]:
        if self.manifest.options.output is None:
            return [name for name, _ in self.source.outputs]
        return [picked_output(self.manifest, self.source)]

    def tied_outputs(self) -> dict[str, int]:
        if self.manifest.kind == "np" and not self.fixed_outputs:
            return dict.fromkeys(self.shown_outputs(), 1)
        return self.fixed_outputs

    def f(self, inputs: dict[str, int]) -> tuple[str, int]:
        """The one output that a game is played on."""
        if self.fixed_outputs:
            raise Refusal(f"a {self.manifest.kind} board cannot have a fixed output")
        name = picked_output(self.manifest, self.source)
        return name, self.outputs(inputs)[name]


def fixed_signals(manifest: Manifest, source: Circuit) -> tuple[dict[str, int], dict[str, int]]:
    """The fixed inputs and the fixed outputs. A name that is both means the input."""
    fix, inputs, outputs = manifest.options.fix, set(source.inputs), dict(source.outputs)
    for name, value in fix.items():
        if value not in (0, 1) or (name not in inputs and name not in outputs):
            raise Refusal(f"--fix {one_word(name)} does not set a signal of the source to 0 or 1")
    return (
        {name: int(value) for name, value in fix.items() if name in inputs},
        {name: int(value) for name, value in fix.items() if name not in inputs},
    )


def picked_output(manifest: Manifest, source: Circuit) -> str:
    names = [name for name, _ in source.outputs if manifest.options.output in (None, name)]
    if len(names) != 1:
        raise Refusal("the options do not pick one output of the source")
    return names[0]


def circuit_specification(draft: Drafting) -> Specification:
    """np, count and custom boards: free inputs, the circuit, and ties on its outputs."""
    manifest, inputs = draft.manifest, draft.plain_inputs()
    outputs, shown, tied = draft.outputs(inputs), draft.shown_outputs(), draft.tied_outputs()
    signals = outputs | inputs
    if unknown := {name for pair in manifest.named_peeks for name in pair} - signals.keys():
        raise Refusal(f"a peek names {one_word(min(unknown))}, which is no signal of the source")
    ties = [outputs[name] ^ value ^ 1 for name, value in tied.items()]
    peeks = [(signals[guard], signals[shown]) for guard, shown in manifest.named_peeks]
    return Specification(inputs, {name: outputs[name] for name in shown}, ties, peeks)


def pp_specification(draft: Drafting) -> Specification:
    """The count board, with a peek by which f shows each input."""
    inputs = draft.plain_inputs()
    name, f = draft.f(inputs)
    peeks = [(f, wire) for variable, wire in inputs.items() if variable not in draft.fixed_inputs]
    return Specification(inputs, {name: f}, peeks=peeks, bet=f if peeks else None)


def solvable_specification(draft: Drafting) -> Specification:
    """The pp board of `f and s`, for a free wire s."""
    inputs, switch = draft.plain_inputs(), draft.take(FreeWire("switch"))
    name, f = draft.f(inputs)
    guard = draft.gates.and_(f, switch)
    wires = [wire for variable, wire in inputs.items() if variable not in draft.fixed_inputs]
    return Specification(inputs, {name: f}, peeks=[(guard, wire) for wire in (*wires, switch)], bet=guard)
