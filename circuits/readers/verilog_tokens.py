"""Verilog's tokens, and the refusal of what is not gate-level."""

import re
from collections.abc import Iterator

from minesmith.circuits.readers.infix import Token
from minesmith.circuits.readers.yosys import yosys_command
from minesmith.support.errors import InputError
from minesmith.support.numerals import whole_number
from minesmith.support.reading import quoted

_TOKEN = re.compile(
    r"""(?P<blank> \s+ | //[^\n]* | /\*.*?\*/ | \(\*(?!\s*\)).*?\*\)
        | `(?:timescale|default_nettype|(?:end)?celldefine|resetall)[^\n]*)
    | (?P<unclosed> /\* | \(\*(?!\s*\)))
    | (?P<escaped> \\\S+)
    | (?P<number> (?:[0-9][0-9_]*+\s*+)?'\w\s*[\w?]* | [0-9][0-9_.]*)
    | (?P<word> (?:[\w$]|[^\s\x00-\x7f])+)
    | (?P<symbol> ~[&|^] | \^~ | && | \|\| | [=!]==? | <[<=] | >[>=] | \S)""",
    re.VERBOSE | re.DOTALL,
)
_CODE = re.compile(r"^[ \t]*(?:module\s+[^\s(;]+\s*(?:[(;#]|/[/*])|/\*|\(\*|`)", re.IGNORECASE | re.MULTILINE)


class Tokens:
    """A cursor over a file's tokens. Their kinds are "word", "escaped", "number", "end" or the symbol."""

    def __init__(self, text: str, file: str) -> None:
        self.all = list(_tokens(text, file))
        # The end stands twice, so that looking one ahead is always safe.
        self.all.append(self.all[-1])
        self.index = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.all[self.index + ahead]

    def take(self) -> Token:
        token = self.peek()
        if token.kind == "end":
            raise token.error("the file is truncated: it ends before `endmodule`")
        self.index += 1
        return token

    def keyword(self) -> str:
        """The next token in lower case, if it could be a keyword."""
        return self.peek().text.lower() if self.peek().kind == "word" else ""

    def accept(self, kind: str) -> bool:
        found = self.peek().kind == kind
        self.index += found
        return found

    def expect(self, kind: str) -> None:
        if (token := self.take()).kind != kind:
            raise token.unexpected(repr(kind))

    def name(self) -> Token:
        if not is_name(token := self.take()):
            raise token.unexpected("a name")
        return token

    def index_range(self) -> tuple[int, int] | None:
        """The ends of `[7:0]` or `[3]`, if one comes next."""
        if not self.accept("["):
            return None
        first = last = self._index()
        if self.accept(":"):
            last = self._index()
        self.expect("]")
        return first, last

    def _index(self) -> int:
        token = self.take()
        if not token.text.isdecimal() or self.peek().kind not in (":", "]", "end"):
            raise behavioural(token, "an index that is no plain number")
        return whole_number(token.text, token.file, token.line)


def is_name(token: Token) -> bool:
    return token.kind in ("word", "escaped")


def behavioural(token: Token, what: str | None = None) -> InputError:
    """The error for valid Verilog that is more than gates."""
    cause = f"{what or quoted(token.text)} is behavioural Verilog, and only gates and `assign` are read"
    return token.error(f"{cause}; turn it into BLIF with: {yosys_command(token.file)}")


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
            yield Token(word if kind == "symbol" else kind, word[kind == "escaped" :], file, line)
            last = line
        line += word.count("\n")
    yield Token("end", "", file, last)
