"""A tile set's theorems as a section of a paper."""
