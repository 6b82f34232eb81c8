from bisect import bisect_left


def lamps_of(stream, houses, reach):
    """How many lamps it places, once they are seen to light every house."""
    lamps = []
    while not stream.at_end():
        lamps.append(stream.int(0, 10**6))
    lamps.sort()
    for house in houses:
        first = bisect_left(lamps, house - reach)
        is_lit = first < len(lamps) and lamps[first] <= house + reach
        stream.require(is_lit, f"the house at {house} is dark")
    return len(lamps)


def check(input, output, answer):
    n, reach = input.ints(2)
    houses = input.ints(n)
    fewest, used = lamps_of(answer, houses, reach), lamps_of(output, houses, reach)
    answer.require(fewest <= used, f"{used} lamps are enough")
    assert used <= 2 * fewest, f"{used} lamps are more than twice the fewest, {fewest}"
    return 1 if used == fewest else 0.5
