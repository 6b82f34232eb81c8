# Full size: n == 500_000
n: int(1, 500_000); t: int(1, 10**9)
for _ in range(n):
    gun: int(1, 10**9); knife: int(1, 10**9); dodge: int(1, 10**9)  # seconds for one guard
