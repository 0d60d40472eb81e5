"""Counting along a binary tree of partial solutions, with polynomials in the number of mines.

A node stands for some of the variables, and has a few states: all that the rest can see of them.
The forward pass gives each state a polynomial whose k-th coefficient counts its assignments with k mines.
The backward pass gives each state the number of ways to complete it, and so every variable's probability.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from minesmith.solver.budget import Budget


class Option(NamedTuple):
    """`ways` assignments of a leaf's variables that share a state and a number of mines."""

    state: int
    mines: int
    ways: int


@dataclass(eq=False, slots=True)
class _Node:
    """A set of variables, with a polynomial for each state that counts their assignments by mines.

    `polys[state]` is stored divided by x^`low`, and its degree is below `span`.
    """

    states: int
    polys: list[Any] = field(init=False)
    low: int = field(init=False)
    span: int = field(init=False)


@dataclass(eq=False, slots=True)
class Leaf(_Node):
    """A node whose assignments are listed, as options."""

    options: list[Option]
    # From the weight of one assignment of each option: the weight of those in which each variable is 1.
    marginals: Callable[[list[int]], dict[int, int]]
    # From an option's position in the list: for each of its assignments, the variables that are 1.
    assignments: Callable[[int], Iterator[Sequence[int]]]


@dataclass(eq=False, slots=True)
class Join(_Node):
    """A node that unites the variables of two others."""

    left: "Node"
    right: "Node"
    # A state, and the states of the left and right child that make it.
    links: list[tuple[int, int, int]]


Node = Leaf | Join


def variable_leaf(variable: int, weight: int, states: Mapping[int, int]) -> Leaf:
    """A leaf for one variable. `states` has the state of each value that it can take."""
    values = sorted(states)
    return Leaf(
        1 + max(states.values()),
        [Option(states[value], value * weight, 1) for value in values],
        lambda weights: {variable: weights[-1] * values[-1]},
        lambda option: iter([[variable] * values[option]]),
    )


def product(parts: Sequence[Node]) -> Node:
    """The root of a balanced tree over independent parts, each of which has one state."""
    if not parts:
        return Leaf(1, [Option(0, 0, 1)], lambda weights: {}, lambda option: iter([[]]))
    if len(parts) == 1:
        return parts[0]
    middle = len(parts) // 2
    return Join(1, product(parts[:middle]), product(parts[middle:]), [(0, 0, 0)])


def _terms(leaf: Leaf, odds: Fraction | None) -> list[tuple[int, int]]:
    """For each option, the exponent and the coefficient that one of its assignments contributes."""
    if odds is None:
        return [(option.mines, 1) for option in leaf.options]
    mines = [option.mines for option in leaf.options]
    least, most = min(mines), max(mines)
    return [(0, odds.numerator ** (k - least) * odds.denominator ** (most - k)) for k in mines]


