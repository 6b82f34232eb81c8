"""The input.spec language."""
