"""Changing an input so that it stays valid."""
