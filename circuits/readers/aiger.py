"""And-inverter graphs in the AIGER format, ASCII (`aag`) and binary (`aig`)."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import product

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.gates import GATES, with_negations
from minesmith.circuits.readers.netlist import Netlist, sequential
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import line_starting, quoted

BINARY_MARK = re.compile(rb"aig[ \t]+\d", re.IGNORECASE)
ASCII_MARK = r"aag[ \t]+\d"

_SYMBOL = re.compile(r"([ilob])([0-9]{1,9})\s+(.+)", re.IGNORECASE)
_ANDS = {negations: with_negations(GATES["and"], negations) for negations in product((0, 1), repeat=2)}
_MOST_DELTA_BITS = 63
_MOST_DIGITS = 20


def parse_ascii_aiger(text: str, name: str = "<aiger>") -> Circuit:
    """The circuit in an `aag` file. Signals that it leaves unnamed are i0, i1, ... and o0, o1, ...

    >>> parse_ascii_aiger("aag 3 2 0 1 1\\n2\\n4\\n7\\n6 2 4")(i0=1, i1=1)
    {'o0': 0}
    """
    if not (header := line_starting(ASCII_MARK, text)):
        raise InputError("no `aag M I L O A` line: this is not AIGER", name, 1)
    blanked_title = "\n" * text.count("\n", 0, header.start())
    return parse_aiger((blanked_title + text[header.start() :]).encode(errors="replace"), name)


def parse_aiger(data: bytes, name: str = "<aiger>") -> Circuit:
    """The circuit in a file of either kind that has no title."""
    return _AigerReader(data, name).circuit(binary=bool(BINARY_MARK.match(data)))


class _AigerReader:
    def __init__(self, data: bytes, file: str) -> None:
        self.stream = io.BytesIO(data)
        self.file = file
        self.line = self.highest = 0

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.line)

    def circuit(self, binary: bool) -> Circuit:
        declared, inputs, latches, outputs, gates, bad = self.header(binary)
        netlist = Netlist(self.file)
        header_line = self.line
        for node in range(1, inputs + 1):
            literal = 2 * node if binary else self.literals(1, "an input")[0]
            netlist.add_input(self.defined(literal), self.line)
        # Latches are refused only once the symbols have given the first one's name.
        latch_lines = []
        for _ in range(latches):
            self.text("a latch")
            latch_lines.append(self.line)
        keys = [f"o{index}" for index in range(outputs)] + [f"b{index}" for index in range(bad)]
        results = [(key, self.literals(1, "an output")[0], self.line) for key in keys]
        for node in range(inputs + latches + 1, inputs + latches + gates + 1):
            literal, left, right = self.packed_gate(2 * node) if binary else self.literals(3, "a gate")
            logic = _ANDS[left & 1, right & 1]
            netlist.drive(self.defined(literal), logic, (_net(left), _net(right)), self.line)
        symbols = self.symbols({"i": inputs, "l": latches, "o": outputs, "b": bad})
        if latches:
            raise InputError(sequential(symbols.get("l0", "l0")), self.file, latch_lines[0])
        for key, literal, line in results:
            netlist.add_output(key, line)
            logic = GATES["not" if literal & 1 else "buf"]
            netlist.drive(key, logic, [_net(literal)], line)
        circuit = netlist.circuit(header_line)
        if self.highest > declared:
            warn(f"the header gives {declared} variables, but {self.highest} is used", self.file, header_line)
        input_names = tuple(self.names((f"i{index}" for index in range(inputs)), symbols))
        named = zip(self.names(keys, symbols), dict(circuit.outputs).values(), strict=True)
        return Circuit(input_names, circuit.gates, tuple(named))

    def header(self, binary: bool) -> list[int]:
        words = self.text("the header").partition("#")[0].split()[1:]
        if not 5 <= len(words) <= 9:
            raise self.error("the header needs five numbers: M I L O A")
        counts = [whole_number(word, self.file, self.line) for word in words] + [0]
        declared, inputs, latches, outputs, gates, bad, *properties = counts
        check_limit(inputs + latches, MAX_VARIABLES, "inputs", self.file, self.line)
        check_limit(gates + outputs + bad, MAX_GATES, "gates", self.file, self.line)
        if any(properties):
            cause = "constraints, justice and fairness belong to sequential circuits, which are not read"
            raise self.error(sequential("l0") if latches else cause)
        if binary and declared != inputs + latches + gates:
            raise self.error(f"a binary header needs M = I + L + A, but M is {declared}")
        return counts[:6]

    def lines(self) -> Iterator[str]:
        """The lines ahead, but for blank ones and comments."""
        for line in self.stream:
            self.line += 1
            text = line.decode(errors="replace").strip()
            if text and not text.startswith("#"):
                yield text

    def text(self, wanted: str) -> str:
        for text in self.lines():
            return text
        raise self.error(f"the file is truncated: the header promises {wanted} here")

    def literals(self, count: int, wanted: str) -> list[int]:
        text = self.text(wanted)
        words = text.partition("#")[0].split()
        if len(words) != count or not "".join(words).isdecimal():
            numbers = "one literal" if count == 1 else f"{count} literals"
            raise self.error(f"the header promises {wanted} here ({numbers}), but the line is {quoted(text)}")
        check_limit(max(map(len, words)), _MOST_DIGITS, "digits in a literal", self.file, self.line)
        return [int(word) for word in words]

    def defined(self, literal: int) -> str:
        if literal < 2 or literal & 1:
            raise self.error(f"literal {literal} cannot be defined: it is constant or negated")
        self.highest = max(self.highest, literal >> 1)
        return f"literal {literal}"

    def packed_gate(self, literal: int) -> list[int]:
        left = literal - self.delta()
        right = left - self.delta()
        if left == literal or right < 0:
            raise self.error(f"damaged gate data before byte {self.stream.tell()}")
        return [literal, left, right]

    def delta(self) -> int:
        """A number in groups of seven bits, lowest first; the eighth bit says that more follow."""
        value = 0
        for shift in range(0, _MOST_DELTA_BITS, 7):
            if not (byte := self.stream.read(1)):
                raise self.error("the file is truncated: it ends among the gates")
            value |= (byte[0] & 0x7F) << shift
            if byte[0] < 0x80:
                return value
        raise self.error(f"damaged gate data before byte {self.stream.tell()}")

    def symbols(self, counts: dict[str, int]) -> dict[str, str]:
        """Names by keys such as `i0`, up to the comment section."""
        symbols: dict[str, str] = {}
        for text in self.lines():
            # ABC and Yosys put binary extensions right after the `c`.
            if text[0] in "cC":
                break
            if not (symbol := _SYMBOL.fullmatch(text)):
                cause = f"the header's counts are met, so expected a name or `c`, found {quoted(text)}"
                raise self.error(cause)
            key = f"{symbol[1].lower()}{int(symbol[2])}"
            if int(symbol[2]) >= counts[key[0]] or key in symbols:
                raise self.error(f"{key} is named twice, or is beyond the header's count")
            symbols[key] = symbol[3]
        return symbols

    def names(self, keys: Iterable[str], symbols: dict[str, str]) -> Iterator[str]:
        """The name of each key. AIGER lets signals share one, so a later signal has its key added."""
        wanted = {key: symbols.get(key, key) for key in keys}
        given, taken = set(wanted.values()), set()
        for key, name in wanted.items():
            if name in taken:
                while name in given or name in taken:
                    name += f"_{key}"
                warn(f"{key} shares its name with another signal: calling it {quoted(name)}", self.file)
            taken.add(name)
            yield name


def _net(literal: int) -> str | int:
    return f"literal {literal & ~1}" if literal > 1 else 0