def forward(root: Node, odds: Fraction | None, budget: Budget) -> list[int]:
    """Give every node its polynomials, and return the root's. With `odds` as x, they are constants."""
    from flint import fmpz_poly

    nodes, size = [root], 0
    for node in nodes:
        nodes += (node.left, node.right) if isinstance(node, Join) else ()
    for node in reversed(nodes):
        polys = [fmpz_poly()] * node.states
        if isinstance(node, Join):
            left, right, low = node.left.polys, node.right.polys, node.left.low + node.right.low
            bits = left[0].height_bits() + right[0].height_bits()
            length = node.states * (node.left.span + node.right.span)
            budget.require(size + length * (8 + bits // 8))
            for state, i, j in budget.ticking(node.links, "counting layouts"):
                polys[state] += left[i] * right[j]
        else:
            terms = _terms(node, odds)
            low = min(exponent for exponent, _ in terms)
            for option, (exponent, factor) in zip(node.options, terms, strict=True):
                polys[option.state] += fmpz_poly([option.ways * factor]).left_shift(exponent - low)
        zeros = 0
        while not any(poly[zeros] for poly in polys):
            zeros += 1
        node.polys = [poly.right_shift(zeros) for poly in polys] if zeros else polys
        node.low, node.span = low + zeros, max(poly.length() for poly in node.polys)
        size += node.states * node.span * (8 + polys[0].height_bits() // 8)
    return [int(count) for count in root.polys[0].coeffs()]


def backward(root: Node, outside: list[int], odds: Fraction | None, budget: Budget) -> dict[int, int]:
    """For each variable, the weight of the layouts in which it is 1.

    `outside[k]` weighs an assignment with `root.low + k` mines. Each state below gets such a list in turn.
    """
    from flint import fmpz

    marginals: dict[int, int] = {}
    pending = [(root, [list(map(fmpz, outside))])]
    while pending:
        node, above = pending.pop()
        if isinstance(node, Leaf):
            weights = [
                int(above[option.state][exponent - node.low]) * factor
                for option, (exponent, factor) in zip(node.options, _terms(node, odds), strict=True)
            ]
            marginals.update(node.marginals(weights))
            continue
        left, right = node.left, node.right
        padding = [fmpz(0)] * (node.low - left.low - right.low)
        above = [padding + row for row in above]
        pending.append((left, _outside(above, left, right, node.links, budget)))
        swapped = [(state, j, i) for state, i, j in node.links]
        pending.append((right, _outside(above, right, left, swapped, budget)))
    return marginals


def _outside(
    above: list[list[Any]], child: Node, other: Node, links: list[tuple[int, int, int]], budget: Budget
) -> list[list[Any]]:
    """A child's weights: the parent's, correlated with the other child's polynomials."""
    from flint import fmpz_poly

    long_bits = max(weight.bit_length() for weight in above[0])
    short_bits = other.polys[0].height_bits()
    span, terms = child.span, other.span
    # Rough nanoseconds. A product of polynomials pads short coefficients and works out far more than is used.
    by_terms = span * terms * (150 + long_bits * (short_bits + 64) // 4000)
    by_product = 2000 + 3 * (span + terms) * (long_bits + short_bits)
    if by_terms < by_product:
        counts = [poly.coeffs() for poly in other.polys]
        sums = [[0] * span for _ in range(child.states)]
        for state, own, theirs in budget.ticking(links, "finding probabilities"):
            weights, factors = above[state], counts[theirs]
            sums[own] = [
                sum(map(mul, weights[k : k + terms], factors), old) for k, old in enumerate(sums[own])
            ]
        return sums
    polys = list(map(fmpz_poly, above))
    mirrored = [fmpz_poly([poly[k] for k in reversed(range(terms))]) for poly in other.polys]
    products = [fmpz_poly()] * child.states
    for state, own, theirs in budget.ticking(links, "finding probabilities"):
        products[own] += (polys[state] * mirrored[theirs]).right_shift(terms - 1).truncate(span)
    return [[poly[k] for k in range(span)] for poly in products]


# What is still to be assigned, as a linked list of (node, state, mines, the rest).
_Tasks = tuple[Node, int, int, "_Tasks"] | None


def assignments(root: Node, mines: int) -> Iterator[list[int]]:
    """The variables that are 1, in each assignment with this many mines. No branch is a dead end."""
    chosen: list[Sequence[int]] = []
    stack = [_choices(root, 0, mines, None)]
    while stack:
        del chosen[len(stack) - 1 :]
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
            continue
        chosen.append(step[0])
        if step[1] is None:
            yield [variable for part in chosen for variable in part]
        else:
            stack.append(_choices(*step[1]))


def _choices(node: Node, state: int, mines: int, rest: _Tasks) -> Iterator[tuple[Sequence[int], _Tasks]]:
    if isinstance(node, Leaf):
        for position, option in enumerate(node.options):
            if (option.state, option.mines) == (state, mines):
                for variables in node.assignments(position):
                    yield variables, rest
        return
    left, right = node.left, node.right
    above_low = mines - left.low - right.low
    for made, i, j in node.links:
        if made == state:
            for k in range(max(0, above_low - right.span + 1), min(left.span, above_low + 1)):
                if left.polys[i][k] and right.polys[j][above_low - k]:
                    yield (), (left, i, left.low + k, (right, j, mines - left.low - k, rest))
