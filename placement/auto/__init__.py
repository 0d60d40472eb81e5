"""Placing a circuit automatically: simplifying it, and choosing the method."""
