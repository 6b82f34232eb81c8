"""Programs that nobody has read, and the files that list them."""
