# str.count skips overlapping matches.
import sys

for line in sys.stdin:
    print(line[2:].count(line[0] * 3))
