"""A relation on named ports, as its rows and as text: a formula such as `c = a & b`, or a truth table."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.circuits.readers.expression import ExpressionParser, tokens_of
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.support.reading import quoted

Row = tuple[int, ...]

MAX_PORTS = 16

_FREE = "free"
_AFTER_A_SIDE = ("=", "!=", ",", ";", "end")
_TABLE = re.compile(r"[01\s,;/]+")


@dataclass(frozen=True)
class Relation:
    """The values that named ports may take together. `rows` holds them, sorted."""

    ports: tuple[str, ...]
    rows: tuple[Row, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(sorted(set(self.rows))))


def relation_from(text: str, ports: Sequence[str] | None = None) -> Relation:
    """The relation that a formula or a truth table states.

    Without `ports` they are the formula's names in alphabetical order. A port that the formula
    leaves out is free.

    >>> relation_from("c = a & b", "abc").rows
    ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1))
    >>> relation_from("01 10", "ab") == relation_from("a = ~b")
    True
    """
    if ports is not None:
        ports = tuple(ports)
        if len(set(ports)) < len(ports):
            raise InputError("two ports have one name")
        if text.strip().lower() == _FREE and text.strip() not in ports:
            text = "true"
    if _TABLE.fullmatch(text) and text.strip():
        return _from_table(text, ports)
    try:
        return _from_formula(text, ports)
    except InputError as error:
        raise InputError(f"in the relation {quoted(text.strip())}: {error.cause}") from None


def _from_table(text: str, ports: Sequence[str] | None) -> Relation:
    """The relation in a truth table, whose rows are words such as `011` or groups such as `0 1 1`."""
    words = re.findall("[01]+", text)
    if all(len(word) == 1 for word in words) and (ports is None or len(ports) > 1):
        separator = "[;/\n]" if re.search("[;/\n]", text.strip()) else ","
        words = [bits for group in re.split(separator, text) if (bits := re.sub("[^01]", "", group))]
    if ports is None:
        ports = "abcdefghijklmnop"[: len(words[0]) if words else 0]
    if not words or any(len(word) != len(ports) for word in words):
        raise InputError(f"each row of the truth table needs a 0 or 1 for each of {len(ports)} ports")
    return Relation(tuple(ports), tuple(tuple(map(int, word)) for word in words))


def _from_formula(text: str, ports: Sequence[str] | None) -> Relation:
    tokens = list(tokens_of(text, "<relation>"))
    names = sorted({token.text for token in tokens if token.kind == "name"})
    ports = names if ports is None else ports
    for name in names:
        if name not in ports:
            raise InputError(f"{quoted(name)} is not one of the ports {', '.join(ports)}")
    check_limit(len(ports), MAX_PORTS, "ports")
    builder = Builder(ports)
    parser = ExpressionParser(tokens, builder)
    claims: list[int] = []
    parser.refuse_strays()
    while not claims or parser.accept(",", ";"):
        sides = [parser.expression(*_AFTER_A_SIDE)]
        if not parser.at("=", "!="):
            claims += sides
        while parser.at("=", "!="):
            is_equation = parser.take().kind == "="
            sides.append(parser.expression(*_AFTER_A_SIDE))
            claims.append(builder.xor(*sides[-2:]) ^ is_equation)
    holds = builder.all_of(claims)
    table = builder.build([]).simulate(variable_tables(len(ports))[::-1], all_ones(len(ports)))[holds]
    rows = enumerate(itertools.product((0, 1), repeat=len(ports)))
    return Relation(tuple(ports), tuple(row for index, row in rows if table >> index & 1))


def relation_text(relation: Relation) -> str:
    """A short formula for a relation if there is one, and otherwise its truth table.

    >>> relation_text(relation_from("001 011 101 110", "abc"))
    'c = ~a | ~b'
    """
    table = " ".join("".join(map(str, row)) for row in relation.rows)
    if not relation.rows or not relation.ports:
        return "true" if relation.rows else "false"
    tokens = {port: next(tokens_of(port, "")) for port in relation.ports}
    if any(token.kind != "name" or token.text != port for port, token in tokens.items()):
        return table
    ones = (1 << len(relation.rows)) - 1
    columns = {
        port: sum(row[position] << index for index, row in enumerate(relation.rows))
        for position, port in enumerate(relation.ports)
    }
    statements, columns = _equalities(columns, ones)
    for backwards in (True, False):
        definitions, rest = _definitions(columns, ones, backwards)
        constraint = _constraint(rest, len(relation.rows))
        if constraint is not None:
            free = "true" if _FREE in relation.ports else _FREE
            return ", ".join(statements + definitions + constraint) or free
    return table


def _equalities(columns: dict[str, int], ones: int) -> tuple[list[str], dict[str, int]]:
    """Statements about constant and equal ports, and one port of each class that is not constant."""
    statements = []
    classes: dict[int, list[str]] = {}
    for port, column in columns.items():
        if column in (0, ones):
            statements.append(f"{port} = {column & 1}")
        elif column ^ ones in classes:
            classes[column ^ ones].append(f"~{port}")
        else:
            classes.setdefault(column, []).append(port)
    statements += [" = ".join(ports) for ports in classes.values() if len(ports) > 1]
    return statements, {ports[0]: column for column, ports in classes.items()}


def _definitions(columns: dict[str, int], ones: int, backwards: bool) -> tuple[list[str], dict[str, int]]:
    """Statements that give a port as one gate of the others, and the ports that remain."""
    statements: list[str] = []
    rest = dict(columns)
    if _exactly_one(columns, ones.bit_length()) is None:
        for port in reversed(columns) if backwards else columns:
            others = {other: column for other, column in rest.items() if other != port}
            if gate := gate_text(columns[port], others, ones):
                statements.insert(0, f"{port} = {gate}")
                rest = others
    return statements, rest


def gate_text(target: int, columns: dict[str, int], ones: int) -> str | None:
    """A column as one AND, OR or XOR of two or three others, if it is one. Each has a bit for each row."""
    literals = {**columns, **{f"~{port}": column ^ ones for port, column in columns.items()}}
    for size in range(2, min(len(columns), 3) + 1):
        for ports in itertools.combinations(columns, size):
            parity = 0
            for port in ports:
                parity ^= columns[port]
            if parity in (target, target ^ ones):
                return " ^ ".join(ports) if parity == target else f"~({' ^ '.join(ports)})"
            for names in itertools.product(*((port, f"~{port}") for port in ports)):
                every, some = ones, 0
                for name in names:
                    every &= literals[name]
                    some |= literals[name]
                if target in (every, some):
                    return (" & " if target == every else " | ").join(names)
    return None


def _constraint(columns: dict[str, int], count: int) -> list[str] | None:
    """No statement if the ports are free; otherwise a clause or a junction, if one says it all."""
    if count == 1 << len(columns):
        return []
    if count == (1 << len(columns)) - 1:
        # Each column lacks the one value that it has in the missing row.
        literals = (port if 2 * bits.bit_count() > count else f"~{port}" for port, bits in columns.items())
        return [" | ".join(literals)]
    junction = _exactly_one(columns, count)
    return None if junction is None else [junction]


def _exactly_one(columns: dict[str, int], count: int) -> str | None:
    ones = (1 << count) - 1
    literals = {}
    for port, column in columns.items():
        if column.bit_count() == 1:
            literals[port] = column
        else:
            literals[f"~{port}"] = column ^ ones
    if sorted(literals.values()) != [1 << row for row in range(count)]:
        return None
    return f"one({', '.join(literals)})"
