"""Model-written tasks that are set aside, of the same kinds as those in search_setter_tasks.py.

Run them on finished code only: a task that has guided a change says nothing of unseen generators.
Once one has, move it to the others and write a new one.
"""

import math
from collections import Counter
from functools import partial

from search_setter_tasks import cpp_beside, python


def broken_brackets(k):
    n, kinds = k.integer("n", 2, 1500), k.integer("kinds", 1, 4)
    opening, typo = k.real("opening"), k.real("typo")
    rng, stack, valid_from, longest = k.scrambled(), [], 0, 0
    for i in range(n):
        if not stack or rng.random() < opening:
            stack.append(i)
        elif rng.random() < typo * (kinds - 1) / kinds:
            stack, valid_from = [], i + 1
        else:
            stack.pop()
            longest = max(longest, i - stack[-1] if stack else i + 1 - valid_from)
    return {"valid": longest}


def painted_fence(k):
    n, length = k.integer("n", 1, 800), k.integer("length", 1, 10**6)
    kind = k.choice("kind", "short", "any", "prefixes")
    brush = k.integer("brush", 1, length) if kind == "short" else length
    k.integer("colours", 1, 100)
    draws = [(k.rng.random(), k.rng.random()) for _ in range(n)]
    strokes = sorted((int(a * length) * (kind != "prefixes"), 1 + int(b * brush)) for a, b in draws)
    pieces, end = 0, -1
    for start, width in strokes:
        pieces, end = pieces + (start > end), max(end, start + width)
    return {"pieces": pieces}


def common_divisors(k):
    n, top = k.integer("n", 1, 800), k.integer("top", 2, 10**9)
    factor, share = k.integer("factor", 2, 100), k.real("share")
    rng, ending, count = k.scrambled(), {}, 0
    for _ in range(n):
        value = (1 + int(rng.random() * top)) * (factor if rng.random() < share else 1)
        before, ending = ending, {value: 1}
        for divisor, ways in before.items():
            if (common := math.gcd(divisor, value)) > 1:
                ending[common] = ending.get(common, 0) + ways
        count += sum(ending.values())
    return {"subarrays": count}


def best_offers(k):
    n, link = k.integer("n", 1, 1000), k.real("link", -1, 1)
    top = k.integer("top", 1, 10**5)
    k.choice("listing", "shuffled", "by_price", "by_quality")
    draws = [(k.rng.random() - 0.5, k.rng.random() - 0.5) for _ in range(n)]
    offers = sorted(
        (round(a * top), round((link * a + (1 - abs(link)) * b) * top)) for a, b in draws
    )
    front, best = 0, -math.inf
    for _, quality in reversed(offers):
        if quality > best:
            front, best = front + 1, quality
    return {"front": front}


def family_tree(k):
    n, children = k.integer("n", 2, 1200), k.integer("children", 1, 10)
    fertile, rng = k.real("fertile"), k.scrambled()
    k.choice("labels", "in_order", "shuffled")
    depths, at = [0], 0
    while len(depths) < n:
        if rng.random() < fertile or at == len(depths) - 1:
            depths += [depths[at] + 1] * (1 + int(rng.random() * children))
        at += 1
    return {"height": depths[n - 1], "width": max(Counter(depths[:n]).values())}


def stock_spans(k):
    n, trend = k.integer("n", 1, 1500), k.integer("trend", -100, 100)
    swing, crash = k.integer("swing", 0, 1000), k.real("crash", 0, 0.2)
    price, stack, total = k.integer("start", 1, 10**9), [], 0
    for day in range(n):
        step = trend + round(swing * (2 * k.rng.random() - 1))
        price += -20 * swing if k.rng.random() < crash else step
        while stack and stack[-1][0] <= price:
            stack.pop()
        total += day - (stack[-1][1] if stack else -1)
        stack.append((price, day))
    return {"spans": total}


def swapped_seats(k):
    n, swaps = k.integer("n", 2, 1000), k.integer("swaps", 0, 1500)
    reach = k.integer("reach", 1, n) if k.choice("partner", "anyone", "near") == "near" else n
    rng, seats = k.scrambled(), list(range(n))
    for _ in range(swaps):
        i = int(rng.random() * n)
        j = (i + 1 + int(rng.random() * reach)) % n
        seats[i], seats[j] = seats[j], seats[i]
    longest = 0
    for start in range(n):
        at, length = start, 0
        while seats[at] >= 0:
            seats[at], at, length = -1, seats[at], length + 1
        longest = max(longest, length)
    return {"cycle": longest}


def fresh_playlist(k):
    n, songs = k.integer("n", 1, 1500), k.integer("songs", 1, 10**6)
    replay, memory = k.real("replay"), k.integer("memory", 1, 1000)
    for name in ("volume", "genres"):
        k.integer(name, 1, 100)
    played, last, start, total = [], {}, 0, 0
    for i in range(n):
        again, pick = k.rng.random() < replay and i, k.rng.random()
        played.append(played[-1 - int(pick * min(i, memory))] if again else int(pick * songs))
        start = max(start, last.get(played[i], -1) + 1)
        last[played[i]] = i
        total += i + 1 - start
    return {"stretches": total}


cpp = partial(cpp_beside, __file__)
SET_ASIDE = (
    cpp("crafting_rules", True, n=900, m=2400, owned=0.02, pairs=0.7),
    cpp("radio_towers", False, n=280, range=620, layout="square"),
    cpp("parking_probes", True, cars=980, wish="anywhere"),
    cpp("edited_copy", False, n=240, letters=4, change=0.02, drop=0.01),
    cpp("page_cache", True, capacity=60, pages=400, skew=20, scan=0.3),
    cpp("quick_sort", False, n=650, order="sorted", top=500000, swaps=12),
    cpp("coin_sums", True, n=13, low=300, high=2500, unit="one"),
    cpp("empty_rectangle", False, rows=70, columns=75, trees=0.015, clump=0.3),
    python(broken_brackets, n=1400, kinds=3, opening=0.48, typo=0.01),
    python(painted_fence, n=700, length=800_000, kind="short", brush=2500),
    python(common_divisors, n=700, top=10**6, factor=6, share=0.96),
    python(best_offers, n=900, link=-0.93, top=50_000),
    python(family_tree, n=1000, children=4, fertile=0.42),
    python(stock_spans, n=1300, trend=12, swing=200, crash=0.003),
    python(swapped_seats, n=900, swaps=520, partner="anyone"),
    python(fresh_playlist, n=1400, songs=200_000, replay=0.03, memory=300),
)
