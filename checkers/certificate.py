"""Checks a certificate that a Minesweeper board computes a circuit. Run: python -I -S check.py FOLDER

It reads board.mine, circuit.aag and certificate.txt. A plain board on a grid other than square, hex or tri
also needs board.grid, and a board under another rule needs rule.txt. It prints what it has proved and exits
0, or names the first fault and exits 1. The file has three parts: READING, CHECKING and PRINTING. Here is why
it is sound.

Rules. A rule gives the set of clues that a safe cell may show, for each pattern of mines on the cells that it
sees. Under the plain rule that is one number, their count. A rule may also have bans: patterns that never
stand round a cell. That a safe cell has something to show is one more ban. The board's *conditions* are the
clue of each open cell other than `-`, and each ban at each cell. A *layout* is a set of mines, on covered and
flagged cells, that meets every condition. Cells off the board hold no mine.

Signals. From the circuit and the certificate's claim, this file builds AND gates over some free wires. They
give the circuit's inputs and outputs, the ties, and the peeks. An assignment of the wires is *allowed* if it
makes every tie 1. The certificate may add gates, which only name more functions of the wires. It then gives
each covered or flagged cell a signal, meant as "a mine here". A flag's signal must be the constant 1.

Facts. A fact says of some 0/1 literals that their weighted sum lies between two bounds, or that they form one
of a table's patterns. A gate is a fact, and so are a condition and a literal known to be 1. The only rule of
proof is `Reasoner.require`: a goal follows from some facts if unit propagation refutes each way to deny it.
It may first rule out some listed cases in the same way. The certificate picks facts and cases, but never
states a fact.

1. From gates alone, some signals are proved equal, and one is then written for the other.
2. Take any layout, with flags unknown and no mine total. Each wire has a cell whose signal is that wire or
   its complement; read the wires' values off those cells. From gates and conditions, every other cell is
   proved equal to its signal, and every tie is proved 1. So the layout is the one that the signals give for
   an allowed assignment, and it has a mine under each flag.
3. Take any allowed assignment. From gates and ties alone, the signals are proved to meet every condition. So
   they give a layout, from which the assignment can be read back. With 2, layouts and allowed assignments
   correspond one to one, and whatever else is proved here holds in every layout: the named cells, the mine
   total, what each peek shows, and that any other covered cell has one set of clues wherever it is safe.
A certificate may waive a property, and the output then says so. Without self-evidence, 2 takes the flags as
given. Without parsimony, 2 skips some cells, and only the named cells are claimed of every layout.

Games. This last step is on paper: no code here checks it. If all layouts have one total, opening a cell whose
set of clues is certain can be put off at no loss. So only peeks matter, and a peek's two sets are disjoint.
In pp, the first peek opened is a bet on f, and a right bet shows every input. In pspace, a random variable is
the XOR of one share for each earlier choice, and a share is seen only by guessing that choice. Each guess
survives with chance 1/2 and knows only earlier variables. After the last, the shares of (coin and f) give the
coin away if f holds; otherwise it takes one more guess. A solvable board is the pp board of (f and s), so a
peek's cell is certainly safe only if f is never 1.

Limits. Every loop is over the input, or is charged to an allowance in proportion to it.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from typing import Any, NamedTuple

Cell = tuple[int, int]
# The clues that a cell may show, such as {"3"} or {"1+2", "4"}.
ClueSet = frozenset[str]
# A literal is twice a variable, plus 1 for its complement. Variable 0 is always 0.
FALSE = 0
TRUE = 1

COVERED = "H"
FLAG = "F"
BLANK = "-"

FILES = ("board.mine", "board.grid", "rule.txt", "circuit.aag", "certificate.txt")
PROPERTIES = ("parsimonious", "balanced", "self-evident", "silent")

MOST_CELLS_READ = 13
BASE_ALLOWANCE = 30_000_000
ALLOWANCE_PER_BYTE = 30
TOO_MUCH_WORK = "the certificate takes too much work for its size"


class Rejection(Exception):
    """The folder does not prove its claim."""

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line


def need(condition: object, cause: str) -> None:
    if not condition:
        raise Rejection(cause)


def at(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


# ============================================================================================================
# READING
# ============================================================================================================


class TextFile:
    """A file's lines, taken in order. In a `with` block, a fault is placed on the line taken last."""

    def __init__(self, files: Mapping[str, bytes], name: str) -> None:
        self.name = name
        self.taken = 0
        if name not in files:
            raise Rejection("there is no such file", name)
        try:
            text = files[name].decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = files[name].count(b"\n", 0, error.start) + 1
            raise Rejection("this is not text in UTF-8", name, line) from None
        self.lines = text.rstrip().replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def __enter__(self) -> "TextFile":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, Rejection) and not error.file:
            error.file = self.name
            error.line = self.taken

    def is_over(self) -> bool:
        return self.taken == len(self.lines)

    def next_starts_with(self, start: str | tuple[str, ...]) -> bool:
        return not self.is_over() and self.lines[self.taken].startswith(start)

    def take(self, what: str) -> str:
        if self.is_over():
            raise Rejection(f"the file ends before {what}, so it may be cut short")
        self.taken += 1
        return self.lines[self.taken - 1].strip()

    def take_value(self, key: str) -> str:
        """The value on the next line that is not empty, which must be `key: value`."""
        line = ""
        while not line:
            line = self.take(f"a line `{key}:`")
        need(line.startswith(f"{key}:"), f"this line should start with `{key}:`")
        return line.removeprefix(f"{key}:").strip()


