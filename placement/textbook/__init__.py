"""Textbook boards: a circuit gate for gate, from a tile set, with no search."""
