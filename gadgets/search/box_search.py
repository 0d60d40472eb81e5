"""One try at a request for a gadget in a box."""

import math
from typing import NamedTuple

from minesmith.gadgets.one_click import UnfoldingContract
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.exact_rule_clauses import ExactRuleClauses
from minesmith.gadgets.search.proposing import Effort, Proposer, Refiner
from minesmith.gadgets.search.refinement import StrayLayouts
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.runner import SearchResult
from minesmith.gadgets.search.simple_rule_clauses import SimpleRuleClauses
from minesmith.gadgets.search.sites import Candidate


class BoxSearch(NamedTuple):
    request: Request
    effort: Effort
    # The search counts as exhausted only with a refutation that a separate checker accepts.
    proves: bool = False

    def key(self) -> object:
        crossing = self.request.crossing
        return crossing.setting.key(), crossing.wires, self.request.command(), *self[1:]

    def run(self, deadline: float) -> SearchResult:
        request, encoding = self.request, Encoding(self.request.site, self.request.demands)
        refiners: list[Refiner] = [StrayLayouts(encoding)]
        assumptions = []
        if request.unfolds:
            assert request.crossing.standard is not None
            contract = UnfoldingContract(request.crossing.standard, request.box, request.sides)
            rules = ExactRuleClauses if request.deep else SimpleRuleClauses
            refiners.insert(0, rules(encoding, contract, self.effort.seed))
            # A crossover that unfolds is found far sooner among the pictures that never mix its signals.
            assumptions = [_only_copies(encoding)] if _is_crossover(request) else []
        with Proposer(encoding, refiners, self.effort, deadline) as proposer:
            solution = (proposer.find(assumptions) if assumptions else None) or proposer.find()
            is_exhausted = (
                not solution and not proposer.is_spent and (not self.proves or proposer.is_refuted())
            )
            return SearchResult(solution, is_exhausted, proposer.work)

    def confirms(self, solution: Candidate) -> bool:
        """Whether a solution from a file meets the demands that the gadget checker knows nothing of."""
        encoding, layouts = Encoding(self.request.site, self.request.demands), [*map(set, solution.layouts)]
        if (len(layouts), len(solution.phases)) != (len(encoding.rows), len(encoding.phases)):
            return False
        values = [(phase, value == 1) for phase, value in zip(encoding.phases, solution.phases, strict=True)]
        values += [
            (encoding.mine(cell, row), cell in mines)
            for row, mines in enumerate(layouts)
            for cell in encoding.site.room
        ]
        with Proposer(encoding, (), self.effort, math.inf) as proposer:
            model = proposer.find([literal if value else -literal for literal, value in values])
        return model is not None and (model.peeks, model.phases) == (solution.peeks, solution.phases)


def _is_crossover(request: Request) -> bool:
    """Whether the ports are copies of two or more signals that have nothing to do with each other."""
    rows = request.relation.rows
    signals = {tuple(value ^ column[0] for value in column) for column in zip(*rows, strict=True)}
    return len(signals) > 1 and len(rows) == 2 ** len(signals) and not request.peek


def _only_copies(encoding: Encoding) -> int:
    """A literal: each covered cell is a copy of a port, or of its negation."""
    columns = [*zip(*encoding.rows, strict=True), (1,) * len(encoding.rows)]
    signs = sorted({tuple(sign * (2 * v - 1) for v in column) for column in columns for sign in (1, -1)})
    wanted, all_of = encoding.clauses.variable(), encoding.clauses.all_of
    for cell in encoding.site.room:
        ways = [all_of([m * s for m, s in zip(encoding.mines[cell], way, strict=True)]) for way in signs]
        encoding.clauses.add(-wanted, *ways)
    return wanted
