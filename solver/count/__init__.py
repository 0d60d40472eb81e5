"""Exact counting of layouts. No step samples or trusts a hash, and the clock never picks a method.

`presolve` fixes forced cells and merges tied ones. `parts` then counts each connected part with a polynomial
in the number of mines: equations along a tree decomposition, other tables along a decision diagram, and
wires as a circuit. A small plain board skips all that for one pass along its `frontier`.
"""
