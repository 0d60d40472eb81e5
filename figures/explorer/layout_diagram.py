"""All the layouts of a position's numbers, as the paths through a layered graph.

The page draws a layout at random by walking it. A node stands for what the equations that are begun
but not finished still lack, so a long frontier needs few nodes, however many layouts it has. The solver's
frontier method counts in the same way, but on cells, and keeps no graph to hand on.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from minesmith.solver.count.presolve import Equation

MOST_NODES = 300_000
DEAD = -1


class LayoutDiagram(NamedTuple):
    """A decision diagram whose paths are layouts.

    Node i decides `variables[i]`, and leads to `children[2i + value]`: a later node, DEAD, or the end.
    The start is node 0 and the end is node `len(variables)`.
    """

    variables: list[int]
    children: list[int]


def layout_diagram(equations: Sequence[Equation], others: Sequence[int]) -> LayoutDiagram | None:
    """The diagram of the equations' solutions, or None if it is too large. `others` are in no equation."""
    terms: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, (variables, factors, _) in enumerate(equations):
        for variable, factor in zip(variables, factors, strict=True):
            terms[variable].append((index, factor))
    # The least and the most that each equation's undecided variables can still add.
    least = [sum(min(factor, 0) for factor in factors) for _, factors, _ in equations]
    most = [sum(max(factor, 0) for factor in factors) for _, factors, _ in equations]
    diagram = LayoutDiagram([], [])
    layer: dict[tuple[tuple[int, int], ...], int] = {(): 0}
    for variable in (*_order(equations, terms), *others):
        for index, factor in terms[variable]:
            least[index] -= min(factor, 0)
            most[index] -= max(factor, 0)
        first = len(diagram.variables) + len(layer)
        following: dict[tuple[tuple[int, int], ...], int] = {}
        for state in layer:
            diagram.variables.append(variable)
            for value in (0, 1):
                lacking = dict(state)
                for index, factor in terms[variable]:
                    lacking[index] = lacking.get(index, equations[index][2]) - value * factor
                if all(least[index] <= lacking[index] <= most[index] for index, _ in terms[variable]):
                    key = tuple(item for item in lacking.items() if least[item[0]] < most[item[0]])
                    diagram.children.append(following.setdefault(key, first + len(following)))
                else:
                    diagram.children.append(DEAD)
        layer = following
        if len(diagram.variables) + len(layer) > MOST_NODES:
            return None
    return diagram


def _order(equations: Sequence[Equation], terms: dict[int, list[tuple[int, int]]]) -> list[int]:
    """The order of the variables. Those of the equation nearest its end go first, so few are ever begun."""
    order: dict[int, None] = {}
    for start in range(len(equations)):
        begun = {start}
        while begun:
            left = {index: [one for one in equations[index][0] if one not in order] for index in begun}
            index = min(begun, key=lambda one: (len(left[one]), one))
            order |= dict.fromkeys(left[index])
            begun |= {other for variable in left[index] for other, _ in terms[variable]}
            begun.remove(index)
    return list(order)
