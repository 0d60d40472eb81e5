"""What the graph of the cells that a rule links rules out before any search."""

from functools import cache
from itertools import combinations
from math import gcd
from typing import Any

from minesmith.gadgets.motions import minus
from minesmith.grids.grid import Cell, Grid, cells_in_block
from minesmith.grids.grid_file import is_built_in
from minesmith.grids.rule import Rule
from minesmith.support.errors import InputError


def _torus(rule: Rule, periods: int) -> Any:
    """The near cells, wrapped round after so many periods. Each edge keeps a step that it stands for."""
    import networkx as nx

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
    import networkx as nx

    torus, total = _torus(rule, 1), 0
    for kinds in nx.weakly_connected_components(torus):
        reached = {min(kinds): min(kinds)}
        for one, other in nx.bfs_edges(torus, min(kinds)):
            (x, y), (dx, dy) = reached[one], torus.edges[one, other]["step"]
            reached[other] = x + dx, y + dy
        ends = (near for cell in reached.values() for near in rule.near(cell))
        loops = {minus(end, reached[rule.kinds[rule.kind(*end)]]) for end in ends}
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
    import networkx as nx

    torus = _torus(rule, 2).to_undirected()
    has_colours = not rule.forbids and nx.is_connected(torus) and nx.is_bipartite(torus)
    return nx.bipartite.color(torus) if has_colours else {}


def is_two_colourable(rule: Rule) -> bool:
    return bool(_colours(rule))


def colour(rule: Rule, cell: Cell) -> int:
    """1 for the cells that no chain of numbers links to cell (0, 0), which only a two-colourable grid has."""
    colours, (columns, rows) = _colours(rule), rule.period
    return colours[cell[0] % (2 * columns), cell[1] % (2 * rows)] ^ colours[0, 0] if colours else 0


def require_connected(rule: Rule, grid: Grid | str | None = None) -> None:
    """Refuse a grid that falls apart, as it was given. Under another rule the search tries all the same."""
    if rule.is_plain and not is_built_in(rule.grid) and (parts := count_components(rule)) != 1:
        lines = [line for line, reach in zip(("column", "row"), rule.reach, strict=True) if not reach]
        why = f", since no step leads from one {lines[0]} to another" if lines else ""
        raise InputError(
            f"the {rule.grid.name} grid falls apart into {parts or 'infinitely many'} separate components"
            f"{why}. Each is a game of its own: describe one of them as a grid, or add steps that join them",
            grid if isinstance(grid, str) else None,
        )


def why_no_peek(rule: Rule) -> str:
    """Why a set that the search gave has no peek."""
    if is_two_colourable(rule):
        return (
            "none can exist between the wires of one circuit, since the grid is two-colourable: numbers link "
            "only cells of one colour, and an opened cell sees only the other"
        )
    return "the search found none, which does not show that there is none"
