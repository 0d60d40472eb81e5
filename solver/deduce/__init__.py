"""Local reasoning: from any tables in `statements`, and quickly from plain numbers in `knowledge`."""
