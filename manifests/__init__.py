"""What a board claims to be, and the file that says so."""
