"""Seeded rule files, with their meaning worked out by Python itself."""

import random
from itertools import groupby

RING = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]


def random_rule_text(seed):
    chance = random.Random(seed)

    def step():
        return "{},{}".format(*chance.choice([*RING, (2, 0), (0, 0)]))

    clue = chance.choice(
        [
            "count",
            f"count + {chance.randint(1, 2)} * mine({step()})",
            f"abs(count - 2 * mine({step()}) - x)",
            f"{{count - 1, count + mine({step()})}}",
            f"(count % {chance.randint(2, 4)}, mine({step()}))",
            f"count if count != {chance.randint(2, 5)} else -1",
            "runs if y else coloured",
        ]
    )
    forbids = [
        f"mine(0,0) and mine({step()}) and mine({step()}) and x == y",
        f"inside({step()}) and not inside({step()}) and mine({step()})",
        f"mine(0,0) and count == {chance.randint(1, 4)}",
    ]
    lines = [f"forbid: {line}" for line in chance.sample(forbids, chance.randint(0, 2))]
    return "\n".join(["format: 1", f"name: random{seed}", "period: 2x2", f"clue: {clue}", *lines])


def meaning(text, mines, width, height, cell):
    """On the square grid: the clues that a safe cell may show, as text, and whether it breaks a `forbid`."""
    x, y = cell

    def mine(dx, dy):
        return int((x + dx, y + dy) in mines)

    ring = [mine(*step) for step in RING]
    start = ring.index(0) if 0 in ring else 0
    names = {
        "mine": mine,
        "inside": lambda dx, dy: 0 <= x + dx < width and 0 <= y + dy < height,
        "count": sum(ring),
        "coloured": sum(mine(dx, dy) for dx, dy in RING if (x + dx + y + dy) % 2),
        "runs": tuple(sorted(len(list(run)) for on, run in groupby(ring[start:] + ring[:start]) if on)),
        "x": x % 2,
        "y": y % 2,
    }
    values = {"clue": [], "forbid": []}
    for key, _, expression in (line.partition(": ") for line in text.splitlines()):
        if key in values:
            values[key].append(eval(expression, names))
    [value] = values["clue"] or [names["count"]]
    tuples = [
        one if isinstance(one, tuple | list) else [one]
        for one in (value if isinstance(value, set) else [value])
    ]
    clues = {"+".join(map(str, one)) or "0" for one in tuples if min(one, default=0) >= 0}
    return clues, any(values["forbid"])
