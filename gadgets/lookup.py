"""The gadget that a user's word names: a file, or one of the catalogue."""

import os
import re

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.tilings import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike


def gadget_named(
    word: str,
    *,
    grid: str | None = None,
    rules: Rule | PathLike | None = None,
    dot: str | None = None,
    rim: str | None = None,
) -> Gadget:
    """The gadget in a file, or else the catalogue's `and` or `hex:and`. The options are `read_gadget`'s."""
    match = re.fullmatch(rf"(?:({'|'.join(BUILT_IN_GRIDS)}):)?(\w[\w-]*)", word.lower())
    if not match or (os.path.exists(word) and not os.path.isdir(word)):
        return read_gadget(word, grid=grid, rules=rules, dot=dot, rim=rim)
    grid, name = match[1] or grid or "square", match[2]
    if not (rule := rule_named(rules, grid)).is_plain:
        raise InputError(f"no such file, and the catalogue is for the plain rule, not {rule.name}", word)
    gadgets = catalogue(grid, variants=name not in catalogue(grid))
    if name not in gadgets:
        raise InputError(
            f"no such file, and no such {grid} gadget: choose from {', '.join(catalogue(grid))}", word
        )
    return gadgets[name]
