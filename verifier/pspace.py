"""The hypotheses of the PSPACE theorem: who sees which share, and what the shares add up to."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.manifests.manifest import FreeWire, Manifest
from minesmith.verifier.report import Refusal
from minesmith.verifier.specification import Drafting, GateMaker, Specification
from minesmith.verifier.wording import one_word

FAIR = Fraction(1, 2)


class Variable(NamedTuple):
    """A variable of the formula that is played."""

    # None for a variant's extra variable.
    name: str | None
    # The chance of a 1. None for a chosen variable.
    chance: Fraction | None


def variables_of(manifest: Manifest, source: Circuit) -> list[Variable]:
    """The prefix without its fixed variables, and with those that a variant adds."""
    options = manifest.options
    if sorted(quantifier.variable for quantifier in manifest.prefix) != sorted(source.inputs):
        raise Refusal("the prefix does not quantify each input of the source once")
    for kind, name, chance in manifest.prefix:
        if not (
            kind == "exists" or (kind == "random" and 0 <= chance <= 1) or (kind, chance) == ("forall", FAIR)
        ):
            raise Refusal(f"the prefix gives {one_word(name)} no proper quantifier")
    prefix = [quantifier for quantifier in manifest.prefix if quantifier.variable not in options.fix]
    kinds = [quantifier.kind for quantifier in prefix]
    variables = [
        Variable(name, None if kind == "exists" else Fraction(chance)) for kind, name, chance in prefix
    ]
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


def rewritten(gates: GateMaker, manifest: Manifest, f: int, signals: dict[Variable, int]) -> int:
    """The formula that is played: f itself, or a variant's rewrite of it."""
    if manifest.options.predict:
        return gates.xor(f, signals[Variable(None, None)]) ^ 1
    if manifest.options.switch:
        switch = signals[Variable(None, None)]
        coins = reduce(
            gates.or_, (signal for variable, signal in signals.items() if variable.chance is not None)
        )
        return gates.or_(gates.and_(switch, f), gates.and_(switch ^ 1, coins))
    return f


def pspace_specification(draft: Drafting) -> Specification:
    gates = draft.gates
    claim = Specification({}, {})
    choices: list[int] = []
    signals: dict[Variable, int] = {}
    for variable in variables_of(draft.manifest, draft.source):
        if variable.chance is None:
            choices.append(draft.take(FreeWire("choice", variable.name)))
            signals[variable] = choices[-1]
        else:
            signals[variable] = _hidden(draft, claim, variable.name, variable.chance, choices)
    named = {variable.name: signal for variable, signal in signals.items() if variable.name is not None}
    claim.inputs = named | draft.fixed_inputs
    name, f = draft.f(claim.inputs)
    claim.outputs = {name: f}
    shares = [draft.take(FreeWire("result share", None, 0, holder)) for holder in range(len(choices) - 1)]
    prize = gates.and_(draft.take(FreeWire("coin")), rewritten(gates, draft.manifest, f, signals))
    shares.append(gates.xor(reduce(gates.xor, shares, FALSE), prize))
    claim.peeks += zip(choices or [TRUE], shares, strict=True)
    claim.guesses = len(choices)
    claim.bet = choices[0] if draft.manifest.options.switch else None
    return claim


def _hidden(
    draft: Drafting, claim: Specification, name: str | None, chance: Fraction, choices: list[int]
) -> int:
    """A random variable, whose every bit is the sum of a share for each earlier choice."""
    holders: dict[int | None, int] = dict(enumerate(choices)) if choices else {None: TRUE}
    bits = []
    for bit in range((chance.denominator - 1).bit_length()):
        shares = [draft.take(FreeWire("share", name, bit, holder)) for holder in holders]
        claim.peeks += zip(holders.values(), shares, strict=True)
        bits.append(reduce(draft.gates.xor, shares))
    claim.ties.append(_below(draft.gates, bits, chance.denominator))
    return bits[0] if chance == FAIR else _below(draft.gates, bits, chance.numerator)


def _below(gates: GateMaker, bits: Sequence[int], bound: int) -> int:
    """Whether the number with these bits, lowest first, is less than the bound."""
    if bound >> len(bits):
        return TRUE
    less = FALSE
    for place, bit in enumerate(bits):
        less = gates.or_(bit ^ 1, less) if bound >> place & 1 else gates.and_(bit ^ 1, less)
    return less
