"""Expressions such as `a & ~b`, with or without quantifiers in front."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.infix import Grammar, Token, postfix
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import probability
from minesmith.support.reading import numbered_lines, plain_lines, quoted

OUTPUT = "f"

# A body of more is past the limit on gates, whatever its prefix.
_MOST_TOKENS = 2 * MAX_GATES + 4 * MAX_VARIABLES
_MOST_TITLE_WORDS = 1000
_GRAMMAR = Grammar(
    binary={"<->": 1, "->": 2, "|": 3, "^": 4, "&": 5},
    prefix=frozenset("~"),
    rightwards=frozenset({"->"}),
    brackets={"(": ")", "one(": ")"},
)
_SPELLINGS = {
    "~": ("!", "¬", "not"),
    "&": ("&&", "∧", "and"),
    "^": ("⊕", "xor"),
    "|": ("||", "∨", "or"),
    "->": ("=>", "→", "⇒"),
    "<->": ("<=>", "↔", "⇔"),
    "=": ("==",),
    "!=": ("≠",),
    "exists": ("∃",),
    "forall": ("∀",),
    **dict.fromkeys(("random", "one(", "(", ")", ",", ";", ":"), ()),
}
_KINDS = {spelling: kind for kind, others in _SPELLINGS.items() for spelling in (kind, *others)}
_CONSTANTS = {"0": FALSE, "1": TRUE, "false": FALSE, "true": TRUE}
_QUANTIFIERS = ("exists", "forall", "random")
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
    *tokens, end = islice(tokens_of(text, name), _MOST_TOKENS + 2)
    check_limit(len(tokens), _MOST_TOKENS, "names and operators", name)
    prefix, start = _prefix(tokens, end)
    body = tokens[start:]
    names = dict.fromkeys([*prefix, *(token.text for token in body if is_variable(token))])
    check_limit(len(names), MAX_VARIABLES, "variables", name)
    check_limit(len(body) // 2, MAX_GATES, "gates", name)
    builder = Builder(names)
    circuit = builder.build([(OUTPUT, evaluate(body, end, builder))])
    return quantified(circuit, prefix) if start else circuit


def quantified(circuit: Circuit, prefix: Mapping[str, Quantifier]) -> Formula:
    """The formula in which every input that the prefix leaves out is an outermost chosen one."""
    free = (Quantifier("exists", name) for name in circuit.inputs if name not in prefix)
    return Formula((*free, *prefix.values()), circuit)


def tokens_of(text: str, name: str) -> Iterator[Token]:
    """The tokens of a text, and one more that marks its end."""
    end = Token("end", "", name, 1, 1)
    for number, line in numbered_lines(plain_lines(text)):
        for match in _TOKEN.finditer(line):
            word = match[0]
            if not word.startswith(("#", "//")):
                kind = _KINDS.get("".join(word.lower().split()), "value")
                yield Token(kind, word, name, number, match.start() + 1)
                end = Token("end", "", name, number, match.end() + 1)
    yield end


def without_title(text: str) -> str:
    """A file's text with its title blanked: lines on top that no expression could start with."""
    title_lines = 0
    for (number, line), _ in pairwise(numbered_lines(text)):
        kinds = [token.kind for token in islice(tokens_of(line, ""), _MOST_TITLE_WORDS)]
        starts_as_prose = kinds[:2] in (["value", "value"], ["value", ":"])
        if kinds != ["end"] and not (starts_as_prose and _GRAMMAR.binary.keys().isdisjoint(kinds)):
            break
        title_lines = number
    return "\n" * title_lines + text.split("\n", title_lines)[-1]


def is_variable(token: Token) -> bool:
    word = token.text
    return token.kind == "value" and _INDICES.sub("", word).isidentifier() and word.lower() not in _CONSTANTS


def evaluate(tokens: Sequence[Token], end: Token, builder: Builder) -> int:
    """Build an unquantified expression over the builder's inputs, and return its literal."""
    for token in tokens:
        if token.kind == "value" and not is_variable(token) and token.text.lower() not in _CONSTANTS:
            hint = f": write {_HINTS[token.text]}" if token.text in _HINTS else ""
            raise token.error(f"{quoted(token.text)} is not a name, an operator, 0 or 1{hint}")
        if token.kind in _QUANTIFIERS:
            raise token.error("quantifiers go in front, as in 'exists y; forall x: y | x'")
    stack: list[int] = []
    for token, arity in postfix(tokens, end, _GRAMMAR):
        if arity:
            stack[-arity:] = [_apply(builder, token.kind, stack[-arity:])]
        else:
            stack.append(builder.inputs[token.text] if is_variable(token) else _CONSTANTS[token.text.lower()])
    return stack[0]


def _apply(builder: Builder, operator: str, operands: list[int]) -> int:
    match operator:
        case "~":
            return operands[0] ^ 1
        case "&":
            return builder.and_(*operands)
        case "^":
            return builder.xor(*operands)
        case "|":
            return builder.or_(*operands)
        case "->":
            return builder.or_(operands[0] ^ 1, operands[1])
        case "<->":
            return builder.xor(*operands) ^ 1
    return _exactly_one(builder, operands)


def _exactly_one(builder: Builder, literals: list[int]) -> int:
    none, one = TRUE, FALSE
    for literal in literals:
        one = builder.or_(builder.and_(one, literal ^ 1), builder.and_(none, literal))
        none = builder.and_(none, literal ^ 1)
    return one


def _prefix(tokens: list[Token], end: Token) -> tuple[dict[str, Quantifier], int]:
    """The quantifier of each variable, and the index of the first token after them."""
    prefix: dict[str, Quantifier] = {}
    index = 0

    def at(position: int) -> Token:
        return tokens[position] if position < len(tokens) else end

    while at(index).kind in _QUANTIFIERS:
        kind: Any = at(index).kind
        index += 1
        chance = Fraction(1, 2)
        if kind == "random" and at(index).kind == "value" and not is_variable(at(index)):
            chance = probability("".join(at(index).text.split()), end.file, at(index).line)
            index += 1
        if not is_variable(at(index)):
            raise at(index).unexpected("a variable to quantify")
        while is_variable(token := at(index)):
            if token.text in prefix:
                raise token.error(f"{quoted(token.text)} is quantified twice")
            prefix[token.text] = Quantifier(kind, token.text, chance)
            index += 2 if at(index + 1).kind == "," else 1
        if token.kind in (";", ":"):
            index += 1
        elif token.kind not in _QUANTIFIERS:
            raise token.unexpected("':' between the quantifiers and the formula")
    if not tokens:
        raise InputError("the expression is empty", end.file, 1)
    return prefix, index
