"""The gadget checker."""
