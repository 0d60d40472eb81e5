"""A cursor over tokens that reads infix by precedence, with no recursion, for expressions and Verilog."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping
from math import inf
from typing import Generic, NamedTuple, TypeVar

from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_NESTING, check_limit
from minesmith.support.reading import quoted

_Value = TypeVar("_Value")

# Opening to closing symbol. In `s ? a : b` the middle operand is bracketed too.
_GROUPS = {"(": ")", "?": ":"}


class Token(NamedTuple):
    """`kind` is a symbol in its standard spelling, or a class such as "name". The last token's is "end"."""

    kind: str
    text: str
    file: str
    line: int
    column: int | None = None

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.line, self.column)


class Parser(ABC, Generic[_Value]):
    """A subclass gives a language's operators, and says what they and the operands come to."""

    # Binding strengths, from 1. Prefix operators bind tighter than all of them.
    binary: Mapping[str, int]
    prefix: Container[str]
    rightwards: Container[str]
    # Opening to closing symbol, for brackets that hold a list with commas.
    lists: Mapping[str, str]

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens = list(tokens)
        self.index = 0
        self._values: list[_Value] = []
        # Strengths and tokens, each with the index in `_values` of its first operand.
        self._waiting: list[tuple[float, Token, int]] = []
        self._brackets: list[Token] = []

    @abstractmethod
    def operand(self) -> _Value:
        """Read a name or a constant."""

    @abstractmethod
    def apply(self, operator: Token, operands: list[_Value]) -> _Value:
        """The value of an operator, or of a list."""

    def at(self, *kinds: str, ahead: int = 0) -> bool:
        return self.tokens[self.index + ahead].kind in kinds

    def peek(self) -> Token:
        return self.tokens[self.index]

    def take(self, *kinds: str, wanted: str = "") -> Token:
        """The next token, which must be of one of these kinds if any is given."""
        token = self.tokens[self.index]
        fits = token.kind in kinds if kinds else token.kind != "end"
        if not fits:
            raise self.unexpected(wanted or " or ".join(map(repr, kinds)))
        self.index += 1
        return token

    def accept(self, *kinds: str) -> bool:
        found = self.tokens[self.index].kind in kinds
        self.index += found
        return found

    def unexpected(self, wanted: str) -> InputError:
        token = self.peek()
        found = quoted(token.text) if token.text else "the end"
        return token.error(f"expected {wanted}, found {found}")

    def expression(self, *ends: str) -> _Value:
        """Read up to one of these kinds of token, outside brackets."""
        while True:
            while (kind := self.peek().kind) in self.prefix or kind in self.lists or kind == "(":
                self._wait(inf if kind in self.prefix else 0, self.take(), operands=0)
            self._values.append(self.operand())
            if not self._finds_another_operand():
                if not self.at(*ends):
                    raise self.unexpected("an operator")
                return self._values.pop()

    def _finds_another_operand(self) -> bool:
        """Read closing brackets, and then any operator or comma that calls for an operand."""
        while (kind := self.peek().kind) not in self.binary:
            self._work_out(1)
            if not self._brackets:
                return False
            opening = self._brackets[-1]
            closing = _GROUPS.get(opening.kind) or self.lists[opening.kind]
            if opening.kind in self.lists and self.accept(","):
                return True
            if self.at("end", ";"):
                raise opening.error(f"this {opening.text!r} is never closed")
            self.take(closing, wanted=f"an operator or {closing!r}")
            self._brackets.pop()
            _, _, first = self._waiting.pop()
            if opening.kind in self.lists:
                self._values[first:] = [self.apply(opening, self._values[first:])]
            elif opening.kind == "?":
                return True
        self._work_out(self.binary[kind] + (kind in self.rightwards))
        operator = self.take()
        self._wait(self.binary[kind], operator, operands=1)
        if kind == "?":
            self._wait(0, operator, operands=0)
        return True

    def _wait(self, strength: float, token: Token, operands: int) -> None:
        """Set aside an operator that has so many operands already, or with strength 0 a bracket."""
        self._waiting.append((strength, token, len(self._values) - operands))
        if not strength:
            self._brackets.append(token)
            check_limit(len(self._brackets), MAX_NESTING, "nested brackets", token.file, token.line)

    def _work_out(self, strength: int) -> None:
        """Apply the waiting operators that bind at least so tightly."""
        while self._waiting and self._waiting[-1][0] >= strength:
            _, operator, first = self._waiting.pop()
            self._values[first:] = [self.apply(operator, self._values[first:])]
