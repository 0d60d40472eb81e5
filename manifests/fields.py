"""JSON values whose types and ranges are checked as they are taken."""

from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from minesmith.support.errors import MinesmithError
from minesmith.support.numerals import probability

T = TypeVar("T")

# Sums of two such numbers fit the 32-bit arrays that hold coordinates.
_LARGEST = 1 << 30


class FieldError(Exception):
    """`path` leads from the top of the document to the value at fault."""

    def __init__(self, path: tuple[str | int, ...], cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        place = "".join(f"[{step!r}]" for step in self.path[1:])
        return f"`{self.path[0]}{place}` {self.cause}" if self.path else f"the manifest {self.cause}"


class Field:
    """A JSON value that knows where it stands."""

    __slots__ = ("path", "value")

    def __init__(self, value: Any, path: tuple[str | int, ...] = ()) -> None:
        self.value = value
        self.path = path

    def refuse(self, cause: str) -> NoReturn:
        raise FieldError(self.path, cause)

    def _typed(self, kind: type[T], description: str) -> T:
        if type(self.value) is not kind:
            self.refuse(f"must be {description}")
        return self.value

    def __getitem__(self, key: str) -> "Field":
        if key not in self._typed(dict, "an object"):
            raise FieldError((*self.path, key), "is missing")
        return Field(self.value[key], (*self.path, key))

    def get(self, key: str, default: Any = None) -> "Field":
        return Field(self._typed(dict, "an object").get(key, default), (*self.path, key))

    def maybe(self, take: Callable[["Field"], T]) -> T | None:
        return None if self.value is None else take(self)

    def items(self, length: int | None = None) -> list["Field"]:
        if length not in (None, len(self._typed(list, "a list"))):
            self.refuse(f"must be a list of length {length}")
        return [Field(value, (*self.path, index)) for index, value in enumerate(self.value)]

    def each(self, take: Callable[["Field"], T], length: int | None = None) -> tuple[T, ...]:
        return tuple(map(take, self.items(length)))

    def pair(self, take: Callable[["Field"], T]) -> tuple[T, T]:
        first, second = self.each(take, 2)
        return first, second

    def named(self, take: Callable[["Field"], T]) -> dict[str, T]:
        return {name: take(self[name]) for name in self._typed(dict, "an object")}

    def text(self) -> str:
        return self._typed(str, "a string")

    def flag(self) -> bool:
        return self._typed(bool, "true or false")

    def one_of(self, choices: Collection[str]) -> Any:
        if self.text() not in choices:
            self.refuse(f"must be one of {', '.join(choices)}")
        return self.value

    def integer(self, stop: int = _LARGEST, start: int = 0) -> int:
        value = self.value
        if type(value) is not int or not start <= value < stop:
            self.refuse(f"must be a whole number, at least {start} and below {stop}")
        return value

    def offset(self) -> int:
        return self.integer(start=-_LARGEST)

    def bit(self) -> int:
        return self.integer(2)

    def chance(self) -> Fraction:
        try:
            return probability(self.text())
        except MinesmithError:
            self.refuse('must be a probability such as "1/3"')
