"""Content and results, stored by what they were made from."""
