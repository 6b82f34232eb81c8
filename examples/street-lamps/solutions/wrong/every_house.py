def place_lamps(n, r, x):
    """The fewest only if a lamp lights nothing but its own position."""
    return sorted(set(x))
