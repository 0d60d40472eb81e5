"""Verilog's expressions, bit by bit, with its rules for widths."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.readers.hierarchy import ONE, ZERO, Module
from minesmith.circuits.readers.infix import Grammar, Token, postfix
from minesmith.circuits.readers.netlist import PRIMITIVES, UNKNOWN, Net
from minesmith.circuits.readers.verilog_tokens import Tokens, behavioural, is_name
from minesmith.support.limits import MAX_DIGITS, MAX_VARIABLES, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.reading import quoted

_GATES = {"&": "and", "|": "or", "^": "xor", "~&": "nand", "~|": "nor", "~^": "xnor", "^~": "xnor"}
_COMPARISONS = {"==": "nor", "===": "nor", "!=": "or", "!==": "or"}
_GRAMMAR = Grammar(
    binary={
        "?": 1,
        "||": 2,
        "&&": 3,
        "|": 4,
        "^": 5,
        "~^": 5,
        "^~": 5,
        "&": 6,
        **dict.fromkeys(_COMPARISONS, 7),
    },
    prefix=frozenset({"~", "!", *_GATES}),
    rightwards=frozenset("?"),
    brackets={"(": ")", "{": "}", "repeat": "}", "?": ":"},
)
_ARITHMETIC = frozenset({"+", "-", "*", "/", "%", "<", ">", "<=", ">=", "<<", ">>", "`"})
_CONSTANT = re.compile(r"(?:([0-9]*)'([bodh]))?([0-9a-fxz?]+)")
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16, None: 10}
_UNSIZED_BITS = 32


class Value(NamedTuple):
    """An expression's bits from the lowest, and the bit that widens it: ones for `~a`, else zeros."""

    bits: Sequence[Net]
    fill: Net = ZERO

    def sized(self, width: int) -> list[Net]:
        return [*self.bits[:width], *[self.fill] * (width - len(self.bits))]


