# Full size: len(dna) == 1000
n: int(1, 10**6)
dna: word(1, 1000, "ACGT")
