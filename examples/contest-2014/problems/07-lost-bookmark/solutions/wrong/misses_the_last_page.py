# Searches the range from 1 to n as if n were outside it.
low, high = 1, int(input())
while high - low > 1:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    if input() == "YES":
        low = middle
    else:
        high = middle
print("!", low, flush=True)
