"""What a construction asks for: logic, ties and peeks, with no cell coordinates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, chosen_output
from minesmith.circuits.formula import Quantifier
from minesmith.manifests.manifest import FreeWire, Kind, Options
from minesmith.support.errors import InputError


@dataclass(frozen=True)
class Design:
    """Literals are those of `builder`, whose inputs are the free wires."""

    kind: Kind
    source: Circuit
    options: Options
    builder: Builder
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
    # Whether the cells of the first peek are bets.
    has_bets: bool = False

    @property
    def logic(self) -> Circuit:
        return self.builder.build(())

    @property
    def named(self) -> list[int]:
        """The literals that the manifest gives a cell."""
        return [*self.inputs.values(), *self.outputs.values()]


def circuit_design(kind: Kind, source: Circuit, options: Options, *extra: FreeWire) -> Design:
    """The circuit itself, on free wires. A fixed input is a constant, and a fixed output a tie."""
    if options.predict or options.switch:
        raise InputError("--predict and --switch belong to pspace")
    known = {*source.inputs, *dict(source.outputs)}
    for name, bit in options.fix.items():
        if name not in known:
            raise InputError(f"cannot fix {name!r}: the circuit has no such input or output")
        if bit not in (0, 1):
            raise InputError(f"{name!r} can only be fixed to 0 or 1")
    wires = (*(FreeWire("input", name) for name in source.inputs if name not in options.fix), *extra)
    builder = Builder(wire_names(wires, source.inputs))
    inputs = {name: builder.inputs.get(name) or int(options.fix[name]) for name in source.inputs}
    images = builder.include(source, list(inputs.values()))
    outputs = {name: images[literal] for name, literal in source.outputs}
    shown = list(outputs) if options.output is None else [chosen_output(source, options.output, {})[0]]
    tied = {name: int(bit) for name, bit in options.fix.items() if name not in inputs}
    ties = tuple(outputs[name] ^ bit ^ 1 for name, bit in tied.items())
    named = {name: tied.get(name, outputs[name]) for name in shown}
    return Design(kind, source, options, builder, wires, images, inputs, named, ties)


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
