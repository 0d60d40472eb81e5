"""What a construction asks for: logic, ties and peeks, with no cell coordinates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.manifests.manifest import FreeWire, Kind, Options


@dataclass(frozen=True)
class Design:
    """Literals are those of `logic`, whose inputs are the free wires and whose outputs are ignored."""

    kind: Kind
    source: Circuit
    options: Options
    logic: Circuit
    free_wires: tuple[FreeWire, ...]
    # What each literal of `source` became, as `Builder.include` returns it.
    images: Sequence[int]
    # The user's signals that the manifest gives a cell.
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    ties: tuple[int, ...] = ()
    # Pairs (guard, shown).
    peeks: tuple[tuple[int, int], ...] = ()
    prefix: tuple[Quantifier, ...] = ()
    named_peeks: tuple[tuple[str, str], ...] = ()
    guesses: int | None = None
    # The index of the peek whose cells are the bets.
    bet: int | None = None

    @property
    def named(self) -> list[int]:
        """The literals that the manifest gives a cell."""
        return [*self.inputs.values(), *self.outputs.values()]


def wire_names(wires: Sequence[FreeWire], reserved: Iterable[str] = ()) -> Iterator[str]:
    """Distinct labels for free wires. `x.1@0` is the share of bit 1 of x that choice 0 sees."""
    own_name = ("input", "choice")
    taken = {*reserved, *(wire.variable for wire in wires if wire.role in own_name)}
    for role, variable, bit, holder in wires:
        if role in own_name and variable is not None:
            yield variable
            continue
        name = f"{variable or 'w'}.{bit}" if role == "share" else role.split()[0] + (variable or "")
        name += "" if holder is None else f"@{holder}"
        while name in taken:
            name += "'"
        taken.add(name)
        yield name
