"""The gadget catalogue, the checker and the search."""
