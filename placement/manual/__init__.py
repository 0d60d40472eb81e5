"""Gadgets placed by hand, and the router that joins them."""
