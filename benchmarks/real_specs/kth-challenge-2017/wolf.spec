# Full size: n == 52
n: int(0, 52)
for _ in range(n):
    rank: int(1, 13); suit: char("CDHS")
assert distinct(rank, suit)
