"""A circuit under a prefix of quantifiers: a QBF, or a formula of stochastic SAT."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured


class Quantifier(NamedTuple):
    kind: Literal["exists", "forall", "random"]
    variable: str
    # The chance of a 1. A universal counts as a fair coin; a chosen variable ignores this.
    probability: Fraction = Fraction(1, 2)


@dataclass(frozen=True)
class Formula(Pictured):
    """A circuit under quantifiers. `prefix` names every input of the circuit once, outermost first."""

    prefix: tuple[Quantifier, ...]
    circuit: Circuit

    def __post_init__(self) -> None:
        if sorted(quantifier.variable for quantifier in self.prefix) != sorted(self.circuit.inputs):
            raise InputError("the prefix must quantify each input exactly once")
        for kind, variable, probability in self.prefix:
            if kind not in ("exists", "forall", "random"):
                raise InputError(f"unknown quantifier {kind!r}")
            if not 0 <= probability <= 1 or (kind == "forall" and probability != Fraction(1, 2)):
                raise InputError(f"{variable!r} cannot have the probability {probability}")
