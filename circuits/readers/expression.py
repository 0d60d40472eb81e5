"""Expressions such as `a & ~b`, with or without quantifiers in front."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.gates import GATES, with_negations
from minesmith.circuits.readers.parser import Parser, Token
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import probability
from minesmith.support.reading import numbered_lines, plain_lines, quoted

OUTPUT = "f"

# A body of more is past the limit on gates, whatever its prefix.
_MOST_TOKENS = 2 * MAX_GATES + 4 * MAX_VARIABLES
_MOST_TITLE_WORDS = 1000
_SPELLINGS = {
    "~": ("!", "¬", "not"),
    "&": ("&&", "∧", "and"),
    "^": ("⊕", "xor"),
    "|": ("||", "∨", "or"),
    "->": ("=>", "→", "⇒"),
    "<->": ("<=>", "↔", "⇔"),
    "=": ("==",),
    "!=": ("≠",),
    "0": ("false",),
    "1": ("true",),
    "exists": ("∃",),
    "forall": ("∀",),
    **dict.fromkeys(("random", "one(", "(", ")", ",", ";", ":"), ()),
}
_KINDS = {spelling: kind for kind, others in _SPELLINGS.items() for spelling in (kind, *others)}
_QUANTIFIERS = ("exists", "forall", "random")
_WORDS = ("name", "0", "1", "other")
# A word is whatever is not punctuation, because `\w` leaves out the vowel signs of many scripts.
_TOKEN = re.compile(
    r"\#.* | //.* | <[-=]> | [-=]> | && | \|\| | [=!]= | one\s*\("
    r"| [0-9][0-9.]*e[-+][0-9]+ | [0-9]+\s*/\s*[0-9]+"
    r"| [^-\s~!¬&∧^⊕|∨→⇒↔⇔=≠∃∀(),;:<>\#+*'/]+ | \S",
    re.VERBOSE | re.IGNORECASE,
)
_INDICES = re.compile(r"(\[[0-9]{1,20}\]){1,8}$")
_HINTS = {"'": "~x for a complement", "-": "~x for a complement", "+": "| or ^", "*": "&"}


def parse_expression(text: str, name: str = "<expression>") -> Circuit | Formula:
    """The circuit of an expression, or its formula if quantifiers stand in front.

    >>> parse_expression("a & ~b")(a=1, b=0)
    {'f': 1}
    >>> parse_expression("exists y; random 1/3 x: y ^ x").prefix[1]
    Quantifier(kind='random', variable='x', probability=Fraction(1, 3))
    """
    tokens = list(islice(tokens_of(text, name), _MOST_TOKENS + 2))
    check_limit(len(tokens) - 1, _MOST_TOKENS, "names and operators", name)
    if len(tokens) == 1:
        raise InputError("the expression is empty", name, 1)
    builder = Builder(dict.fromkeys(token.text for token in tokens if token.kind == "name"))
    check_limit(len(builder.inputs), MAX_VARIABLES, "variables", name)
    parser = ExpressionParser(tokens, builder)
    prefix = parser.quantifiers()
    check_limit((len(tokens) - 1 - parser.index) // 2, MAX_GATES, "gates", name)
    parser.refuse_strays()
    circuit = builder.build([(OUTPUT, parser.expression("end"))])
    return quantified(circuit, prefix) if prefix else circuit


def quantified(circuit: Circuit, prefix: Mapping[str, Quantifier]) -> Formula:
    """The formula in which every input that the prefix leaves out is an outermost chosen one."""
    free = (Quantifier("exists", name) for name in circuit.inputs if name not in prefix)
    return Formula((*free, *prefix.values()), circuit)


def tokens_of(text: str, name: str) -> Iterator[Token]:
    """The tokens of a text, and one that marks its end. A word is a keyword, a "name" or some "other"."""
    last_line = end = 1
    for number, line in numbered_lines(plain_lines(text)):
        for match in _TOKEN.finditer(line):
            word = match[0]
            if not word.startswith(("#", "//")):
                is_name = word.isidentifier() or _INDICES.sub("", word).isidentifier()
                kind = _KINDS.get("".join(word.lower().split()), "name" if is_name else "other")
                yield Token(kind, word, name, number, match.start() + 1)
                last_line, end = number, match.end() + 1
    yield Token("end", "", name, last_line, end)


def without_title(text: str) -> str:
    """A file's text with its title blanked: lines on top that no expression could start with."""
    title_lines = 0
    for (number, line), _ in pairwise(numbered_lines(text)):
        kinds = [token.kind for token in islice(tokens_of(line, ""), _MOST_TITLE_WORDS)]
        starts_as_prose = kinds[0] in _WORDS and kinds[1] in (*_WORDS, ":")
        if kinds != ["end"] and not (starts_as_prose and ExpressionParser.binary.keys().isdisjoint(kinds)):
            break
        title_lines = number
    return "\n" * title_lines + text.split("\n", title_lines)[-1]


class ExpressionParser(Parser[int]):
    """Builds expressions over a builder's inputs. Their values are its literals."""

    binary = {"<->": 1, "->": 2, "|": 3, "^": 4, "&": 5}
    prefix = ("~",)
    rightwards = ("->",)
    lists = {"one(": ")"}

    def __init__(self, tokens: list[Token], builder: Builder) -> None:
        super().__init__(tokens)
        self.builder = builder

    def quantifiers(self) -> dict[str, Quantifier]:
        """Read the quantifier of each variable, if any stand in front."""
        prefix: dict[str, Quantifier] = {}
        while self.at(*_QUANTIFIERS):
            kind: Any = self.take().kind
            chance = Fraction(1, 2)
            if kind == "random" and self.at("0", "1", "other"):
                token = self.take()
                chance = probability("".join(token.text.split()), token.file, token.line)
            if not self.at("name"):
                raise self.unexpected("a variable to quantify")
            while self.at("name"):
                if (token := self.take()).text in prefix:
                    raise token.error(f"{quoted(token.text)} is quantified twice")
                prefix[token.text] = Quantifier(kind, token.text, chance)
                self.accept(",")
            if not self.accept(";", ":") and not self.at(*_QUANTIFIERS):
                raise self.unexpected("':' between the quantifiers and the formula")
        return prefix

    def refuse_strays(self) -> None:
        """Refuse the first word ahead that no unquantified expression has, with a hint if there is one."""
        for token in self.tokens[self.index :]:
            if token.kind == "other":
                hint = f": write {_HINTS[token.text]}" if token.text in _HINTS else ""
                raise token.error(f"{quoted(token.text)} is not a name, an operator, 0 or 1{hint}")
            if token.kind in _QUANTIFIERS:
                raise token.error("quantifiers go in front, as in 'exists y; forall x: y | x'")

    def operand(self) -> int:
        token = self.take("name", "0", "1", wanted="a signal")
        return self.builder.inputs[token.text] if token.kind == "name" else int(token.kind)

    def apply(self, operator: Token, operands: list[int]) -> int:
        return _LOGIC[operator.kind](self.builder, operands)


def _exactly_one(builder: Builder, literals: Sequence[int]) -> int:
    none, one = TRUE, FALSE
    for literal in literals:
        one = builder.or_(builder.and_(one, literal ^ 1), builder.and_(none, literal))
        none = builder.and_(none, literal ^ 1)
    return one


_LOGIC = {
    "~": GATES["not"],
    "&": GATES["and"],
    "^": GATES["xor"],
    "|": GATES["or"],
    "->": with_negations(GATES["or"], (1, 0)),
    "<->": GATES["xnor"],
    "one(": _exactly_one,
}
