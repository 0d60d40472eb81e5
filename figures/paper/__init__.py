"""The figure set for a paper, and its charts."""
