"""Building and running programs."""
