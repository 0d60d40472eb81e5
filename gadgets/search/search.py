"""Finding a gadget by CEGAR: SAT proposes a picture, and each fault in it gives new clauses."""

import random
import time
from collections.abc import Callable
from typing import NamedTuple

from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.exact_rule_clauses import ExactRuleClauses
from minesmith.gadgets.search.picture import pictured
from minesmith.gadgets.search.refinement import refine
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.simple_rule_clauses import SimpleRuleClauses
from minesmith.support import sat


class Answer(NamedTuple):
    gadget: Gadget | None
    # With no gadget: True if the request has no answer, False if time ran out.
    finished: bool
    # The flags and covered cells in the request's box.
    cells: int = 0


def search(
    request: Request,
    name: str = "gadget",
    deadline: float | None = None,
    tick: Callable[[int], None] = lambda work: None,
) -> Answer:
    """A gadget for a request, always the same one. `deadline` is a time of `time.monotonic()`.

    `tick` is told now and then how much work is done: the solver's propagations, which no clock affects.
    """
    encoding = Encoding(request)
    unfolding = (
        (ExactRuleClauses if request.deep else SimpleRuleClauses)(encoding) if request.unfolds else None
    )
    # A crossover that unfolds is found far sooner among the pictures that never mix its two signals.
    assumptions = [encoding.only_copies()] if unfolding and _is_crossing(request) else []
    # Unfolding may rest on any flag, and in a constant a flag cannot be told from a covered cell.
    keeps_flags = request.unfolds or len(encoding.rows) == 1
    clauses = encoding.clauses.take()
    if request.seed:
        random.Random(request.seed).shuffle(clauses)
    with sat.new_solver(clauses) as solver:

        def report() -> None:
            tick(solver.accum_stats()["propagations"])

        while deadline is None or time.monotonic() < deadline:
            proposed = sat.solve(solver, assumptions, deadline, report)
            if proposed is False and assumptions:
                assumptions = []
                continue
            if not proposed:
                return Answer(None, proposed is not None)
            model = set(solver.get_model())
            layouts = encoding.layouts(model, () if keeps_flags else encoding.region)
            stuck = unfolding is not None and unfolding.refine(layouts)
            if not refine(encoding, layouts) and not stuck:
                phases = [int(phase in model) for phase in encoding.phases]
                peeks = encoding.telling_cells(model)
                used = sum(any(cell in mines for mines in layouts) for cell in encoding.region)
                return Answer(pictured(request, name, layouts, phases, peeks), True, used)
            solver.append_formula(encoding.clauses.take())
            report()
    return Answer(None, False)


def _is_crossing(request: Request) -> bool:
    """Whether the ports are copies of two or more signals that have nothing to do with each other."""
    rows = request.relation.rows
    signals = {tuple(value ^ column[0] for value in column) for column in zip(*rows, strict=True)}
    return len(signals) > 1 and len(rows) == 2 ** len(signals) and not request.peek
