"""Gate-level Verilog: primitives, `assign`, vectors and instances of the file's own modules."""

import itertools
import re
from collections.abc import Container, Sequence

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.hierarchy import ONE, ZERO, Instance, Module, flatten
from minesmith.circuits.readers.infix import Token
from minesmith.circuits.readers.netlist import PRIMITIVES, Net, sequential
from minesmith.circuits.readers.verilog_tokens import Tokens, behavioural, is_name
from minesmith.circuits.readers.verilog_values import Scope, Value
from minesmith.circuits.readers.yosys import yosys_command
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

_DIRECTIONS = ("input", "output")
_SUPPLIES = {"supply0": ZERO, "supply1": ONE}
_NETS = ("wire", "tri", "reg", "logic", *_SUPPLIES)
_GATES = ("and", "nand", "or", "nor", "xor", "xnor", "buf", "not")
_BEHAVIOURAL = re.compile(
    "always(_comb|_ff|_latch)?|initial|function|task|generate|genvar|for|if|case|(local|def)param|parameter"
    "|integer|signed|wand|wor"
)


def parse_verilog(text: str, name: str = "<verilog>") -> Circuit:
    """The circuit of a Verilog file's top module. Bit 3 of a vector `a` is called `a[3]`.

    >>> parse_verilog("module m(input a, b, output y); assign y = a & ~b; endmodule")(a=1, b=0)
    {'y': 1}
    """
    tokens = Tokens(text, name)
    # A file's own module called AND is not the primitive in capitals.
    own = {after.text for token, after in itertools.pairwise(tokens.all) if token.text.lower() == "module"}
    modules: dict[str, Module] = {}
    while tokens.peek().kind != "end" or not modules:
        if tokens.keyword() != "module":
            token = tokens.peek()
            raise behavioural(token, "a macro") if token.kind == "`" else token.unexpected("`module`")
        tokens.take()
        title = tokens.name()
        if title.text in modules:
            raise title.error(f"module {quoted(title.text)} is defined twice")
        modules[title.text] = _ModuleReader(tokens, own).read()
        tokens.accept(";")
    used = {instance.module for module in modules.values() for instance in module.instances}
    tops = [title for title in modules if title not in used] or list(modules)[:1]
    if len(tops) > 1:
        warn(f"{len(tops)} modules are used by no other: taking the last, {quoted(tops[-1])}", name)
    return flatten(modules, tops[-1]).circuit(tokens.peek().line)


