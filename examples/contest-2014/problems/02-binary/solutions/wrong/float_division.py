# Halving through a float loses the low bits above 2^53.
import sys

for n in map(int, sys.stdin):
    digits = ""
    while n:
        digits = str(n % 2) + digits
        n = int(n / 2)
    print(digits or "0")
