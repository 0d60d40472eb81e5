"""What a cell shows, as clauses on the literals of the cells that it sees.

The sets of clues that a cell may show are numbered, and the number is its *outcome*. Like a totalizer, the
clauses give a literal for each "the outcome is at least k". Where the outcome is a weighted sum they are a
totalizer. Any other table is cut into a tree, each of whose nodes tells apart only those patterns of its
cells that the rest of the table could.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, pairwise, product

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.constraint import Constraint, all_patterns, table_of
from minesmith.grids.rule import ClueTable, Rule
from minesmith.support.cardinality import FALSE, TRUE, Clauses

# A heavier sum makes a larger totalizer than its tree.
_MOST_WEIGHT = 24
_MOST_GROUPS = 3


@dataclass(frozen=True, eq=False)
class _CellGroup:
    """Some cells of a table, by their indices. A leaf has one, and its classes are safe and mine."""

    cells: tuple[int, ...]
    # The class of each pattern of the whole table, which depends only on these cells.
    classes: NDArray[np.intp]
    parts: tuple["_CellGroup", ...] = ()

    @cached_property
    def joined(self) -> dict[tuple[int, int], int]:
        """Its class for each pair of classes of its two parts."""
        left, right = (part.classes.tolist() for part in self.parts)
        return dict(zip(zip(left, right, strict=True), self.classes.tolist(), strict=True))


class ClueCircuit:
    """The clauses for one table of clues."""

    def __init__(self, table: ClueTable, weights: tuple[int, ...] | None) -> None:
        """`weights` are those of the clue's code, if that is a weighted sum."""
        self._shown, self._size = table.shown, len(table.steps)
        distinct = sorted(set(table.shown), key=sorted)
        self._outcomes = _ranks([tuple(sorted(codes)) for codes in table.shown])
        self._bits = np.arange(len(table.shown))[:, None] >> np.arange(self._size) & 1
        sums = (one for one in (weights, *self._likely_weights()) if one and self._follows_from(one))
        # The weights of a sum that determines the clues, if one is found, and whether the clues determine it.
        self.weights = next(sums, None)
        by_total = dict(zip(self._totals(self.weights or ()).tolist(), table.shown, strict=True))
        self.is_sum = self.weights is not None and len(by_total) == len(distinct)
        # The clues of each outcome.
        totals = range(max(by_total) + 1)
        self.sets = [by_total.get(total, frozenset()) for total in totals] if self.is_sum else distinct

    def _likely_weights(self) -> Iterator[tuple[int, ...]]:
        """Small weights, the same for cells that the table cannot tell apart, if those form few groups."""
        cube = self._outcomes.reshape((2,) * self._size).T
        cells = range(self._size)
        groups = [next(j for j in cells if np.array_equal(cube, cube.swapaxes(i, j))) for i in cells]
        firsts = sorted(set(groups))
        for weights in product((1, 2, -1, 3, -2), repeat=len(firsts)) if len(firsts) <= _MOST_GROUPS else ():
            yield tuple(weights[firsts.index(group)] for group in groups)

    def _totals(self, weights: Sequence[int]) -> NDArray[np.intp]:
        """The sum for each pattern, counted from its least value."""
        totals = self._bits[:, : len(weights)] @ np.array(weights, np.intp)
        return totals - totals.min()

    def _follows_from(self, weights: Sequence[int]) -> bool:
        totals = self._totals(weights).tolist()
        pairs = set(zip(totals, self._outcomes.tolist(), strict=True))
        return max(totals) <= _MOST_WEIGHT and len(pairs) == len(set(totals))

    @cache  # noqa: B019
    def silent_changes(self, most: int) -> set[tuple[int, int]]:
        """How many cells can gain a mine and how many lose one, up to so many, while the clues stay."""
        found = set[tuple[int, int]]()
        patterns = np.arange(len(self._outcomes))
        for size in range(2 * most + 1):
            for cells in map(list, combinations(range(self._size), size)):
                stays = self._outcomes == self._outcomes[patterns ^ sum(1 << cell for cell in cells)]
                losses = set(self._bits[stays][:, cells].sum(axis=1).tolist())
                found.update((size - lost, lost) for lost in losses)
        return {changes for changes in found if max(changes) <= most}

    def terms(self, literals: Sequence[int]) -> list[int]:
        """Literals of which as many are true as the weighted sum says."""
        assert self.weights is not None
        pairs = zip(literals, self.weights, strict=True)
        return [literal if weight > 0 else -literal for literal, weight in pairs for _ in range(abs(weight))]

    def outcome(self, clauses: Clauses, literals: Sequence[int]) -> list[int]:
        """Literals for "the outcome is at least k", for k from 0 to the number of outcomes."""
        if self.is_sum:
            return clauses.counter(self.terms(literals))
        if len(self.sets) == 1:
            return [TRUE, FALSE]
        key = self, *literals
        if key not in clauses.shared:
            clauses.shared[key] = _ladder(clauses, _one_hot(clauses, self._tree, literals), len(self.sets))
        return clauses.shared[key]

    @cached_property
    def _tree(self) -> _CellGroup:
        """Parts are joined greedily, so that each node has few classes."""
        outcomes, patterns = self._outcomes, np.arange(len(self._outcomes))

        @cache
        def joined(left: _CellGroup, right: _CellGroup) -> _CellGroup:
            cells = left.cells + right.cells
            own = patterns & sum(1 << index for index in cells)
            rows = outcomes[np.argsort(own, kind="stable")].reshape(1 << len(cells), -1)
            # At the root each row is one outcome, so the classes are the outcomes.
            classes = _ranks([*map(tuple, rows.tolist())])
            return _CellGroup(cells, classes[np.unique(own, return_inverse=True)[1]], (left, right))

        nodes = [_CellGroup((index,), patterns >> index & 1) for index in range(self._size)]
        while len(nodes) > 1:
            node = min((joined(*pair) for pair in combinations(nodes, 2)), key=lambda one: one.classes.max())
            nodes = [*(other for other in nodes if other not in node.parts), node]
        return nodes[0]

    @cache  # noqa: B019
    def noticing(self, changed: int, mines: int) -> int:
        """The table, on the other cells, of when the clue no longer fits once some cells are inverted.

        `changed` and `mines` are patterns: those cells, and the mines among them. The clue is the least.
        """
        shown = self._shown
        others = (pattern for pattern in range(len(shown)) if not pattern & changed)
        pairs = ((shown[pattern | mines], shown[pattern | mines ^ changed]) for pattern in others)
        return table_of([not old or min(old) not in new for old, new in pairs])


