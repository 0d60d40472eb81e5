"""Boards as interactive pages."""
