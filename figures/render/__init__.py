"""A scene in each file format."""
