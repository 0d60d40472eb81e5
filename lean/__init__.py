"""Machine-checked theorems: a tile set as a Lake project, and what Lean's kernel makes of it."""
