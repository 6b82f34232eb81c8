# Full size: h == 10**1000
h: int(1, 10**1000)