class Scope:
    """One module's signals, and the gates that its expressions need."""

    def __init__(self, tokens: Tokens, module: Module) -> None:
        self.tokens = tokens
        self.module = module
        # Each name's declared (highest, lowest) indices, or None if it is one bit.
        self.ranges: dict[str, tuple[int, int] | None] = {}
        # The signal to which each bit in use belongs.
        self._owners: dict[str, str] = {}

    def declare(self, name: Token, span: tuple[int, int] | None) -> None:
        if self.ranges.setdefault(name.text, span) != span:
            raise name.error(f"{quoted(name.text)} has two widths; a vector is declared before its first use")
        if span:
            check_limit(abs(span[0] - span[1]) + 1, MAX_VARIABLES, "bits in a vector", name.file, name.line)

    def bits(self, name: Token, chosen: tuple[int, int] | None = None) -> list[str]:
        span = self.ranges.setdefault(name.text, None)
        if span is None:
            if chosen:
                raise name.error(f"{quoted(name.text)} is not declared as a vector")
            return [self._claim(name.text, name)]
        high, low = chosen or span
        step = 1 if span[0] >= span[1] else -1
        if not all(min(span) <= index <= max(span) for index in (high, low)) or (high - low) * step < 0:
            raise name.error(f"{quoted(name.text)} is declared [{span[0]}:{span[1]}], which has no such part")
        return [self._claim(f"{name.text}[{index}]", name) for index in range(low, high + step, step)]

    def _claim(self, bit: str, name: Token) -> str:
        """A bit's name, unless an escaped `\\a[0]` and bit 0 of a vector `a` would share it."""
        if self._owners.setdefault(bit, name.text) != name.text:
            raise name.error(f"{quoted(bit)} names both an escaped signal and a bit of a vector: rename one")
        return bit

    def target(self) -> Sequence[Net]:
        """The bits of an expression that is to be driven."""
        start = self.tokens.peek()
        return self.drivable(self.expression(), start)

    def drivable(self, value: Value, start: Token) -> Sequence[Net]:
        if not all(isinstance(bit, str) for bit in value.bits):
            raise start.error("only a named signal can be driven")
        return value.bits

    def expression(self) -> Value:
        """Read up to a comma, semicolon, `=` or closing bracket that is not the expression's own."""
        # Nearly every operand in a netlist is a bare name.
        if is_name(self.tokens.peek()) and self.tokens.peek(1).kind in (",", ")", ";", "="):
            return Value(self.bits(self.tokens.take()))
        tokens = list(self._infix())
        if self.tokens.peek().kind == "end":
            self.tokens.take()
        stack: list[Value] = []
        for token, arity in postfix(tokens, self.tokens.peek(), _GRAMMAR):
            if arity:
                stack[-arity:] = [self._apply(token, stack[-arity:])]
            else:
                stack.append(token.value)
        return stack[0]

    def _infix(self) -> Iterator[Token]:
        tokens, depth = self.tokens, 0
        while tokens.peek().kind not in (";", "=", "end") and (depth or tokens.peek().kind not in (",", ")")):
            token = tokens.take()
            depth += (token.kind in ("(", "{")) - (token.kind in (")", "}"))
            if token.kind in _ARITHMETIC or (is_name(token) and tokens.peek().kind == "("):
                raise behavioural(token)
            if is_name(token):
                token = token._replace(kind="value", value=Value(self.bits(token, tokens.index_range())))
            elif token.kind == "number":
                token = token._replace(kind="value", value=_constant(token))
            elif token.kind == "{" and tokens.peek().text.isdecimal() and tokens.peek(1).kind == "{":
                token = token._replace(
                    kind="repeat", value=whole_number(tokens.take().text, token.file, token.line)
                )
            yield token

    def _apply(self, token: Token, operands: list[Value]) -> Value:
        kind = token.kind
        if kind in ("{", "repeat"):
            copies = token.value if kind == "repeat" else 1
            width = copies * sum(len(operand.bits) for operand in operands)
            check_limit(width, MAX_VARIABLES, "bits in a vector", token.file, token.line)
            if not width:
                raise token.error("a replication needs at least one copy")
            return Value([bit for operand in reversed(operands) for bit in operand.bits] * copies)
        if kind == "~":
            return self._bitwise("not", operands, token)
        if len(operands) == 1:
            return Value([self._gate(_GATES.get(kind, "nor"), operands[0].bits, token)])
        if kind in _GATES:
            return self._bitwise(_GATES[kind], operands, token)
        if kind in _COMPARISONS:
            return Value([self._gate(_COMPARISONS[kind], self._bitwise("xor", operands, token).bits, token)])
        if kind == "?":
            select = self._gate("or", operands[0].bits, token)
            return self._bitwise("mux", [Value((), select), operands[2], operands[1]], token)
        truths = [self._gate("or", operand.bits, token) for operand in operands]
        return Value([self._gate(_GATES[kind[0]], truths, token)])

    def _bitwise(self, gate: str, operands: list[Value], token: Token) -> Value:
        width = max(len(operand.bits) for operand in operands)
        columns = zip(*(operand.sized(width + 1) for operand in operands), strict=True)
        *bits, fill = (self._gate(gate, column, token) for column in columns)
        return Value(bits, fill)

    def _gate(self, gate: str, operands: Sequence[Net], token: Token) -> Net:
        logic = PRIMITIVES[gate].logic
        if all(operand in (ZERO, ONE) for operand in operands):
            return logic(Builder(()), [int(operand == ONE) for operand in operands])
        net = len(self.module.drivers)
        self.module.drive(net, logic, operands, token.line)
        return net


def _constant(token: Token) -> Value:
    """The bits of a number such as `4'b10x1`. An x or z bit is an undriven net."""
    text = re.sub(r"[\s_]", "", token.text.lower())
    check_limit(len(text), MAX_DIGITS, "digits in a number", token.file, token.line)
    match = _CONSTANT.fullmatch(text)
    base = _BASES[match[2]] if match else 0
    known = re.sub("[xz?]", "0", match[3]) if match else ""
    if not match or any(int(digit, 16) >= base for digit in known) or (match[1] and not int(match[1])):
        raise token.error(f"{quoted(token.text)} is not an unsigned constant such as 1'b0")
    number = int(known, base)
    width = int(match[1]) if match[1] else max(_UNSIZED_BITS, number.bit_length())
    check_limit(width, MAX_VARIABLES, "bits in a vector", token.file, token.line)
    digits = match[3][::-1]
    if base == 10 and known != match[3]:
        return Value([UNKNOWN] * width)

    def bit(position: int) -> Net:
        # A leading x fills the whole width.
        if digits[min(position // (base.bit_length() - 1), len(digits) - 1)] in "xz?":
            return UNKNOWN
        return ONE if number >> position & 1 else ZERO

    return Value([bit(position) for position in range(width)])
