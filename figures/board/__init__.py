"""Figures of boards and gadgets."""
