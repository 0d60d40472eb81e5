"""A position as a game. Its layouts are numbered, and a set of them is an int with one bit for each."""

import contextlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, combinations
from math import log10
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.solver.bits import Ints, equal_rows, packed, to_bits, to_flags
from minesmith.solver.budget import Budget, NoLayout
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.leaf import TruthTables
from minesmith.solver.count.circuit.network import SolvedCircuit
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import Presolved, presolve
from minesmith.solver.count.sums import CellLiterals
from minesmith.support.errors import InputError, LimitError

_TABLE_INPUTS = 22
_TOTALS_DIFFER = "the layouts differ in their number of mines: give the total in the header, or with --mines"

# Each variable's set of layouts, and how many layouts there are.
_Listing = tuple[Iterable[int], int]


class Probe(NamedTuple):
    """What opening a cell does: the layouts in which it is safe, split by the clue that it shows."""

    safe: int
    outcomes: tuple[int, ...]

    def tells_apart(self, layouts: int) -> bool:
        """Whether the cell can show two numbers in these layouts."""
        return sum(bool(layouts & outcome) for outcome in self.outcomes) > 1


def observations(moves: Iterable[Probe], rows: Ints) -> Ints:
    """Numbers the layouts in `rows` from 0, alike when every move has the same outcome in them."""
    count = int(rows[-1]) + 1
    seen = (to_flags(outcome, count)[rows].view(np.uint8) for move in moves for outcome in move.outcomes)
    return equal_rows(seen, len(rows))[1]


class ListedGame(CellLiterals):
    """A position with all its layouts listed, as best play needs it.

    Cells that are safe in the same layouts share a literal, and `safe[literal]` is that set.
    """

    def __init__(self, position: Presolved, mines: Iterable[int], count: int) -> None:
        """`mines` gives each variable's set of layouts."""
        self.count = count
        self.everything = (1 << count) - 1
        self.safe = [self.everything, 0]
        known = {0: 0}
        renaming = []
        for layouts in mines:
            flipped = layouts & 1
            plain = layouts ^ self.everything if flipped else layouts
            if known.setdefault(plain, len(self.safe)) == len(self.safe):
                self.safe += (plain ^ self.everything, plain)
            renaming.append(known[plain] ^ flipped)
        literals = np.array(renaming, np.int32)[position.literals >> 1] ^ (position.literals & 1)
        super().__init__(position.board, position.covered, literals)

    def outcomes(self, cell: Cell) -> dict[int, int]:
        """For each clue that a cell can show, the layouts in which it does. A set goes by its least."""
        rule = self.board.rule
        safe = self.safe[self.literal(cell)]
        # Cells of one literal are mines together. A count needs only their number, and a table their places.
        weights: Counter[int] = Counter()
        for place, near in enumerate(rule.sees(cell)):
            if near in self.board:
                weights[self.literal(near)] += 1 if rule.counts_neighbours else 1 << place
        sums = {0: safe} if safe else {}
        for literal, weight in weights.items():
            earlier, sums = sums, {}
            for number, layouts in earlier.items():
                clear = layouts & self.safe[literal]
                for total, part in ((number, clear), (number + weight, layouts ^ clear)):
                    if part:
                        sums[total] = sums.get(total, 0) | part
        if rule.counts_neighbours:
            return dict(sorted(sums.items()))
        showing: dict[frozenset[int], int] = {}
        for pattern, layouts in sums.items():
            codes = rule.tables[rule.kind(*cell)].shown[pattern]
            showing[codes] = showing.get(codes, 0) | layouts
        for one, other in combinations(sorted(showing, key=sorted), 2):
            if one & other:
                first, second = (" or ".join(map(rule.clue_text, sorted(codes))) for codes in (one, other))
                raise InputError(
                    f"cell {cell_name(cell)} may show {first} in one layout and {second} in another, "
                    "so best play would depend on how the game picks its clue"
                )
        return dict(sorted((min(codes), layouts) for codes, layouts in showing.items()))

    @cached_property
    def informative(self) -> dict[Cell, Probe]:
        """The cells that are not silent, in reading order. Refuses a cell whose sets of clues overlap."""
        rule = self.board.rule
        ys, xs = np.divmod(self.covered, self.board.width)
        kinds = rule.kind(xs, ys)
        # Cells split the layouts alike if they have the same kind, literal, and literals around them.
        most = max(len(table.steps) for table in rule.tables)
        seen = np.zeros((len(xs), most), np.int32)
        for kind, (steps, _) in enumerate(rule.tables):
            own = kinds == kind
            seen[own, : len(steps)] = self.around(xs[own], ys[own], steps)
        if rule.counts_neighbours:
            # A count minds neither flags nor places.
            kinds = np.zeros_like(kinds)
            seen = np.sort(seen * (seen > 1), axis=1)
        samples, sample_of = equal_rows([kinds, self.literals, *seen.T], len(xs))
        moves = {}
        for index, cell in enumerate(self.cells(samples)):
            if len(outcomes := self.outcomes(cell)) > 1:
                moves[index] = Probe(self.safe[self.literal(cell)], tuple(outcomes.values()))
        chosen = np.isin(sample_of, list(moves))
        return {cell: moves[index] for cell, index in zip(self.cells(chosen), sample_of[chosen], strict=True)}


