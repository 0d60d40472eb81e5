"""A circuit or formula of the user's is equivalent to the one that the manifest carries."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import quantified
from minesmith.manifests.manifest import Manifest
from minesmith.support.progress import warn
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.statement import restrictions
from minesmith.verifier.wording import one_word, some_names, when


class Pairing:
    """The user's circuit, with its signals paired with the board's: by name or, sharing none, by position."""

    def __init__(self, manifest: Manifest, given: Circuit | Formula) -> None:
        self._manifest = manifest
        formula = given if isinstance(given, Formula) else quantified(given, {})
        circuit, source = formula.circuit, manifest.source
        if manifest.kind != "pspace" and any(quantifier.kind != "exists" for quantifier in formula.prefix):
            raise Refusal(f"the given formula has quantifiers, which no {manifest.kind} board computes")
        # From the user's names to the board's.
        self._inputs = _paired("input", circuit.inputs, source.inputs if source else manifest.inputs)
        self._outputs = _paired(
            "output", dict(circuit.outputs), dict(source.outputs) if source else manifest.outputs
        )
        self.prefix = [entry._replace(variable=self._inputs[entry.variable]) for entry in formula.prefix]
        self.circuit = Circuit(
            tuple(self._inputs.values()),
            circuit.gates,
            tuple((self._outputs[name], literal) for name, literal in circuit.outputs),
        )

    def conclude(self) -> str:
        """The sentence that says of which formula the claim holds. Warns if that is not the one given."""
        sides = {"inputs": self._inputs, "outputs": self._outputs}
        roles = [role for role, names in sides.items() if list(names) != list(names.values())]
        paired = f", whose {' and '.join(roles)} were paired by position" if roles else ""
        inputs, outputs = ({own: given for given, own in names.items()} for names in sides.values())
        changes = " and ".join(restrictions(self._manifest, self.circuit, inputs, outputs))
        if not changes:
            return f"All of this holds for the given circuit{paired}"
        warn(f"the board is not of the given circuit as it stands, but of that circuit with {changes}")
        return f"All of this holds for the given circuit{paired}, but only with {changes}"


def _paired(role: str, given: Collection[str], own: Collection[str]) -> dict[str, str]:
    if set(given) == set(own):
        return {name: name for name in given}
    if len(given) == len(own) and set(given).isdisjoint(own):
        return dict(zip(given, own, strict=True))
    raise Refusal(
        f"the {role}s differ: only the board has {some_names(sorted(set(own) - set(given)))};"
        f" only the given circuit has {some_names(sorted(set(given) - set(own)))}"
    )


def check_against(manifest: Manifest, source: Circuit, given: Pairing, sat_time: SatTime) -> str:
    prover = Prover(source.inputs, sat_time)
    ours = prover.include(source, list(prover.inputs.values()), merge=False)
    theirs = prover.include(given.circuit, [prover.inputs[name] for name in given.circuit.inputs])
    their_outputs = dict(given.circuit.outputs)
    pairs = {name: (ours[literal], theirs[their_outputs[name]]) for name, literal in source.outputs}
    # A difference that the patterns already show should not wait for a hard proof.
    for name in sorted(pairs, key=lambda name: prover.look_equal(*pairs[name])):
        if (assignment := prover.difference(*pairs[name])) is not None:
            own = source(assignment)[name]
            detail = f"is {own} on the board and {1 - own} in the given circuit {when(assignment)}"
            raise Refusal(f"{one_word(name)} {detail}", manifest.outputs.get(name))
    if manifest.kind == "pspace" and _blocks(manifest.prefix) != _blocks(given.prefix):
        raise Refusal(
            f"the prefixes differ: the board's is {_text(manifest.prefix)},"
            f" the given one {_text(given.prefix)}"
        )
    return "the given circuit is equivalent to the board's source"


def _blocks(prefix: Iterable[Quantifier]) -> list[tuple[str, Mapping[str, object]]]:
    """A prefix as its runs of one quantifier, within which the order means nothing."""
    return [
        (kind, {name: None if kind == "exists" else chance for _, name, chance in block})
        for kind, block in groupby(prefix, key=lambda quantifier: quantifier.kind)
    ]


def _text(prefix: Iterable[Quantifier]) -> str:
    return "; ".join(
        f"{kind} {chance} {one_word(name)}" if kind == "random" else f"{kind} {one_word(name)}"
        for kind, name, chance in prefix
    )
