"""Check that a set of Minesweeper tiles meets the hypotheses of the hardness theorems.

Usage: python check.py FOLDER

It reads tileset.txt, tiles/NAME.tile, diagrams.txt and, unless the rule is the plain one, rule.txt. It prints
the rule and what it checked (exit status 0), or the first fault (exit status 1). It believes nothing but that
rule. After this account the file has three parts: parsing, the check, and printing.

THE GAME. For each kind of cell the rule gives the clues that it may show when it is safe, by the mines that
it sees, and patterns round it that are forbidden. Under the plain rule a clue counts the mines among the
neighbours, and nothing is forbidden. A *layout* of a board puts mines under all flags and some covered cells,
so that each open cell may show its clue, each safe cell has something to show, and no forbidden pattern
stands. Cells off the board hold no mine. Two cells are a *step* apart if the rule at one reads the other.

TILES. Two translations cut the plane into tiles. They keep the rule and the *background*, a periodic pattern
of flags, which is often empty. The *blank* tile is background, each open cell with the least clue that it may
show. A tile's *picture* is its cells and those within `collar` steps. In a picture `*` is a flag, a letter a
covered cell and `.` a zero; `-` is an open cell that sees beyond the picture, whose clue is never used. A
side of a tile is blank or is a *port*. The straight tiles wire-we and wire-ns define the two wires: at
*level* 1 their plain letters are mines, and at level 0 their primed ones. No other letter is believed.

HYPOTHESES, checked for each tile and the blank. The *conditions* of a picture are the clues and forbidden
patterns that read only its cells. A tile's *cases* are the ways to put mines on its own cells that extend to
its picture and meet those conditions, with the flags given and the covered cells beyond the tile left free.
  0. Round the tile its picture shows the straight tile at each port, and the blank elsewhere. Each of the
     tile's cells that lies in another tile's picture is what that picture takes it for, clue and all. In each
     case, those at a port are the wire at one level. The levels of the ports are the case's *row*, and the
     rows are the tile's *relation*.
  1. Each case meets the conditions when the wires beyond the tile are at the levels of its row.
  2. Whenever the conditions are met, some covered cell beyond each port is at that port's level.
  3. The background obeys the rule, also where the rim of a board cuts it.

BOARDS. Arrange tiles so that each port faces a port, with blanks all round. Cut out a rectangle whose corner
and sides are multiples of the periods, and which holds the pictures of those tiles and of the blanks next to
them. A cell whose clue is changed by the cut shows the least clue that it now may.

LEMMA. The layouts of such a board are the choices of a case for each tile whose rows agree at facing ports.
Proof. By 0 the board looks like a tile's picture all round that tile. So a layout of the board meets each
picture's conditions, and puts each tile in a case. By 2 a cell of the next tile is at the port's level, so by
0 facing ports agree. Conversely, take cases that agree. The rule at a cell reads only its tile's picture. If
that tile is not blank the rule holds there by 0 and 1. If it is, the cell reads only background, and 3 holds.

A board then has each of these PROPERTIES that all tiles have.
  parsimonious  Each row has one case.
  balanced      All cases have equally many mines, so a mine counter tells nothing.
  self-evident  With the picture's flags unknown too, there is no further case and 2 holds. At the rim each
                flag is forced by the conditions that read it.
  silent        A covered cell may show the same clues in all cases where it is safe. A *peek* has two
                exceptions: one is safe when its first port is 0, one when it is 1, and any clue that they
                show gives the level of its second port.

UNIVERSALITY. A *diagram* is a rectangle of tiles and earlier diagrams. Once their wires are lengthened with
straight tiles it acts as a larger tile, whose relation is the join of theirs. The relations in MATRIX lay out
any circuit of N gates in O(N^2) tiles, with a column for each signal and a row for each gate.

The step from the lemma, the properties and universality to each of THEOREMS is not checked here.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from math import lcm
from pathlib import Path
from typing import Any, NamedTuple

Cell = tuple[int, int]
Clue = tuple[int, ...]
# A 1 for each mine and a 0 for each safe cell, in the order of some cells.
Pattern = tuple[int, ...]
Mines = Mapping[Cell, int]
# A set of rows, each of which gives a level to every column.
Relation = set[frozenset[tuple[str, int]]]
Reader = Callable[[str], str]

SIDES = {"e": (1, 0), "s": (0, 1), "w": (-1, 0), "n": (0, -1)}
STRAIGHT = {"e": "wire-we", "w": "wire-we", "n": "wire-ns", "s": "wire-ns"}

# What the layout of a circuit needs: a kind, the choices of sides for its ports, and its rows.
MATRIX = [
    ("wire", "we ns", "00 11"),
    ("curve", "ne nw ws", "00 11"),
    ("inverter", "we", "01 10"),
    ("splitter", "nse nsw", "000 111"),
    ("terminal", "s w n", "0 1"),
    ("constant", "s w n", "1"),
    ("and", "wes", "000 010 100 111"),
    ("adder", "wes", "000 011 101 110"),
    ("crossover", "wens", "0000 0011 1100 1111"),
]
# A peek's rows have two more columns: its guard g, and the level z that its telling cells show.
PEEKS = [("peek", "wegz ewgz", "0000 0101 1010 1111")]

PROPERTIES = ["parsimonious", "balanced", "self-evident", "silent"]
PLAY = ["parsimonious", "balanced", "silent", "peek"]
THEOREMS = {
    "np": ([], "Deciding whether a position has a layout is NP-complete."),
    "count": (["parsimonious"], "Counting layouts, and finding a cell's mine probability, are #P-hard."),
    "inference": (["parsimonious", "silent"], "Deciding whether any cell is provably safe is coNP-complete."),
    "solvable": (PLAY, "Deciding whether a game can be won without a guess is coNP-complete."),
    "pp": (PLAY, "Finding a best move is PP-hard under Turing reductions, even where it wins half the time."),
    "pspace": (PLAY, "Deciding whether best play wins with a given probability is PSPACE-complete."),
}

# Limits, so that no folder keeps the check running for long.
MAX_CELLS_READ = 13
MAX_CASES = 4096
MAX_GUESSES = 200_000
MAX_RIM_CELLS = 100_000


class Fault(Exception):
    """A reason to refuse the folder."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Fault(reason)


