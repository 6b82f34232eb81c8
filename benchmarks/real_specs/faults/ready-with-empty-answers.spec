# Full size: q == 200_000
t: int(1, 10**5)  # the number of test cases
for _ in cases(t):
    q: int(1, 200_000)  # the number of queries
    held = multiset()
    for _ in range(q):
        match op:
            case "+": x: int(1, 10**9); held.add(x)
            case "-": x: member(held); held.remove(x)
            case "?": k: int(1, len(held))
assert sum(q) <= 200_000
