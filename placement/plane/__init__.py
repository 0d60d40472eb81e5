"""Placing and routing in two dimensions, on an array of sites."""
