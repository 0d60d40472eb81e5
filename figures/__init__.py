"""Drawing, and the figure set for a paper."""
