"""Verilog's tokens and expressions, bit by bit, with its rules for widths."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.circuits.readers.gates import GATES
from minesmith.circuits.readers.netlist import UNKNOWN, Net, Netlist, yosys_command
from minesmith.circuits.readers.parser import Parser, Token
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_DIGITS, MAX_VARIABLES, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.reading import quoted

NAMES = ("word", "escaped")
# The first and last index of a vector, or of a part of one.
Span = tuple[int, int]

_TOKEN = re.compile(
    r"""(?P<blank> \n\s* | //[^\n]* | /\*.*?\*/ | \(\*(?!\s*\)).*?\*\)
        | `(?:timescale|default_nettype|(?:end)?celldefine|resetall)[^\n]*)
    | (?P<unclosed> /\* | \(\*(?!\s*\)))
    | (?P<escaped> \\\S+)
    | (?P<number> (?:[0-9][0-9_]*+\s*+)?'\w\s*[\w?]* | [0-9][0-9_.]*)
    | (?P<word> (?:[\w$]|[^\s\x00-\x7f])+)
    | (?P<repeat> \{\s*+[0-9]++(?=\s*\{))
    | (?P<symbol> ~[&|^] | \^~ | && | \|\| | [=!]==? | <[<=] | >[>=] | \S)""",
    re.VERBOSE | re.DOTALL,
)
_CODE = re.compile(r"^[ \t]*(?:module\s+[^\s(;]+\s*(?:[(;#]|/[/*])|/\*|\(\*|`)", re.IGNORECASE | re.MULTILINE)
_BITWISE = {"&": "and", "|": "or", "^": "xor", "~&": "nand", "~|": "nor", "~^": "xnor", "^~": "xnor"}
_COMPARISONS = {"==": "nor", "===": "nor", "!=": "or", "!==": "or"}
_ARITHMETIC = ("+", "-", "*", "/", "%", "<", ">", "<=", ">=", "<<", ">>", "`")
_AFTER_A_VALUE = (",", ")", ";", "=")
_CONSTANT = re.compile(r"(?:([0-9]*)'([bodh]))?([0-9a-fxz?]+)")
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16, None: 10}
_UNSIZED_BITS = 32


class Value(NamedTuple):
    """An expression's bits from the lowest, and the bit that widens it: ones for `~a`, else zeros."""

    bits: Sequence[Net]
    fill: Net = FALSE

    def sized(self, width: int) -> list[Net]:
        return [*self.bits[:width], *[self.fill] * (width - len(self.bits))]


def behavioural(token: Token, what: str | None = None) -> InputError:
    """The error for valid Verilog that is more than gates."""
    cause = f"{what or quoted(token.text)} is behavioural Verilog, and only gates and `assign` are read"
    return token.error(f"{cause}; turn it into BLIF with: {yosys_command(token.file)}")


