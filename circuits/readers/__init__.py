"""A reader for each format of circuit and formula."""