def _ranks(items: Sequence[tuple[int, ...]]) -> NDArray[np.intp]:
    """Each item's place among the different ones, in order."""
    rank = {item: place for place, item in enumerate(sorted(set(items)))}
    return np.array([rank[item] for item in items])


@cache
def clue_circuits(rule: Rule) -> list[ClueCircuit]:
    """One for each kind of cell. Kinds with one table share theirs."""
    circuits = {
        table: ClueCircuit(table, rule.weights(cell))
        for cell, table in zip(rule.kinds, rule.tables, strict=True)
    }
    return [circuits[table] for table in rule.tables]


def _one_hot(clauses: Clauses, node: _CellGroup, literals: Sequence[int]) -> Mapping[int, int]:
    """For each class that a node can be in, a literal that is true if it is."""
    if not node.parts:
        mine = literals[node.cells[0]]
        return {value: literal for value, literal in enumerate((-mine, mine)) if literal != FALSE}
    key = node, *(literals[index] for index in node.cells)
    if key not in clauses.shared:
        left, right = (_one_hot(clauses, part, literals) for part in node.parts)
        ways: dict[int, list[tuple[int, int]]] = {}
        for (i, one), (j, other) in product(left.items(), right.items()):
            ways.setdefault(node.joined[i, j], []).append((one, other))
        clauses.shared[key] = dict(zip(ways, _one_of(clauses, [*ways.values()]), strict=True))
    return clauses.shared[key]


def _one_of(clauses: Clauses, ways: Sequence[Sequence[tuple[int, int]]]) -> list[int]:
    """A literal for each list of pairs, implied by each of its pairs. Some pair is known to be true."""
    if len(ways) == 1:
        return [TRUE]
    if all(len(pairs) == 1 and TRUE in pairs[0] for pairs in ways):
        return [other if one == TRUE else one for ((one, other),) in ways]
    first = clauses.variable()
    results = [first, -first] if len(ways) == 2 else [first, *(clauses.variable() for _ in ways[1:])]
    if len(ways) > 2:
        clauses.add(*results)
    for result, pairs in zip(results, ways, strict=True):
        for one, other in pairs:
            clauses.add(-one, -other, result)
        for side in zip(*pairs, strict=True):
            clauses.add(-result, *dict.fromkeys(side))
    return results


def _ladder(clauses: Clauses, one_hot: Mapping[int, int], size: int) -> list[int]:
    """Literals for "at least k", which also allow only one of the given literals to be true."""
    values = sorted(one_hot)
    rungs = [TRUE, *(clauses.variable() for _ in values[1:]), FALSE]
    for value, (low, high) in zip(values, pairwise(rungs), strict=True):
        clauses.add(low, -high)
        clauses.add(-one_hot[value], low)
        clauses.add(-one_hot[value], -high)
        clauses.add(one_hot[value], -low, high)
    return [rungs[sum(value < least for value in values)] for least in range(size + 1)]


def implying(clauses: Clauses, table: int, literals: Sequence[int]) -> int:
    """A literal that can be true just where a table allows the pattern of these literals."""
    if table in (0, all_patterns(len(literals))):
        return TRUE if table else FALSE
    key = "implying", table, *literals
    if key not in clauses.shared:
        needs = table_clauses(table, literals)
        if [] in needs or not needs:
            return FALSE if needs else TRUE
        clauses.shared[key] = result = clauses.variable()
        for clause in needs:
            clauses.add(-result, *clause)
    return clauses.shared[key]


def table_clauses(table: int, literals: Sequence[int]) -> list[list[int]]:
    """Clauses that hold where a table allows the pattern of these literals, some of which may be constant."""
    known = tuple(literal == TRUE if abs(literal) == TRUE else None for literal in literals)
    return _rest(table, known).clauses([literal for literal in literals if abs(literal) != TRUE])


@lru_cache(maxsize=1 << 16)
def _rest(table: int, known: tuple[bool | None, ...]) -> Constraint:
    places = tuple((index, 0) for index in range(len(known)))
    pairs = zip(places, known, strict=True)
    return Constraint(places, table).given({place: value for place, value in pairs if value is not None})
