"""The search for a grid's wires and tiles."""
