# Full size: year == 10_000
year: int(2018, 10_000)
