"""Best play is PP-hard, even when the player wins at least half the time.

The board is the count board of f, plus peek(f, x) for each input x. Only the peeks' cells can teach
anything, and opening one is a guess at f. Whoever guesses f right learns every input, so

    win = max(Pr[f = 0], Pr[f = 1])

The theorem is from M. de Bondt, "The computational complexity of Minesweeper" (arXiv 1204.4659);
the construction is this project's own.
"""

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, chosen_output
from minesmith.manifests.manifest import FreeWire, Options
from minesmith.reductions.design import Design
from minesmith.support.errors import InputError


def pp_design(source: Circuit, options: Options) -> Design:
    """One free wire and one peek for each input that is not fixed."""
    if options.predict or options.switch:
        raise InputError("--predict and --switch belong to pspace")
    output, literal = chosen_output(source, options.output, options.fix)
    builder = Builder(name for name in source.inputs if name not in options.fix)
    wires = {**builder.inputs, **options.fix}
    inputs = {name: int(wires[name]) for name in source.inputs}
    images = builder.include(source, list(inputs.values()))
    f = images[literal]
    peeks = tuple((f, x) for x in builder.inputs.values())
    return Design(
        kind="pp",
        source=source,
        options=options,
        logic=builder.build(()),
        free_wires=tuple(FreeWire("input", name) for name in builder.inputs),
        images=images,
        inputs=inputs,
        outputs={output: f},
        peeks=peeks,
        bet=0 if peeks else None,
    )
