"""Gate-level Verilog: primitives, `assign`, vectors and instances of the file's own modules."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.readers.gates import ARITIES, GATES
from minesmith.circuits.readers.netlist import Instance, Net, Netlist, flatten, sequential, yosys_command
from minesmith.circuits.readers.parser import Token
from minesmith.circuits.readers.verilog_values import NAMES, Span, Value, ValueParser, behavioural
from minesmith.support.limits import MAX_VARIABLES, check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

_DIRECTIONS = ("input", "output", "inout")
_SUPPLIES = {"supply0": FALSE, "supply1": TRUE}
_NETS = ("wire", "tri", "reg", "logic", *_SUPPLIES)
_PRIMITIVES = ("and", "nand", "or", "nor", "xor", "xnor", "buf", "not")
_BEHAVIOURAL = re.compile(
    "always(_comb|_ff|_latch)?|initial|function|task|generate|genvar|for|if|case|(local|def)param|parameter"
    "|integer|signed|wand|wor"
)


def parse_verilog(text: str, name: str = "<verilog>") -> Circuit:
    """The circuit of a Verilog file's top module. Bit 3 of a vector `a` is called `a[3]`.

    >>> parse_verilog("module m(input a, b, output y); assign y = a & ~b; endmodule")(a=1, b=0)
    {'y': 1}
    """
    parser = _ModuleParser(text, name)
    modules: dict[str, Netlist] = {}
    while not (modules and parser.at("end")):
        if parser.at("`"):
            raise behavioural(parser.peek(), "a macro")
        if parser.keyword() != "module":
            raise parser.unexpected("`module`")
        parser.take()
        if (title := parser.name()).text in modules:
            raise title.error(f"module {quoted(title.text)} is defined twice")
        modules[title.text] = parser.read_module()
    used = {instance.module for module in modules.values() for instance in module.instances}
    tops = [title for title in modules if title not in used] or list(modules)[:1]
    if len(tops) > 1:
        warn(f"{len(tops)} modules are used by no other: taking the last, {quoted(tops[-1])}", name)
    return flatten(modules, tops[-1]).circuit(parser.peek().line)


class _ModuleParser(ValueParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self.titles = {title.text for word, title in pairwise(self.tokens) if word.text.lower() == "module"}
        # The module's declared ports. Each token's kind is the direction.
        self.declared: dict[str, Token] = {}

    def keyword(self) -> str:
        """The next token in lower case, if it could be a keyword."""
        return self.peek().text.lower() if self.at("word") else ""

    def name(self) -> Token:
        return self.take(*NAMES, wanted="a name")

    def read_module(self) -> Netlist:
        """Read from after a module's name. A port that the header leaves out comes last."""
        module = self.module = Netlist(self.peek().file)
        self.spans = {}
        self.owners = {}
        self.declared = {}
        listed = self.header()
        while self.keyword() != "endmodule":
            self.statement()
        self.take()
        self.accept(";")
        module.inputs.clear()
        for port, token in (listed | self.declared).items():
            if token.kind not in _DIRECTIONS:
                raise token.error(f"port {quoted(port)} is declared neither input nor output")
            if port not in listed:
                cause = f"{token.kind} {quoted(port)} is missing from the module's header"
                warn(cause, token.file, token.line)
            module.ports[port] = self.bits(token)
            lines = module.inputs if token.kind == "input" else module.outputs
            lines.update(dict.fromkeys(module.ports[port], token.line))
        return module

    def header(self) -> dict[str, Token]:
        listed: dict[str, Token] = {}
        self.skip_delay(is_allowed=False)
        if self.accept("(") and not self.accept(")"):
            declaration = None
            while not listed or self.accept(","):
                if self.keyword() in _DIRECTIONS and not self.at(",", ")", ahead=1):
                    declaration = self.declaration_start()
                name = self.declare(*declaration) if declaration else self.name()
                if listed.setdefault(name.text, name) is not name:
                    raise name.error(f"port {quoted(name.text)} is listed twice")
            self.take(")")
        self.take(";")
        return listed

    def statement(self) -> None:
        start = self.peek()
        # A file's own module called AND is not the primitive in capitals.
        keyword = "" if start.text in self.titles else self.keyword()
        if _BEHAVIOURAL.fullmatch(keyword) or start.kind == "`":
            self.refuse_behaviour()
        if keyword == "module":
            raise self.unexpected("`endmodule`")
        if keyword == "specify":
            self.skip_past("endspecify")
        elif not self.accept(";"):
            declaration = self.declaration_start() if keyword in (*_DIRECTIONS, *_NETS) else None
            if not declaration:
                self.name()
                self.skip_delay(is_allowed=keyword in ("assign", *_PRIMITIVES))
            while True:
                if declaration:
                    self.declare(*declaration)
                elif keyword == "assign":
                    first = self.peek()
                    self.assign(_drivable(first, self.value()))
                else:
                    self.instance(start, keyword)
                if not self.accept(","):
                    break
            self.take(";")

    def refuse_behaviour(self) -> NoReturn:
        """Refuse a behavioural block. If it waits for a clock edge, name its first target as a latch."""
        start = self.take()
        clocked = False
        depth = 0
        latch = None
        while not self.at(";", "end"):
            token = self.take()
            clocked |= token.text.lower() in ("posedge", "negedge")
            depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
            if depth == 0 and token.kind in NAMES:
                latch = token
            if depth == 0 and clocked and latch and token.kind in ("=", "<="):
                advice = f"combinational behavioural code needs: {yosys_command(start.file)}"
                raise latch.error(f"{sequential(latch.text)} ({advice})")
        raise behavioural(start, "a macro" if start.kind == "`" else None)

    def declaration_start(self) -> tuple[str, Span | None]:
        if (kind := self.keyword()) == "inout":
            raise self.peek().error("an `inout` port is not read: make it an input or an output")
        self.take()
        if self.keyword() in _NETS and not self.at(",", ";", ")", ahead=1):
            self.take()
        if self.peek().text == "signed":
            raise behavioural(self.peek())
        span = self.span()
        self.skip_delay(is_allowed=True)
        return kind, span

    def declare(self, kind: str, span: Span | None) -> Token:
        name = self.name()
        if self.at("["):
            raise behavioural(name, "an array")
        if self.spans.setdefault(name.text, span) != span:
            raise name.error(f"{quoted(name.text)} has two widths; a vector is declared before its first use")
        if span:
            check_limit(abs(span[0] - span[1]) + 1, MAX_VARIABLES, "bits in a vector", name.file, name.line)
        if kind in _DIRECTIONS:
            if name.text in self.declared:
                raise name.error(f"port {quoted(name.text)} is declared twice")
            self.declared[name.text] = name._replace(kind=kind)
        if kind == "input":
            for bit in self.bits(name):
                self.module.add_input(bit, name.line)
        elif kind in _SUPPLIES:
            self.connect(self.bits(name), Value((), _SUPPLIES[kind]), name.line)
        elif self.at("="):
            self.assign(self.bits(name))
        return name

    def skip_delay(self, is_allowed: bool) -> None:
        """Pass over a `#` delay. After a module's name the same syntax sets parameters, which are refused."""
        if self.at("#") and not is_allowed:
            raise behavioural(self.peek(), "a parameter")
        if self.accept("#") and self.take().kind == "(":
            self.skip_past(")")

    def skip_past(self, text: str) -> None:
        while self.take().text.lower() != text:
            pass

    def assign(self, target: Sequence[Net]) -> None:
        line = self.take("=").line
        self.connect(target, self.value(), line)

    def connect(self, target: Sequence[Net], value: Value, line: int) -> None:
        for bit, source in zip(target, value.sized(len(target)), strict=True):
            self.module.drive(bit, GATES["buf"], (source,), line)

    def instance(self, kind: Token, keyword: str) -> None:
        start = self.take() if self.at(*NAMES) else self.peek()._replace(text=kind.text)
        if self.at("["):
            raise behavioural(start, "an array of instances")
        connections = self.connections()
        values = {port: value for port, value in connections.items() if value}
        # Primitives have no port names, so with those it is a library cell that is named like one.
        if keyword not in _PRIMITIVES or any(isinstance(port, str) for port in connections):
            wires = {port: value.bits for port, value in values.items()}
            self.module.instances.append(Instance(kind.text, start.text, wires, start.line))
            return
        terminals = list(values.values())
        if len(terminals) < max(2, len(connections)):
            raise start.error(f"`{keyword}` takes an output and then its inputs, by position")
        if any(bit != FALSE for value in terminals for bit in value.bits[1:]):
            raise start.error(f"each terminal of `{keyword}` must be one bit")
        # `buf` and `not` have one input, and any number of outputs.
        outputs = len(terminals) - 1 if keyword in ARITIES else 1
        operands = [value.bits[0] for value in terminals[outputs:]]
        for value in terminals[:outputs]:
            self.module.drive(_drivable(start, value)[0], GATES[keyword], operands, start.line)

    def connections(self) -> dict[str | int, Value | None]:
        connections: dict[str | int, Value | None] = {}
        self.take("(")
        while not connections or self.accept(","):
            name = self.name() if self.accept(".") else None
            if name:
                self.take("(")
                if name.text in connections:
                    raise name.error(f"port {quoted(name.text)} is connected twice")
            port = name.text if name else len(connections)
            connections[port] = None if self.at(",", ")") else self.value()
            if name:
                self.take(")")
        self.take(")")
        return connections


def _drivable(start: Token, value: Value) -> Sequence[Net]:
    if not all(isinstance(bit, str) for bit in value.bits):
        raise start.error("only a named signal can be driven")
    return value.bits
