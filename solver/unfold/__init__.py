"""Reaching a position from one click by local reasoning."""