def game_of(board: Board, max_layouts: int, budget: Budget) -> ListedGame | None:
    """The game, or None if the position has no layout."""
    position = presolve(board)
    with contextlib.suppress(NoLayout):
        listing = _all_at_once(position, max_layouts, budget) or _one_by_one(position, max_layouts, budget)
        return ListedGame(position, *listing)
    return None


def size_text(count: int) -> str:
    """A number of layouts, exactly unless it is too long to read."""
    return f"{count} layouts" if count < 10**40 else f"about 10^{round(log10(count))} layouts"


def _check_size(count: int, max_layouts: int) -> None:
    if not count:
        raise NoLayout
    if count > max_layouts:
        raise LimitError(f"the game has {size_text(count)}; the limit is {max_layouts}: raise --max-layouts")


def _all_at_once(position: Presolved, max_layouts: int, budget: Budget) -> _Listing | None:
    """Turn the numbers into a circuit and simulate it, unless it has too many inputs."""
    most_inputs = max(_TABLE_INPUTS, min(max_layouts, budget.bytes >> 8).bit_length())
    if np.count_nonzero(position.is_loose) > most_inputs:
        return None
    elimination = Elimination(position, position.relations, range(1, len(position.weights)), budget)
    elimination.unravel()
    if len(elimination.holders) > most_inputs:
        return None
    network = SolvedCircuit(elimination)
    space = TruthTables(network)
    by_total = network.solutions(space.inputs, space.everything)
    if position.board.mines is not None:
        kept = by_total.get(position.board.mines - position.base, 0)
    elif len(by_total) > 1:
        raise InputError(_TOTALS_DIFFER)
    else:
        kept = sum(by_total.values())
    count, size = kept.bit_count(), space.everything.bit_length()
    _check_size(count, max_layouts)
    flags = to_flags(kept, size)
    inputs = {variable: to_bits(to_flags(table, size)[flags]) for variable, table in space.inputs.items()}
    return chain([0], network.simulated(inputs, count)), count


def _one_by_one(position: Presolved, max_layouts: int, budget: Budget) -> _Listing:
    """List the layouts singly, for when the counter or a constraint rules out nearly all inputs."""
    counting, mines = Counting(position, budget), position.board.mines
    if mines is None and len(set(counting.total_range())) > 1:
        raise InputError(_TOTALS_DIFFER)
    count = counting.tally().layouts
    _check_size(count, max_layouts)
    budget.require(count * len(position.weights))
    solutions = budget.ticking(counting.solutions(mines), f"listing {count:,} layouts")
    values: Ints = np.fromiter(solutions, np.dtype((bool, position.weights.shape)), count)
    return packed(values), count
