"""The free wires of a pspace board, and each variable's signal in terms of them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.manifests.manifest import FreeWire
from minesmith.reductions.design import wire_names
from minesmith.support.errors import LimitError

FAIR = Fraction(1, 2)
# More shares than this, each with its peek, would not fit on the largest board.
_MAX_WIRES = 1_000_000


class Turn(NamedTuple):
    """A variable of the game. A choice has no probability, and a variant's extra variable no name."""

    variable: str | None
    probability: Fraction | None


class ShareWiring:
    """Related wires stand side by side, since the placer follows their order."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        wires = list(islice(_free_wires(turns), _MAX_WIRES + 1))
        if len(wires) > _MAX_WIRES:
            raise LimitError(f"the formula needs over {_MAX_WIRES:,} shares, more than any board can hold")
        self.builder = Builder(wire_names(wires))
        self.wires = dict(zip(wires, self.builder.inputs.values(), strict=True))
        self.ties: list[int] = []
        self._shares: dict[tuple[str | None, int], list[int]] = {}
        for wire, literal in self.wires.items():
            if wire.role == "share":
                self._shares.setdefault((wire.variable, wire.bit), []).append(literal)

    def signal(self, turn: Turn) -> int:
        """A variable's literal. A coin of probability a/b is `n < a`, for a number n tied to `n < b`."""
        if turn.probability is None:
            return self.wires[FreeWire("choice", turn.variable)]
        number = [self.builder.parity_of(self._shares[turn.variable, bit]) for bit in _bits(turn.probability)]
        if turn.probability == FAIR:
            return number[0]
        in_range = self._less(number, turn.probability.denominator)
        if in_range != TRUE:
            self.ties.append(in_range)
        return self._less(number, turn.probability.numerator)

    def _less(self, number: Sequence[int], bound: int) -> int:
        if bound >> len(number):
            return TRUE
        less = FALSE
        for place, bit in enumerate(number):
            less = (self.builder.or_ if bound >> place & 1 else self.builder.and_)(bit ^ 1, less)
        return less


def _bits(probability: Fraction) -> range:
    return range((probability.denominator - 1).bit_length())


def _free_wires(turns: Sequence[Turn]) -> Iterator[FreeWire]:
    choices = sum(turn.probability is None for turn in turns)
    made = 0
    for variable, probability in turns:
        if probability is None:
            yield FreeWire("choice", variable)
            made += 1
            # The last choice's share of the result is computed, not free.
            if made < choices:
                yield FreeWire("result share", holder=made - 1)
        else:
            holders: Sequence[int | None] = range(made) or [None]
            yield from (
                FreeWire("share", variable, bit, one) for bit in _bits(probability) for one in holders
            )
    yield FreeWire("coin")
