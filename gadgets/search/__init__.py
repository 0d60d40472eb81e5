"""The SAT search for gadgets."""
