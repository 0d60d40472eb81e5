"""`.rules` files: a variant's rule as expressions, for any grid."""

from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.grids.grid_file import parse_period
from minesmith.grids.rules.expression import Expression, rule_expression
from minesmith.support.errors import InputError, errors_at
from minesmith.support.key_lines import KeyLine, header_name, key_lines
from minesmith.support.limits import check_limit
from minesmith.support.reading import quoted

FORMAT = 1
MAX_FORBID_LINES = 64

_KEYS = ("format", "name", "tag", "about", "cells", "period", "clue", "forbid")


class RuleLine(NamedTuple):
    """A `clue` or `forbid` line, with the period of its x and y, and where it stands."""

    expression: Expression
    period: Cell
    file: str
    number: int


class RuleFile(NamedTuple):
    """What a `.rules` file says. `clue` is None if a clue is the plain count."""

    name: str
    tag: str
    about: str
    # The line that says that its steps make sense only between square cells, if there is one.
    square_line: int | None
    clue: RuleLine | None
    forbids: tuple[RuleLine, ...]
    text: str
    file: str
    name_line: int


def rule_file_in(text: str, file: str) -> RuleFile:
    """
    >>> rule_file_in("format: 1\\nname: Lonely\\nforbid: mine(0,0) and count", "lonely.rules").name
    'lonely'
    """
    lines: dict[str, KeyLine] = {}
    forbids = []
    for line in key_lines(text, file, "rules", FORMAT):
        if line.key not in _KEYS:
            raise InputError(
                f"unknown key {quoted(line.key)}: choose from {', '.join(_KEYS)}", file, line.number
            )
        if line.key == "forbid":
            forbids.append(line)
            check_limit(len(forbids), MAX_FORBID_LINES, "`forbid` lines", file, line.number)
        elif lines.setdefault(line.key, line) is not line:
            cause = f"`{line.key}` already stands on line {lines[line.key].number}"
            raise InputError(cause, file, line.number)
    for key in ("format", "name"):
        if key not in lines:
            raise InputError(f"the line `{key}: ...` is missing", file, 1)
    with errors_at(file, lines["name"].number):
        name = header_name(lines["name"].value)
    period = (1, 1)
    if "period" in lines:
        with errors_at(file, lines["period"].number):
            period = parse_period(lines["period"].value)

    def rule_line(line: KeyLine) -> RuleLine:
        with errors_at(file, line.number):
            expression = rule_expression(line.value)
            if line.key == "clue" and "inside" in expression.names:
                raise InputError("`inside` may stand only in a `forbid` line")
        return RuleLine(expression, period, file, line.number)

    cells = lines.get("cells")
    if cells and cells.value.lower() != "square":
        raise InputError("`cells` can only be `square`; leave it out for any grid", file, cells.number)
    square_line = cells.number if cells else None
    tag, about = (lines[key].value if key in lines else "" for key in ("tag", "about"))
    clue = rule_line(lines["clue"]) if "clue" in lines and lines["clue"].value.lower() != "count" else None
    return RuleFile(
        name, tag, about, square_line, clue, tuple(map(rule_line, forbids)), text, file, lines["name"].number
    )
