"""Stand-alone scripts for a sceptic. They use the standard library only."""
