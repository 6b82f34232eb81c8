# Full size: n == 5000 and m == 10_000
# Not stated: no tree's range just touches another island (a rule of the jury's validator alone).
FAR = 10**6
n: int(1, 5000); m: int(0, 10_000); k: int(1, 1000)
for _ in range(n):
    x: int(-FAR, FAR); y: int(-FAR, FAR); r: int(100, FAR)  # an island
assert all(
    (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 > (r[i] + r[j]) ** 2 for i in range(n) for j in range(i)
), "the islands are apart"
# Trying every island for every tree is over the limit on work, so they are sorted into strips.
WIDTH = 10**4
STRIPS = [
    [(a, b, c) for a, b, c in zip(x, y, r) if a - c < left + WIDTH and left <= a + c]
    for left in range(-FAR, FAR + 1, WIDTH)
]
for _ in range(m):
    px: int(-FAR, FAR); py: int(-FAR, FAR); h: int(1, 10**4)  # a tree
    assert any(
        (px - a) ** 2 + (py - b) ** 2 < c * c for a, b, c in STRIPS[(px + FAR) // WIDTH]
    ), "the tree is on land"
assert distinct(px, py)
