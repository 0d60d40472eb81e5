"""Limits on input that more than one folder applies."""

from minesmith.support.errors import LimitError

MAX_CELLS = 400_000_000
MAX_FILE_BYTES = 1 << 30
# A circuit reaches MAX_CELLS long before either of these.
MAX_VARIABLES = 1_000_000
MAX_GATES = 2_000_000
# Brackets within brackets, and sub-circuits within sub-circuits.
MAX_NESTING = 100_000
# The digits of one number in a file.
MAX_DIGITS = 1_000


def check_limit(count: int, limit: int, what: str, file: str | None = None, line: int | None = None) -> None:
    """Refuse more than `limit` of `what`, a plural noun."""
    if count > limit:
        raise LimitError(f"more than the limit of {limit:,} {what}", file, line)
