"""Local rules of deduction on small positions."""
