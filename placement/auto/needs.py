"""What a bar needs where it meets each of its nets."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.gadgets.stock import Need
from minesmith.placement.auto.matrix import Bar

# "join": every port is the net. "and in": the net and the wire from the first side give the wire to the
# second. "and out": the two wires give the net. "clause": the wire and the net are not both 1.
Job = Literal["join", "and in", "and out", "xor", "clause", "peek", "constant"]


class Task(NamedTuple):
    job: Job
    # The sides of its horizontal wires, an input first.
    along: tuple[int, ...]


CROSSING = Need((WEST, EAST, NORTH, SOUTH), tuple((a, a, b, b) for a, b in product((0, 1), repeat=2)))


@cache
def need_for(task: Task, upright: tuple[int, ...]) -> Need:
    """The relation for a task whose net leaves by the sides in `upright`."""
    count = len(task.along)
    rows = [
        (*values[:count], *[values[count]] * len(upright))
        for values in product((0, 1), repeat=count + 1)
        if _allows(task.job, values)
    ]
    return Need(task.along + upright, tuple(rows), task.job == "peek")


def _allows(job: Job, values: Sequence[int]) -> bool:
    match job:
        case "join":
            return len(set(values)) == 1
        case "and in":
            return values[1] == values[0] & values[2]
        case "and out":
            return values[2] == values[0] & values[1]
        case "xor":
            return sum(values) % 2 == 0
        case "clause":
            return not all(values)
        case "constant":
            return all(values)
        case "peek":
            return True


def tasks_of(bar: Bar, order: Sequence[int], host: int) -> list[Task]:
    """The task at each pin, from west to east. `order` lists the pins so; `host` ends a clause."""
    if len(order) == 1:
        along = (NORTH,) if bar.kind == "port" else ()
        return [Task("constant" if bar.kind == "constant" else "join", along)]
    goal = order.index(host if bar.kind == "clause" else 1 if bar.kind == "peek" else 0)
    tasks = []
    for place in range(len(order)):
        if place in (0, len(order) - 1):
            hosting = place == goal and bar.kind in ("clause", "peek")
            job: Job = ("clause" if bar.kind == "clause" else "peek") if hosting else "join"
            tasks.append(Task(job, (WEST if place else EAST,)))
        elif bar.kind == "xor" or place == goal:
            tasks.append(Task("xor" if bar.kind == "xor" else "and out", (WEST, EAST)))
        else:
            tasks.append(Task("and in", (WEST, EAST) if place < goal else (EAST, WEST)))
    return tasks
