"""Best play: exact win probabilities and best moves."""