class ValueParser(Parser[Value]):
    """Reads expressions over one module's signals, and adds the gates that they need to the module."""

    binary = {"?": 1, "||": 2, "&&": 3, "|": 4, "^": 5, "~^": 5, "^~": 5, "&": 6}
    binary |= dict.fromkeys(_COMPARISONS, 7)
    prefix = ("~", "!", *_BITWISE)
    rightwards = ("?",)
    lists = {"{": "}", "repeat": "}"}

    module: Netlist
    # Each name's declared span, or None if it is one bit.
    spans: dict[str, Span | None]
    # The signal to which each bit in use belongs.
    owners: dict[str, str]

    def __init__(self, text: str, file: str) -> None:
        super().__init__(_tokens(text, file))

    def unexpected(self, wanted: str) -> InputError:
        if self.at("end") and wanted != "`module`":
            return self.peek().error("the file is truncated: it ends before `endmodule`")
        if self.at(*_ARITHMETIC) and wanted.startswith(("a signal", "an operator")):
            return behavioural(self.peek())
        return super().unexpected(wanted)

    def span(self) -> Span | None:
        """The ends of `[7:0]` or `[3]`, if one comes next."""
        if not self.accept("["):
            return None
        first = self._index()
        last = self._index() if self.accept(":") else first
        self.take("]")
        return first, last

    def _index(self) -> int:
        token = self.take()
        if not token.text.isdecimal() or not self.at(":", "]", "end"):
            raise behavioural(token, "an index that is no plain number")
        return whole_number(token.text, token.file, token.line)

    def bits(self, name: Token, chosen: Span | None = None) -> list[str]:
        span = self.spans.setdefault(name.text, None)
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
        if self.owners.setdefault(bit, name.text) != name.text:
            raise name.error(f"{quoted(bit)} names both an escaped signal and a bit of a vector: rename one")
        return bit

    def value(self) -> Value:
        # Nearly every operand in a netlist is a bare name.
        if self.at(*NAMES) and self.at(*_AFTER_A_VALUE, ahead=1):
            return Value(self.bits(self.take()))
        return self.expression(*_AFTER_A_VALUE)

    def operand(self) -> Value:
        token = self.take("number", *NAMES, wanted="a signal")
        if token.kind == "number":
            return Value(_constant(token))
        if self.at("("):
            raise behavioural(token)
        return Value(self.bits(token, self.span()))

    def apply(self, operator: Token, operands: list[Value]) -> Value:
        kind, line = operator.kind, operator.line
        if kind in self.lists:
            copies = whole_number(operator.text[1:].strip() or "1", operator.file, line)
            bits = [bit for operand in reversed(operands) for bit in operand.bits]
            check_limit(copies * len(bits), MAX_VARIABLES, "bits in a vector", operator.file, line)
            if not copies:
                raise operator.error("a replication needs at least one copy")
            return Value(bits * copies)
        if kind == "~":
            return self._bitwise("not", operands, line)
        if len(operands) == 1:
            return Value([self._gate(_BITWISE.get(kind, "nor"), operands[0].bits, line)])
        if kind in _BITWISE:
            return self._bitwise(_BITWISE[kind], operands, line)
        if kind in _COMPARISONS:
            differences = self._bitwise("xor", operands, line)
            return Value([self._gate(_COMPARISONS[kind], differences.bits, line)])
        if kind == "?":
            condition, high, low = operands
            select = self._gate("or", condition.bits, line)
            return self._bitwise("mux", [Value((), select), low, high], line)
        truths = [self._gate("or", operand.bits, line) for operand in operands]
        return Value([self._gate(_BITWISE[kind[0]], truths, line)])

    def _bitwise(self, gate: str, operands: list[Value], line: int) -> Value:
        width = max(len(operand.bits) for operand in operands)
        columns = zip(*(operand.sized(width + 1) for operand in operands), strict=True)
        *bits, fill = (self._gate(gate, column, line) for column in columns)
        return Value(bits, fill)

    def _gate(self, gate: str, operands: Sequence[Net], line: int) -> Net:
        if all(operand in (FALSE, TRUE) for operand in operands):
            return GATES[gate](Builder(()), [int(operand == TRUE) for operand in operands])
        net = len(self.module.drivers)
        self.module.drive(net, GATES[gate], operands, line)
        return net


def _tokens(text: str, file: str) -> Iterator[Token]:
    """The tokens of a text. Whatever stands before the first line of code is a title."""
    code = _CODE.search(text)
    start = code.start() if code else 0
    line = last = text.count("\n", 0, start) + 1
    for match in _TOKEN.finditer(text, start):
        kind, word = str(match.lastgroup), match[0]
        if kind == "unclosed":
            raise InputError(f"this {word!r} is never closed: is the file truncated?", file, line)
        if kind != "blank":
            bare = word.removeprefix("\\") if kind == "escaped" else word
            yield Token(word if kind == "symbol" else kind, bare, file, line)
            last = line
        line += word.count("\n")
    yield Token("end", "", file, last)


def _constant(token: Token) -> list[Net]:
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
    if base == 10 and known != match[3]:
        return [UNKNOWN] * width
    # A leading x fills the whole width.
    digits = match[3][::-1].ljust(width, match[3][0])
    per_digit = base.bit_length() - 1
    bits: list[Net] = []
    for bit in range(width):
        is_unknown = digits[bit // per_digit] in "xz?"
        bits.append(UNKNOWN if is_unknown else number >> bit & 1)
    return bits
