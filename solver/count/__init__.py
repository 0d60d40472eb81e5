"""Exact counting of layouts, part by part."""
