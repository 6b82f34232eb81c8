"""What follows from a spec: the bounds of its values."""
