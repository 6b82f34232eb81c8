"""The parameter search."""
