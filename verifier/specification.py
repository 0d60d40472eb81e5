"""What each construction should put on the board, built afresh from the source and the options."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.verifier.equivalence import cone, conjuncts
from minesmith.verifier.wording import Refusal, one_word

FAIR = Fraction(1, 2)
_WIDEST_CLAUSE = 6


class Specification(ABC):
    """The signals, ties and peeks of a construction, as literals of `gates`."""

    def __init__(self, manifest: Manifest, source: Circuit, gates: Builder) -> None:
        self.manifest = manifest
        self.source = source
        self._gates = gates
        self.fixed_inputs, self.tied_outputs = fixed_signals(manifest, source)
        self.inputs = dict(self.fixed_inputs)
        self.outputs: dict[str, int] = {}
        self.ties: list[int] = []
        # Pairs (guard, shown).
        self.peeks: list[tuple[int, int]] = []
        self.guesses: int | None = None
        # The signal that the bets are on, and the one that an inference board's target cell carries.
        self.bet: int | None = None
        self.target: int | None = None
        kinds = {
            "pp": self._pp,
            "solvable": self._solvable,
            "pspace": self._pspace,
            "inference": self._inference,
        }
        if manifest.kind in kinds and self.tied_outputs:
            raise Refusal(f"a board of kind {manifest.kind} cannot have a fixed output")
        kinds.get(manifest.kind, self._circuit)()

    @abstractmethod
    def take(self, role: FreeWire) -> int:
        """The free wire that has a role."""

    @abstractmethod
    def feed(self) -> Sequence[int]:
        """Copy the source in, fed by `inputs`. Returns the image of each of its literals."""

    def _free_inputs(self) -> dict[str, int]:
        wires = {
            name: self.take(FreeWire("input", name)) for name in self.source.inputs if name not in self.inputs
        }
        self.inputs |= wires
        return wires

    def _f(self) -> int:
        """The one output that a game is played on."""
        name, literal = picked_output(self.manifest, self.source)
        self.outputs[name] = self.feed()[literal]
        return self.outputs[name]

    def _circuit(self) -> None:
        """Free inputs, the circuit, ties on its outputs, and any peeks of the user's."""
        manifest, source = self.manifest, self.source
        self._free_inputs()
        images = self.feed()
        outputs = {name: images[literal] for name, literal in source.outputs}
        shown = source.outputs if manifest.options.output is None else [picked_output(manifest, source)]
        self.outputs = {name: outputs[name] for name, _ in shown}
        if manifest.kind == "np" and not self.tied_outputs:
            self.tied_outputs = dict.fromkeys(self.outputs, 1)
        self.ties = [outputs[name] ^ value ^ 1 for name, value in self.tied_outputs.items()]
        signals = outputs | self.inputs
        if unknown := {name for pair in manifest.named_peeks for name in pair} - signals.keys():
            raise Refusal(f"a peek names {one_word(min(unknown))}, which is no signal of the source")
        self.peeks = [(signals[guard], signals[shown]) for guard, shown in manifest.named_peeks]

    def _pp(self) -> None:
        """The count board, with a peek by which f shows each input."""
        wires = self._free_inputs()
        f = self._f()
        self.peeks = [(f, wire) for wire in wires.values()]
        self.bet = f if wires else None

    def _solvable(self) -> None:
        """The pp board of `f and s`, for a free wire s."""
        wires = self._free_inputs()
        switch = self.take(FreeWire("switch"))
        self.bet = guard = self._gates.and_(self._f(), switch)
        self.peeks = [(guard, wire) for wire in (*wires.values(), switch)]

    def _pspace(self) -> None:
        """The hypotheses of the PSPACE theorem: who sees which share, and what the shares add up to."""
        gates = self._gates
        choices = list[int]()
        signals = {}
        for variable in variables_of(self.manifest, self.source):
            if variable.chance is None:
                choices.append(self.take(FreeWire("choice", variable.name)))
                signals[variable] = choices[-1]
            else:
                signals[variable] = self._hidden(variable.name, variable.chance, choices)
        self.inputs |= {name: signal for (name, _), signal in signals.items() if name is not None}
        f = self._f()
        shares = [self.take(FreeWire("result share", None, 0, holder)) for holder in range(len(choices) - 1)]
        prize = gates.and_(self.take(FreeWire("coin")), rewritten(gates, self.manifest, f, signals))
        shares.append(gates.xor(reduce(gates.xor, shares, FALSE), prize))
        self.peeks += zip(choices or [TRUE], shares, strict=True)
        self.guesses = len(choices)
        self.bet = choices[0] if self.manifest.options.switch else None

    def _hidden(self, name: str | None, chance: Fraction, choices: list[int]) -> int:
        """A random variable, whose every bit is the sum of a share for each earlier choice."""
        holders: dict[int | None, int] = dict(enumerate(choices)) if choices else {None: TRUE}
        bits = []
        for bit in range((chance.denominator - 1).bit_length()):
            shares = [self.take(FreeWire("share", name, bit, holder)) for holder in holders]
            self.peeks += zip(holders.values(), shares, strict=True)
            bits.append(reduce(self._gates.xor, shares))
        self.ties.append(_below(self._gates, bits, chance.denominator))
        return bits[0] if chance == FAIR else _below(self._gates, bits, chance.numerator)

    def _inference(self) -> None:
        """A wire for each gate of f. The target: f's checks each hold once masked, and every mask is 0."""
        gates = self._gates
        inputs = self._free_inputs()
        folder = Builder(inputs)
        signals = folder.inputs | self.fixed_inputs
        images = folder.include(self.source, [signals[name] for name in self.source.inputs])
        folded = folder.build(())
        clauses = _clauses(folded, images[picked_output(self.manifest, self.source)[1]])
        wires = dict(enumerate(inputs.values(), 1))
        checks = []

        def wire(literal: int) -> int:
            return wires[literal >> 1] ^ (literal & 1)

        for node in cone(folded, [literal >> 1 for clause in clauses for literal in clause], wires):
            value = FALSE
            wires[node] = self.take(FreeWire("gate", str(node)))
            if node:
                operator, left, right = folded.gates[node - folded.first_gate]
                value = gates.gate(operator, wire(left), wire(right))
            checks.append(gates.xor(wires[node], value) ^ 1)
        checks += (gates.all_of(map(wire, clause)) ^ 1 for clause in clauses)
        self.target = TRUE
        for index, check in enumerate(checks):
            mask = self.take(FreeWire("mask", str(index)))
            self.target = gates.all_of([self.target, gates.xor(check, mask), mask ^ 1])