def read_integer(word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise Rejection(f"{word[:20]!a} is not a whole number of ordinary length") from None


def read_natural(word: str) -> int:
    number = read_integer(word)
    need(number >= 0, "a number is negative")
    return number


def read_pair(word: str, between: str = ",") -> tuple[int, int]:
    first, found, second = word.partition(between)
    if not found:
        raise Rejection(f"{word[:20]!a} is not two numbers with `{between}` between them")
    return read_integer(first), read_integer(second)


def read_steps(text: str) -> tuple[Cell, ...]:
    steps = tuple(map(read_pair, text.split()))
    need(len(steps) <= MOST_CELLS_READ, f"there are over {MOST_CELLS_READ} steps")
    need(len(set(steps)) == len(steps), "a step stands twice")
    return steps


def read_period(text: str) -> list[Cell]:
    """The cells of a period such as `2x2`, in reading order."""
    columns, rows = read_pair(text, "x")
    need(min(columns, rows) >= 1 and columns * rows <= 144, "a period has 1 to 144 cells")
    return [(x, y) for y in range(rows) for x in range(columns)]


# The board


@dataclass
class Board:
    """A position. Each row is a sequence of symbols: COVERED, FLAG, BLANK or a clue."""

    width: int
    height: int
    total: int | None
    grid_name: str
    # None for the plain rule.
    rule_name: str | None
    rows: list[Sequence[str]]

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __getitem__(self, cell: Cell) -> str:
        need(cell in self, "a cell is off the board")
        return self.rows[cell[1]][cell[0]]

    def cells(self) -> Iterator[tuple[Cell, str]]:
        """Each cell with its symbol, in reading order."""
        for y, row in enumerate(self.rows):
            for x, symbol in enumerate(row):
                yield (x, y), symbol


HEADER = re.compile(r"(\d+)x(\d+)(?:x(\d+))?(?: +([\w-]+)(?: +([\w+-]+))?)?", re.ASCII)
CLUE = r"[0-9]+(?:\+[0-9]+)*"


def read_board(file: TextFile) -> Board:
    header = HEADER.fullmatch(file.take("its header"))
    if header is None:
        raise Rejection("the header should be like `6x3x2`, `6x3x2 hex` or `6x3x2 square liar`")
    width = read_natural(header[1])
    height = read_natural(header[2])
    total = None if header[3] is None else read_natural(header[3])
    rule_name = header[5]
    symbol = re.compile("[0-9a-cHF-]" if rule_name is None else f"{CLUE}|[HF-]")
    rows: list[Sequence[str]] = []
    while len(rows) < height:
        line = file.take("the board's last row")
        row = line if rule_name is None else line.split()
        need(len(row) == width, f"this row has {len(row)} cells, and the header says {width}")
        need(all(map(symbol.fullmatch, set(row))), "this row has a symbol that is no cell")
        rows.append(row)
    need(file.is_over(), "more rows follow than the header says")
    return Board(width, height, total, header[4] or "square", rule_name, rows)


# The plain rule's grid

ORTHOGONAL = [(1, 0), (-1, 0), (0, 1), (0, -1)]
SQUARE = [*ORTHOGONAL, (1, 1), (1, -1), (-1, 1), (-1, -1)]
HEX_EVEN_ROW = [*ORTHOGONAL, (-1, -1), (-1, 1)]
HEX_ODD_ROW = [*ORTHOGONAL, (1, -1), (1, 1)]
TRI_UP = [*SQUARE, (2, 0), (-2, 0), (2, 1), (-2, 1)]
TRI_DOWN = [*SQUARE, (2, 0), (-2, 0), (2, -1), (-2, -1)]

# For each cell of a period that repeats across the board, the steps to its neighbours.
Grid = Mapping[Cell, Sequence[Cell]]
GRIDS: dict[str, Grid] = {
    "square": {(0, 0): SQUARE},
    "hex": {(0, 0): HEX_EVEN_ROW, (0, 1): HEX_ODD_ROW},
    "tri": {(0, 0): TRI_UP, (1, 0): TRI_DOWN, (0, 1): TRI_DOWN, (1, 1): TRI_UP},
}


def read_grid(file: TextFile) -> Grid:
    """The period and the neighbours in a `.grid` file. Its other lines say how to draw it."""
    period = None
    neighbours = {}
    while not file.is_over():
        key, _, value = file.take("its end").partition(":")
        if key == "period":
            period = read_period(value.strip())
        elif key.startswith("neighbours "):
            cell = read_pair(key.removeprefix("neighbours "))
            neighbours[cell] = read_steps(value)
    if period is None or set(period) != set(neighbours):
        raise Rejection("the file ends without a period and the neighbours of each cell in it")
    return neighbours


# Another rule's tables. Bit i of a *pattern* is 1 if the i-th cell is a mine.
# A *table* is a set of patterns, held as a number whose bit p is 1 if it has pattern p.


class Ban(NamedTuple):
    """The cells at `steps` form an `allowed` pattern, if `inside` stay on the board and `outside` do not."""

    steps: tuple[Cell, ...]
    allowed: int
    inside: tuple[Cell, ...] = ()
    outside: tuple[Cell, ...] = ()


class CellRule(NamedTuple):
    """The rule at one cell of the period. `shown` has the set of clues for each pattern at `sees`."""

    sees: tuple[Cell, ...]
    shown: tuple[ClueSet, ...]
    bans: tuple[Ban, ...]


def every_pattern(size: int) -> int:
    """The table of all patterns on so many cells."""
    return (1 << 2**size) - 1


def pattern_digits(pattern: int, size: int) -> str:
    return "".join(str(pattern >> index & 1) for index in range(size)) or "-"


def read_rule(file: TextFile, name: str) -> dict[Cell, CellRule]:
    need(file.take_value("format") == "1", "this is not a rule's tables of format 1")
    need(file.take_value("rules") == name, "this is not the rule that the board's header names")
    tables = {}
    for cell in read_period(file.take_value("period")):
        need(file.take_value("cell") == at(cell), f"the next cell should be {at(cell)}")
        sees = read_steps(file.take_value("sees"))
        shown = tuple(read_shown(file, pattern, len(sees)) for pattern in range(2 ** len(sees)))
        bans = []
        while file.next_starts_with("forbid:"):
            bans.append(read_ban(file))
        tables[cell] = CellRule(sees, shown, tuple(bans))
    need(file.is_over(), "more lines follow the period's last cell")
    return tables


def read_shown(file: TextFile, pattern: int, size: int) -> ClueSet:
    start = [pattern_digits(pattern, size), "shows"]
    words = file.take("the table's last pattern").split()
    need(words[:2] == start, f"this line should start with `{' '.join(start)}`")
    need(all(re.fullmatch(CLUE, word) for word in words[2:]), "a clue is not like `3` or `1+2`")
    return frozenset(words[2:])


def read_ban(file: TextFile) -> Ban:
    steps = read_steps(file.take_value("forbid"))
    inside = read_steps(file.take_value("inside"))
    outside = read_steps(file.take_value("outside"))
    allowed = every_pattern(len(steps))
    while file.next_starts_with(("0", "1", "-")):
        digits = file.take("a pattern")
        pattern = sum(1 << index for index, digit in enumerate(digits) if digit == "1")
        need(digits == pattern_digits(pattern, len(steps)), "a pattern needs a 0 or a 1 for each step")
        allowed &= ~(1 << pattern)
    return Ban(steps, allowed, inside, outside)


# The circuit


@dataclass
class Circuit:
    """An and-inverter graph. A gate is (its literal, an operand, an operand), and follows its operands."""

    inputs: list[int]
    outputs: list[int]
    gates: list[list[int]]
    # The name of "i0", "o0" and so on, where the file gives one.
    names: dict[str, str]


def read_circuit(file: TextFile) -> Circuit:
    """ASCII AIGER with no latches."""
    header = file.take("its header").split()
    need(len(header) == 6 and header[0] == "aag", "this is not ASCII AIGER")
    _, input_count, latch_count, output_count, gate_count = map(read_natural, header[1:])
    need(latch_count == 0, "the circuit has latches")
    defined = {FALSE}

    def take_literals(count: int, what: str) -> list[int]:
        words = file.take(f"the last {what}").split()
        need(len(words) == count, f"this line is no {what}")
        return list(map(read_natural, words))

    def define(literal: int) -> None:
        need(literal % 2 == 0 and literal not in defined, "this literal is odd, or is defined already")
        defined.add(literal)

    def are_defined(literals: list[int]) -> bool:
        return all(literal & ~1 in defined for literal in literals)

    circuit = Circuit([], [], [], {})
    for _ in range(input_count):
        circuit.inputs += take_literals(1, "input")
        define(circuit.inputs[-1])
    for _ in range(output_count):
        circuit.outputs += take_literals(1, "output")
    for _ in range(gate_count):
        gate = take_literals(3, "gate")
        need(are_defined(gate[1:]), "an operand is not defined on an earlier line")
        define(gate[0])
        circuit.gates.append(gate)
    need(are_defined(circuit.outputs), "the gates end here, and an output is not defined")
    while not file.is_over() and (line := file.take("its end")) != "c":
        key, _, name = line.partition(" ")
        need(re.fullmatch("[io][0-9]+", key), "this line names no input or output")
        need(key not in circuit.names, "this signal has a name already")
        circuit.names[key] = name
    return circuit


# The certificate


class Reason(NamedTuple):
    """Why a goal holds: the list of cases for each way to deny it, and the facts to be used.

    A fact is named as ("gate", literal), ("true", literal), ("clue", cell) or ("ban", (cell, number)).
    """

    case_lists: tuple[int, int] = (0, 0)
    facts: Sequence[tuple[str, Any]] = ()


def read_reason(words: list[str]) -> Reason:
    if not words:
        return Reason()
    need(words[0] == "by" and len(words) >= 3, "a reason must start with `by` and two numbers")
    case_lists = read_natural(words[1]), read_natural(words[2])
    return Reason(case_lists, list(map(read_fact_name, words[3:])))


def read_fact_name(word: str) -> tuple[str, Any]:
    if word[0] == "g":
        return "gate", read_integer(word[1:])
    if word[0] == "t":
        return "true", read_integer(word[1:])
    if "#" in word:
        cell, _, number = word.partition("#")
        return "ban", (read_pair(cell), read_natural(number))
    return "clue", read_pair(word)


def read_bit(word: str) -> int:
    need(word in ("0", "1"), "a value is not 0 or 1")
    return int(word)


def read_chance(word: str) -> tuple[int, int]:
    ones, size = read_pair(word, "/")
    need(0 <= ones <= size and size > 0, "a chance is not between 0 and 1")
    return ones, size


def read_terms(word: str) -> list[tuple[int, int]]:
    return [read_pair(term, "*") for term in word.split(",")]


def read_cases(words: list[str]) -> list[list[int]]:
    return [list(map(read_natural, word.split(","))) for word in words]


def read_clue_set(word: str) -> ClueSet:
    return frozenset() if word == "none" else frozenset(word.split("|"))


# For each kind of line: how each word after the first is read, and then how the rest is, if it may have more.
SYNTAX: dict[str, tuple[list[Callable[[str], Any]], Callable[[list[str]], Any] | None]] = {
    "wires": ([read_natural], None),
    "gate": ([read_natural, read_natural, read_natural], None),
    "kind": ([str], None),
    "waive": ([], set),
    "fix": ([read_natural, read_bit], None),
    "exists": ([str], None),
    "random": ([str, read_chance], None),
    "play": ([read_natural], None),
    "tie": ([read_natural, read_bit], None),
    "peek": ([read_natural, read_natural], None),
    "cases": ([], read_cases),
    "equal": ([read_natural, read_natural], read_reason),
    "wire": ([read_pair, read_natural], read_reason),
    "cell": ([read_pair, read_natural], read_reason),
    "pick": ([read_pair, read_natural], read_reason),
    "true": ([read_natural], read_reason),
    "allowed": ([], None),
    "number": ([read_pair], read_reason),
    "ban": ([read_pair, read_natural], read_reason),
    "input": ([read_natural, read_pair], read_reason),
    "output": ([read_natural, read_pair], read_reason),
    "guard": ([read_pair], read_reason),
    "total": ([read_integer], None),
    "zero": ([read_terms], read_reason),
    "end": ([], None),
}


class Certificate:
    """The lines of certificate.txt as lists of values. There may be millions, so each is read when taken."""

    def __init__(self, file: TextFile, version: int, on_line: Callable[[int, int], None]) -> None:
        self.file = file
        # Format 1 is for the plain rule, and has a number where format 2 has a set of clues.
        read_clues = read_integer if version == 1 else read_clue_set
        self.syntax = dict(SYNTAX)
        self.syntax["tells"] = ([read_clues, read_clues], read_reason)
        self.syntax["shows"] = ([read_pair, read_clues], read_reason)
        self.on_line = on_line
        first = file.take("its first line").split()
        is_right = first == ["minesmith", "certificate", str(version)]
        need(is_right, f"this is not a certificate of format {version}, which the board's rule needs")
        if file.lines[-1].strip() != "end":
            last = len(file.lines)
            raise Rejection("the last line is not `end`, so the file may be cut short", file.name, last)
        self.next_words = file.lines[1].split()

    def comes(self, *start: str) -> bool:
        """Whether the next line starts with these words."""
        return tuple(self.next_words[: len(start)]) == start

    def take(self, keyword: str) -> list[Any]:
        """The values on the next line, which must be of this kind."""
        self.file.take(f"a line `{keyword}`")
        need(self.comes(keyword), f"a line `{keyword}` should stand here")
        words = self.next_words[1:]
        readers, read_rest = self.syntax[keyword]
        need(len(words) >= len(readers), "this line has too few words")
        values = [read(word) for read, word in zip(readers, words, strict=False)]
        if read_rest is None:
            need(len(words) == len(readers), "this line has too many words")
        else:
            values.append(read_rest(words[len(readers) :]))
        self.next_words = [] if self.file.is_over() else self.file.lines[self.file.taken].split()
        self.on_line(self.file.taken, len(self.file.lines))
        return values

    def take_all(self, *keywords: str) -> Iterator[list[Any]]:
        """The next lines, for as long as they are of these kinds. Each starts with its keyword."""
        while self.next_words and self.next_words[0] in keywords:
            keyword = self.next_words[0]
            yield [keyword, *self.take(keyword)]


# ============================================================================================================
# CHECKING
# ============================================================================================================

# Facts, and unit propagation on them


def merged(terms: Iterable[tuple[int, int]]) -> tuple[dict[int, int], int]:
    """A sum of terms (weight, literal), as a nonzero weight for each of some variables, and a constant."""
    weights: dict[int, int] = defaultdict(int)
    constant = 0
    for weight, literal in terms:
        if literal & 1:
            constant += weight
            weights[literal >> 1] -= weight
        else:
            weights[literal >> 1] += weight
    return {variable: weight for variable, weight in weights.items() if variable and weight}, constant


class Inequality:
    """A sum of terms (weight, literal) is at most a bound. It is kept with positive weights."""

    def __init__(self, terms: Iterable[tuple[int, int]], bound: int) -> None:
        weights, constant = merged(terms)
        self.bound = bound - constant
        self.terms = []
        for variable, weight in weights.items():
            if weight > 0:
                self.terms.append((weight, 2 * variable))
            else:
                # w * x is w - w * (not x).
                self.terms.append((-weight, 2 * variable + 1))
                self.bound -= weight
        self.watched = [literal for _, literal in self.terms]

    def forced(self, true: set[int]) -> list[int] | None:
        """Literals that must be 1 once those in `true` are. None if it cannot hold."""
        slack = self.bound - sum(weight for weight, literal in self.terms if literal in true)
        if slack < 0:
            return None
        return [literal ^ 1 for weight, literal in self.terms if weight > slack and literal not in true]


@cache
def patterns_with_mine(size: int) -> list[int]:
    """For each of so many cells, the table of the patterns in which it is a mine."""
    patterns = range(2**size)
    return [sum(1 << pattern for pattern in patterns if pattern >> index & 1) for index in range(size)]


class Choice:
    """Some literals form one of a table's patterns."""

    def __init__(self, literals: Sequence[int], table: int) -> None:
        self.table = table
        # For each literal and its complement, the patterns in which it is 1.
        self.where = {TRUE: every_pattern(len(literals)), FALSE: 0}
        for literal, ones in zip(literals, patterns_with_mine(len(literals)), strict=True):
            if literal in self.where:
                # It is a constant, or its variable stands earlier: only patterns that agree can occur.
                self.table &= ~(ones ^ self.where[literal])
            else:
                self.where[literal] = ones
                self.where[literal ^ 1] = ~ones
        self.watched = [literal for literal in self.where if literal > TRUE]

    def forced(self, true: set[int]) -> list[int] | None:
        """Literals that must be 1 once those in `true` are. None if it cannot hold."""
        left = self.table
        for literal in self.watched:
            if literal in true:
                left &= self.where[literal]
        if left == 0:
            return None
        return [literal ^ 1 for literal in self.watched if left & self.where[literal] == 0]


Constraint = Inequality | Choice


class Sum(NamedTuple):
    """What a fact says of its literals: low <= their weighted sum <= high."""

    weights: tuple[int, ...]
    low: int
    high: int

    def constraints(self, literals: Sequence[int]) -> list[Constraint]:
        return [self.at_most(literals, self.high), self.at_least(literals, self.low)]

    def denials(self, literals: Sequence[int]) -> list[Constraint]:
        """The ways in which it can be false: too low, and too high."""
        return [self.at_most(literals, self.low - 1), self.at_least(literals, self.high + 1)]

    def at_most(self, literals: Sequence[int], bound: int) -> Inequality:
        return Inequality(zip(self.weights, literals, strict=True), bound)

    def at_least(self, literals: Sequence[int], bound: int) -> Inequality:
        negated = [-weight for weight in self.weights]
        return Inequality(zip(negated, literals, strict=True), -bound)


class Table(NamedTuple):
    """What a fact says of its literals: they form one of these patterns."""

    patterns: int

    def constraints(self, literals: Sequence[int]) -> list[Constraint]:
        return [Choice(literals, self.patterns)]

    def denials(self, literals: Sequence[int]) -> list[Constraint]:
        """The one way in which it can be false."""
        return [Choice(literals, every_pattern(len(literals)) & ~self.patterns)]


Fact = tuple[Sum | Table, Sequence[int]]

# These are said of (operand, operand, gate), of one literal, and of two.
IS_AND = Sum((1, 1, -2), 0, 1)
IS_ZERO = Sum((1,), 0, 0)
IS_ONE = Sum((1,), 1, 1)
ARE_EQUAL = Sum((1, -1), 0, 0)


class Propagator:
    """Some constraints, and the literals that they force."""

    def __init__(self, allowance: int) -> None:
        self.allowance = allowance
        self.watching: dict[int, list[Constraint]] = defaultdict(list)
        self.settled: set[int] = set()
        self.is_contradictory = False

    def add(self, constraint: Constraint) -> None:
        for literal in constraint.watched:
            self.watching[literal].append(constraint)
        if self.finds_conflict(self.settled, [constraint]):
            self.is_contradictory = True

    def refutes(self, case: list[int]) -> bool:
        """Whether these literals cannot all be 1."""
        true = self.settled | set(case)
        self.allowance -= len(true) + len(case)
        if self.is_contradictory or any(literal ^ 1 in true for literal in case):
            return True
        woken = [constraint for literal in set(case) for constraint in self.watching[literal]]
        return self.finds_conflict(true, woken)

    def finds_conflict(self, true: set[int], pending: list[Constraint]) -> bool:
        """Add to `true` each literal that is forced, until none is or a constraint cannot hold."""
        while pending:
            constraint = pending.pop()
            self.allowance -= 1 + len(constraint.watched)
            need(self.allowance > 0, TOO_MUCH_WORK)
            forced = constraint.forced(true)
            if forced is None:
                self.allowance -= len(pending)
                return True
            for literal in forced:
                if literal not in true:
                    true.add(literal)
                    pending += self.watching[literal]
        return False


def renamed(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """The facts with their variables numbered in order of first use, which is how cases name them."""
    names = {FALSE: FALSE, TRUE: TRUE}
    result = []
    for statement, literals in facts:
        for literal in literals:
            if literal not in names:
                name = len(names)
                names[literal] = name
                names[literal ^ 1] = name + 1
        result.append((statement, tuple(map(names.__getitem__, literals))))
    return tuple(result)


class Reasoner:
    """Proves goals from facts. Once renamed, a step that recurs along a wire is checked only once."""

    def __init__(self, case_lists: list[list[list[int]]], allowance: int) -> None:
        self.case_lists = case_lists
        self.allowance = allowance
        self.proved: set[object] = set()

    def require(self, goal: Fact, facts: list[Fact], case_lists: tuple[int, int]) -> bool:
        """Whether the goal is proved to hold wherever the facts do."""
        step = renamed([*facts, goal])
        if (step, case_lists) in self.proved:
            return True
        *premises, (statement, literals) = step
        for way, denial in enumerate(statement.denials(literals)):
            need(case_lists[way] < len(self.case_lists), "a reason names a list of cases that does not exist")
            if not self.is_impossible(denial, premises, self.case_lists[case_lists[way]]):
                return False
        self.proved.add((step, case_lists))
        return True

    def is_impossible(self, denial: Constraint, premises: list[Fact], cases: list[list[int]]) -> bool:
        propagator = Propagator(self.allowance)
        propagator.add(denial)
        for statement, literals in premises:
            for constraint in statement.constraints(literals):
                propagator.add(constraint)
        for case in cases:
            if not propagator.refutes(case):
                return False
            not_all = Inequality([(1, literal) for literal in case], len(case) - 1)
            propagator.add(not_all)
        self.allowance = propagator.allowance
        return propagator.is_contradictory


# Rules, as facts about the literals of the cells that one cell sees


class PeriodicRule:
    """For each cell of a period that repeats across the board: the steps to those it sees, and its bans."""

    def __init__(self, steps: Grid) -> None:
        self.steps = steps
        self.all_bans: dict[Cell, list[Ban]] = {kind: [] for kind in steps}
        last_x, last_y = max(steps)
        self.columns = last_x + 1
        self.rows = last_y + 1

    def kind(self, cell: Cell) -> Cell:
        return cell[0] % self.columns, cell[1] % self.rows


class PlainRule(PeriodicRule):
    """A clue is the number of mines among the neighbours. Nothing is banned."""

    version = 1

    def __init__(self, grid: Grid) -> None:
        super().__init__({cell: sorted(steps, key=lambda step: step[::-1]) for cell, steps in grid.items()})

    def may_show(self, cell: Cell, seen: list[int], symbol: str) -> Fact:
        return self.shows_just(cell, seen, int(symbol, 16))

    def clues_for(self, cell: Cell, mines: list[int]) -> Any:
        return sum(mines)

    def shows_just(self, cell: Cell, seen: list[int], number: Any) -> Fact:
        hidden = [literal for literal in seen if literal != FALSE]
        return Sum((1,) * len(hidden), number, number), hidden

    def tells(self, cell: Cell, seen: list[int], signal: int, number: Any, step: Any) -> Fact:
        """The cell shows the number plus the step times the signal."""
        need(step != 0, "a peek must show two different numbers")
        return Sum((1,) * len(seen) + (-step,), number, number), [*seen, signal]


class TableRule(PeriodicRule):
    """Any rule, from its tables."""

    version = 2

    def __init__(self, tables: dict[Cell, CellRule]) -> None:
        super().__init__({kind: table.sees for kind, table in tables.items()})
        self.tables = tables
        # For each cell of the period: the patterns that give just a set of clues, and that allow a clue.
        self.giving: dict[tuple[Cell, ClueSet], int] = defaultdict(int)
        self.allowing: dict[tuple[Cell, str], int] = defaultdict(int)
        for kind, table in tables.items():
            for pattern, clues in enumerate(table.shown):
                self.giving[kind, clues] |= 1 << pattern
                for clue in clues:
                    self.allowing[kind, clue] |= 1 << pattern
            self.all_bans[kind] += table.bans
            if speechless := self.giving[kind, frozenset()]:
                # The cell itself comes last, so the patterns in which it is safe keep their numbers.
                steps = (*table.sees, (0, 0))
                self.all_bans[kind].append(Ban(steps, every_pattern(len(steps)) & ~speechless))

    def may_show(self, cell: Cell, seen: list[int], symbol: str) -> Fact:
        return Table(self.allowing[self.kind(cell), symbol]), seen

    def clues_for(self, cell: Cell, mines: list[int]) -> Any:
        pattern = sum(mine << index for index, mine in enumerate(mines))
        return self.tables[self.kind(cell)].shown[pattern]

    def shows_just(self, cell: Cell, seen: list[int], clues: Any) -> Fact:
        return Table(self.giving[self.kind(cell), clues]), seen

    def tells(self, cell: Cell, seen: list[int], signal: int, if_zero: Any, if_one: Any) -> Fact:
        """The cell has the one set of clues or the other, as the signal is 0 or 1."""
        need(if_zero.isdisjoint(if_one), "a peek's two sets of clues must be disjoint")
        lower_half = self.giving[self.kind(cell), if_zero]
        upper_half = self.giving[self.kind(cell), if_one] << 2 ** len(seen)
        return Table(lower_half | upper_half), [*seen, signal]


Rule = PlainRule | TableRule


# The claim


class AndGraph:
    """Variables 1 to `wires` are the free wires. Each later one is an AND of two earlier literals."""

    def __init__(self, wires: int) -> None:
        self.wires = wires
        self.wires_used = 0
        self.operands: dict[int, tuple[int, int]] = {}
        self.gate_of: dict[tuple[int, int], int] = {}

    def literal_count(self) -> int:
        return 2 * (1 + self.wires + len(self.operands))

    def existing(self, literal: int) -> int:
        need(0 <= literal < self.literal_count(), "there is no such literal")
        return literal

    def new_wire(self) -> int:
        need(self.wires_used < self.wires, "the claim needs more wires")
        self.wires_used += 1
        return 2 * self.wires_used

    def and_(self, left: int, right: int) -> int:
        operands = min(left, right), max(left, right)
        if operands not in self.gate_of:
            gate = self.literal_count()
            self.gate_of[operands] = gate
            self.operands[gate] = operands
        return self.gate_of[operands]

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        both = self.and_(left, right)
        return self.and_(both ^ 1, self.or_(left, right))

    def less(self, bits: list[int], bound: int) -> int:
        """Whether the number with these bits, lowest first, is less than the bound."""
        if bound >> len(bits):
            return TRUE
        less = FALSE
        for place, bit in enumerate(bits):
            combine = self.or_ if bound >> place & 1 else self.and_
            less = combine(bit ^ 1, less)
        return less

    def include(self, circuit: Circuit, inputs: list[int]) -> list[int]:
        """The outputs of a circuit that is fed with these literals."""
        images = dict(zip(circuit.inputs, inputs, strict=True))
        images[FALSE] = FALSE

        def image(literal: int) -> int:
            return images[literal & ~1] ^ (literal & 1)

        for gate, left, right in circuit.gates:
            images[gate] = self.and_(image(left), image(right))
        return list(map(image, circuit.outputs))


class Claim:
    """What the certificate claims, and its signals, built as the opening comment describes them.

    Inputs and outputs go by number.
    """

    def __init__(self, lines: Certificate, circuit: Circuit, graph: AndGraph) -> None:
        self.lines = lines
        self.circuit = circuit
        self.graph = graph
        self.fixed_inputs: dict[int, int] = {}
        self.tied_outputs: list[tuple[int, int]] = []
        # Each input, or the "t", "s" or "w" of a rewrite, with (a, b) for the chance a/b. A choice has None.
        self.prefix: list[tuple[int | str, tuple[int, int] | None]] = []
        self.inputs: dict[int, int] = {}
        self.outputs: list[int] = []
        self.ties: list[int] = []
        # Pairs (guard, shown).
        self.peeks: list[tuple[int, int]] = []
        [self.kind] = lines.take("kind")
        builders = {"circuit": self.plain, "pp": self.pp, "solvable": self.solvable, "pspace": self.pspace}
        need(self.kind in builders, "there is no such kind of claim")
        [self.waived] = lines.take("waive") if lines.comes("waive") else [set()]
        need(self.waived <= set(PROPERTIES), "there is no such property")
        for _, index, value in lines.take_all("fix"):
            self.set_input(index, value)
            self.fixed_inputs[index] = value
        builders[self.kind]()
        need(graph.wires_used == graph.wires, "the claim has no use for some wires")

    def set_input(self, index: int, signal: int) -> None:
        need(index < len(self.circuit.inputs), "the circuit has no such input")
        need(index not in self.inputs, "an input is fixed or quantified twice")
        self.inputs[index] = signal

    def output(self, index: int) -> int:
        need(index < len(self.outputs), "the circuit has no such output")
        return self.outputs[index]

    def free_inputs(self) -> list[int]:
        """Give a wire to each input that is not fixed."""
        wires = []
        for index in range(len(self.circuit.inputs)):
            if index not in self.fixed_inputs:
                wires.append(self.graph.new_wire())
                self.set_input(index, wires[-1])
        return wires

    def evaluate(self) -> None:
        need(len(self.inputs) == len(self.circuit.inputs), "an input has no quantifier")
        inputs = [signal for _, signal in sorted(self.inputs.items())]
        self.outputs = self.graph.include(self.circuit, inputs)

    def played_output(self) -> int:
        self.evaluate()
        [self.played] = self.lines.take("play")
        return self.output(self.played)

    def plain(self) -> None:
        self.free_inputs()
        self.evaluate()
        for _, index, value in self.lines.take_all("tie"):
            self.ties.append(self.output(index) ^ value ^ 1)
            self.tied_outputs.append((index, value))
        for _, guard, shown in self.lines.take_all("peek"):
            self.peeks.append((self.graph.existing(guard), self.graph.existing(shown)))

    def pp(self) -> None:
        wires = self.free_inputs()
        f = self.played_output()
        self.peeks = [(f, wire) for wire in wires]

    def solvable(self) -> None:
        wires = self.free_inputs()
        f = self.played_output()
        s = self.graph.new_wire()
        guard = self.graph.and_(f, s)
        self.peeks = [(guard, wire) for wire in [*wires, s]]

    def pspace(self) -> None:
        graph = self.graph
        choices: list[int] = []
        coins: list[int] = []
        extra: dict[str, int] = {}
        for kind, word, *chance in self.lines.take_all("exists", "random"):
            if kind == "exists":
                signal = graph.new_wire()
                choices.append(signal)
            else:
                signal = self.shared_out(chance[0], choices)
                coins.append(signal)
            variable = word
            if word in ("t", "s", "w") and word not in extra:
                extra[word] = signal
            else:
                variable = read_natural(word)
                self.set_input(variable, signal)
            self.prefix.append((variable, chance[0] if chance else None))
        f = self.played_output()
        if "t" in extra:
            f = graph.xor(f, extra["t"]) ^ 1
        elif "s" in extra:
            need(coins, "the rewrite with s needs a random variable")
            any_coin = reduce(graph.or_, coins)
            f = graph.or_(graph.and_(extra["s"], f), graph.and_(extra["s"] ^ 1, any_coin))
        shares = [graph.new_wire() for _ in choices[1:]]
        sum_of_shares = reduce(graph.xor, shares, FALSE)
        last_coin = graph.new_wire()
        shares.append(graph.xor(sum_of_shares, graph.and_(last_coin, f)))
        self.peeks += zip(choices or [TRUE], shares, strict=True)

    def shared_out(self, chance: tuple[int, int], choices: list[int]) -> int:
        """For a chance a/b: whether a number below b is below a. Each choice sees a share of each bit."""
        ones, size = chance
        guards = choices or [TRUE]
        bits = []
        for _ in range((size - 1).bit_length()):
            shares = [self.graph.new_wire() for _ in guards]
            self.peeks += zip(guards, shares, strict=True)
            bits.append(reduce(self.graph.xor, shares))
        self.ties.append(self.graph.less(bits, size))
        if chance == (1, 2):
            return bits[0]
        return self.graph.less(bits, ones)


# The argument


@dataclass
class Findings:
    """All that has been proved."""

    claim: Claim
    properties: set[str]
    # ("input" or "output", its number, the cell that is a mine exactly when it is 1).
    named_cells: list[tuple[str, int, Cell]]
    # (a cell, a guard, the guard's value at which the cell is safe, the signal that it then shows).
    peek_cells: list[tuple[Cell, int, int, int]]


class Argument:
    """The goals, in the order of the opening comment. Each takes its reason from the next line."""

    def __init__(self, board: Board, rule: Rule, claim: Claim, lines: Certificate) -> None:
        self.board = board
        self.rule = rule
        self.claim = claim
        self.graph = claim.graph
        self.lines = lines
        case_lists: list[Any] = [[], *(cases for _, cases in lines.take_all("cases"))]
        size = sum(map(len, lines.file.lines)) + board.width * board.height
        self.reasoner = Reasoner(case_lists, BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * size)
        # What stands for each literal of the graph: at first, itself.
        self.same = list(range(self.graph.literal_count()))
        # What stands for "a mine" on each covered or flagged cell: at first, a variable of its own.
        self.mine: dict[Cell, int] = {}
        for cell, symbol in board.cells():
            if symbol in (COVERED, FLAG):
                self.mine[cell] = len(self.same) + 2 * len(self.mine)
        # The signals of the cells that step 2 skips.
        self.picked: dict[Cell, int] = {}
        # What a reason may use besides the gates.
        self.known_true = {TRUE}
        self.conditions_hold = False

    def signal(self, literal: int) -> int:
        return self.same[self.graph.existing(literal)]

    def mines_at(self, cell: Cell, steps: Iterable[Cell]) -> list[int]:
        x, y = cell
        return [self.mine.get((x + dx, y + dy), FALSE) for dx, dy in steps]

    def seen_from(self, cell: Cell) -> list[int]:
        return self.mines_at(cell, self.rule.steps[self.rule.kind(cell)])

    def applies(self, ban: Ban, cell: Cell) -> bool:
        x, y = cell
        all_inside = all((x + dx, y + dy) in self.board for dx, dy in ban.inside)
        all_outside = all((x + dx, y + dy) not in self.board for dx, dy in ban.outside)
        return all_inside and all_outside

    def fact(self, kind: str, subject: Any) -> Fact:
        """The fact that a reason names."""
        if kind == "gate":
            need(subject in self.graph.operands, "a reason names a gate that does not exist")
            left, right = self.graph.operands[subject]
            return IS_AND, (self.same[left], self.same[right], self.same[subject])
        if kind == "true":
            need(subject in self.known_true, "a reason names a literal that is not known to be 1")
            return IS_ONE, (self.same[subject],)
        need(self.conditions_hold, "a reason names a condition of the board where those may not be used")
        if kind == "clue":
            symbol = self.board[subject]
            need(symbol not in (COVERED, FLAG, BLANK), "a reason names a cell that shows no clue")
            return self.rule.may_show(subject, self.seen_from(subject), symbol)
        cell, number = subject
        bans = self.rule.all_bans[self.rule.kind(cell)]
        need(cell in self.board and 1 <= number <= len(bans), "a reason names a ban that does not exist")
        ban = bans[number - 1]
        need(self.applies(ban, cell), "a reason names a ban that does not apply to its cell")
        return Table(ban.allowed), self.mines_at(cell, ban.steps)

    def require(self, what: str, goal: Fact, reason: Reason, unless: int = FALSE) -> None:
        """Prove the goal wherever the literal `unless` is 0."""
        facts = [self.fact(kind, subject) for kind, subject in reason.facts]
        facts.append((IS_ZERO, (unless,)))
        if not self.reasoner.require(goal, facts, reason.case_lists):
            raise Rejection(f"it is not proved that {what}")

    def reason_if_given(self, keyword: str, *subject: str) -> Reason:
        """The reason on the next line, if that is about this subject. A goal that is plain needs none."""
        if self.lines.comes(keyword, *subject):
            return self.lines.take(keyword)[-1]
        return Reason()

    # Step 1

    def merge_signals(self) -> None:
        for _, literal, other, reason in self.lines.take_all("equal"):
            signal = self.signal(other)
            self.require("the signals are equal", (ARE_EQUAL, (self.signal(literal), signal)), reason)
            self.same[literal] = signal
            self.same[literal ^ 1] = signal ^ 1

    def learn_truths(self) -> None:
        for _, literal, reason in self.lines.take_all("true"):
            self.require("this literal is 1", (IS_ONE, (self.signal(literal),)), reason)
            self.known_true.add(literal)

    # Step 2

    def no_other_layout(self) -> None:
        self.conditions_hold = True
        unsettled = set(self.mine)
        unread_wires = set(range(1, self.graph.wires + 1))
        for kind, cell, literal, reason in self.lines.take_all("wire", "cell", "pick"):
            signal = self.signal(literal)
            need(cell in unsettled, "this cell is open, or has a signal already")
            unsettled.remove(cell)
            is_flag = self.board[cell] == FLAG
            if is_flag:
                need(kind == "cell" and signal == TRUE, "a flag's signal must be 1")
            if kind == "pick":
                need("parsimonious" in self.claim.waived, "a cell's signal is picked, and not proved")
                self.picked[cell] = signal
                continue
            if kind == "wire":
                need(signal >> 1 in unread_wires, "this signal is no wire, or its wire has a cell already")
                unread_wires.remove(signal >> 1)
            elif not (is_flag and "self-evident" in self.claim.waived):
                self.require("this cell has this signal", (ARE_EQUAL, (self.mine[cell], signal)), reason)
            self.mine[cell] = signal
        need(not unread_wires, "a wire has no cell")
        if unsettled:
            raise Rejection(f"cell {at(min(unsettled))} has no signal")
        self.learn_truths()
        need(self.known_true.issuperset(self.claim.ties), "a tie is not proved of every layout")

    # Step 3

    def layouts_exist(self) -> None:
        self.lines.take("allowed")
        self.conditions_hold = False
        self.known_true = {TRUE, *self.claim.ties}
        self.mine.update(self.picked)
        self.learn_truths()
        for cell, symbol in self.board.cells():
            if symbol not in (COVERED, FLAG, BLANK):
                self.clue_holds(cell, symbol)
            for number, ban in enumerate(self.rule.all_bans[self.rule.kind(cell)], 1):
                if self.applies(ban, cell):
                    goal = Table(ban.allowed), self.mines_at(cell, ban.steps)
                    reason = self.reason_if_given("ban", at(cell), str(number))
                    self.require(f"cell {at(cell)} keeps ban {number}", goal, reason)

    def clue_holds(self, cell: Cell, symbol: str) -> None:
        seen = self.seen_from(cell)
        if symbol == "0" and isinstance(self.rule, PlainRule) and not any(seen):
            # Most cells are such zeros, all of whose neighbours' literals are FALSE.
            return
        place = at(cell)
        goal = self.rule.may_show(cell, seen, symbol)
        self.require(f"the number at {place} holds", goal, self.reason_if_given("number", place))

    def named_cells(self) -> list[tuple[str, int, Cell]]:
        found = []
        for side, index, cell, reason in self.lines.take_all("input", "output"):
            signals = self.claim.inputs if side == "input" else self.claim.outputs
            need(index < len(signals), "the circuit has no such signal")
            need(cell in self.board, "a cell is off the board")
            need(cell not in self.picked, "a named cell must have its signal in every layout")
            goal = ARE_EQUAL, (self.mine.get(cell, FALSE), self.same[signals[index]])
            self.require(f"{at(cell)} is a mine exactly when {side} {index} is 1", goal, reason)
            found.append((side, index, cell))
        return found

    def peek_cells(self) -> list[tuple[Cell, int, int, int]]:
        """For each value of its guard, a peek has a cell that is safe just then, and shows its signal."""
        found = []
        for guard, shown in self.claim.peeks:
            for value in (0, 1):
                cell, reason = self.lines.take("guard")
                need(self.board[cell] == COVERED, "a peek's cell must be covered")
                mine = self.mine[cell]
                self.require("the peek has this guard", (ARE_EQUAL, (mine, self.same[guard] ^ value)), reason)
                first, second, reason = self.lines.take("tells")
                goal = self.rule.tells(cell, self.seen_from(cell), self.same[shown], first, second)
                self.require("the peek shows its signal", goal, reason, unless=mine)
                found.append((cell, guard, value, shown))
        return found

    def silence(self, peek_cells: set[Cell]) -> None:
        """Each other covered cell has one set of clues wherever it is safe."""
        for cell, mine in self.mine.items():
            if self.board[cell] == FLAG or cell in peek_cells:
                continue
            seen = self.seen_from(cell)
            if self.lines.comes("shows", at(cell)):
                _, clues, reason = self.lines.take("shows")
            else:
                clues = self.rule.clues_for(cell, [sample_value(literal, mine) for literal in seen])
                reason = Reason()
            goal = self.rule.shows_just(cell, seen, clues)
            self.require(f"cell {at(cell)} is silent", goal, reason, unless=mine)

    def total(self, mines: int) -> None:
        """A multiple of (all signals, less the total) must be the sum of some sums that are each proved 0."""
        [scale] = self.lines.take("total")
        need(scale != 0, "the total's multiple must not be 0")
        rest = [(scale, signal) for signal in self.mine.values()]
        for _, terms, reason in self.lines.take_all("zero"):
            weights = tuple(weight for weight, _ in terms)
            signals = [self.signal(literal) for _, literal in terms]
            self.require("this sum is 0", (Sum(weights, 0, 0), signals), reason)
            rest += [(-weight, signal) for weight, signal in zip(weights, signals, strict=True)]
        varying, constant = merged(rest)
        need(not varying and constant == scale * mines, "the signals do not add up to the header's total")


def sample_value(literal: int, mine: int) -> int:
    """A literal's value where the literal `mine` is 0, and so is every other variable."""
    if literal > TRUE and literal >> 1 == mine >> 1:
        return literal ^ mine
    return literal & 1


def check(board: Board, rule: Rule, circuit: Circuit, lines: Certificate) -> Findings:
    """What the certificate proves. Raises Rejection at its first step that does not follow."""
    [wires] = lines.take("wires")
    need(wires <= board.width * board.height, "there are more wires than cells")
    graph = AndGraph(wires)
    for _, gate, left, right in lines.take_all("gate"):
        need(graph.and_(graph.existing(left), graph.existing(right)) == gate, "a gate is misnumbered")
    claim = Claim(lines, circuit, graph)

    properties = set(PROPERTIES) - claim.waived
    if board.total is None:
        properties -= {"balanced"}
    if "parsimonious" not in properties:
        properties -= {"balanced", "silent"}
    if claim.kind != "circuit":
        needed = {"parsimonious", "balanced", "silent"}
        need(properties >= needed, "a game needs parsimony, balance and silence")

    argument = Argument(board, rule, claim, lines)
    argument.merge_signals()
    argument.no_other_layout()
    argument.layouts_exist()
    named_cells = argument.named_cells()
    peek_cells = []
    if "silent" in properties:
        peek_cells = argument.peek_cells()
        argument.silence({cell for cell, _, _, _ in peek_cells})
    if board.total is not None:
        argument.total(board.total)
    lines.take("end")
    need(lines.file.is_over(), "more lines follow `end`")
    return Findings(claim, properties, named_cells, peek_cells)


# ============================================================================================================
# PRINTING
# ============================================================================================================


RING = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
LONGEST_TABLE = 40


def steps_text(steps: Iterable[Cell]) -> str:
    return " ".join(map(at, steps)) or "none"


def board_sentences(board: Board, rule: Rule) -> Iterator[str]:
    opening = f"This is proved of the {board.width}x{board.height} board"
    if isinstance(rule, TableRule):
        yield f"{opening} under the rule in rule.txt, which is as follows."
        yield from rule_sentences(board, rule)
    elif board.grid_name in GRIDS:
        yield f"{opening} on the {board.grid_name} grid, under the plain rule."
    else:
        yield f"{opening} on the grid with the steps below, under the plain rule."
        yield f"The grid repeats after {rule.columns}x{rule.rows} cells."
        for cell, steps in rule.steps.items():
            yield f"The neighbours of cell {at(cell)} lie at the steps {steps_text(steps)}."


def rule_sentences(board: Board, rule: TableRule) -> Iterator[str]:
    """The rule in words that come from its tables alone."""
    yield f"The files call it {board.rule_name}, on the {board.grid_name} grid. Those names are not checked."
    yield f"It repeats after {rule.columns}x{rule.rows} cells. A step is dx,dy."
    cells_with: dict[CellRule, list[Cell]] = defaultdict(list)
    for cell, table in rule.tables.items():
        cells_with[table].append(cell)
    for table, cells in cells_with.items():
        yield f"At the cells {steps_text(cells)} of that period:"
        shown = [f"may show {' or '.join(sorted(clues)) or 'nothing'}" for clues in table.shown]
        yield from table_lines("a safe cell", table.sees, shown)
        for ban in table.bans:
            subject = "a pattern"
            if ban.inside:
                subject += f", if ({steps_text(ban.inside)}) are on the board"
            if ban.outside:
                subject += f", if ({steps_text(ban.outside)}) are off the board"
            patterns = range(2 ** len(ban.steps))
            verdicts = ["" if ban.allowed >> pattern & 1 else "is forbidden" for pattern in patterns]
            yield from table_lines(subject, ban.steps, verdicts)


def table_lines(subject: str, steps: Sequence[Cell], values: list[str]) -> Iterator[str]:
    """A table in words, given a value for each pattern. An empty value is left out."""
    measure, keys = shortest_description(steps, values)
    yield f"  {subject}, by {measure},"
    keys_with: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for key, value in zip(keys, values, strict=True):
        if value:
            keys_with[value].add(key)
    is_long = sum(map(len, keys_with.values())) > LONGEST_TABLE
    for value in sorted(keys_with, key=lambda value: min(keys_with[value])):
        texts = [",".join(map(str, key)) or "none" for key in sorted(keys_with[value])]
        if is_long and len(texts) > 2:
            texts[2:] = [f"{len(texts) - 2} more (see rule.txt)"]
        yield f"    {value} at {' or '.join(texts)}"


def shortest_description(steps: Sequence[Cell], values: list[str]) -> tuple[str, list[tuple[int, ...]]]:
    """A measure of the patterns that decides their values: its name, and what it gives for each pattern."""
    patterns = range(len(values))
    groups = interchangeable(len(steps), values)
    if len(groups) > 2 and set(steps) == set(RING):
        runs = [run_lengths([pattern >> steps.index(step) & 1 for step in RING]) for pattern in patterns]
        if len(set(zip(runs, values, strict=True))) == len(set(runs)):
            return "the lengths of the runs of mines in the ring of 8 round it", runs
    places = [f"on ({steps_text(steps[index] for index in group)})" for group in groups]
    counts = [tuple(sum(pattern >> index & 1 for index in group) for group in groups) for pattern in patterns]
    return f"the number of mines {' and '.join(places) or 'on no cell'}", counts


def interchangeable(size: int, values: list[str]) -> list[list[int]]:
    """A table's cells, in groups within which only the number of mines matters."""

    def can_swap(first: int, second: int) -> bool:
        both = 1 << first | 1 << second
        just_first = [pattern for pattern in range(2**size) if pattern & both == 1 << first]
        return all(values[pattern] == values[pattern ^ both] for pattern in just_first)

    groups: list[list[int]] = []
    for index in range(size):
        for group in groups:
            if can_swap(group[0], index):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def run_lengths(ring: list[int]) -> tuple[int, ...]:
    """The sorted lengths of the runs of 1s in a ring."""
    start = ring.index(0) if 0 in ring else 0
    digits = "".join(map(str, ring[start:] + ring[:start]))
    return tuple(sorted(len(run) for run in digits.split("0") if run))


def signal_name(circuit: Circuit, side: str, index: int) -> str:
    """An input or output by its number, and by its name too if that is one plain word."""
    name = circuit.names.get(f"{side[0]}{index}", "")
    if re.fullmatch(r"[\w.\[\]]{1,40}", name, re.ASCII):
        return f"{side} {index} ({name})"
    return f"{side} {index}"


def claim_sentences(circuit: Circuit, claim: Claim) -> Iterator[str]:
    """Which assignments are allowed."""
    for index, value in claim.fixed_inputs.items():
        yield f"The circuit's {signal_name(circuit, 'input', index)} is fixed at {value}."
    if claim.kind != "circuit":
        yield f"f is the circuit's {signal_name(circuit, 'output', claim.played)}."
    if claim.kind == "pspace":
        yield f"The {claim.graph.wires} free wires are the choices, the shares and a coin."
        yield "An assignment is allowed if the number behind each chance a/b is below b."
        return
    free_inputs = len(circuit.inputs) - len(claim.fixed_inputs)
    yield f"The free wires are the circuit's {free_inputs} inputs that are not fixed."
    if claim.kind == "solvable":
        yield "One more wire is s, and (f and s) guards a peek at each wire."
    for index, value in claim.tied_outputs:
        yield f"An allowed assignment must give {signal_name(circuit, 'output', index)} = {value}."
    yield "Nothing else is required." if claim.tied_outputs else "Every assignment is allowed."


def property_sentences(rule: Rule, properties: set[str]) -> Iterator[str]:
    conditions = "the numbers" if isinstance(rule, PlainRule) else "the clues and the rule"
    flags = "" if "self-evident" in properties else ", with the flags given"
    two_clues = "show two numbers" if isinstance(rule, PlainRule) else "have two sets of clues"
    meanings = {
        "parsimonious": "Parsimonious: no assignment has a second layout.",
        "balanced": f"Balanced: every layout has the header's total{flags}.",
        "self-evident": f"Self-evident: {conditions} force every flag.",
        "silent": f"Silent: no covered cell can {two_clues}, unless it is listed below as showing a signal.",
    }
    yield f"A layout is a set of mines that fits {conditions}{flags}. No mine total is assumed."
    yield "Each allowed assignment of the free wires has a layout, and each layout comes from one."
    for name in PROPERTIES:
        yield meanings[name] if name in properties else f"NOT claimed: {name}."


def cell_sentences(circuit: Circuit, findings: Findings) -> Iterator[str]:
    claim = findings.claim
    for side, index, cell in findings.named_cells:
        yield f"Cell {at(cell)} is a mine exactly when {signal_name(circuit, side, index)} is 1."
    if not any(side == "output" for side, _, _ in findings.named_cells):
        if claim.kind == "circuit" and not claim.tied_outputs:
            yield "No output is named or required, so this ties the board to no function of the circuit."
        else:
            yield "No cell is named for an output."
    names = {signal: signal_name(circuit, "output", index) for index, signal in enumerate(claim.outputs)}
    names |= {signal: signal_name(circuit, "input", index) for index, signal in claim.inputs.items()}
    for cell, guard, value, shown in findings.peek_cells:
        guard_name = names.get(guard, f"signal {guard}")
        shown_name = names.get(shown, f"signal {shown}")
        when_safe = f"exactly when {guard_name} is {value}"
        yield f"Cell {at(cell)} is safe {when_safe}, and then shows just {shown_name}."


def quantifier_text(circuit: Circuit, variable: int | str, chance: tuple[int, int] | None) -> str:
    name = variable if isinstance(variable, str) else signal_name(circuit, "input", variable)
    return f"exists {name}" if chance is None else f"random {chance[0]}/{chance[1]} {name}"


def game_sentences(circuit: Circuit, claim: Claim) -> Iterator[str]:
    if claim.kind == "circuit":
        return
    yield "The rest follows from that on paper, by the opening comment of check.py, and no code checks it."
    if claim.kind == "pp":
        yield "Best play wins max(Pr[f = 0], Pr[f = 1])."
    elif claim.kind == "solvable":
        yield "The game can be won without a guess exactly when f is 1 for no assignment."
    else:
        variables = {variable for variable, _ in claim.prefix}
        formula = "f"
        if "t" in variables:
            formula = "f = t"
        elif "s" in variables:
            formula = "(f if s, else any random variable)"
        prefix = "; ".join(quantifier_text(circuit, variable, chance) for variable, chance in claim.prefix)
        choices = sum(chance is None for _, chance in claim.prefix)
        yield f"Let v be the highest chance of {formula} under the prefix: {prefix}."
        yield f"Best play wins 2^-{choices} * (1 + v)/2."


def report(board: Board, rule: Rule, circuit: Circuit, findings: Findings) -> str:
    sentences = [
        *board_sentences(board, rule),
        *claim_sentences(circuit, findings.claim),
        *property_sentences(rule, findings.properties),
        *cell_sentences(circuit, findings),
        "Only what is listed above is checked.",
        *game_sentences(circuit, findings.claim),
    ]
    return "\n".join(sentences)


# ============================================================================================================
# All three together
# ============================================================================================================


def rule_of(grid_name: str, rule_name: str | None, files: Mapping[str, bytes]) -> Rule:
    if rule_name is not None:
        with TextFile(files, "rule.txt") as file:
            return TableRule(read_rule(file, rule_name))
    if grid_name in GRIDS:
        return PlainRule(GRIDS[grid_name])
    with TextFile(files, "board.grid") as file:
        return PlainRule(read_grid(file))


def judge(
    files: Mapping[str, bytes], on_line: Callable[[int, int], None] = lambda taken, lines: None
) -> tuple[bool, str]:
    """Whether files with these names and contents prove their claim, and what they prove or where they fail.

    `on_line` is told how many of how many lines of the certificate have been taken.
    """
    try:
        with TextFile(files, "board.mine") as file:
            board = read_board(file)
        rule = rule_of(board.grid_name, board.rule_name, files)
        with TextFile(files, "circuit.aag") as file:
            circuit = read_circuit(file)
        with TextFile(files, "certificate.txt") as file:
            findings = check(board, rule, circuit, Certificate(file, rule.version, on_line))
    except Rejection as rejection:
        place = f"{rejection.file}, line {rejection.line}" if rejection.line else rejection.file
        return False, f"Rejected: {place}: {rejection.cause}."
    return True, report(board, rule, circuit, findings)


def verdict(folder: Path) -> tuple[bool, str]:
    """The same for the files in a folder."""
    files = {}
    for name in FILES:
        try:
            files[name] = (folder / name).read_bytes()
        except FileNotFoundError:
            continue
        except OSError as error:
            return False, f"Rejected: {name}: it cannot be read ({error.strerror})."
    return judge(files)


if __name__ == "__main__":
    is_proved, text = verdict(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
    print(text)
    sys.exit(0 if is_proved else 1)
