"""Errors, limits, text as people save it, atomic writes and progress."""
