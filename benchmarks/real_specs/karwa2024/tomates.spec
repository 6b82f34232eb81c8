# Full size: n == 10**16 and m == 10**9 and k == 10**9
n: int(1, 10**16)
m: int(1, 10**9); k: int(1, 10**9)
thrown: int(0, m * k)
