"""Counting the parts that are too wide for a tree decomposition, by reading them as circuits."""
