"""The logic around one gate, as truth tables over a few signals that cut it off from the inputs."""

from random import Random
from typing import NamedTuple

from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.circuits.simplify.graph import Graph

_MOST_INNER_GATES = 40
_MOST_DIVISORS = 60
_MOST_USERS_SCANNED = 30
_MOST_CONJUNCTS = 32


class LogicWindow(NamedTuple):
    """One gate, the root, as a function of a cut, with the signals from which it could be rebuilt."""

    # The rows that can occur, where the root is 1 and where it is 0.
    on: int
    off: int
    # Nearest to the root first: each one's table, its literal, and a bit for each freed gate that it retains.
    divisors: list[tuple[int, int, int]]
    # The gates that only the root needs, itself included.
    freed: list[int]


def window_at(graph: Graph, root: int, most_leaves: int, chance: Random, trees: bool) -> LogicWindow | None:
    """The root's window. Unless `trees`, None where no signal is used twice, since nothing can be saved."""
    leaves, inner = _cut(graph, root, most_leaves, chance)
    sides = _side_gates(graph, root, leaves, inner)
    freed = _freed(graph, root, inner)
    ones = all_ones(len(leaves))
    tables, retains = _tabulate(graph, leaves, [*reversed(sides), *inner], freed)
    possible = _possible_rows(graph, leaves, tables, ones)
    if not trees and not sides and len(leaves) > len(inner) and possible == ones:
        return None
    divisors = [(tables[node], 2 * node, retains[node]) for node in (*inner[1:], *leaves, *sides)]
    return LogicWindow(tables[root] & possible, ~tables[root] & possible, divisors, freed)


def _tabulate(
    graph: Graph, leaves: list[int], pending: list[int], freed: list[int]
) -> tuple[dict[int, int], dict[int, int]]:
    """The truth table of each leaf and pending gate, and the freed gates that it retains."""
    bits = {node: 1 << index for index, node in enumerate(freed)}
    ones = all_ones(len(leaves))
    tables = dict(zip(leaves, variable_tables(len(leaves)), strict=True))
    retains = dict.fromkeys(leaves, 0)
    while pending:
        node = pending[-1]
        operator, left, right = graph.gate(node)
        if left >> 1 not in tables or right >> 1 not in tables:
            pending.append(right >> 1 if left >> 1 in tables else left >> 1)
        elif pending.pop() not in tables:
            first = tables[left >> 1] ^ ones if left & 1 else tables[left >> 1]
            second = tables[right >> 1] ^ ones if right & 1 else tables[right >> 1]
            tables[node] = first & second if operator == "and" else first ^ second
            retains[node] = retains[left >> 1] | retains[right >> 1] | bits.get(node, 0)
    return tables, retains


def _possible_rows(graph: Graph, leaves: list[int], tables: dict[int, int], ones: int) -> int:
    """The rows that can occur. A leaf that is a wide AND implies its terms, even those outside the window."""
    gates = graph.gates
    impossible = 0
    # For a literal outside the window, the rows that force it to 1.
    forced: dict[int, int] = {}
    for leaf in leaves:
        terms = [2 * leaf]
        for term in terms:
            gate = gates[term >> 1]
            if gate and not term & 1 and gate[0] == "and" and len(terms) < _MOST_CONJUNCTS:
                terms += gate[1:]
        for term in terms[1:]:
            if term >> 1 in tables:
                impossible |= tables[leaf] & (tables[term >> 1] ^ (0 if term & 1 else ones))
            else:
                forced[term] = forced.get(term, 0) | tables[leaf]
                impossible |= tables[leaf] & forced.get(term ^ 1, 0)
    return ones ^ impossible


def _cut(graph: Graph, root: int, most_leaves: int, chance: Random) -> tuple[list[int], list[int]]:
    """The leaves and inner gates of a reconvergence-driven cut.

    It grows from the root, first through gates that add the fewest leaves, so as to take in paths that meet.
    Among equals, a much-used signal is likely to stay a leaf. Chance gives each visit another window.
    """
    gates, users = graph.gates, graph.users
    leaves = {root: 0.0}
    seen = {root}
    inner: list[int] = []
    while len(inner) < _MOST_INNER_GATES:
        best, lowest = 0, float(most_leaves + 2 - len(leaves))
        for leaf, reluctance in leaves.items():
            if gate := gates[leaf]:
                left, right = gate[1] >> 1, gate[2] >> 1
                added = (left not in seen) + (right not in seen)
                if added + reluctance < lowest:
                    best, lowest = leaf, added + reluctance
        if not best:
            break
        del leaves[best]
        inner.append(best)
        for operand in graph.operands(best):
            if operand not in seen:
                seen.add(operand)
                leaves[operand] = 1 - (1 + chance.random()) / 2 / len(users[operand])
    return list(leaves), inner


def _side_gates(graph: Graph, root: int, leaves: list[int], inner: list[int]) -> list[int]:
    """Gates that the root does not use, but that depend only on the window, and not on the root."""
    nodes = [*inner[1:], *leaves]
    start = len(nodes)
    known = set(nodes)
    for node in nodes:
        if len(graph.users[node]) <= _MOST_USERS_SCANNED:
            for user in graph.users[node]:
                is_wanted = user not in known and user != root and len(nodes) < _MOST_DIVISORS
                if is_wanted and known.issuperset(graph.operands(user)):
                    known.add(user)
                    nodes.append(user)
    return nodes[start:]


def _freed(graph: Graph, root: int, inner: list[int]) -> list[int]:
    freed = [root]
    lost: dict[int, int] = {}
    for node in freed:
        for operand in graph.operands(node):
            lost[operand] = lost.get(operand, 0) + 1
            if operand in inner and lost[operand] == graph.uses(operand):
                freed.append(operand)
    return freed
