"""The errors that the kit raises on purpose. Each knows its exit status."""

from collections.abc import Iterator
from contextlib import contextmanager


class MinesmithError(Exception):
    """A failure with a one-line cause and, where known, the place in a file."""

    exit_status = 1

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(cause, file, line, column)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class InputError(MinesmithError, ValueError):
    """Bad input or usage."""

    exit_status = 2


class LimitError(MinesmithError):
    """A stated limit of size or time was reached."""

    exit_status = 3


@contextmanager
def errors_at(file: str, line: int | None = None) -> Iterator[None]:
    """Place the block's errors in a file and on a line, unless they have a line of their own."""
    try:
        yield
    except MinesmithError as error:
        if error.file is not None and error.line is not None:
            raise
        raise type(error)(error.cause, file, error.line or line, error.column) from None