def shifted(cell: Cell, steps: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple((cell[0] + dx, cell[1] + dy) for dx, dy in steps)


def block(columns: int, rows: int) -> list[Cell]:
    return [(x, y) for y in range(rows) for x in range(columns)]


# PART 1. PARSING


class Ban(NamedTuple):
    """Patterns forbidden on `steps`, if the steps `inside` stay on the board and those `outside` do not."""

    steps: tuple[Cell, ...]
    inside: tuple[Cell, ...]
    outside: tuple[Cell, ...]
    patterns: frozenset[Pattern]


class Law(NamedTuple):
    """The rule at one kind of cell."""

    sees: tuple[Cell, ...]
    shows: Mapping[Pattern, frozenset[Clue]]
    bans: tuple[Ban, ...]

    def reads(self) -> set[Cell]:
        return set(self.sees).union(*(ban.steps + ban.inside + ban.outside for ban in self.bans))


class Rule(NamedTuple):
    name: str
    period: Cell
    laws: Mapping[Cell, Law]

    def at(self, cell: Cell) -> Law:
        return self.laws[cell[0] % self.period[0], cell[1] % self.period[1]]

    def shows(self, cell: Cell, mines: Collection[Cell]) -> frozenset[Clue]:
        law = self.at(cell)
        return law.shows[tuple(int(seen in mines) for seen in shifted(cell, law.sees))]


class Picture(NamedTuple):
    """A tile's file. `sides` has the first letter of each port's side."""

    file: str
    sides: list[str]
    rows: list[str]
    peeks: list[Cell]
    words: list[list[str]]


class TileSet(NamedTuple):
    """All that the folder says."""

    rule: Rule
    background: list[str]
    numbers: frozenset[int] | None
    size: Cell
    shear: int
    collar: int
    pictures: Mapping[str, Picture]
    diagrams: list[tuple[str, list[list[str]]]]
    claims: list[str]


NUMBER = "([1-9][0-9]?|[12][0-9][0-9])"
SIZE = f"{NUMBER}x{NUMBER}"
STEPS = r"(-?[0-8],-?[0-8]( |$)){0,14}"
CLUE = r"[0-9]{1,19}(\+[0-9]{1,19})*"


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not empty, with its number, and without its comment and extra spaces."""
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.partition("#")[0].split():
            yield number, " ".join(words)


def pairs(text: str) -> list[Cell]:
    return [(int(x), int(y)) for x, y in re.findall(r"(-?[0-9]+)[,x](-?[0-9]+)", text)]


def parse_clue(word: str) -> Clue:
    return (0,) if word == "." else tuple(map(int, word.split("+")))


class Document:
    """A file's `key: value` lines, and its other lines as rows of words."""

    def __init__(self, read: Reader, file: str) -> None:
        self.file = file
        self.rows: list[list[str]] = []
        self.values: dict[str, tuple[int, str]] = {}
        for number, line in lines_of(read(file)):
            key, colon, value = line.partition(":")
            key = key.strip().lower()
            if colon:
                require(key not in self.values, f"{file}:{number}: the key `{key}` is given twice")
                self.values[key] = number, value.strip()
            else:
                self.rows.append(line.split())

    def get(self, key: str, pattern: str, default: str | None = None) -> str:
        """A key's value, which must match a pattern."""
        if key not in self.values:
            require(default is not None, f"{self.file}: `{key}` is missing; is the file cut short?")
            return default or ""
        number, value = self.values[key]
        is_well_formed = re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE)
        require(is_well_formed, f"{self.file}:{number}: `{key}` is malformed")
        return value


def parse_plain_rule(index: Document) -> Rule:
    [period] = pairs(index.get("period", SIZE).lower())
    laws = {}
    for x, y in block(*period):
        steps = tuple(pairs(index.get(f"neighbours {x},{y}", STEPS)))
        are_distinct = len({*steps, (0, 0)}) == len(steps) + 1 <= MAX_CELLS_READ
        require(are_distinct, f"{index.file}: cell {x},{y} has a step twice, to itself, or too many")
        laws[x, y] = Law(steps, count_table(len(steps)), ())
    return Rule("plain", period, laws)


@cache
def count_table(size: int) -> dict[Pattern, frozenset[Clue]]:
    return {pattern: frozenset({(sum(pattern),)}) for pattern in product((0, 1), repeat=size)}


class RuleText:
    """The lines of rule.txt, taken one after another.

    After `cell: X,Y` and `sees: STEPS` comes a line `PATTERN shows CLUES` for each pattern. Each ban has the
    lines `forbid: STEPS`, `inside: STEPS` and `outside: STEPS`, and then its patterns.
    """

    def __init__(self, text: str) -> None:
        self.lines = [*lines_of(text.lower()), (len(text.splitlines()), "the end of the file")]
        self.position = 0

    def comes(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.lines[self.position][1], re.ASCII))

    def take(self, pattern: str, what: str) -> str:
        number, line = self.lines[self.position]
        require(self.comes(pattern), f"rule.txt:{number}: expected {what}, found {line[:60]!r}")
        self.position += 1
        return line

    def value(self, key: str, pattern: str) -> str:
        return self.take(f"{key} ?: ?{pattern}", f"a well-formed `{key}`").partition(":")[2].strip()

    def steps(self, key: str) -> tuple[Cell, ...]:
        number = self.lines[self.position][0]
        steps = tuple(pairs(self.value(key, STEPS)))
        require(len(set(steps)) == len(steps) <= MAX_CELLS_READ, f"rule.txt:{number}: bad or too many steps")
        return steps


