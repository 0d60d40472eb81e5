"""Infix to postfix by operator precedence, with no recursion. Expressions and Verilog share it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_NESTING, check_limit
from minesmith.support.reading import quoted


class Token(NamedTuple):
    """`kind` is "value" for an operand, and otherwise the symbol in its standard spelling."""

    kind: str
    text: str
    file: str
    line: int
    column: int | None = None
    value: Any = None

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.line, self.column)

    def unexpected(self, wanted: str) -> InputError:
        return self.error(f"expected {wanted}, found {quoted(self.text) if self.text else 'the end'}")


@dataclass(frozen=True)
class Grammar:
    # Binding strengths, from 1. Prefix operators bind tighter than all of them.
    binary: Mapping[str, int]
    prefix: frozenset[str]
    rightwards: frozenset[str]
    # Opening to closing symbol. All but "(" and "?" hold a list, apart by commas.
    brackets: Mapping[str, str]


@dataclass
class _Bracket:
    opening: Token
    items: int = 1
    # Operators that wait for their last operand, with their arities and strengths.
    waiting: list[tuple[Token, int, float]] = field(default_factory=list)

    def release(self, strength: float = 0) -> Iterator[tuple[Token, int]]:
        while self.waiting and self.waiting[-1][2] >= strength:
            yield self.waiting.pop()[:2]


def postfix(tokens: Iterable[Token], end: Token, grammar: Grammar) -> Iterator[tuple[Token, int]]:
    """Each operand and operator with its arity, in the order in which a stack evaluates them."""
    brackets = [_Bracket(end)]
    wants_operand = True
    for token in tokens:
        kind, inner = token.kind, brackets[-1]
        closing = grammar.brackets.get(inner.opening.kind) if len(brackets) > 1 else None
        if wants_operand:
            if kind == "value":
                yield token, 0
                wants_operand = False
            elif kind in grammar.prefix:
                inner.waiting.append((token, 1, float("inf")))
            elif kind in grammar.brackets and kind != "?":
                brackets.append(_Bracket(token))
            else:
                raise token.unexpected("a signal")
        elif kind in grammar.binary:
            yield from inner.release(grammar.binary[kind] + (kind in grammar.rightwards))
            # In `s ? a : b` the middle operand is bracketed by the two symbols.
            inner.waiting.append((token, 3 if kind == "?" else 2, grammar.binary[kind]))
            if kind == "?":
                brackets.append(_Bracket(token))
            wants_operand = True
        elif kind == "," and closing and inner.opening.kind not in ("(", "?"):
            yield from inner.release()
            inner.items += 1
            wants_operand = True
        elif kind == closing:
            yield from brackets.pop().release()
            if inner.opening.kind not in ("(", "?"):
                yield inner.opening, inner.items
            wants_operand = inner.opening.kind == "?"
        else:
            raise token.unexpected(f"an operator or {closing!r}" if closing else "an operator")
        check_limit(len(brackets) - 1, MAX_NESTING, "nested brackets", token.file, token.line)
    if wants_operand:
        raise end.unexpected("a signal")
    if len(brackets) > 1:
        raise brackets[-1].opening.error(f"this {brackets[-1].opening.text!r} is never closed")
    yield from brackets[0].release()
