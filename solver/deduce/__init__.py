"""Proofs that a person can follow: from any tables in `statements`, and from counts in `knowledge`."""
