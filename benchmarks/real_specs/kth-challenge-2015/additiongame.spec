# Full size: n == 1000
n: int(1, 1000)
a: array(n, int(1, n))
