"""Consistency is NP-complete, and counting layouts is #P-hard.

The inputs are free wires and the outputs are tied to constants, so the layouts are the satisfying
assignments, one for one. R. Kaye, "Minesweeper is NP-complete" (2000), has the theorem for the square grid.
"""

from dataclasses import replace

from minesmith.circuits.circuit import TRUE, Circuit
from minesmith.manifests.manifest import Options
from minesmith.reductions.design import Design, circuit_design


def np_design(source: Circuit, options: Options) -> Design:
    """Every output is tied to 1, unless some output is fixed."""
    design = circuit_design("np", source, options)
    if design.ties:
        return design
    return replace(design, ties=tuple(design.outputs.values()), outputs=dict.fromkeys(design.outputs, TRUE))
