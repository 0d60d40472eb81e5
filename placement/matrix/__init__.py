"""Placing as a gate matrix: each net a vertical wire, and each gate a horizontal bar."""
