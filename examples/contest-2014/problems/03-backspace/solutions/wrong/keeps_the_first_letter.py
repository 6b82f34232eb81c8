# Misses that Backspace in an empty box drops just one letter.
for _ in range(int(input())):
    s, t = input(), input()
    i = matched = 0
    while i < len(s):
        if matched < len(t) and s[i] == t[matched]:
            matched += 1
            i += 1
        else:
            i += 2
    print("YES" if matched == len(t) and i == len(s) else "NO")
