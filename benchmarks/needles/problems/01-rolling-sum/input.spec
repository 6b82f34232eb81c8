n: int(1, 50)
a: array(n, int(0, 10**9))
