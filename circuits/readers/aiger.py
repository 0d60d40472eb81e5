"""And-inverter graphs in the AIGER format, ASCII (`aag`) and binary (`aig`)."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.netlist import PRIMITIVES, Netlist, sequential
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

BINARY_MARK = re.compile(rb"aig[ \t]+\d", re.IGNORECASE)

_HEADER = re.compile(r"^[ \t]*aag[ \t]+\d", re.IGNORECASE | re.MULTILINE)
_SYMBOL = re.compile(r"([ilob])([0-9]{1,9})\s+(.+)", re.IGNORECASE)
_MOST_DELTA_BITS = 63
_MOST_DIGITS = 20


def parse_ascii_aiger(text: str, name: str = "<aiger>") -> Circuit:
    """The circuit in an `aag` file. Signals that it leaves unnamed are i0, i1, ... and o0, o1, ...

    >>> parse_ascii_aiger("aag 3 2 0 1 1\\n2\\n4\\n7\\n6 2 4")(i0=1, i1=1)
    {'o0': 0}
    """
    header = _HEADER.search(text)
    if header is None:
        raise InputError("no `aag M I L O A` line: this is not AIGER", name, 1)
    title_lines = text.count("\n", 0, header.start())
    return _AigerReader(text[header.start() :].encode(errors="replace"), name, title_lines).circuit(
        binary=False
    )


def parse_binary_aiger(data: bytes, name: str = "<aiger>") -> Circuit:
    """The circuit in an `aig` file."""
    return _AigerReader(data, name, 0).circuit(binary=True)


class _AigerReader:
    def __init__(self, data: bytes, file: str, line: int) -> None:
        self.data = data
        self.position = 0
        self.line = line
        self.netlist = Netlist(file)
        self.highest = 0

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.netlist.file, self.line)

    def circuit(self, binary: bool) -> Circuit:
        declared, inputs, latches, outputs, gates, bad = self.header(binary)
        header_line = self.line
        for index in range(inputs):
            literal = 2 * index + 2 if binary else self.literals(1, "an input")[0]
            self.netlist.add_input(self.defined(literal), self.line)
        latch_lines = [self.line for _ in range(latches) if self.text("a latch")]
        results = [(self.literals(1, "an output")[0], self.line) for _ in range(outputs + bad)]
        for index in range(gates):
            literal = 2 * (inputs + latches + index + 1)
            self.add_gate(*(self.packed_gate(literal) if binary else self.literals(3, "a gate")))
        symbols = self.symbols({"i": inputs, "l": latches, "o": outputs, "b": bad})
        if latches:
            raise sequential(symbols.get("l0", "l0"), self.netlist.file, latch_lines[0])
        self.netlist.drive(_net(0), PRIMITIVES["gnd"].logic, (), header_line)
        keys = [f"o{index}" for index in range(outputs)] + [f"b{index}" for index in range(bad)]
        for key, (literal, line) in zip(keys, results, strict=True):
            self.netlist.add_output(key, line)
            self.netlist.drive(key, PRIMITIVES["not" if literal & 1 else "buf"].logic, [_net(literal)], line)
        circuit = self.netlist.circuit(header_line)
        if self.highest > declared:
            cause = f"the header gives {declared} variables, but {self.highest} is used"
            warn(cause, self.netlist.file, header_line)
        return self.named(circuit, symbols)

    def header(self, binary: bool) -> list[int]:
        file = self.netlist.file
        words = self.text("the header").partition("#")[0].split()[1:]
        if not 5 <= len(words) <= 9:
            raise self.error("the header needs five numbers: M I L O A")
        counts = [whole_number(word, file, self.line) for word in words] + [0]
        declared, inputs, latches, outputs, gates, bad, *properties = counts
        check_limit(inputs + latches, MAX_VARIABLES, "inputs", file, self.line)
        check_limit(gates + outputs + bad, MAX_GATES, "gates", file, self.line)
        if any(properties):
            cause = "constraints, justice and fairness belong to sequential circuits, which are not read"
            raise sequential("l0", file, self.line) if latches else self.error(cause)
        if binary and declared != inputs + latches + gates:
            raise self.error(f"a binary header needs M = I + L + A, but M is {declared}")
        return counts[:6]

    def lines(self) -> Iterator[str]:
        """The lines ahead, but for blank ones and comments."""
        while self.position < len(self.data):
            end = self.data.find(b"\n", self.position)
            end = len(self.data) if end < 0 else end
            text = self.data[self.position : end].decode(errors="replace").strip()
            self.position, self.line = end + 1, self.line + 1
            if text and not text.startswith("#"):
                yield text

    def text(self, wanted: str) -> str:
        for text in self.lines():
            return text
        raise self.error(f"the file is truncated: the header promises {wanted} here")

    def literals(self, count: int, wanted: str) -> list[int]:
        text = self.text(wanted)
        words = text.partition("#")[0].split()
        if len(words) != count or not all(word.isdecimal() for word in words):
            numbers = "one literal" if count == 1 else f"{count} literals"
            raise self.error(f"the header promises {wanted} here ({numbers}), but the line is {quoted(text)}")
        check_limit(max(map(len, words)), _MOST_DIGITS, "digits in a literal", self.netlist.file, self.line)
        return [int(word) for word in words]

    def defined(self, literal: int) -> str:
        if literal < 2 or literal & 1:
            raise self.error(f"literal {literal} cannot be defined: it is constant or negated")
        self.highest = max(self.highest, literal >> 1)
        return _net(literal)

    def add_gate(self, literal: int, left: int, right: int) -> None:
        logic = partial(_and_gate, left & 1, right & 1)
        self.netlist.drive(self.defined(literal), logic, (_net(left), _net(right)), self.line)

    def packed_gate(self, literal: int) -> list[int]:
        left = literal - self.delta()
        right = left - self.delta()
        if left == literal or right < 0:
            raise self.error(f"damaged gate data before byte {self.position}")
        return [literal, left, right]

    def delta(self) -> int:
        """A number in groups of seven bits, lowest first; the eighth bit says that more follow."""
        value = 0
        for shift in range(0, _MOST_DELTA_BITS, 7):
            if self.position >= len(self.data):
                raise self.error("the file is truncated: it ends among the gates")
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise self.error(f"damaged gate data before byte {self.position}")

    def symbols(self, counts: dict[str, int]) -> dict[str, str]:
        """Names by keys such as `i0`, up to the comment section."""
        symbols: dict[str, str] = {}
        for text in self.lines():
            # ABC and Yosys put binary extensions right after the `c`.
            if text[0] in "cC":
                break
            symbol = _SYMBOL.fullmatch(text)
            if symbol is None:
                raise self.error(
                    f"the header's counts are met, so expected a name or `c`, found {quoted(text)}"
                )
            key = f"{symbol[1].lower()}{int(symbol[2])}"
            if int(symbol[2]) >= counts[key[0]] or key in symbols:
                raise self.error(f"{key} is named twice, or is beyond the header's count")
            symbols[key] = symbol[3]
        return symbols

    def named(self, circuit: Circuit, symbols: dict[str, str]) -> Circuit:
        inputs = self.distinct([f"i{index}" for index in range(len(circuit.inputs))], symbols)
        outputs = self.distinct([key for key, _ in circuit.outputs], symbols)
        literals = (literal for _, literal in circuit.outputs)
        return Circuit(tuple(inputs), circuit.gates, tuple(zip(outputs, literals, strict=True)))

    def distinct(self, keys: Sequence[str], symbols: dict[str, str]) -> list[str]:
        """The name of each key. AIGER lets signals share one, so a later signal has its key added."""
        given, names = {symbols.get(key, key) for key in keys}, dict[str, None]()
        for key in keys:
            name = symbols.get(key, key)
            if name in names:
                while name in given or name in names:
                    name += f"_{key}"
                warn(
                    f"{key} shares its name with another signal: calling it {quoted(name)}", self.netlist.file
                )
            names[name] = None
        return list(names)


def _net(literal: int) -> str:
    return f"literal {literal & ~1}"


def _and_gate(negate_left: int, negate_right: int, builder: Builder, operands: Sequence[int]) -> int:
    return builder.and_(operands[0] ^ negate_left, operands[1] ^ negate_right)
