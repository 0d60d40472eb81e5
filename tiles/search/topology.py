"""What the graph of the cells that a rule links rules out before any search."""

from functools import cache
from itertools import combinations
from math import gcd

import networkx as nx

from minesmith.gadgets.motions import minus
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.grids.rule import Rule


def _torus(rule: Rule, periods: int) -> nx.DiGraph:
    """The near cells, wrapped round after so many periods. Each edge keeps a step that it stands for."""
    columns, rows = (periods * side for side in rule.period)
    torus = nx.DiGraph()
    for cell in cells_in_block(columns, rows):
        torus.add_node(cell)
        for x, y in rule.near(cell):
            torus.add_edge(cell, (x % columns, y % rows), step=minus((x, y), cell))
    return torus


def count_components(rule: Rule) -> int | None:
    """Into how many separate parts the endless grid falls: None for infinitely many.

    The walks from a cell to others of its kind span a lattice. The index of that lattice among all
    translations by periods is the number of parts that hold this kind.
    """
    torus, total = _torus(rule, 1), 0
    for kinds in nx.weakly_connected_components(torus):
        reached = {min(kinds): min(kinds)}
        for one, other in nx.bfs_edges(torus, min(kinds)):
            (x, y), (dx, dy) = reached[one], torus.edges[one, other]["step"]
            reached[other] = x + dx, y + dy
        loops = {
            minus(near, reached[rule.kinds[rule.kind(*near)]])
            for cell in reached.values()
            for near in rule.near(cell)
        }
        area = gcd(*(a * d - b * c for (a, b), (c, d) in combinations(loops, 2)))
        if not area:
            return None
        total += area // len(rule.kinds)
    return total


@cache
def _colours(rule: Rule) -> dict[Cell, int]:
    """A two-colouring of a connected grid, which repeats after two periods.

    Empty if there is none, or if a forbidden pattern could link the two colours.
    """
    torus = _torus(rule, 2).to_undirected()
    return (
        nx.bipartite.color(torus)
        if not rule.forbids and nx.is_connected(torus) and nx.is_bipartite(torus)
        else {}
    )


def is_two_colourable(rule: Rule) -> bool:
    return bool(_colours(rule))


def colour(rule: Rule, cell: Cell) -> int:
    """1 for the cells that no chain of numbers links to cell (0, 0), which only a two-colourable grid has."""
    colours, (columns, rows) = _colours(rule), rule.period
    return colours[cell[0] % (2 * columns), cell[1] % (2 * rows)] ^ colours[0, 0] if colours else 0