def digits(size: int) -> str:
    """What matches a pattern on so many cells."""
    return f"[01]{{{size}}}" if size else "-"


def parse_pattern(word: str) -> Pattern:
    return tuple(map(int, word.strip("-")))


def parse_law(text: RuleText, cell: Cell) -> Law:
    text.value("cell", "{},{}".format(*cell))
    sees = text.steps("sees")
    require((0, 0) not in sees, "rule.txt: a cell sees itself")
    shows = {}
    for _ in range(2 ** len(sees)):
        pattern, _, *clues = text.take(f"{digits(len(sees))} shows( {CLUE})*", "a pattern's clues").split()
        shows[parse_pattern(pattern)] = frozenset(map(parse_clue, clues))
    require(len(shows) == 2 ** len(sees), "rule.txt: a pattern is given twice")
    bans = []
    while text.comes("forbid.*"):
        steps, inside, outside = text.steps("forbid"), text.steps("inside"), text.steps("outside")
        patterns = set()
        while text.comes(digits(len(steps))):
            patterns.add(parse_pattern(text.take(".*", "a pattern")))
        bans.append(Ban(steps, inside, outside, frozenset(patterns)))
    return Law(sees, shows, tuple(bans))


def parse_rule(source: str) -> Rule:
    text = RuleText(source)
    text.value("format", "1")
    name = text.value("rules", r"[\w+-]{1,400}")
    [period] = pairs(text.value("period", SIZE))
    laws = {cell: parse_law(text, cell) for cell in block(*period)}
    text.take("the end of the file", "the end of the file")
    return Rule(name, period, laws)


def parse_picture(read: Reader, name: str) -> Picture:
    document = Document(read, f"tiles/{name}.tile")
    sides = [word[0] for word in document.get("ports", "((east|south|west|north)( |$)){1,4}").lower().split()]
    require(len(set(sides)) == len(sides), f"{document.file}: two ports are on one side")
    rows = document.get("rows", "[01 ]+").split()
    peeks = pairs(document.get("peeks", "([0-9]{1,3},[0-9]{1,3}( |$)){2}", default=""))
    return Picture(document.file, sides, rows, peeks, document.rows)


def parse_diagrams(text: str) -> list[tuple[str, list[list[str]]]]:
    diagrams: list[tuple[str, list[list[str]]]] = []
    for _, line in lines_of(text):
        if heading := re.fullmatch(r"diagram ([\w-]+)", line, re.ASCII | re.IGNORECASE):
            diagrams.append((heading[1], []))
        elif diagrams:
            diagrams[-1][1].append(line.split())
    return diagrams


def parse_tile_set(read: Reader) -> TileSet:
    index = Document(read, "tileset.txt")
    index.get("format", "1|2")
    rule_name = index.get("rules", r"[\w+-]+", default="plain").lower()
    rule = parse_plain_rule(index) if rule_name == "plain" else parse_rule(read("rule.txt"))
    require(rule.name == rule_name, f"the tiles are for the rule {rule_name}, but rule.txt has {rule.name}")
    background = index.get("background", r"([*.]{1,12}( |$)){1,12}", default=".").split()
    require(len(set(map(len, background))) == 1, "tileset.txt: the background is no rectangle")
    numbers = index.get("numbers", "([0-9]{1,3}(, ?|$))*", default="")
    names = ["wire-we", "wire-ns", *index.get("tiles", r"[\w -]+").split()]
    return TileSet(
        rule=rule,
        background=background,
        numbers=frozenset(map(int, re.findall("[0-9]+", numbers))) if "numbers" in index.values else None,
        size=pairs(index.get("size", SIZE).lower())[0],
        shear=int(index.get("shear", f"0|-?{NUMBER}")),
        collar=int(index.get("collar", "[1-4]")),
        pictures={name: parse_picture(read, name) for name in dict.fromkeys(names)},
        diagrams=parse_diagrams(read("diagrams.txt")),
        claims=index.get("claims", "[a-z -]*", default="").lower().split(),
    )


# PART 2. THE CHECK

# Conditions, and a search for the mines that meet them


class Condition(NamedTuple):
    """The patterns that the rule at the cell `origin` allows on some cells."""

    origin: Cell
    cells: tuple[Cell, ...]
    allowed: set[Pattern]

    def holds(self, mines: Collection[Cell]) -> bool:
        return tuple(int(cell in mines) for cell in self.cells) in self.allowed

    def given(self, known: Mines) -> "Condition":
        if known.keys().isdisjoint(self.cells):
            return self
        return condition(self.origin, self.cells, known, self.allowed.__contains__)


def condition(
    origin: Cell, cells: Sequence[Cell], known: Mines, allows: Callable[[Pattern], Any]
) -> Condition:
    """What a test of the patterns on some cells says of those of them that are not known."""
    unknown = tuple(cell for cell in cells if cell not in known)
    choices = [(known[cell],) if cell in known else (0, 1) for cell in cells]
    # Both products go through the unknown cells' values in the same order.
    patterns = zip(product((0, 1), repeat=len(unknown)), product(*choices), strict=True)
    return Condition(origin, unknown, {part for part, whole in patterns if allows(whole)})


def clue_condition(rule: Rule, cell: Cell, clue: Clue | None, known: Mines) -> Condition:
    """That a cell may show its clue, or, with none, that it is a mine or has something to show."""
    law = rule.at(cell)
    seen = shifted(cell, law.sees)
    if clue is not None:
        return condition(cell, seen, known, lambda pattern: clue in law.shows[pattern])
    if all(law.shows.values()):
        return Condition(cell, (), {()})
    return condition(cell, (cell, *seen), known, lambda pattern: pattern[0] or law.shows[pattern[1:]])


