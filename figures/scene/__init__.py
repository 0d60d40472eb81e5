"""A figure as shapes and text, before any file format."""
