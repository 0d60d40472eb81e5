"""A construction kit for Minesweeper hardness proofs."""
