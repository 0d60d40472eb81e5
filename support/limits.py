"""Limits on input that more than one folder applies."""

MAX_CELLS = 400_000_000
MAX_FILE_BYTES = 1 << 30
