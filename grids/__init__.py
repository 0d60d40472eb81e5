"""Grids, rules, boards and their files."""
