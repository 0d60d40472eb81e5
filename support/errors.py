"""The errors that the kit raises on purpose. Each knows its exit status."""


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


class errors_at:
    """Places its block's errors in a file and on a line, unless they have a line of their own.

    Readers enter one for each line, for which a generator would be too slow.
    """

    def __init__(self, file: str, line: int | None = None) -> None:
        self._file, self._line = file, line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, MinesmithError) and None in (error.file, error.line):
            raise type(error)(error.cause, self._file, error.line or self._line, error.column) from None
