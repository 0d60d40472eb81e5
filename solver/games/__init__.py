"""Ordinary games: dealing, moves and clear rates."""
