"""The built-in rules, one file each in `built_in`, and the rule that a user's words or files name."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

from minesmith.grids.grid import Grid, cells_in_block
from minesmith.grids.grid_file import GRID_TAGS, SQUARE, grid_named
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.grids.rules.obeying import obeying_layout
from minesmith.grids.rules.rule_file import RuleFile, rule_file_in
from minesmith.grids.rules.tabulate import tabulated
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, display_name, quoted, read_text

# Rules of the games 14 Minesweeper Variants that speak of whole rows, regions or lines of sight.
_NOT_LOCAL = {"c": "connected", "s": "snake", "b": "balance", "o": "outside", "e": "eyesight"}


@cache
def built_in_rules() -> dict[str, RuleFile]:
    """The built-in rules by name."""
    paths = sorted((Path(__file__).parent / "built_in").glob("*.rules"))
    return {path.stem: rule_file_in(path.read_text(encoding="utf-8"), path.name) for path in paths}


def rule_named(rules: Rule | PathLike | None = None, grid: Grid | str | None = None) -> Rule:
    """The rule that names, tags or `.rules` files joined by `+` give on a grid: by default plain and square.

    >>> rule_named("Q+liar"), rule_named(grid="hex")
    (<Rule liar+quad on square>, <Rule plain on hex>)
    """
    if isinstance(rules, Rule):
        return rules if grid is None else _moved(rules, grid_named(grid))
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


def _moved(rule: Rule, grid: Grid) -> Rule:
    return rule if rule.grid == grid else rule_from(rule.name, rule.sources, grid)


def _built_in(word: str) -> RuleFile | None:
    word = word.lower().strip("[]").replace("′", "'").replace("’", "'")
    return next(
        (one for one in built_in_rules().values() if word in (one.name, one.tag.lower() or None)), None
    )


def _file_named(word: str) -> RuleFile:
    if found := _built_in(word):
        return found
    if re.fullmatch(r"[\w'\[\]-]*", word) and not os.path.isfile(word):
        return _unknown(word)
    return _user_file(read_text(word), display_name(word))


@lru_cache(maxsize=64)
def _user_file(text: str, file: str) -> RuleFile:
    return rule_file_in(text, file)


def _unknown(word: str) -> RuleFile:
    bare = word.lower().strip("[]")
    if bare in GRID_TAGS or bare in GRID_TAGS.values():
        name = GRID_TAGS.get(bare, bare)
        raise InputError(
            f"the variant {word} changes only the neighbours, so it is a grid: give --grid {name}"
        )
    if bare in _NOT_LOCAL or bare in _NOT_LOCAL.values():
        name = _NOT_LOCAL.get(bare, bare)
        raise InputError(
            f"the rule {name} is not supported: it is not local, and a rule reads only nearby cells"
        )
    names = ", ".join(built_in_rules())
    raise InputError(f"unknown rule {quoted(word)}: choose from {names}, or give a .rules file with --rules")


@lru_cache(maxsize=256)
def _joined(files: tuple[RuleFile, ...], grid: Grid) -> Rule:
    """The rule of several files. Its name has the rule on clues first, and the others in order."""
    parts: dict[str, RuleFile] = {}
    for file in files:
        part = _as_built_in(file, grid)
        if parts.setdefault(part.name, part).text != part.text:
            raise InputError(f"two different rules are named {part.name}", part.file, part.name_line)
    parts.pop(PLAIN, None)
    ordered = sorted(parts.values(), key=lambda file: (file.clue is None, file.name))
    if not ordered:
        return plain_rule(grid)
    if len(ordered) > 1 and ordered[1].clue:
        names = f"{ordered[0].name} and {ordered[1].name}"
        raise InputError(f"{names} both say what a clue shows: join one such rule with rules on mines")
    for file in ordered:
        if file.square_line and not grid.has_square_cells:
            cause = f"the rule {file.name} does not fit the {grid.name} grid: it needs square cells"
            raise InputError(cause, file.file, file.square_line)
    rule = tabulated(ordered, grid, "+".join(file.name for file in ordered))
    if not _can_be_obeyed(rule):
        raise _impossible(ordered, grid)
    sentences = [] if ordered[0].clue else [plain_rule(grid).description]
    sentences += [file.about or _in_formulas(file) for file in ordered]
    sources = tuple(file.text for file in ordered if file.name not in built_in_rules())
    return replace(rule, description=" ".join(filter(None, sentences)), sources=sources)


def _as_built_in(file: RuleFile, grid: Grid) -> RuleFile:
    """A board's header gives only the rule's name, so a built-in name or tag can mean only that rule."""
    built_in = _built_in(file.name) or file
    if built_in is not file and not tabulated([file], grid, "").is_same_game(tabulated([built_in], grid, "")):
        cause = f"the built-in rule {file.name} is another rule: choose another name"
        raise InputError(cause, file.file, file.name_line)
    return built_in


def _in_formulas(file: RuleFile) -> str:
    clue = [f"A safe cell shows: {file.clue.expression.text}."] if file.clue else []
    return " ".join([*clue, *(f"At no cell: {line.expression.text}." for line in file.forbids)])


def _can_be_obeyed(rule: Rule) -> bool:
    """False if the cells at the top left break the rule on a board of any size, whatever their mines."""
    if not rule.forbids:
        return True
    columns, rows = (reach + 1 for reach in rule.reach)
    # Seen from those cells, the last size stands for all larger ones.
    for width, height in product(range(1, 2 * columns + 1), range(1, 2 * rows + 1)):
        corner = cells_in_block(min(width, columns), min(height, rows))
        if obeying_layout(rule, Rectangle(0, 0, width, height), corner) is not None:
            return True
    return False


def _impossible(files: Sequence[RuleFile], grid: Grid) -> InputError:
    """The error, placed on the first `forbid` line that leaves no board."""
    lines = tuple(line for file in files for line in file.forbids)
    firsts = (files[0]._replace(forbids=lines[:count]) for count in range(1, len(lines) + 1))
    line = next(one for one in firsts if not _can_be_obeyed(tabulated([one], grid, ""))).forbids[-1]
    return InputError("no board can obey the rule once this line is added", line.file, line.number)
