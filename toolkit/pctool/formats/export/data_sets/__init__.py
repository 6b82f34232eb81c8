"""Data sets for judging language models."""
