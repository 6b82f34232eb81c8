# The loop never runs for 0, so the line is empty.
import sys

for n in map(int, sys.stdin):
    digits = ""
    while n:
        digits = str(n % 2) + digits
        n //= 2
    print(digits)
