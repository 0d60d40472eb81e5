"""Connected components with parity: classes of variables that are tied equal or opposite.

A literal is 2v for variable v and 2v + 1 for its complement.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def merge_tied_literals(ties: NDArray[Any], variables: int) -> tuple[NDArray[Any], bool]:
    """Each variable as a literal of its class, and whether no literal is tied to its own complement.

    `ties` has two rows of literals, equal column by column. Classes are numbered in order of their
    first variables, and those stay uncomplemented. So variable 0 can stand for a constant.

    >>> literals, consistent = merge_tied_literals(np.array([[2], [7]]), 4)
    >>> literals.tolist(), consistent
    ([0, 2, 4, 3], True)
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = np.concatenate([ties, ties ^ 1], axis=1)
    graph = coo_array((np.ones(ends.shape[1], bool), (ends[0], ends[1])), shape=(2 * variables,) * 2)
    # SciPy labels components in order of their first nodes.
    components, labels = connected_components(graph, directed=False)
    plain, complement = labels[::2], labels[1::2]
    assert not plain[:1].any()
    lower = np.minimum(plain, complement)
    used = np.zeros(components, bool)
    used[lower] = True
    literals = 2 * (used.cumsum(dtype=np.int32) - 1)[lower] + (plain > complement)
    return literals, not (plain == complement).any()
