"""`.rules` files: a variant's rule as expressions, for any grid."""

import ast
from functools import partial
from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.grids.key_file import KeyFile, parse_period
from minesmith.grids.rules.expression import parsed
from minesmith.support.errors import InputError, errors_at
from minesmith.support.limits import check_limit
from minesmith.support.reading import quoted

MAX_FORBID_LINES = 64

_KEYS = ("format", "name", "tag", "about", "cells", "period", "clue", "forbid")


class RuleLine(NamedTuple):
    """A `clue` or `forbid` line, with the period of its x and y, and where it stands."""

    text: str
    tree: ast.expr
    names: frozenset[str]
    period: Cell
    file: str
    number: int

    def uses(self, *names: str) -> bool:
        return not self.names.isdisjoint(names)


class RuleFile:
    """What a `.rules` file says. `clue` is None if a clue is the plain count.

    >>> RuleFile("format: 1\\nname: Lonely\\nforbid: mine(0,0) and count", "lonely.rules").name
    'lonely'
    """

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.keys = keys = KeyFile(text, file, "rules", _spelling, repeated=["forbid"])
        self.name = keys.name
        self.tag = keys.read("tag", str, default="")
        self.about = keys.read("about", str, default="")
        line = partial(_line, keys.read("period", parse_period, default="1x1"), file)
        if keys.read("cells", str.lower, default="square") != "square":
            raise self.error("cells", "`cells` can only be `square`; leave it out for any grid")
        clue = keys.read("clue", str, default="count")
        self.clue = None
        if clue.lower() != "count":
            self.clue = line(keys.line("clue"), clue)
        if self.clue and self.clue.uses("inside"):
            raise self.error("clue", "`inside` may stand only in a `forbid` line")
        self.forbids: list[RuleLine] = []
        for number, forbid in keys.values.get("forbid", {}).items():
            self.forbids.append(line(number, forbid))
            check_limit(len(self.forbids), MAX_FORBID_LINES, "`forbid` lines", file, number)

    def error(self, key: str, cause: str) -> InputError:
        return InputError(cause, self.keys.file, self.keys.line(key))


def _spelling(key: str) -> str:
    if key not in _KEYS:
        raise InputError(f"unknown key {quoted(key)}: choose from {', '.join(_KEYS)}")
    return key


def _line(period: Cell, file: str, number: int, text: str) -> RuleLine:
    with errors_at(file, number):
        tree = parsed(text)
    names = frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    return RuleLine(text, tree, names, period, file, number)
