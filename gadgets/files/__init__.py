"""Gadget files, and pictures typed from papers."""
