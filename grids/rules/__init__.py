"""Rules by name or file: their text, their expressions, and the tables that they come to."""
