# Full size: n == 100 and m == 10**4
n: int(2, 100); m: int(1, 10**4)