def ban_condition(ban: Ban, cell: Cell, known: Mines) -> Condition:
    return condition(cell, shifted(cell, ban.steps), known, lambda pattern: pattern not in ban.patterns)


def independent_groups(conditions: list[Condition]) -> list[list[Condition]]:
    """The conditions in groups that have no cell in common."""
    groups: list[tuple[set[Cell], list[Condition]]] = []
    for one in conditions:
        cells, members = set(one.cells), [one]
        for group in [group for group in groups if not group[0].isdisjoint(one.cells)]:
            groups.remove(group)
            cells |= group[0]
            members += group[1]
        groups.append((cells, members))
    return [members for _, members in groups]


class Search:
    """Backtracking, with a limit on its guesses."""

    def __init__(self) -> None:
        self.guesses = 0
        self.clashes: Counter[Cell] = Counter()

    def propagate(self, conditions: list[Condition], known: Mines) -> tuple[list[Condition], Mines] | None:
        """The conditions left and the cells known, once no condition forces a cell. None at a clash."""
        fresh, known = dict(known), dict(known)
        while True:
            conditions = [one.given(fresh) for one in conditions]
            conditions = [one for one in conditions if len(one.allowed) < 2 ** len(one.cells)]
            if clashes := [one.origin for one in conditions if not one.allowed]:
                self.clashes.update(clashes)
                return None
            fresh = {}
            for one in conditions:
                for cell, values in zip(one.cells, zip(*one.allowed, strict=True), strict=True):
                    if len(set(values)) == 1:
                        fresh[cell] = values[0]
            if not fresh:
                return conditions, known
            known.update(fresh)

    def can_meet(self, conditions: list[Condition], known: Mines) -> bool:
        """Whether some mines agree with what is known and meet all conditions."""
        self.guesses += 1
        require(self.guesses < MAX_GUESSES, "a picture has too many layouts to go through")
        state = self.propagate(conditions, known)
        if state is None:
            return False
        for group in independent_groups(state[0]):
            # Any cell would do for a guess. The quickest is one where clashes are common and choices few.
            cell = min(group, key=lambda one: (-self.clashes[one.origin], len(one.allowed))).cells[0]
            if not self.can_meet(group, {cell: 1}) and not self.can_meet(group, {cell: 0}):
                return False
        return True

    def ways(
        self, conditions: list[Condition], known: Mines, cells: Sequence[Cell]
    ) -> Iterator[frozenset[Cell]]:
        """Each set of mines among `cells` with which the conditions can be met."""
        state = self.propagate(conditions, known)
        if state is None or not self.can_meet(state[0], {}):
            return
        conditions, known = state
        unknown = [cell for cell in cells if cell not in known]
        if not unknown:
            yield frozenset(cell for cell in cells if known[cell])
            return
        for value in (0, 1):
            yield from self.ways(conditions, {**known, unknown[0]: value}, cells)


# The frame


@cache
def sort_of(word: str) -> str:
    patterns = {"a flag": r"\*", "covered": r"[a-z][a-z0-9]*'?", "a number": rf"\.|{CLUE}", "-": "-"}
    return next((sort for sort, pattern in patterns.items() if re.fullmatch(pattern, word)), "no cell")


def clue_text(clue: Clue) -> str:
    return "+".join(map(str, clue))


class Frame:
    """The cells that all tiles share. The tile in column 0 and row 0 stands for all."""

    def __init__(self, tile_set: TileSet) -> None:
        self.rule, self.background = tile_set.rule, tile_set.background
        (self.width, self.height), self.shear = tile_set.size, tile_set.shear
        self.period = (
            lcm(self.rule.period[0], len(self.background[0])),
            lcm(self.rule.period[1], len(self.background)),
        )
        self.check_translations()
        self.own = {(self.indent(y) + x, y) for x, y in block(self.width, self.height)}
        self.picture = self.grown(self.own, tile_set.collar)
        # The cells that can have a clue in a picture.
        self.inner = {
            at for at in self.picture if self.picture.issuperset(shifted(at, self.rule.at(at).sees))
        }
        self.xs, self.ys = (range(min(along), max(along) + 1) for along in zip(*self.picture, strict=True))
        self.blank = self.blank_words()
        self.straight = {side: self.words(tile_set.pictures[name]) for side, name in STRAIGHT.items()}

    def is_background_flag(self, cell: Cell) -> bool:
        return self.background[cell[1] % len(self.background)][cell[0] % len(self.background[0])] == "*"

    def check_translations(self) -> None:
        for cell in block(*self.rule.period):
            for image in shifted(cell, [(self.width, 0), (self.shear, self.height)]):
                here, there = self.rule.at(cell), self.rule.at(image)
                is_kept = here[:2] == there[:2] and set(here.bans) == set(there.bans)
                require(is_kept, "a translation changes the grid or its rule")
        for cell in block(len(self.background[0]), len(self.background)):
            for image in shifted(cell, [(self.width, 0), (self.shear, self.height)]):
                is_kept = self.is_background_flag(cell) == self.is_background_flag(image)
                require(is_kept, "a translation changes the background")

    def grown(self, cells: set[Cell], steps: int) -> set[Cell]:
        """Some cells, and all within so many steps of them."""
        columns, rows = self.rule.period
        near: dict[Cell, set[Cell]] = {kind: set() for kind in block(columns, rows)}
        for (x, y), law in self.rule.laws.items():
            for dx, dy in law.reads():
                near[x, y].add((dx, dy))
                near[(x + dx) % columns, (y + dy) % rows].add((-dx, -dy))
        for _ in range(steps):
            cells = cells.union(*(shifted((x, y), near[x % columns, y % rows]) for x, y in cells))
        return cells

    def indent(self, y: int) -> int:
        return self.shear * y // self.height

    def locate(self, cell: Cell) -> tuple[Cell, Cell]:
        """The column and row of the tile that owns a cell of the picture, and the cell's address in it."""
        row, y = divmod(cell[1], self.height)
        column, x = divmod(cell[0] - row * self.shear - self.indent(y), self.width)
        require(abs(column) < 2 and abs(row) < 2, "a picture reaches past the eight tiles round it")
        return (column, row), (self.indent(y) + x, y)

    def words(self, picture: Picture) -> dict[Cell, str]:
        """The word for each cell of the rectangle round a picture."""
        fits = [len(row) for row in picture.words] == [len(self.xs)] * len(self.ys)
        require(fits, f"{picture.file}: a picture has {len(self.ys)} rows of {len(self.xs)} cells")
        return {(x, y): picture.words[j][i] for j, y in enumerate(self.ys) for i, x in enumerate(self.xs)}

    def blank_words(self) -> dict[Cell, str]:
        flags = set(filter(self.is_background_flag, self.picture))
        words = dict.fromkeys(product(self.xs, self.ys), "-") | dict.fromkeys(flags, "*")
        for cell in self.inner - flags:
            clues = self.rule.shows(cell, flags)
            require(clues, "an open cell of the background has nothing to show")
            words[cell] = clue_text(min(clues))
        return words

    def name(self, cells: Iterable[Cell]) -> str:
        """Cells as column,row of a picture, counted from 0 at its top left."""
        return " ".join(f"{x - self.xs[0]},{y - self.ys[0]}" for x, y in sorted(cells)) or "none"


