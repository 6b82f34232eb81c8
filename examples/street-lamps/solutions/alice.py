def place_lamps(n: int, r: int, x: list[int]) -> list[int]:
    """From the left: each lamp stands as far on as the first dark house allows."""
    lamps = []
    for house in sorted(x):
        if not lamps or house > lamps[-1] + r:
            lamps.append(min(house + r, 10**6))
    return lamps
