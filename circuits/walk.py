"""The one walk over things that are made of other things: gates, nets, signals and modules."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import CycleError
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def operands_first(roots: Iterable[_Node], operands: Callable[[_Node], Iterable[_Node]]) -> Iterator[_Node]:
    """The roots in their order, each after all that it needs. A loop's nodes are a CycleError's arguments.

    >>> list(operands_first("ca", {"a": "", "b": "a", "c": "b"}.get))
    ['a', 'b', 'c']
    """
    done: set[_Node] = set()
    for root in roots:
        path = {} if root in done else {root: iter(operands(root))}
        while path:
            node = next(reversed(path))
            for operand in path[node]:
                if operand in path:
                    raise CycleError(*list(path)[list(path).index(operand) :])
                if operand not in done:
                    path[operand] = iter(operands(operand))
                    break
            else:
                path.popitem()
                done.add(node)
                yield node
