# Full size: h == 500 and w == 500 and q == 100_000
MAX_SIDE = 500
MAX_Q = 100_000
h: int(1, MAX_SIDE); w: int(1, MAX_SIDE)  # the rows and columns of the map
for _ in range(h):
    row: word(w, w, ".#")  # one row of the map
q: int(1, MAX_Q)  # the number of queries
for _ in range(q):
    r1: int(1, h); c1: int(1, w); r2: int(1, h); c2: int(1, w)  # the start and the goal
    assert row[r1-1][c1-1] == "." and row[r2-1][c2-1] == ".", "Both cells of a query are free"