def fixed_signals(manifest: Manifest, source: Circuit) -> tuple[dict[str, int], dict[str, int]]:
    """The fixed inputs and the fixed outputs. A name that is both means the input."""
    fix = manifest.options.fix
    inputs = set(source.inputs)
    outputs = dict(source.outputs)
    for name, value in fix.items():
        if value not in (0, 1) or (name not in inputs and name not in outputs):
            raise Refusal(f"--fix {one_word(name)} does not set a signal of the source to 0 or 1")
    return (
        {name: int(value) for name, value in fix.items() if name in inputs},
        {name: int(value) for name, value in fix.items() if name not in inputs},
    )


def picked_output(manifest: Manifest, source: Circuit) -> tuple[str, int]:
    """The name and the literal of f."""
    picked = [output for output in source.outputs if manifest.options.output in (None, output[0])]
    if len(picked) != 1:
        raise Refusal("the options do not pick one output of the source")
    return picked[0]


class Variable(NamedTuple):
    """A variable of the formula that is played. A rewrite's own has no name, and a chosen one no chance."""

    name: str | None
    chance: Fraction | None


def variables_of(manifest: Manifest, source: Circuit) -> list[Variable]:
    """The prefix without its fixed variables, and with those that a rewrite adds."""
    options = manifest.options
    kinds = []
    variables = []
    if sorted(quantifier.variable for quantifier in manifest.prefix) != sorted(source.inputs):
        raise Refusal("the prefix does not quantify each input of the source once")
    for kind, name, chance in manifest.prefix:
        is_proper = {"exists": True, "random": 0 <= chance <= 1, "forall": chance == FAIR}
        if not is_proper.get(kind):
            raise Refusal(f"the prefix gives {one_word(name)} no proper quantifier")
        if name not in options.fix:
            kinds.append(kind)
            variables.append(Variable(name, None if kind == "exists" else Fraction(chance)))
    if options.predict:
        chosen = kinds.count("exists")
        if options.switch or set(kinds[chosen:]) - {"random"} or "forall" in kinds:
            raise Refusal("--predict needs choices and then random variables, and excludes --switch")
        variables.insert(chosen, Variable(None, None))
    if options.switch:
        if "random" in kinds:
            raise Refusal("--switch needs a QBF")
        variables = [Variable(None, None), *variables, Variable(None, FAIR)]
    return variables


def rewritten(gates: Builder, manifest: Manifest, f: int, signals: dict[Variable, int]) -> int:
    """The formula that is played: f itself, or its rewrite for --predict or --switch."""
    if manifest.options.predict:
        return gates.xor(f, signals[Variable(None, None)]) ^ 1
    if manifest.options.switch:
        switch = signals[Variable(None, None)]
        coins = reduce(gates.or_, (signal for (_, chance), signal in signals.items() if chance is not None))
        return gates.or_(gates.and_(switch, f), gates.and_(switch ^ 1, coins))
    return f


def _below(gates: Builder, bits: Sequence[int], bound: int) -> int:
    """Whether the number with these bits, lowest first, is less than the bound."""
    if bound >> len(bits):
        return TRUE
    less = FALSE
    for place, bit in enumerate(bits):
        less = gates.or_(bit ^ 1, less) if bound >> place & 1 else gates.and_(bit ^ 1, less)
    return less


def _clauses(circuit: Circuit, f: int) -> list[list[int]]:
    """Lists of literals, such that f holds exactly when no list is all true."""
    clauses = []
    for conjunct in sorted(conjuncts(circuit.gates, circuit.first_gate, [f])):
        literals = conjuncts(circuit.gates, circuit.first_gate, [conjunct ^ 1])
        if not any(literal ^ 1 in literals for literal in literals):
            clauses.append(sorted(literals) if 1 <= len(literals) <= _WIDEST_CLAUSE else [conjunct ^ 1])
    return clauses or [[FALSE]]
