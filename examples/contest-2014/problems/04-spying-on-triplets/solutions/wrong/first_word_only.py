# Stops reading the message at its first space.
import sys

for line in sys.stdin:
    ch, word = (line.split() + [""])[:2]
    print(sum(word[i : i + 3] == ch * 3 for i in range(len(word))))
