"""Statements: what the setter wrote and what the problem implies, in the form each reader needs."""
