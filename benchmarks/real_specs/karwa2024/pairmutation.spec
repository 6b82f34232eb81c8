# Full size: n == 10**6
n: int(1, 10**6)
p: array(n, int(1, n))
assert permutation(p)
