"""Surveys: which variants of a family are hard, which are easy, and which are open."""