class _ModuleReader:
    def __init__(self, tokens: Tokens, own_modules: Container[str]) -> None:
        self.tokens = tokens
        self.own_modules = own_modules
        self.module = Module(tokens.peek().file)
        self.scope = Scope(tokens, self.module)
        self.listed: dict[str, Token] = {}
        self.directions: dict[str, tuple[str, Token]] = {}

    def read(self) -> Module:
        self.header()
        while self.tokens.keyword() != "endmodule":
            self.statement()
        self.tokens.take()
        self.add_ports()
        return self.module

    def header(self) -> None:
        tokens = self.tokens
        if tokens.peek().kind == "#":
            raise behavioural(tokens.peek(), "a parameter")
        if tokens.accept("(") and not tokens.accept(")"):
            declaration = None
            while True:
                if tokens.keyword() in (*_DIRECTIONS, "inout") and tokens.peek(1).kind not in (",", ")"):
                    declaration = self.declaration_start()
                name = self.declare(*declaration) if declaration else tokens.name()
                if self.listed.setdefault(name.text, name) is not name:
                    raise name.error(f"port {quoted(name.text)} is listed twice")
                if not tokens.accept(","):
                    break
            tokens.expect(")")
        tokens.expect(";")

    def statement(self) -> None:
        tokens = self.tokens
        start = tokens.peek()
        keyword = "" if start.text in self.own_modules else tokens.keyword()
        if _BEHAVIOURAL.fullmatch(keyword) or start.kind == "`":
            self.refuse_behaviour()
        if keyword == "module":
            raise start.unexpected("`endmodule`")
        if tokens.accept(";"):
            return
        if keyword == "specify":
            while tokens.take().text.lower() != "endspecify":
                pass
            return
        declaration = self.declaration_start() if keyword in (*_DIRECTIONS, "inout", *_NETS) else None
        if not declaration:
            tokens.name()
            self.skip_delay(is_allowed=keyword in ("assign", *_GATES))
        while True:
            if declaration:
                self.declare(*declaration)
            elif keyword == "assign":
                self.assign(self.scope.target())
            else:
                self.instance(start, keyword if keyword in _GATES else None)
            if not tokens.accept(","):
                break
        tokens.expect(";")

    def refuse_behaviour(self) -> None:
        """Refuse a behavioural block. If it waits for a clock edge, name its first target as a latch."""
        tokens = self.tokens
        start, clocked, depth = tokens.take(), False, 0
        latch = None
        while tokens.peek().kind not in (";", "end"):
            token = tokens.take()
            clocked |= token.text.lower() in ("posedge", "negedge")
            depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
            if depth == 0 and is_name(token):
                latch = token
            if depth == 0 and clocked and latch and token.kind in ("=", "<="):
                advice = f" (combinational behavioural code needs: {yosys_command(start.file)})"
                raise sequential(latch.text, latch.file, latch.line, advice)
        raise behavioural(start, "a macro" if start.kind == "`" else None)

    def declaration_start(self) -> tuple[str, tuple[int, int] | None]:
        tokens = self.tokens
        start = tokens.take()
        if start.text.lower() == "inout":
            raise start.error("an `inout` port is not read: make it an input or an output")
        if tokens.keyword() in _NETS and tokens.peek(1).kind not in (",", ";", ")"):
            tokens.take()
        if tokens.peek().text == "signed":
            raise behavioural(tokens.peek())
        span = tokens.index_range()
        self.skip_delay(is_allowed=True)
        return start.text.lower(), span

    def declare(self, kind: str, span: tuple[int, int] | None) -> Token:
        name = self.tokens.name()
        if self.tokens.peek().kind == "[":
            raise behavioural(name, "an array")
        self.scope.declare(name, span)
        if kind in _DIRECTIONS and self.directions.setdefault(name.text, (kind, name))[1] is not name:
            raise name.error(f"port {quoted(name.text)} is declared twice")
        if kind == "input":
            for bit in self.scope.bits(name):
                self.module.add_input(bit, name.line)
        elif kind in _SUPPLIES:
            self.connect(self.scope.bits(name), Value((), _SUPPLIES[kind]), name.line)
        elif self.tokens.peek().kind == "=":
            self.assign(self.scope.bits(name))
        return name

    def skip_delay(self, is_allowed: bool) -> None:
        """Pass over a `#` delay. After a module's name the same syntax sets parameters, which are refused."""
        if self.tokens.peek().kind == "#":
            if not is_allowed:
                raise behavioural(self.tokens.peek(), "a parameter")
            self.tokens.take()
            if self.tokens.take().kind == "(":
                while self.tokens.take().kind != ")":
                    pass

    def assign(self, target: Sequence[Net]) -> None:
        line = self.tokens.peek().line
        self.tokens.expect("=")
        self.connect(target, self.scope.expression(), line)

    def connect(self, target: Sequence[Net], value: Value, line: int) -> None:
        for bit, source in zip(target, value.sized(len(target)), strict=True):
            self.module.drive(bit, PRIMITIVES["buf"].logic, (source,), line)

    def instance(self, kind: Token, gate: str | None) -> None:
        tokens = self.tokens
        start = tokens.take() if is_name(tokens.peek()) else tokens.peek()._replace(text=kind.text)
        if tokens.peek().kind == "[":
            raise behavioural(start, "an array of instances")
        connections = self.connections()
        # Primitives have no port names, so this is a library cell that is named like one.
        if gate is None or any(isinstance(port, str) for port in connections):
            wires = {port: value.bits for port, value in connections.items() if value}
            self.module.instances.append(Instance(kind.text, start.text, wires, start.line))
            return
        terminals = [value for value in connections.values() if value]
        if len(terminals) < max(2, len(connections)):
            raise start.error(f"`{gate}` takes an output and then its inputs, by position")
        if any(bit != ZERO for value in terminals for bit in value.bits[1:]):
            raise start.error(f"each terminal of `{gate}` must be one bit")
        # `buf` and `not` have one input, and any number of outputs.
        outputs = len(terminals) - 1 if PRIMITIVES[gate].arity == 1 else 1
        for value in terminals[:outputs]:
            operands = [operand.bits[0] for operand in terminals[outputs:]]
            self.module.drive(
                self.scope.drivable(value, start)[0], PRIMITIVES[gate].logic, operands, start.line
            )

    def connections(self) -> dict[str | int, Value | None]:
        tokens = self.tokens
        connections: dict[str | int, Value | None] = {}
        tokens.expect("(")
        while not connections or tokens.accept(","):
            name = tokens.name() if tokens.accept(".") else None
            if name:
                tokens.expect("(")
                if name.text in connections:
                    raise name.error(f"port {quoted(name.text)} is connected twice")
            value = None if tokens.peek().kind in (",", ")") else self.scope.expression()
            connections[name.text if name else len(connections)] = value
            if name:
                tokens.expect(")")
        tokens.expect(")")
        return connections

    def add_ports(self) -> None:
        """Give the module its ports in the header's order. One that the header leaves out comes last."""
        module = self.module
        for port, token in self.listed.items():
            if port not in self.directions:
                raise token.error(f"port {quoted(port)} is declared neither input nor output")
        module.inputs.clear()
        for port in {**self.listed, **self.directions}:
            direction, token = self.directions[port]
            if port not in self.listed:
                warn(
                    f"{direction} {quoted(port)} is missing from the module's header", token.file, token.line
                )
            module.ports[port] = self.scope.bits(token)
            (module.inputs if direction == "input" else module.outputs).update(
                dict.fromkeys(module.ports[port], token.line)
            )
