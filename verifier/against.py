"""A circuit or formula of the user's is equivalent to the one that the manifest carries."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import quantified
from minesmith.manifests.manifest import Manifest
from minesmith.verifier.budget import Budget
from minesmith.verifier.logic import Logic
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import listed, when


def renamed(other: Circuit | Formula, inputs: Collection[str], outputs: Collection[str]) -> Formula:
    """The other circuit under the board's names. If it has none of them, signals are paired by position."""
    formula = other if isinstance(other, Formula) else quantified(other, {})
    circuit = formula.circuit
    new_inputs = _paired("input", circuit.inputs, inputs)
    new_outputs = _paired("output", dict(circuit.outputs), outputs)
    return Formula(
        tuple(quantifier._replace(variable=new_inputs[quantifier.variable]) for quantifier in formula.prefix),
        Circuit(
            tuple(new_inputs.values()),
            circuit.gates,
            tuple((new_outputs[name], literal) for name, literal in circuit.outputs),
        ),
    )


def pairing_note(other: Circuit | Formula, manifest: Manifest) -> str:
    circuit = other.circuit if isinstance(other, Formula) else other
    sides = (
        ("inputs", circuit.inputs, manifest.inputs),
        ("outputs", dict(circuit.outputs), manifest.outputs),
    )
    roles = [role for role, given, own in sides if own and own.keys().isdisjoint(given)]
    return f", whose {' and '.join(roles)} have other names and were paired by position" if roles else ""


def _paired(role: str, given: Collection[str], own: Collection[str]) -> dict[str, str]:
    if set(given) == set(own):
        return {name: name for name in given}
    if len(given) == len(own) and set(given).isdisjoint(own):
        return dict(zip(given, own, strict=True))
    raise Refusal(
        f"the {role}s differ: only the board has {listed(sorted(set(own) - set(given)))};"
        f" only the given circuit has {listed(sorted(set(given) - set(own)))}"
    )


def check_against(manifest: Manifest, source: Circuit, other: Circuit | Formula, budget: Budget) -> str:
    given = renamed(other, source.inputs, dict(source.outputs))
    logic = Logic(source.inputs, budget)
    ours = logic.include(source, list(logic.inputs.values()), sweep=False)
    theirs = logic.include(given.circuit, [logic.inputs[name] for name in given.circuit.inputs])
    their_outputs = dict(given.circuit.outputs)
    pairs = {name: (ours[literal], theirs[their_outputs[name]]) for name, literal in source.outputs}
    # A difference that the patterns already show should not wait for a hard proof.
    for name in sorted(pairs, key=lambda name: logic.look_equal(*pairs[name])):
        if (assignment := logic.difference(*pairs[name])) is not None:
            own = source(assignment)[name]
            detail = f"{name} is {own} on the board and {1 - own} in the given circuit {when(assignment)}"
            raise Refusal(detail, manifest.outputs.get(name))
    if manifest.kind != "pspace" and any(quantifier.kind != "exists" for quantifier in given.prefix):
        raise Refusal(f"the given formula has quantifiers, which a {manifest.kind} board does not compute")
    if manifest.kind == "pspace" and _blocks(manifest.prefix) != _blocks(given.prefix):
        raise Refusal(
            f"the prefixes differ: the board's is {_text(manifest.prefix)},"
            f" the given one {_text(given.prefix)}"
        )
    return "the given circuit is equivalent to the board's source"


def _blocks(prefix: Iterable[Quantifier]) -> list[tuple[str, Mapping[str, object]]]:
    """Within a run of one quantifier the order means nothing."""
    return [
        (kind, {name: None if kind == "exists" else chance for _, name, chance in block})
        for kind, block in groupby(prefix, key=lambda quantifier: quantifier.kind)
    ]


def _text(prefix: Iterable[Quantifier]) -> str:
    return listed(
        f"{kind} {chance} {name};" if kind == "random" else f"{kind} {name};" for kind, name, chance in prefix
    ).rstrip(";")
