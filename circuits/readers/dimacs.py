"""DIMACS CNF, with XOR clauses and the quantifier lines of QDIMACS (`e`, `a`) and SDIMACS (`r`)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import OUTPUT, quantified
from minesmith.circuits.readers.foreign import DIMACS_RELATIVES
from minesmith.support.errors import InputError, errors_at
from minesmith.support.foreign import refuse_foreign
from minesmith.support.limits import MAX_DIGITS, MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import probability, whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import line_starting, numbered_lines, quoted, suffix_of

_KINDS: dict[str, Any] = {"e": "exists", "a": "forall", "r": "random"}
# Numbers, perhaps after a letter or a group's number: some dialect's clause, and so never a title.
_BODY = re.compile(r"(r\s+\S+\s|[a-z]\s*|\{\d+\})?[-+0-9\s]*[0-9]", re.IGNORECASE)
_XOR_START = re.compile(r"x\s*(?=[-+0-9])", re.IGNORECASE)
_HEADER = re.compile(r"p[ \t]+\w*(cnf|dnf|knf|xnf|sat\w*|edge)\b", re.IGNORECASE)
_COMMENT = re.compile(r"#|//|\bc\b", re.IGNORECASE)
# Lines that tell a model counter to project or to weigh, in the dialects of the field's counters.
_COUNTING_LINE = re.compile(
    r"(c\s*p\s+(?:show|weight)|c\s*(?:ind|show|max|weights?|w)|vp|w)\s+[-+.0-9][-+./0-9e\s]*$", re.IGNORECASE
)
# Stands first in an XOR clause. No literal is so large.
_XOR = MAX_VARIABLES + 1


def parse_dimacs(text: str, name: str = "<dimacs>") -> Circuit | Formula:
    """A CNF as a circuit with inputs "1" to "n", or as a formula if it or its name is quantified.

    >>> parse_dimacs("p cnf 2 1\\n1 -2 0")({"1": 0, "2": 1})
    {'f': 0}
    """
    if not line_starting(r"p[ \t]+cnf\s", text):
        refuse_foreign(DIMACS_RELATIVES, text, name)
    cnf = _DimacsReading(name, awaits_header=bool(line_starting(_HEADER.pattern, text)))
    for number, line in _content(text, name):
        cnf.line = number
        with errors_at(name, number):
            cnf.read(line)
    if not cnf.line or cnf.awaits_header:
        raise InputError("no `p cnf` line and no clause", name, 1)
    with errors_at(name, cnf.line):
        clauses = cnf.clauses(last_line_is_whole=text.count("\n") >= cnf.line)
        cnf.check_header(clauses)
    builder = Builder(map(str, range(1, max(cnf.highest, cnf.declared_variables) + 1)))
    circuit = builder.build([(OUTPUT, builder.all_of(_literal(builder, clause) for clause in clauses))])
    is_quantified = cnf.is_quantified or suffix_of(name) in (".qdimacs", ".sdimacs")
    return quantified(circuit, cnf.prefix) if is_quantified else circuit


def _content(text: str, name: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without comments, up to the `%` that ends SATLIB's files."""
    begun = False
    warned = set()
    for number, line in numbered_lines(text):
        line = line.strip()
        if line == "%" and begun:
            break
        if counting := _COUNTING_LINE.match(line):
            if (keyword := " ".join(counting[1].split())) not in warned:
                warned.add(keyword)
                warn(f"ignoring `{keyword}`: the count is neither projected nor weighted", name, number)
        elif line[0] not in "cC%" and (line := _COMMENT.split(line, maxsplit=1)[0].rstrip()):
            yield number, line
            begun = begun or bool(_HEADER.match(line) or _BODY.fullmatch(line))


