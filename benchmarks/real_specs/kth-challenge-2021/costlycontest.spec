# Full size: n == 10**5 and m == 100
n: int(1, 10**5); m: int(1, 100); k: int(1, n); t: int(1, 10**5)
slowness: array(n, int(1, 10**5))
difficulty: array(m, int(1, 10**5))
