"""The built-in rules, one file each in `built_in`, and the rule that a user's words or files name."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import GRID_TAGS, SQUARE, grid_named
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.grids.rules.example import can_be_obeyed
from minesmith.grids.rules.rule_file import RuleFile
from minesmith.grids.rules.tabulate import tabulated
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, display_name, quoted, read_text

# Rules of the games 14 Minesweeper Variants that speak of whole rows, regions or lines of sight.
_NOT_LOCAL = {"c": "connected", "s": "snake", "b": "balance", "o": "outside", "e": "eyesight"}
_user_file = lru_cache(maxsize=64)(RuleFile)


@cache
def built_in_rules() -> dict[str, RuleFile]:
    """The built-in rules by name."""
    paths = sorted((Path(__file__).parent / "built_in").glob("*.rules"))
    return {path.stem: RuleFile(path.read_text(encoding="utf-8"), path.name) for path in paths}


def rule_named(rules: Rule | PathLike | None = None, grid: Grid | str | None = None) -> Rule:
    """The rule that names, tags or `.rules` files joined by `+` give on a grid: by default plain and square.

    >>> rule_named("Q+liar"), rule_named(grid="hex")
    (<Rule liar+quad on square>, <Rule plain on hex>)
    """
    if isinstance(rules, Rule):
        grid = grid_named(grid or rules.grid)
        return rules if rules.grid == grid else rule_from(rules.name, rules.sources, grid)
    grid = grid_named(grid or SQUARE)
    if rules is None:
        return plain_rule(grid)
    text = os.fspath(rules)
    words = [text] if os.path.isfile(text) and not _built_in(text) else text.split("+")
    return _joined(tuple(_file_named(word.strip()) for word in words), grid)


def rule_from(name: str, sources: Sequence[str], grid: Grid, file: str = "<rules>") -> Rule:
    """The rule with this name, whose parts are built in or among the texts `sources`. No file is read."""
    carried = {one.name: one for one in (_user_file(text, file) for text in sources)}
    words = [word.strip().lower() for word in name.split("+")]
    return _joined(tuple(carried.get(word) or _built_in(word) or _unknown(word) for word in words), grid)


def parse_rules(text: str, name: str = "<rules>", grid: Grid | str | None = None) -> Rule:
    """The rule that the text of a `.rules` file gives on a grid.

    >>> parse_rules("format: 1\\nname: twice\\nclue: 2 * count").weights((0, 0))
    (2, 2, 2, 2, 2, 2, 2, 2)
    """
    return _joined((_user_file(text, name),), grid_named(grid or SQUARE))


def is_rule_word(word: str) -> bool:
    """Whether a word is the name or tag of a rule that the kit knows of, supported or not."""
    return bool(_built_in(word)) or word.lower() in (*_NOT_LOCAL, *_NOT_LOCAL.values(), *GRID_TAGS)


def _built_in(word: str) -> RuleFile | None:
    word = word.lower().strip("[]").replace("′", "'").replace("’", "'")
    files = built_in_rules().values()
    return next((one for one in files if word in (one.name, one.tag.lower() or None)), None)


def _file_named(word: str) -> RuleFile:
    if found := _built_in(word):
        return found
    if re.fullmatch(r"[\w'\[\]-]*", word) and not os.path.isfile(word):
        return _unknown(word)
    return _user_file(read_text(word), display_name(word))


def _unknown(word: str) -> RuleFile:
    bare = word.lower().strip("[]")
    grid, rule = GRID_TAGS.get(bare, bare), _NOT_LOCAL.get(bare, bare)
    if grid in GRID_TAGS.values():
        cause = f"the variant {word} changes only the neighbours"
        raise InputError(f"{cause}, so it is a grid: give --grid {grid}")
    if rule in _NOT_LOCAL.values():
        cause = "it is not local, and a rule reads only nearby cells"
        raise InputError(f"the rule {rule} is not supported: {cause}")
    names = ", ".join(built_in_rules())
    raise InputError(f"unknown rule {quoted(word)}: choose from {names}, or give a .rules file with --rules")


@lru_cache(maxsize=256)
def _joined(files: tuple[RuleFile, ...], grid: Grid) -> Rule:
    """The rule of several files. Its name has the rule on clues first, and the others in order."""
    parts: dict[str, RuleFile] = {}
    for file in files:
        part = _as_built_in(file, grid)
        if parts.setdefault(part.name, part).text != part.text:
            raise part.error("name", f"two different rules are named {part.name}")
    parts.pop(PLAIN, None)
    ordered = sorted(parts.values(), key=lambda file: (file.clue is None, file.name))
    if not ordered:
        return plain_rule(grid)
    if len(ordered) > 1 and ordered[1].clue:
        names = f"{ordered[0].name} and {ordered[1].name}"
        raise InputError(f"{names} both say what a clue shows: join one such rule with rules on mines")
    for file in ordered:
        if "cells" in file.keys.values and not grid.has_square_cells:
            cause = f"the rule {file.name} does not fit the {grid.name} grid: it needs square cells"
            raise file.error("cells", cause)
    forbids = [line for file in ordered for line in file.forbids]
    name = "+".join(file.name for file in ordered)
    rule = tabulated(ordered[0].clue, forbids, grid, name)
    if not can_be_obeyed(rule):
        for count, line in enumerate(forbids, 1):
            if not can_be_obeyed(tabulated(ordered[0].clue, forbids[:count], grid)):
                raise InputError("no board can obey the rule once this line is added", line.file, line.number)
    sentences = [] if ordered[0].clue else [plain_rule(grid).description]
    sentences += [file.about or _in_formulas(file) for file in ordered]
    sources = tuple(file.text for file in ordered if file.name not in built_in_rules())
    return replace(rule, description=" ".join(filter(None, sentences)), sources=sources)


def _as_built_in(file: RuleFile, grid: Grid) -> RuleFile:
    """A board's header gives only the rule's name, so a built-in name or tag can mean only that rule."""
    built_in = _built_in(file.name) or file
    if built_in is not file:
        own, other = (tabulated(one.clue, one.forbids, grid) for one in (file, built_in))
        if not own.is_same_game(other):
            raise file.error("name", f"the built-in rule {file.name} is another rule: choose another name")
    return built_in


def _in_formulas(file: RuleFile) -> str:
    clue = [f"A safe cell shows: {file.clue.text}."] if file.clue else []
    return " ".join([*clue, *(f"At no cell: {line.text}." for line in file.forbids)])
