"""A problem's tests and their lock."""
