"""Circuit schematics."""
