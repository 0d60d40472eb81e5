"""A whole position as a circuit with constraints on its inputs, for questions to a SAT solver."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from minesmith.solver.budget import Budget
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.evaluation import Network
from minesmith.solver.count.circuit.listing import relation_clauses
from minesmith.solver.count.constraints import Ints
from minesmith.solver.count.presolve import Presolved
from minesmith.support.cardinality import Adders


@dataclass(frozen=True)
class PositionCircuit:
    """A presolved position, split into a circuit and an interior.

    `network` gives all of `variables` from its inputs. The `interior` ones are single cells in no constraint.
    In clauses, the network's inputs are numbered from 1, and the `interior_shares` follow them.
    """

    presolved: Presolved
    elimination: Elimination
    network: Network
    variables: list[int]
    interior: Ints

    @classmethod
    def of(cls, presolved: Presolved, budget: Budget) -> "PositionCircuit | None":
        """The circuit, or None if making it shows that there is no layout."""
        if not presolved.consistent:
            return None
        loose = presolved.loose
        interior = loose[presolved.weights[loose] == 1]
        variables = np.setdiff1d(np.arange(1, len(presolved.weights)), interior, assume_unique=True).tolist()
        elimination = Elimination(presolved.constraints(), variables, presolved, budget)
        if not elimination.consistent:
            return None
        return cls(presolved, elimination, Network(elimination, variables, budget), variables, interior)

    def number_clauses(self) -> Iterator[list[int]]:
        return relation_clauses(self.elimination.relations.values(), self.network.inputs)

    @property
    def input_weights(self) -> list[int | Fraction]:
        """The mines that each input adds when it is 1. On a balanced board they are all 0."""
        return [self.elimination.weights[variable] for variable in self.network.inputs]

    @property
    def interior_shares(self) -> list[int]:
        """A few weights whose subsets add up to each number of mines that the interior can hold."""
        shares, left = [], len(self.interior)
        while left:
            shares.append((left + 1) // 2)
            left //= 2
        return shares

    @property
    def spare_mines(self) -> int | Fraction:
        """What the mine total leaves for the inputs' weights and the interior."""
        assert self.presolved.board.mines is not None
        return self.presolved.board.mines - self.presolved.base - self.elimination.weights[0]

    def total_clauses(self, adders: Adders) -> Iterator[list[int]]:
        return adders.total(
            dict(enumerate([*self.input_weights, *self.interior_shares], 1)), self.spare_mines
        )
