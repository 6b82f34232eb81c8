# The right greedy method, but each pop(0) moves the whole list: quadratic time.
for _ in range(int(input())):
    s, t = list(reversed(input())), list(reversed(input()))
    while s and t:
        if s.pop(0) == t[0]:
            t.pop(0)
        elif s:
            s.pop(0)
    print("NO" if t else "YES")
