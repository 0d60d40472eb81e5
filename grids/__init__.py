"""The three tilings, boards and board files."""
