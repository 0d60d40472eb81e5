"""A circuit or formula of the user's is equivalent to the one that the manifest carries."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import quantified
from minesmith.manifests.manifest import Manifest
from minesmith.support.progress import warn
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.specification import fixed_signals
from minesmith.verifier.wording import Refusal, one_word, settings, some_names, when


class Pairing:
    """The user's circuit, with its signals paired with the board's: by name or, sharing none, by position."""

    def __init__(self, manifest: Manifest, given: Circuit | Formula) -> None:
        self._manifest = manifest
        source = manifest.source
        formula = given if isinstance(given, Formula) else quantified(given, {})
        self.given = circuit = formula.circuit
        prefix = formula.prefix
        if manifest.kind != "pspace" and any(quantifier.kind != "exists" for quantifier in prefix):
            raise Refusal(f"the given formula has quantifiers, which no {manifest.kind} board computes")
        # From the user's names to the board's.
        inputs = _paired("input", circuit.inputs, source.inputs if source else manifest.inputs)
        own_outputs = dict(source.outputs) if source else manifest.outputs
        outputs = _paired("output", dict(circuit.outputs), own_outputs)
        self._names = {"inputs": inputs, "outputs": outputs}
        self.prefix = [entry._replace(variable=inputs[entry.variable]) for entry in prefix]
        renamed = tuple((outputs[name], literal) for name, literal in circuit.outputs)
        self.circuit = Circuit(tuple(inputs.values()), circuit.gates, renamed)

    def changes(self) -> str:
        """How the options make the board's formula differ from the given one, in the user's names."""
        options = self._manifest.options
        found = []
        inputs, outputs = ({own: given for given, own in names.items()} for names in self._names.values())
        fixed_inputs, fixed_outputs = fixed_signals(self._manifest, self.circuit)
        for fixed, names, how in ((fixed_inputs, inputs, "put in"), (fixed_outputs, outputs, "required")):
            if fixed:
                values = {names[name]: value for name, value in fixed.items()}
                found.append(f"{settings(values)} {how}")
        if options.output is not None and len(outputs) > 1:
            found.append(f"the output {one_word(outputs[options.output])} picked from {len(outputs):,}")
        if options.predict or options.switch:
            found.append(f"the rewrite of {'--predict' if options.predict else '--switch'}")
        return " and ".join(found)

    def conclude(self) -> str:
        """The sentence that says of which formula the claim holds. Warns if that is not the one given."""
        roles = [role for role, names in self._names.items() if list(names) != list(names.values())]
        paired = f", whose {' and '.join(roles)} were paired by position" if roles else ""
        if not (changes := self.changes()):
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


def check_against(manifest: Manifest, source: Circuit, given: Circuit | Formula, sat_time: SatTime) -> str:
    pairing = Pairing(manifest, given)
    prover = Prover(source, sat_time)
    images = prover.include(pairing.circuit, [prover.inputs[name] for name in pairing.circuit.inputs])
    theirs = dict(pairing.circuit.outputs)
    pairs = {name: (prover.literals[literal], images[theirs[name]]) for name, literal in source.outputs}
    # A difference that the patterns already show should not wait for a hard proof.
    alike = {name for name, (one, other) in pairs.items() if prover.pattern(one) == prover.pattern(other)}
    for name in sorted(pairs, key=lambda name: name in alike):
        if (assignment := prover.difference(*pairs[name])) is not None:
            own = source(assignment)[name]
            detail = f"is {own} on the board and {1 - own} in the given circuit {when(assignment)}"
            raise Refusal(f"{one_word(name)} {detail}", manifest.outputs.get(name))
    if manifest.kind == "pspace" and _blocks(manifest.prefix) != _blocks(pairing.prefix):
        own_text = _text(manifest.prefix)
        given_text = _text(pairing.prefix)
        raise Refusal(f"the prefixes differ: the board's is {own_text}, the given one {given_text}")
    caveat = f", but the board is of it only with {changes}" if (changes := pairing.changes()) else ""
    return f"the given circuit is equivalent to the board's source{caveat}"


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
