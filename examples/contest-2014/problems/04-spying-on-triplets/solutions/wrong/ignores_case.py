# Treats capital and small letters as the same.
import sys

for line in map(str.lower, sys.stdin):
    print(sum(line[i : i + 3] == line[0] * 3 for i in range(2, len(line))))
