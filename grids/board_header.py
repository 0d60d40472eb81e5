"""A board's header, and what other lines round its rows may say of its size, mine total and rule."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from minesmith.grids.board_rows import SEPARATOR, Lines, cells_in
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS, GRID_TAGS
from minesmith.grids.rules.named import is_rule_word
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

# The games 14 Minesweeper Variants head a puzzle with its tags, size, mines and number: [Q]5x5-10-1234.
_TAG = r"\[([12]?[a-z]['’]?)\]"
_HEADER = re.compile(
    rf"""["']?(?P<tags>(?:{_TAG}\s*){{0,8}})(?P<width>[0-9]+)\s*[x×]\s*(?P<height>[0-9]+)
    (?:\s*[x×]\s*(?P<mines>[0-9]+)|-(?P<dashed>[0-9]+)(?:-\w+)?)?
    [\s,;]*+(?P<first>\w[\w+'’-]*)?[\s,;]*+(?P<second>\w[\w+'’-]*)?["',;\s]*""",
    re.IGNORECASE | re.VERBOSE,
)
_MINES = r"(?:mines?|bombs?|total)"
_JUST_A_TOTAL = re.compile(
    rf"\W*(?:total\W+)?{_MINES}\W{{0,3}}?[\s:=,;]([0-9]{{1,9}})\W*|\W*([0-9]{{1,9}})\s*{_MINES}\W*",
    re.IGNORECASE,
)
_MAY_BE_A_TOTAL = re.compile(
    rf"\b{_MINES}\b(\s+\w+){{0,2}}\W{{0,3}}[0-9]|[0-9]\s*{_MINES}\b|[0-9]\s*[x×]\s*[0-9]+\s*[-x×/:]\s*[0-9]",
    re.IGNORECASE,
)


class Header(NamedTuple):
    width: int
    height: int
    mines: int | None
    line: int
    grid: Grid | None = None
    # Names or tags, joined by +.
    rules: str | None = None


def parse_header(
    text: str, name: str, line: int, grids: Mapping[str, Grid] = BUILT_IN_GRIDS
) -> Header | None:
    """The header that a line states, if it is one and names none but these grids."""
    if not (match := _HEADER.fullmatch(text)):
        return None
    words = [word.lower() for word in match.group("first", "second") if word]
    grid = grids[words.pop(0)] if words and words[0] in grids else None
    if words and not grid and (words[1:] or not is_rule_word(words[0].split("+")[0])):
        return None
    rules = [*re.findall(_TAG, match["tags"].lower()), *(part for word in words for part in word.split("+"))]
    for tag in set(rules) & set(GRID_TAGS):
        if grid is None or grid.name == "square":
            grid = BUILT_IN_GRIDS[GRID_TAGS[tag]]
            rules.remove(tag)
    width, height = (whole_number(size, name, line) for size in match.group("width", "height"))
    total = match["mines"] or match["dashed"]
    mines = whole_number(total, name, line) if total else None
    return _sized(width, height, mines, name, line)._replace(grid=grid, rules="+".join(rules) or None)


def _sized(width: int, height: int, mines: int | None, name: str, line: int) -> Header:
    if not width or not height:
        raise InputError("a board needs at least one row and one column", name, line)
    check_limit(width * height, MAX_CELLS, "cells", name, line)
    return Header(width, height, mines, line)


def hakank_header(lines: Lines, name: str) -> Header | None:
    """The size in hakank's form, where one line gives the rows and the next the columns."""
    if len(lines) < 3 or not all(re.fullmatch("[1-9][0-9]{0,8}", line) for _, line in lines[:2]):
        return None
    (number, height), (_, width), (_, first) = lines[:3]
    cells = len(cells_in(first))
    could_be_rows = len(height) == len(width) == cells
    has_dots = any("." in line for _, line in lines)
    fits = (cells, len(lines) - 2) == (int(width), int(height))
    if (fits and has_dots) if could_be_rows else (fits or has_dots):
        return _sized(int(width), int(height), None, name, number)
    return None


def size_line_header(lines: Lines, name: str) -> Header | None:
    """The size in a first line `ROWS COLUMNS` or `ROWS COLUMNS MINES`, if the rows bear it out."""
    if len(lines) < 2:
        return None
    (number, first), (_, second) = lines[:2]
    words = SEPARATOR.split(first.rstrip(",; \t"))
    if len(words) not in (2, 3) or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        return None
    width, height = len(cells_in(second)), len(lines) - 1
    if sorted(map(int, words[:2])) != sorted((width, height)):
        return None
    if len(words) == width:
        advice = f"write the header {width}x{height} in its place, or {width}x{height + 1} above it"
        raise InputError(
            f"{quoted(first)} could be the board's size or its first row: {advice}", name, number
        )
    return _sized(width, height, int(words[2]) if words[2:] else None, name, number)


def total_among(remarks: Lines, name: str) -> int | None:
    """The mine total that a title or comment plainly gives. One that may give a total is refused."""
    total = None
    for number, line in remarks:
        if (match := _JUST_A_TOTAL.fullmatch(line)) and total in (None, int(match[1] or match[2])):
            total = int(match[1] or match[2])
            warn(f"taking {total} as the mine total, flags included; --mines settles it", name, number)
        elif _MAY_BE_A_TOTAL.search(line):
            advice = "give it with --mines or in a header WIDTHxHEIGHTxMINES, or take this text out"
            raise InputError(f"{quoted(line)} may give the mine total: {advice}", name, number)
    return total


def refuse_named_rule(remarks: Lines, name: str) -> None:
    """Refuse a title or comment that may name a rule, since the board would be solved as a plain one."""
    for number, line in remarks:
        named = re.findall(_TAG, line, re.IGNORECASE)
        words = re.findall(r"\w{3,}", line.lower())
        if len(words) == 1 or {"rule", "rules", "variant"} & set(words):
            named += filter(is_rule_word, words)
        for word in named:
            if word.lower() not in ("v", "plain"):
                advice = "give --rules, or put it in the header; --rules plain means ordinary Minesweeper"
                raise InputError(f"{quoted(word)} in {quoted(line)} may name a rule: {advice}", name, number)
