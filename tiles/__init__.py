"""Tile sets: a few pictures that compose into a board for every circuit, and the check that they do."""
