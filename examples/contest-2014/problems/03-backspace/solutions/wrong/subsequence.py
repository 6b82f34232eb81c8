# Forgets that Backspace costs two letters: the skipped one and the erased one.
for _ in range(int(input())):
    s, t = input(), input()
    letters = iter(s)
    print("YES" if all(letter in letters for letter in t) else "NO")
