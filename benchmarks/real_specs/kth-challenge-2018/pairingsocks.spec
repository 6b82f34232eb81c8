# Full size: n == 10**5
n: int(1, 10**5)
socks: array(2 * n, int(1, 10**9))
