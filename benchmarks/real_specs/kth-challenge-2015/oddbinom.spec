# Full size: n == 10**11
n: int(1, 10**11)
