"""Simplifying a circuit in steps that can be checked locally."""
