"""DIMACS CNF, with XOR clauses and the quantifier lines of QDIMACS (`e`, `a`) and SDIMACS (`r`)."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import OUTPUT, quantified
from minesmith.circuits.readers.foreign import DIMACS_RELATIVES
from minesmith.support.errors import InputError
from minesmith.support.foreign import refuse_foreign
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import probability, whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import line_starting, numbered_lines, quoted, suffix_of

_KINDS = {"e": "exists", "a": "forall", "r": "random"}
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
    reader = _DimacsReader(name)
    before_header = bool(line_starting(_HEADER.pattern, text))
    last_line = 0
    for last_line, line in _content(text, name):
        if not before_header:
            reader.read_line(last_line, line)
        elif _HEADER.match(line):
            reader.read_header(last_line, line)
            before_header = False
        else:
            reader.read_above_header(last_line, line)
    if not last_line or before_header:
        raise InputError("no `p cnf` line and no clause", name, 1)
    circuit = reader.finish(last_line)
    if reader.is_quantified or suffix_of(name) in (".qdimacs", ".sdimacs"):
        return quantified(circuit, reader.prefix)
    return circuit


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


class _DimacsReader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.header_line: int | None = None
        self.declared_variables = self.declared_clauses = 0
        self.highest = self.literal_count = self.zero_count = 0
        self.is_quantified = False
        self.prefix: dict[str, Quantifier] = {}
        # The kind and probability of the quantifier block that no 0 has ended yet.
        self.block: tuple[Any, Fraction] | None = None
        self.rows: list[list[int]] = []

    def read_above_header(self, number: int, line: str) -> None:
        """Pass over a title. XOR clauses are read, since some tools put them on top."""
        if _BODY.fullmatch(line) and line.split()[-1] == "0":
            if not _XOR_START.match(line):
                raise InputError("a clause or quantifier stands before the `p cnf` line", self.name, number)
            self.read_line(number, line)

    def read_header(self, number: int, line: str) -> None:
        words = line.lower().split()
        if words[1] != "cnf" or len(words) != 4:
            raise InputError(f"expected `p cnf VARIABLES CLAUSES`, found {quoted(line)}", self.name, number)
        self.header_line = number
        self.declared_variables = whole_number(words[2], self.name, number)
        self.declared_clauses = whole_number(words[3], self.name, number)
        check_limit(self.declared_variables, MAX_VARIABLES, "variables", self.name, number)
        check_limit(self.declared_clauses, MAX_GATES, "clauses", self.name, number)

    def read_line(self, number: int, line: str) -> None:
        if _HEADER.match(line):
            raise InputError("a second `p` line", self.name, number)
        xor = _XOR_START.match(line)
        words = line[xor.end() if xor else 0 :].split(maxsplit=2 * MAX_GATES)
        check_limit(len(words), 2 * MAX_GATES, "numbers in a line", self.name, number)
        if words[0].lower() in _KINDS:
            words = self.open_block(number, words)
        literals = self.literals(number, words)
        if xor:
            if self.block is not None or 0 in literals[:-1]:
                raise InputError(
                    "an XOR clause needs a line of its own, after a closing 0", self.name, number
                )
            literals.insert(0, _XOR)
        if self.block is not None:
            literals = self.quantify(number, literals, *self.block)
        if literals:
            self.rows.append(literals)
            zeros = literals.count(0)
            self.zero_count += zeros
            self.literal_count += len(literals) - zeros - bool(xor)
            check_limit(self.literal_count, MAX_GATES, "literals", self.name, number)
            check_limit(self.zero_count, MAX_GATES, "clauses", self.name, number)

    def open_block(self, number: int, words: list[str]) -> list[str]:
        if self.rows:
            raise InputError("a quantifier stands after the first clause", self.name, number)
        kind = _KINDS[words.pop(0).lower()]
        chance = Fraction(1, 2)
        if kind == "random":
            chance = probability(words.pop(0) if words else "", self.name, number)
        self.block = kind, chance
        self.is_quantified = True
        return words

    def literals(self, number: int, words: list[str]) -> list[int]:
        literals = []
        for word in words:
            digits = word[1:] if word[0] in "-+" else word
            if not digits.isdecimal():
                raise InputError(f"expected a literal or 0, found {quoted(word)}", self.name, number)
            variable = whole_number(digits, self.name, number)
            if variable > self.highest:
                check_limit(variable, MAX_VARIABLES, "variables", self.name, number)
                self.highest = variable
            literals.append(-variable if word[0] == "-" else variable)
        return literals

    def quantify(self, number: int, literals: list[int], kind: Any, chance: Fraction) -> list[int]:
        """Add variables to the open block. Returns what follows its 0."""
        for index, literal in enumerate(literals):
            if literal == 0:
                self.block = None
                return literals[index + 1 :]
            if literal < 0 or str(literal) in self.prefix:
                fault = "is quantified twice" if literal > 0 else "is negated"
                cause = f"variable {abs(literal)} {fault}; each quantifier line must end in 0"
                raise InputError(cause, self.name, number)
            self.prefix[str(literal)] = Quantifier(kind, str(literal), chance)
        return []

    def finish(self, last_line: int) -> Circuit:
        clauses = self.clauses(last_line)
        if any(_XOR in clause[1:] for clause in clauses):
            raise InputError("a clause before an XOR clause has no closing 0", self.name, last_line)
        if self.header_line is None:
            warn(f"no `p cnf` line: taking {self.highest} variables", self.name, 1)
        else:
            if self.highest > self.declared_variables:
                cause = f"the header gives {self.declared_variables} variables, but {self.highest} is used"
                warn(cause, self.name, self.header_line)
            # Tools differ on whether the header counts XOR clauses.
            if self.declared_clauses not in (len(clauses), sum(_XOR not in clause for clause in clauses)):
                cause = f"the header gives {self.declared_clauses} clauses, but there are {len(clauses)}"
                doubt = ": is the file truncated?" if len(clauses) < self.declared_clauses else ""
                warn(cause + doubt, self.name, self.header_line)
        builder = Builder(map(str, range(1, max(self.highest, self.declared_variables) + 1)))
        result = builder.all_of(_clause_literal(builder, clause) for clause in clauses)
        return builder.build([(OUTPUT, result)])

    def clauses(self, last_line: int) -> list[list[int]]:
        """The clauses, which zeros end. A missing 0 is supplied only where the header's count confirms it."""
        *clauses, unfinished = _split_at_zeros([literal for row in self.rows for literal in row])
        if self.block is not None:
            raise InputError("the file is truncated: a quantifier line has no 0", self.name, last_line)
        missing = self.declared_clauses - len(clauses)
        if missing > 0 and missing == sum(row[-1] != 0 for row in self.rows):
            warn("a line lacks its closing 0: taking line ends as ends of clauses", self.name, last_line)
            rows = (row if row[-1] == 0 else [*row, 0] for row in self.rows)
            return _split_at_zeros([literal for row in rows for literal in row])[:-1]
        if unfinished and missing == 1:
            warn("the last clause lacks its closing 0", self.name, last_line)
            return [*clauses, unfinished]
        if unfinished:
            raise InputError("the last clause has no closing 0: is the file truncated?", self.name, last_line)
        if missing > 0 and not clauses:
            cause = f"the file is truncated: the header gives {missing} clauses, but there is none"
            raise InputError(cause, self.name, last_line)
        if self.header_line and missing == -1 and clauses[-1] == []:
            cause = "a lone 0 beyond the header's count: remove it, or count it as an empty clause"
            raise InputError(cause, self.name, last_line)
        return clauses


def _clause_literal(builder: Builder, clause: list[int]) -> int:
    literals = [2 * abs(literal) + (literal < 0) for literal in clause if literal != _XOR]
    return builder.parity_of(literals) if _XOR in clause else builder.any_of(literals)


def _split_at_zeros(literals: list[int]) -> list[list[int]]:
    clauses: list[list[int]] = [[]]
    for literal in literals:
        if literal:
            clauses[-1].append(literal)
        else:
            clauses.append([])
    return clauses
