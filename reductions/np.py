"""Consistency is NP-complete, and counting layouts is #P-hard.

The inputs are free wires and the outputs are tied to constants, so the layouts are the satisfying
assignments, one for one. R. Kaye, "Minesweeper is NP-complete" (2000), has the theorem for the square grid.
"""

from minesmith.circuits.circuit import Circuit
from minesmith.manifests.manifest import Options
from minesmith.reductions.count import circuit_design
from minesmith.reductions.design import Design


def np_design(source: Circuit, options: Options) -> Design:
    """Every output is tied to 1, unless some output is fixed."""
    return circuit_design("np", source, options, tie_outputs=True)
