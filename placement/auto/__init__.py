"""Placing and routing a circuit automatically."""
