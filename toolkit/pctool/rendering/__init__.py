"""Starters, statements and the report."""
