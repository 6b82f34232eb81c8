# Full size: n == 16 and p == 16
n: int(1, 16); p: int(1, n)
palette: array(p, int(1, n))
assert distinct(palette)
