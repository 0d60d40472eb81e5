"""Probabilities are #P-hard, and inference is coNP-hard.

The inputs are free wires and so are the outputs. There are 2^n layouts, and an output's cell is a mine
with probability Pr[f = 1]: it is provably safe exactly when f is unsatisfiable.
"""

from minesmith.circuits.circuit import Circuit
from minesmith.manifests.manifest import Options
from minesmith.reductions.design import Design, circuit_design


def count_design(source: Circuit, options: Options) -> Design:
    return circuit_design("count", source, options)
