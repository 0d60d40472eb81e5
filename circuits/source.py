"""One way in for every circuit and formula: a file in any format, standard input or an expression."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.readers.aiger import ASCII_MARK, BINARY_MARK, parse_aiger, parse_ascii_aiger
from minesmith.circuits.readers.bench import parse_bench, parse_qcir
from minesmith.circuits.readers.blif import parse_blif
from minesmith.circuits.readers.dimacs import parse_dimacs
from minesmith.circuits.readers.expression import parse_expression, without_title
from minesmith.circuits.readers.foreign import FOREIGN_FORMATS
from minesmith.circuits.readers.verilog import parse_verilog
from minesmith.support.errors import InputError
from minesmith.support.foreign import refuse_foreign
from minesmith.support.reading import (
    PathLike,
    decode_text,
    display_name,
    line_starting,
    read_bytes,
    suffix_of,
)

_Parser = Callable[[str, str], Circuit | Formula]


class _SourceFormat(NamedTuple):
    parse: _Parser
    suffixes: tuple[str, ...]
    # What a line of such a file starts with.
    signature: str


_FORMATS = (
    _SourceFormat(parse_dimacs, (".cnf", ".dimacs", ".qdimacs", ".sdimacs"), r"p[ \t]+\w*[cd]nf[ \t]+\d"),
    _SourceFormat(parse_qcir, (".qcir",), r"#[ \t]*qcir-|(free|exists|forall)[ \t]*\("),
    _SourceFormat(parse_bench, (".bench",), r"(input|output)[ \t]*\("),
    _SourceFormat(parse_blif, (".blif", ".eblif"), r"\.(model|inputs|outputs|names)\b"),
    _SourceFormat(parse_ascii_aiger, (".aag", ".aig"), ASCII_MARK),
    _SourceFormat(parse_verilog, (".v", ".sv", ".vg"), r"(.{0,200}\*[/)][ \t]*)?module\s+[^\s(;]+\s*[(;#]"),
)
# How far into an unreadable file another format's signature is sought.
_SIGNATURE_BYTES = 1 << 16
_BARE_CLAUSE = r"(x[ \t]*)?(-?[1-9]\d*[ \t]+)+0[ \t]*$"
_LONE_VALUE = re.compile(r"[^\W\d](_?\d)?|[01]|true|false", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\w.-]+|.*\.[^\W\d]\w*|\S*[/\\]\S*|[.~]*/.*")


def read_source(source: PathLike) -> Circuit | Formula:
    """The circuit or formula in a file, on standard input (`-`), or in an expression.

    A file's format is told from its name, or failing that from its content.

    >>> read_source("(a | b) & c")
    <Circuit: 3 inputs, 2 gates, 1 outputs>
    """
    if not isinstance(source, str) or source == "-" or _is_file(source):
        return parse_source(read_bytes(source), display_name(source))
    if source.isidentifier() and not _LONE_VALUE.fullmatch(source):
        raise InputError(f"no such file (for a lone variable, write '({source})')", source)
    try:
        return parse_expression(source)
    except InputError:
        if _FILE_NAME.fullmatch(source):
            raise InputError("no such file", source) from None
        raise


def _is_file(source: str) -> bool:
    return os.path.exists(source) and not (os.path.isdir(source) and _LONE_VALUE.fullmatch(source))


def parse_source(data: bytes, name: str) -> Circuit | Formula:
    """The circuit or formula in a file's content."""
    if BINARY_MARK.match(data):
        return parse_aiger(data, name)
    try:
        text = decode_text(data, name)
        if not text or text.isspace():
            raise InputError("the file is empty", name, 1)
        return _parser_for(text, suffix_of(name))(text, name)
    except InputError:
        refuse_foreign(FOREIGN_FORMATS, data[:_SIGNATURE_BYTES].decode("latin-1"), name)
        raise


def _parser_for(text: str, suffix: str) -> _Parser:
    """The reader for a file. Its name decides, unless the content shows only another format's signature."""
    named = next((form for form in _FORMATS if suffix in form.suffixes), None)
    if named and line_starting(named.signature, text):
        return named.parse
    seen = {line.start(): form for form in _FORMATS if (line := line_starting(form.signature, text))}
    if seen:
        return seen[min(seen)].parse
    if named:
        return named.parse
    return parse_dimacs if line_starting(_BARE_CLAUSE, text) else _parse_expression_file


def _parse_expression_file(text: str, name: str) -> Circuit | Formula:
    try:
        return parse_expression(without_title(text), name)
    except InputError as error:
        formats = "an expression, since it is not DIMACS, QCIR, bench, BLIF, AIGER or Verilog"
        raise InputError(f"{error.cause} (read as {formats})", name, error.line, error.column) from None
