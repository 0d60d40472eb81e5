"""`rule.txt`: a rule as plain tables, for checkers that share no code with the kit.

After `cell: X,Y` come that cell's table of clues and then its bans. A pattern has a digit for each step
of the line above it, 1 for a mine, and is `-` if there is no step.

    cell: 0,0
    sees: -1,0 1,0
    00 shows 1
    10 shows 0 2
    01 shows 0 2
    11 shows 1 3
    forbid: 0,0 1,0     the patterns that follow never stand on these steps
    inside: 1,0         where these steps stay on the board
    outside:            and these lead off it
    00
"""

from collections.abc import Iterable

from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule

FORMAT = 1
TABLES_FILE = "rule.txt"


def rule_tables(rule: Rule) -> str:
    lines = [f"format: {FORMAT}", f"rules: {rule.name}", "period: {}x{}".format(*rule.period)]
    for (x, y), table, bans in zip(rule.kinds, rule.tables, rule.bans, strict=True):
        lines += ["", f"cell: {x},{y}", _steps_line("sees", table.steps)]
        for pattern, codes in enumerate(table.shown):
            clues = map(rule.clue_text, sorted(codes))
            lines.append(" ".join([_digits(pattern, len(table.steps)), "shows", *clues]))
        for steps, allowed, inside, outside in bans:
            lines += map(_steps_line, ("forbid", "inside", "outside"), (steps, inside, outside))
            lines += [_digits(one, len(steps)) for one in range(1 << len(steps)) if not allowed >> one & 1]
    return "\n".join(lines) + "\n"


def _steps_line(key: str, steps: Iterable[Cell]) -> str:
    return " ".join([f"{key}:", *(f"{dx},{dy}" for dx, dy in steps)])


def _digits(pattern: int, size: int) -> str:
    return "".join(str(pattern >> index & 1) for index in range(size)) or "-"