@dataclass
class _DimacsReading:
    """What has been read of a file, up to `line`."""

    name: str
    awaits_header: bool
    line: int = 0
    header_line: int = 0
    declared_variables: int = 0
    declared_clauses: int = 0
    highest: int = 0
    literal_count: int = 0
    zero_count: int = 0
    is_quantified: bool = False
    prefix: dict[str, Quantifier] = field(default_factory=dict)
    # The quantifier of the block that no 0 has ended yet.
    block: Quantifier | None = None
    # The clauses' numbers, line by line.
    rows: list[list[int]] = field(default_factory=list)

    def read(self, line: str) -> None:
        if _HEADER.match(line):
            self.read_header(line)
        elif not self.awaits_header:
            self.read_numbers(line)
        elif _BODY.fullmatch(line) and line.split()[-1] == "0":
            # Some tools put XOR clauses on top. Any other line there is a title.
            if not _XOR_START.match(line):
                raise InputError("a clause or quantifier stands before the `p cnf` line")
            self.read_numbers(line)

    def read_header(self, line: str) -> None:
        if not self.awaits_header:
            raise InputError("a second `p` line")
        words = line.lower().split()
        if words[1] != "cnf" or len(words) != 4:
            raise InputError(f"expected `p cnf VARIABLES CLAUSES`, found {quoted(line)}")
        self.header_line = self.line
        self.awaits_header = False
        self.declared_variables, self.declared_clauses = map(whole_number, words[2:])
        check_limit(self.declared_variables, MAX_VARIABLES, "variables")
        check_limit(self.declared_clauses, MAX_GATES, "clauses")

    def read_numbers(self, line: str) -> None:
        xor = _XOR_START.match(line)
        words = line[xor.end() if xor else 0 :].split(maxsplit=2 * MAX_GATES)
        check_limit(len(words), 2 * MAX_GATES, "numbers in a line")
        if kind := _KINDS.get(words[0].lower()):
            if self.rows:
                raise InputError("a quantifier stands after the first clause")
            del words[0]
            chance = Fraction(1, 2)
            if kind == "random":
                chance = probability(words.pop(0) if words else "")
            self.block = Quantifier(kind, "", chance)
            self.is_quantified = True
        numbers = [_number(word) for word in words]
        self.highest = max(self.highest, 0, *map(abs, numbers))
        check_limit(self.highest, MAX_VARIABLES, "variables")
        if xor and (self.block or 0 in numbers[:-1]):
            raise InputError("an XOR clause needs a line of its own, after a closing 0")
        if numbers := self.after_block(numbers):
            self.rows.append([_XOR, *numbers] if xor else numbers)
            self.zero_count += numbers.count(0)
            self.literal_count += len(numbers) - numbers.count(0)
            check_limit(self.literal_count, MAX_GATES, "literals")
            check_limit(self.zero_count, MAX_GATES, "clauses")

    def after_block(self, numbers: list[int]) -> list[int]:
        """Add variables to the open block, if there is one. Returns what follows its 0."""
        rest = iter(numbers)
        while self.block and (literal := next(rest, None)) is not None:
            if literal < 0 or str(literal) in self.prefix:
                fault = "is quantified twice" if literal > 0 else "is negated"
                raise InputError(f"variable {abs(literal)} {fault}; each quantifier line must end in 0")
            if literal:
                self.prefix[str(literal)] = self.block._replace(variable=str(literal))
            else:
                self.block = None
        return list(rest)

    def clauses(self, last_line_is_whole: bool) -> list[list[int]]:
        """The clauses, which zeros end. A missing 0 is supplied only where the header's count confirms it."""
        *clauses, unfinished = _split_at_zeros(self.rows)
        missing = self.declared_clauses - len(clauses)
        if self.block:
            raise InputError("the file is truncated: a quantifier line has no 0")
        open_lines = sum(row[-1] != 0 for row in self.rows)
        # A 0 on a line of its own shows that the writer lets clauses span lines.
        by_lines = 0 < missing == open_lines and [0] not in self.rows
        if unfinished and not (last_line_is_whole and (by_lines or missing == 1)):
            raise InputError("the last clause has no closing 0: is the file truncated? If not, add it")
        if by_lines:
            warn("a line lacks its closing 0: taking line ends as ends of clauses", self.name, self.line)
            closed = (row if row[-1] == 0 else [*row, 0] for row in self.rows)
            clauses = _split_at_zeros(closed)[:-1]
        elif unfinished:
            warn("the last clause lacks its closing 0", self.name, self.line)
            clauses.append(unfinished)
        elif self.header_line and missing == -1 and clauses[-1] == []:
            raise InputError("a lone 0 beyond the header's count: remove it, or count it as an empty clause")
        if any(_XOR in clause[1:] for clause in clauses):
            raise InputError("a clause before an XOR clause has no closing 0")
        return clauses

    def check_header(self, clauses: list[list[int]]) -> None:
        if not self.header_line:
            warn(f"no `p cnf` line: taking {self.highest} variables", self.name, 1)
            return
        # Tools differ on whether the header counts XOR clauses.
        ordinary = sum(_XOR not in clause for clause in clauses)
        counts = f"the header gives {self.declared_clauses} clauses, but there are {len(clauses)}"
        if ordinary < self.declared_clauses != len(clauses):
            raise InputError(f"{counts}: is the file truncated? If it is whole, correct the header")
        if self.highest > self.declared_variables:
            cause = f"the header gives {self.declared_variables} variables, but {self.highest} is used"
            warn(cause, self.name, self.header_line)
        if self.declared_clauses < ordinary:
            warn(counts, self.name, self.header_line)


def _number(word: str) -> int:
    digits = word[1:] if word[0] in "-+" else word
    if not digits.isdecimal():
        raise InputError(f"expected a literal or 0, found {quoted(word)}")
    check_limit(len(digits), MAX_DIGITS, "digits in a number")
    return int(word)


def _literal(builder: Builder, clause: list[int]) -> int:
    literals = [2 * abs(literal) + (literal < 0) for literal in clause if literal != _XOR]
    return builder.parity_of(literals) if _XOR in clause else builder.any_of(literals)


def _split_at_zeros(rows: Iterable[list[int]]) -> list[list[int]]:
    clauses: list[list[int]] = [[]]
    for literal in (number for row in rows for number in row):
        if literal:
            clauses[-1].append(literal)
        else:
            clauses.append([])
    return clauses
