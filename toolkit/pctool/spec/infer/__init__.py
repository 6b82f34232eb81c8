"""A first spec, guessed from tests."""
