"""Composing gadgets into boards, by hand or by placing and routing."""
