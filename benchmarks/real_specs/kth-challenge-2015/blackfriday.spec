# Full size: n == 100
n: int(1, 100)
rolls: array(n, int(1, 6))
