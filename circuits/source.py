"""One way in for every circuit and formula: a file in any format, standard input or an expression."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from minesmith.circuits.bench import parse_bench
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.dimacs import parse_dimacs
from minesmith.circuits.expression import parse_expression
from minesmith.circuits.formula import Formula
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, decode_text, display_name, read_bytes, suffix_of


class _Format(NamedTuple):
    parse: Callable[[str, str], Circuit | Formula]
    suffixes: tuple[str, ...]
    # What a line of such a file starts with.
    signature: str


_FORMATS = (
    _Format(parse_dimacs, (".cnf", ".dimacs", ".qdimacs", ".sdimacs"), r"p[ \t]+\w*[cd]nf[ \t]+\d"),
    _Format(parse_bench, (".bench",), r"(input|output)[ \t]*\("),
)
_BARE_CLAUSE = r"(-?[1-9]\d*[ \t]+)+0[ \t]*$"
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
    if _LONE_VALUE.fullmatch(source):
        return parse_expression(source)
    if source.isidentifier():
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
    text = decode_text(data, name)
    if not text.strip():
        raise InputError("the file is empty", name, 1)
    named = [form for form in _FORMATS if suffix_of(name) in form.suffixes]
    for form in (*named, *_FORMATS):
        if _has_line(text, form.signature):
            return form.parse(text, name)
    if named:
        return named[0].parse(text, name)
    return (parse_dimacs if _has_line(text, _BARE_CLAUSE) else parse_expression)(text, name)


def _has_line(text: str, start: str) -> bool:
    return re.search(rf"^[ \t]*(?:{start})", text, re.MULTILINE | re.IGNORECASE) is not None
