def place_lamps(n, r, x):
    """A lamp at the first dark house wastes half its light, so this needs up to twice as many."""
    lamps = []
    for house in sorted(x):
        if not lamps or house > lamps[-1] + r:
            lamps.append(house)
    return lamps
