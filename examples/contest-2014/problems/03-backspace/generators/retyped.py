"""Cases in which t really is s typed with backspaces, and cases one small slip away from that."""

import string

import pcgen

g = pcgen.Generator()
cases = g.integer("cases", 1, 1000)
length = g.integer("length", 1, 300_000)
alphabet = string.ascii_lowercase[: g.integer("letters", 1, 26)]
backspaces = g.real("backspaces", 0, 0.5)
spoiled = g.real("spoiled", 0, 1)
dice = g.stream("keys")

print(cases)
for _ in range(cases):
    s = [dice.pick(alphabet) for _ in range(length)]
    t = []
    for letter in s:
        if dice.real() >= backspaces:
            t.append(letter)
        elif t:
            t.pop()
    if not t or dice.real() < spoiled:
        t.insert(dice.integer(0, len(t)), dice.pick(alphabet))
    print("".join(s))
    print("".join(t))
