"""Certificates: proofs of a board that the stand-alone checker can follow."""
