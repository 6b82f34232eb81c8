n: int(1, 40)
a: array(n, int(-1000, 1000))
