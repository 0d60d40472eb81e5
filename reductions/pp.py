"""Best play is PP-hard, even when the player wins at least half the time.

The board is the count board of f, plus peek(f, x) for each input x. Only the peeks' cells can teach
anything, and opening one is a guess at f. Whoever guesses f right learns every input, so

    win = max(Pr[f = 0], Pr[f = 1])

The theorem is from M. de Bondt, "The computational complexity of Minesweeper" (arXiv 1204.4659);
the construction is this project's own.
"""

from dataclasses import replace

from minesmith.circuits.circuit import Circuit, chosen_output
from minesmith.manifests.manifest import Options
from minesmith.reductions.design import Design, circuit_design


def pp_design(source: Circuit, options: Options) -> Design:
    """One free wire and one peek for each input that is not fixed."""
    output, _ = chosen_output(source, options.output, options.fix)
    design = circuit_design("pp", source, options)
    peeks = tuple((design.outputs[output], x) for x in design.builder.inputs.values())
    return replace(design, peeks=peeks, has_bets=bool(peeks))
