"""Proofs about a finished board. Nothing here trusts the code that built it."""