# One tile

Case = frozenset[Cell]


class Tile:
    """A picture that meets hypotheses 0 to 2. A case is the set of the tile's own mines."""

    def __init__(self, frame: Frame, name: str, words: Mapping[Cell, str], sides: list[str]) -> None:
        self.frame, self.name, self.words, self.sides = frame, name, words, sides
        self.search = Search()
        self.flags = {cell for cell in frame.picture if sort_of(words[cell]) == "a flag"}
        self.unopened = self.flags | {cell for cell in frame.picture if sort_of(words[cell]) == "covered"}
        self.own = sorted(self.unopened & frame.own)
        # For each port, the wire's covered cells beyond the tile and within it, each with the level that
        # makes it a mine.
        self.beyond: dict[str, dict[Cell, int]] = {side: {} for side in sides}
        self.mouth: dict[str, dict[Cell, int]] = {side: {} for side in sides}
        self.check_open_cells()
        self.check_surroundings()
        self.conditions = list(self.find_conditions())
        self.rows: dict[Case, tuple[int, ...]] = {}
        for case in self.search.ways(self.conditions, dict.fromkeys(self.flags, 1), self.own):
            require(len(self.rows) < MAX_CASES, f"tile {name} has too many cases to go through")
            self.rows[case] = tuple(self.level(side, case) for side in sides)
            self.check_fits(case)
            if reason := self.cut_wire(case, given=self.flags):
                raise Fault(reason)

    def fault(self, cells: Iterable[Cell], reason: str, mines: Collection[Cell] = ()) -> str:
        example = f" (with mines at {self.frame.name(mines)})" if mines else ""
        return f"tile {self.name}, cell {self.frame.name(sorted(cells)[:1])}: {reason}{example}"

    def demand(self, holds: bool, cells: Iterable[Cell], reason: str, mines: Collection[Cell] = ()) -> None:
        if not holds:
            raise Fault(self.fault(cells, reason, mines))

    def check_open_cells(self) -> None:
        """An open cell has a clue just if the picture holds all that it sees."""
        for cell in sorted(self.words.keys() - self.unopened):
            wanted, found = "a number" if cell in self.frame.inner else "-", sort_of(self.words[cell])
            self.demand(found == wanted, [cell], f"it must be {wanted}, but is {found}")

    def check_surroundings(self) -> None:
        """Hypothesis 0, as far as it says what the cells are."""
        frame = self.frame
        for outer in sorted(frame.picture - frame.own):
            # The tile in the opposite place sees `twin` just as this one sees `outer`.
            (column, row), twin = frame.locate(outer)
            has_clue = outer in frame.inner
            self.check_shared(outer, twin, (column, row), has_clue, self.beyond)
            self.check_shared(twin, twin, (-column, -row), has_clue, self.mouth)

    def check_shared(
        self, cell: Cell, twin: Cell, place: Cell, has_clue: bool, wires: dict[str, dict[Cell, int]]
    ) -> None:
        """A cell that is shared with the tile at `place` is the straight tile's `twin`, or the blank's."""
        side = next((side for side in self.sides if SIDES[side] == place), None)
        model = self.frame.blank[twin] if side is None else self.frame.straight[side][twin]
        wanted, found = sort_of(model), sort_of(self.words[cell])
        if wanted in ("a flag", "covered"):
            self.demand(found == wanted, [cell], f"it must be {wanted}, but is {found}")
        else:
            self.demand(cell not in self.unopened, [cell], f"it must be open, but is {found}")
        if wanted == "a number" and has_clue:
            is_same = parse_clue(self.words[cell]) == parse_clue(model)
            self.demand(is_same, [cell], f"its number must be {model}, as in the next tile's picture")
        if side is not None and wanted == "covered":
            wires[side][cell] = 0 if model.endswith("'") else 1

    def find_conditions(self) -> Iterator[Condition]:
        rule, picture = self.frame.rule, self.frame.picture
        opened = dict.fromkeys(picture - self.unopened, 0)
        for cell in sorted(picture):
            if cell in self.frame.inner:
                clue = None if cell in self.unopened else parse_clue(self.words[cell])
                yield clue_condition(rule, cell, clue, opened)
            for ban in rule.at(cell).bans:
                if not ban.outside and picture.issuperset(shifted(cell, ban.steps + ban.inside)):
                    yield ban_condition(ban, cell, opened)

    def level(self, side: str, case: Case) -> int:
        """The rest of hypothesis 0: the tile's cells at a port are the wire at one level."""
        levels = {on if cell in case else 1 - on for cell, on in self.mouth[side].items()}
        self.demand(len(levels) == 1, self.mouth[side], f"port {side} is not at one level", case)
        return min(levels)

    def mines(self, case: Case) -> set[Cell]:
        """All mines of the picture in a case, with the wires beyond the tile at the levels of its row."""
        mines = self.flags | case
        for side, level in zip(self.sides, self.rows[case], strict=True):
            mines |= {cell for cell, on in self.beyond[side].items() if on == level}
        return mines

    def check_fits(self, case: Case) -> None:
        """Hypothesis 1."""
        mines = self.mines(case)
        for one in self.conditions:
            self.demand(one.holds(mines), [one.origin], "its number or its rule does not fit a case", case)

    def cut_wire(self, case: Case, given: Iterable[Cell]) -> str:
        """Why hypothesis 2 fails for a case, when these flags are given. Empty if it holds."""
        known = dict.fromkeys(given, 1) | {cell: int(cell in case) for cell in self.own}
        for side, level in zip(self.sides, self.rows[case], strict=True):
            other_level = {cell: int(on != level) for cell, on in self.beyond[side].items()}
            if self.search.can_meet(self.conditions, known | other_level):
                return self.fault(self.mouth[side], f"no number ties port {side} to the next tile", case)
        return ""

    def clue_sets(self, cell: Cell, cases: Iterable[Case]) -> set[frozenset[Clue]]:
        """What a covered cell may show, in each of these cases where it is safe."""
        return {self.frame.rule.shows(cell, self.mines(case)) for case in cases if cell not in case}

    def clues(self) -> set[Clue]:
        """All that its own safe cells show or may show."""
        opened = {parse_clue(self.words[cell]) for cell in self.frame.own - self.unopened}
        return opened.union(*(clues for cell in self.own for clues in self.clue_sets(cell, self.rows)))


