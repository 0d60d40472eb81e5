"""The constructions: one file for each theorem."""
