"""Fitting a user's gadgets to the placer."""
