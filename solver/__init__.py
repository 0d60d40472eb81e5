"""Layouts, probabilities, hints, unfolding, best play and games."""