def check_peek(tile: Tile, cells: Sequence[Cell]) -> None:
    """Cell g of the two is safe just when the first port is g, and its clue then gives the second port."""
    has_all_rows = set(tile.rows.values()) == {(0, 0), (0, 1), (1, 0), (1, 1)}
    for guard, cell in enumerate(cells):
        tile.demand(has_all_rows and cell in tile.own, [cell], "this is no peek")
        for case, row in tile.rows.items():
            tile.demand((cell in case) == (row[0] != guard), [cell], "it does not follow the guard", case)
        low = tile.clue_sets(cell, [case for case, row in tile.rows.items() if row[1] == 0])
        high = tile.clue_sets(cell, [case for case, row in tile.rows.items() if row[1] == 1])
        tells = len(low) == len(high) == 1 and low.pop().isdisjoint(high.pop())
        tile.demand(tells, [cell], "it does not show the second port")


def lacking_properties(tile: Tile, peeks: Collection[Cell]) -> dict[str, str]:
    """For each property but self-evidence that a tile does not have, why."""
    lacks = {}
    first = next(iter(tile.rows))
    case_for = {row: case for case, row in tile.rows.items()}
    for case, row in tile.rows.items():
        if case != case_for[row]:
            lacks["parsimonious"] = tile.fault(case ^ case_for[row], "it varies within a row", case)
        if len(case) != len(first):
            lacks["balanced"] = tile.fault(case ^ first, "the mine total changes with it", case)
    for cell in tile.own:
        shown = sorted(map(clues_text, tile.clue_sets(cell, tile.rows)))
        if len(shown) > 1 and cell not in peeks:
            lacks["silent"] = tile.fault([cell], f"it can show {' or '.join(shown)}")
    return lacks


def why_not_self_evident(tile: Tile) -> str:
    """Empty if it is."""
    for case in tile.search.ways(tile.conditions, {}, tile.own):
        if case not in tile.rows:
            doubtful = tile.flags.intersection(tile.own) - case or case ^ next(iter(tile.rows))
            return tile.fault(doubtful, "it rests on a given flag", case)
        if reason := tile.cut_wire(case, given=()):
            return reason
    return ""


def relation(columns: Iterable[str], rows: Iterable[str]) -> Relation:
    return {frozenset(zip(columns, map(int, row), strict=True)) for row in rows}


def tile_relation(tile: Tile, picture: Picture) -> Relation:
    """The relation that a tile has, which must be the one that it declares."""
    rows = sorted({"".join(map(str, row)) for row in tile.rows.values()})
    found = f"tile {tile.name}: the numbers allow {' '.join(rows) or 'no row'}"
    require(rows == sorted(picture.rows), f"{found}, not the rows that it declares")
    if picture.peeks:
        return relation([*tile.sides, "g", "z"], [row + row for row in rows])
    return relation(tile.sides, rows)


# The rim


