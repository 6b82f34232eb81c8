# Full size: t == 10**4
TOP = 10**4
t: int(1, TOP)
for _ in range(2):
    d: char("NESW"); x: int(0, TOP); y: int(0, TOP); s: int(1, TOP); w: int(1, TOP); l: int(1, TOP)
ACROSS = sum(l[i] if d[i] in "EW" else w[i] for i in range(2))
ALONG = sum(w[i] if d[i] in "EW" else l[i] for i in range(2))
assert 2 * abs(x[0] - x[1]) >= ACROSS or 2 * abs(y[0] - y[1]) >= ALONG, "the cars start apart"
