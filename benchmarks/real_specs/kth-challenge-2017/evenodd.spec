# Full size: r == 10**18
l: int(1, 10**18); r: int(l, 10**18)