def check_rim(frame: Frame) -> tuple[set[Clue], str]:
    """Hypothesis 3. Returns the clues that occur, and why a flag is not self-evident, if one is not.

    One board of background stands for all. Within two steps of any cell, a larger one looks the same as this
    one does round some cell.

    So the blank tile has a case, its flags. Its clues were read off them, and each ban among its conditions
    is checked here too, at a cell in the same place of the period that is too far in to read past the rim.
    """
    rule = frame.rule
    reach = max((abs(way) for law in rule.laws.values() for step in law.reads() for way in step), default=0)
    width, height = ((4 * reach // side + 2) * side for side in frame.period)
    require(width * height <= MAX_RIM_CELLS, "the periods of the rule and the background are too large")
    board = set(block(width, height))
    flags = set(filter(frame.is_background_flag, board))
    safe = dict.fromkeys(frame.grown(board, 1) - flags, 0)
    clues, conditions = set(), []
    for cell in sorted(board):
        clue = None if cell in flags else min(rule.shows(cell, flags), default=None)
        clues |= set() if clue is None else {clue}
        conditions.append(clue_condition(rule, cell, clue, safe))
        for ban in rule.at(cell).bans:
            if board.issuperset(shifted(cell, ban.inside)) and board.isdisjoint(shifted(cell, ban.outside)):
                conditions.append(ban_condition(ban, cell, safe))
    where = f"of a {width}x{height} board of background"
    reading: dict[Cell, list[Condition]] = {flag: [] for flag in flags}
    for one in conditions:
        require(one.holds(flags), "the rule is broken at cell {},{} ".format(*one.origin) + where)
        for cell in one.cells:
            reading[cell].append(one)
    for flag in sorted(flags):
        if Search().can_meet(reading[flag], {flag: 0}):
            return clues, "nothing beside it forces the flag at {},{} ".format(*flag) + where
    return clues, ""


# Diagrams


def join(name: str, table: list[list[str]], blocks: Mapping[str, Relation]) -> Relation:
    """The relation of a diagram, in which ports must face ports and each row must have one solution."""
    require(len({len(row) for row in table}) == 1, f"diagrams.txt: diagram {name} is no rectangle")
    placed = {(x, y): word for y, row in enumerate(table) for x, word in enumerate(row) if word != "."}
    require(set(placed.values()) <= set(blocks), f"diagrams.txt: diagram {name} needs a tile that is missing")
    columns = {place: [column for column, _ in next(iter(blocks[word]))] for place, word in placed.items()}
    # Each column of the result with its place, and the ways to give levels to all the edges so far.
    exits: dict[str, Cell] = {}
    solutions: list[dict[str, int]] = [{}]
    for (x, y), word in placed.items():
        edges = {}
        for column in sorted(columns[x, y]):
            dx, dy = SIDES.get(column, (0, 0))
            if column in SIDES and 0 <= x + dx < len(table[0]) and 0 <= y + dy < len(table):
                facing = [SIDES.get(other) for other in columns.get((x + dx, y + dy), ())]
                require((-dx, -dy) in facing, f"diagrams.txt: in diagram {name} a port faces no port")
                edges[column] = f"{2 * x + dx},{2 * y + dy}"
            else:
                reason = f"diagrams.txt: diagram {name} has two ports on one side, or two peeks"
                require(column not in exits, reason)
                edges[column] = column
                exits[column] = x, y
        ways = [{edges[column]: level for column, level in row} for row in blocks[word]]
        solutions = [so_far | way for so_far in solutions for way in ways if agree(so_far, way)]
        require(0 < len(solutions) <= MAX_CASES, f"diagrams.txt: diagram {name} has no solution, or too many")
    heights = {exits[side][1] for side in "we" if side in exits}
    distances = {exits[side][0] for side in "ns" if side in exits}
    in_line = len(heights) < 2 and len(distances) < 2
    require(in_line, f"diagrams.txt: in diagram {name} opposite ports are not in line")
    result = {frozenset((column, solution[column]) for column in exits) for solution in solutions}
    require(len(result) == len(solutions), f"diagrams.txt: diagram {name} has two solutions for one row")
    return result


def agree(first: Mapping[str, int], second: Mapping[str, int]) -> bool:
    return all(first.get(edge, level) == level for edge, level in second.items())


def missing(needed: list[tuple[str, str, str]], present: Collection[Relation]) -> str:
    """The names of the needed relations that are not present."""
    names = []
    for kind, choices, rows in needed:
        names += [
            f"{kind}-{sides}" for sides in choices.split() if relation(sides, rows.split()) not in present
        ]
    return " ".join(names)


# The whole set


class Findings(NamedTuple):
    """What the check found of a sound and universal set."""

    clues: set[Clue]
    # For each property or theorem that is not shown, and for a missing peek, why.
    lacks: dict[str, str]


def check_tile_set(tile_set: TileSet) -> Findings:
    frame = Frame(tile_set)
    clues, doubtful_flag = check_rim(frame)
    tiles = [Tile(frame, "blank", frame.blank, [])]

    lacks: dict[str, str] = {}
    blocks: dict[str, Relation] = {}
    for name, picture in tile_set.pictures.items():
        tile = Tile(frame, name, frame.words(picture), picture.sides)
        peeks = list(shifted((frame.xs[0], frame.ys[0]), picture.peeks))
        check_peek(tile, peeks)
        blocks[name] = tile_relation(tile, picture)
        tiles.append(tile)
        lacks = lacking_properties(tile, peeks) | lacks
    for name, sides in (("wire-we", "we"), ("wire-ns", "ns")):
        require(blocks[name] == relation(sides, ["00", "11"]), f"the straight tile {name} is no wire")
    for name, table in tile_set.diagrams:
        blocks[name] = join(name, table, blocks)
    absent = missing(MATRIX, blocks.values())
    require(not absent, f"the set is not universal: no {absent}")

    # Where flags must be given, the layouts without them can be too many to go through.
    if "self-evident" not in tile_set.claims:
        lacks["self-evident"] = "tileset.txt does not claim it"
    elif reason := doubtful_flag or next(filter(None, map(why_not_self_evident, tiles)), ""):
        lacks["self-evident"] = reason
    clues = clues.union(*(tile.clues() for tile in tiles))
    if tile_set.numbers is not None:
        strays = sorted({number for clue in clues for number in clue} - tile_set.numbers)
        require(not strays, f"a cell can show {strays}, which is not among the set's `numbers`")
    if missing(PEEKS, blocks.values()):
        lacks["peek"] = "the set has no peek"
    for name, (needs, _) in THEOREMS.items():
        if unmet := [need for need in needs if need in lacks]:
            lacks[name] = lacks["peek"] if unmet == ["peek"] else f"the tiles are not {unmet[0]}"
    for claim in tile_set.claims:
        require(claim in PROPERTIES or claim in THEOREMS, "tileset.txt makes a claim that is unknown")
        require(claim not in lacks, f"the claim `{claim}` is false: {lacks.get(claim)}")
    return Findings(clues, lacks)


# PART 3. PRINTING

LONGEST_TABLE = 40


def steps_text(steps: Iterable[Cell]) -> str:
    return " ".join(f"{dx},{dy}" for dx, dy in steps) or "none"


def clues_text(clues: Iterable[Clue]) -> str:
    return "/".join(map(clue_text, sorted(clues))) or "nothing"


def interchangeable(size: int, table: Mapping[Pattern, str]) -> list[list[int]]:
    """The places of a table's patterns, in groups within which only the number of mines matters."""

    def can_swap(first: int, second: int) -> bool:
        order = list(range(size))
        order[first], order[second] = second, first
        return all(value == table[tuple(pattern[i] for i in order)] for pattern, value in table.items())

    groups: list[list[int]] = []
    for place in range(size):
        group = next((group for group in groups if can_swap(group[0], place)), None)
        if group is None:
            groups.append([place])
        else:
            group.append(place)
    return groups


def table_lines(steps: Sequence[Cell], table: Mapping[Pattern, str]) -> Iterator[str]:
    """A table in words, with a line for each of its values but the empty one."""
    groups = interchangeable(len(steps), table)
    names = " and ".join(f"on ({steps_text(steps[place] for place in group)})" for group in groups)
    yield f"by the number of mines {names or 'on no cell'}"
    counts: dict[str, set[tuple[int, ...]]] = {}
    for pattern, value in table.items():
        if value:
            counts.setdefault(value, set()).add(tuple(sum(pattern[i] for i in group) for group in groups))
    is_long = sum(map(len, counts.values())) > LONGEST_TABLE
    for value, found in sorted(counts.items(), key=lambda item: min(item[1])):
        texts = [",".join(map(str, one)) or "none" for one in sorted(found)]
        if is_long and len(texts) > 2:
            texts[2:] = [f"{len(texts) - 2} more (see rule.txt)"]
        yield f"  {value} at {' or '.join(texts)}"


def rule_lines(rule: Rule) -> Iterator[str]:
    """The rule in words that come from its tables alone."""
    columns, rows = rule.period
    yield f"The rule, called {rule.name} in the files, has period {columns}x{rows}. A step is dx,dy."
    for (x, y), law in rule.laws.items():
        if law.shows == count_table(len(law.sees)):
            yield f"  cell {x},{y} counts the mines at these steps: {steps_text(law.sees)}"
        else:
            table = {pattern: f"may show {clues_text(clues)}" for pattern, clues in law.shows.items()}
            heading, *lines = table_lines(law.sees, table)
            yield f"  cell {x},{y}, if it is safe, {heading}:"
            yield from (f"  {line}" for line in lines)
        for ban in law.bans:
            patterns = product((0, 1), repeat=len(ban.steps))
            heading, *lines = table_lines(ban.steps, {p: "forbidden" * (p in ban.patterns) for p in patterns})
            inside = f", if ({steps_text(ban.inside)}) are on the board" if ban.inside else ""
            outside = f", if ({steps_text(ban.outside)}) are off the board" if ban.outside else ""
            yield f"  round cell {x},{y}{inside}{outside}, {heading}:"
            yield from (f"  {line}" for line in lines)


def report_lines(tile_set: TileSet, findings: Findings) -> Iterator[str]:
    lacks = findings.lacks
    yield from rule_lines(tile_set.rule)
    if "*" in "".join(tile_set.background):
        yield f"The background repeats these rows, with * for a flag: {' '.join(tile_set.background)}"
    yield f"Checked: {len(tile_set.pictures)} tiles, the blank and the rim meet the hypotheses of the lemma."
    yield "Checked: the tiles and their diagrams have every relation that the layout of a circuit needs."
    yield f"Checked: a safe cell shows only these clues: {' '.join(map(clue_text, sorted(findings.clues)))}"
    for name in PROPERTIES:
        if name in lacks:
            yield f"It is not shown that boards are {name}: {lacks[name]}"
        else:
            yield f"Checked: all tiles are {name}, so by the lemma all boards are."
    counter = "without" if "balanced" in lacks else "with or without"
    flags = ", and with flags given" if "self-evident" in lacks else ""
    yield f"These theorems follow, {counter} a mine counter{flags}. That last step is not checked here."
    yield "It is proved on paper, in theorem.tex, unless `lake build` accepts a Lean project in this folder."
    for name, (_, statement) in THEOREMS.items():
        yield f"not proved  {name}: {lacks[name]}" if name in lacks else f"PROVED      {name}: {statement}"


def check(read: Reader) -> list[str]:
    """The lines of the report on a folder. `read` gives the text of one of its files."""
    tile_set = parse_tile_set(read)
    try:
        findings = check_tile_set(tile_set)
    except RecursionError:
        raise Fault("a picture has too many layouts to go through") from None
    return list(report_lines(tile_set, findings))


def main(folder: Path) -> int:
    def read(name: str) -> str:
        try:
            data = (folder / name).read_bytes()
        except OSError as error:
            raise Fault(f"{name}: cannot read it: {error.strerror}") from None
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")

    try:
        print(*check(read), sep="\n")
    except Fault as fault:
        print(f"REFUSED: {fault}".encode("ascii", "backslashreplace").decode())
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
