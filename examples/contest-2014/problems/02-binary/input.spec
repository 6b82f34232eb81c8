MAX_CASES = 1000
MAX_N = 10**18
for _ in cases(max=MAX_CASES):
    n: int(0, MAX_N)  # the number to show
