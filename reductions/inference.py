"""Inference, "is any covered cell provable?", is coNP-complete.

Write f as a conjunction of small checks c_i, and mask each with a free wire e_i:

    o = (and of all c_i xor e_i) and (and of all not e_i)

The board is the count board of o, so it always has a layout, and o can be 1 exactly when f is satisfiable.
If f is unsatisfiable, o's cell is provably safe. Otherwise no covered cell is provable. The masks let either
conjunction hold whatever the inputs are, so values that meet in a gadget either hold wherever o does, or
are possible or not for a reason that involves a few checks. The cells that are forced for such a reason
are opened or flagged. Hendrickson and Tockman (arXiv 2404.14519) report that earlier proofs overlook them.
"""

from collections.abc import Callable
from dataclasses import replace

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, Circuit, chosen_output, cone, conjuncts
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Options
from minesmith.reductions.design import Design, circuit_design, wire_names
from minesmith.reductions.settling import settle_forced_cells
from minesmith.support.errors import InputError, LimitError

_WIDEST_CLAUSE = 6


def inference_board(
    source: Circuit, options: Options, build: Callable[[Design], Construction]
) -> Construction:
    """The inference board of f. `build` lays a design out."""
    if options.one_click:
        raise InputError(
            "an inference board has cells opened for reasons far away, so one click cannot reach it"
        )
    _, f = chosen_output(source, options.output, options.fix)
    masked, wires = masked_circuit(source, f, options)
    design = replace(circuit_design("inference", masked, replace(options, output=None)), free_wires=wires)
    # A second try, with no simplification, keeps the two conjunctions and o exactly as they are here.
    for effort in dict.fromkeys((options.effort, 0)):
        built = build(replace(design, options=replace(design.options, effort=effort)))
        manifest = replace(
            built.manifest,
            source=source,
            options=replace(built.manifest.options, output=options.output, effort=options.effort),
            steps=(),
            inputs={name: built.manifest.inputs[name] for name in source.inputs},
            outputs={},
            target=built.manifest.outputs["o"],
        )
        o = dict(built.manifest.steps)[dict(masked.outputs)["o"] >> 1]
        if settled := settle_forced_cells(Construction(built.board, manifest), o):
            return settled
    raise LimitError(
        "the placer let o cross a wire of the formula, so only solving it would tell which cells are forced: "
        "try another --effort, or --textbook"
    )


def masked_circuit(source: Circuit, f: int, options: Options) -> tuple[Circuit, tuple[FreeWire, ...]]:
    """The circuit of o, and its free wires. The conjunctions are outputs too, so that they stay apart."""
    folder = Builder(name for name in source.inputs if name not in options.fix)
    signals = {**folder.inputs, **options.fix}
    f = folder.include(source, [int(signals[name]) for name in source.inputs])[f]
    folded = folder.build(())
    clauses = _clauses(folded, f)
    # The gates, or the constant, that the clauses rest on. Each gets a free wire and a check.
    needed = cone(folded, (literal for clause in clauses for literal in clause))
    gates = sorted(needed.difference(range(1, folded.first_gate)))
    wires = (
        *(FreeWire("input", name) for name in folded.inputs),
        *(FreeWire("gate", str(node)) for node in gates),
        *(FreeWire("mask", str(index)) for index in range(len(gates) + len(clauses))),
    )
    builder = Builder([*wire_names(wires, source.inputs), *options.fix])
    free = iter(builder.inputs.values())
    wire_of = {node: next(free) for node in (*range(1, folded.first_gate), *gates)}

    def on_wire(literal: int) -> int:
        return wire_of[literal >> 1] ^ (literal & 1)

    checks = []
    for node in gates:
        value = FALSE
        if node:
            operator, left, right = folded.gates[node - folded.first_gate]
            value = builder.gate(operator, on_wire(left), on_wire(right))
        checks.append(builder.xor(wire_of[node], value) ^ 1)
    checks += [builder.all_of(map(on_wire, clause)) ^ 1 for clause in clauses]
    masks = [next(free) for _ in checks]
    all_masked = builder.all_of(map(builder.xor, checks, masks))
    no_mask = builder.all_of(mask ^ 1 for mask in masks)
    outputs = {"o": builder.and_(all_masked, no_mask), "masked": all_masked, "unmasked": no_mask}
    return builder.build(outputs.items()), wires


def _clauses(circuit: Circuit, f: int) -> list[list[int]]:
    """f as at least one short clause, none a tautology. Each is given as literals that may not all hold."""
    clauses = []
    for conjunct in sorted(conjuncts(circuit, [f])):
        clause = sorted(conjuncts(circuit, [conjunct ^ 1]))
        if len({literal >> 1 for literal in clause}) == len(clause):
            clauses.append(clause if 1 <= len(clause) <= _WIDEST_CLAUSE else [conjunct ^ 1])
    return clauses or [[FALSE]]
