"""Specs that between them use the whole language, each with a valid input."""

import random


def _rows(count, row):
    return "".join(f"{row(i)}\n" for i in range(count))


EXAMPLES = {
    "tree": (
        "MAX_N = 200_000\n"
        "n: int(2, MAX_N); k: int(0, n)  # sizes\n"
        "a: array(n, int(-5, 1e9))\n"
        "for _ in range(n - 1):\n"
        "    u: int(1, n); v: int(1, n)\n"
        "assert tree(n, u, v)\n",
        "50 3\n"
        + " ".join(str(i * i * 97 - 5) for i in range(50))
        + "\n"
        + _rows(49, lambda i: f"{i // 2 + 1} {i + 2}"),
    ),
    "dependent": (
        "n: int(0, 99)\n"
        "for i in range(1, n + 1):\n"
        "    l: int(0, i); r: int(l, n); assert l + r != 1\n"
        "    x: float(-1, 1.5, digits=2); c: char('a-c'); "
        "w: word(1, 3, 'xy'); o: oneof('L', 'LR')\n",
        "43\n"
        + _rows(43, lambda i: f"{i} 43\n{['-0.5', '1', '1.50'][i % 3]} b xy {'LR'[: i % 2 + 1]}"),
    ),
    "phrases": (
        "for _ in cases(max=1000):\n    ch: char('!-~'); phrase: text(0, 9, ' -~', trim=True)\n",
        "d ddi ddd\n' '''\nx \n- -\n",
    ),
    "until": (
        "for _ in cases(max=20, until='0 0'):\n    a: int(0, 9); b: int(0, 9)\n",
        _rows(17, lambda i: f"{i % 9} {i % 7 + 1}") + "0 0\n",
    ),
    "queries": (
        "q: int(1, 9)\n"
        "for _ in range(q):\n"
        "    match kind:\n"
        "        case 1 | -1: i: int(1, 9); x: int(1, 9)\n"
        "        case 2: pass\n"
        "        case 10:\n"
        "            k: int(0, 3); ys: array(k, int(1, 9))\n"
        "            x: int(0, k)\n"
        "assert sum(x) < 30\n",
        "5\n1 2 3\n2\n10 0\n0\n-1 9 9\n10 2 4 5\n1\n",
    ),
    "updates": (
        "for _ in cases(max=99, until='1 0'):\n"
        "    match kind:\n"
        "        case 1 | 19: x: int(0, 90)\n"
        "        case 9: l: int(1, 9); r: int(l, 9); assert r != 1\n"
        "        case 10: pass\n",
        _rows(45, lambda i: [f"1 {i + 1}", "9 2 9", "10", "19 0"][i % 4]) + "1 0\n",
    ),
    "cases": (
        "mode: oneof(0, 1); t: int(1, 5)\n"
        "for _ in cases(t):\n"
        "    blank()\n"
        "    h: int(0, 3); w: int(1, 4)\n"
        "    AREA = h * w\n"
        "    for _ in range(h):\n"
        "        row: word(w, w, '.#é')\n"
        "    if AREA > 4:\n"
        "        p: array(h, (int(0, 9), float(0, 1, digits=(1, 1))))\n"
        "    elif mode:\n"
        "        e: array(h, char('ab')); z: int(0, 0)\n"
        "assert sum(AREA) <= 20 and count(row, '#') >= 1\n",
        "1 3\n\n2 3\n.#.\né..\n1 0.5 2 1.0\n\n0 1\n0\n\n1 2\n##\na 0\n",
    ),
}

_PIECES = [b"", b" ", b"\n", b"0", b"1", b"9", b"-", b"+", b".", b"\r", b"\t", b"e", b"_", b"\xff"]


def damaged(data: bytes, rng: random.Random, pieces=_PIECES) -> bytes:
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice(pieces) + data[at + rng.choice([0, 1, 1, 2, 5]) :]
    return data


# A bar in an input stands for the end of a line.
STATE_EXAMPLES = {
    "held": (
        "q: int(1, 200_000)\n"
        "held = multiset()\n"
        "for _ in range(q):\n"
        "    match op:\n"
        '        case "+": x: int(1, 10**9); held.add(x)\n'
        '        case "-": x: member(held); held.remove(x)\n'
        '        case "?": k: int(1, len(held))\n',
        "7|+ 5|+ 5|+ 900|? 3|- 5|- 900|? 1",
    ),
    "stack": (
        "q: int(1, 1000)\n"
        "pile = stack()\n"
        "for _ in range(q):\n"
        "    match op:\n"
        '        case "push": c: char("ab"); pile.push(c)\n'
        '        case "pop": pile.pop()\n'
        '        case "is": seen: char("ab"); assert seen == pile.top()\n',
        "6|push a|push b|is b|pop|is a|pop",
    ),
    "two queues": (
        "n: int(1, 50); q: int(1, n)\n"
        "a: array(n, int(1, 99))\n"
        "waiting = queue(a); served = queue()\n"
        "for _ in range(q):\n"
        "    match op:\n"
        '        case "move": served.append(waiting.popleft())\n'
        '        case "serve": x: int(1, 99); assert x == served.popleft()\n',
        "4 4|7 8 9 7|move|move|serve 7|serve 8",
    ),
    "budget": (
        "n: int(1, 10)\n"
        "total = 0; last = 0\n"
        "for _ in range(n):\n"
        "    x: int(1, 10 - total); t: int(last + 1, 1000); total += x; last = t\n",
        "3|2 10|5 11|3 900",
    ),
    "forest": (
        "n: int(2, 1000); m: int(1, n - 1)\n"
        "parts = union_find(n)\n"
        "for _ in range(m):\n"
        "    u: int(1, n); v: int(1, n); assert not parts.same(u, v); parts.union(u, v)\n",
        "6 4|1 2|5 6|2 6|3 4",
    ),
    "edges": (
        "n: int(2, 100); q: int(1, 1000)\n"
        "edges = set()\n"
        "for _ in range(q):\n"
        "    kind: int(1, 2); u: int(1, n - 1); v: int(u + 1, n)\n"
        "    if kind == 1:\n"
        "        assert (u, v) not in edges\n"
        "        edges.add((u, v))\n"
        "    else:\n"
        "        edges.remove((u, v))\n",
        "4 5|1 1 2|1 3 4|2 1 2|1 1 2|2 3 4",
    ),
    "cases": (
        "t: int(1, 10)\n"
        "for _ in cases(t):\n"
        "    q: int(1, 100)\n"
        "    open = set()\n"
        "    for _ in range(q):\n"
        "        match op:\n"
        '            case "+": x: int(1, 9); open.add(x)\n'
        '            case "-": x: member(open); open.remove(x)\n',
        "2|3|+ 3|+ 4|- 3|2|+ 9|- 9",
    ),
    "names": (
        "n: int(1, 200)\n"
        'names: array(n, word(1, 5, "ab"))\n'
        "m: int(0, 200)\n"
        "for _ in range(m):\n"
        "    pair: array(2, member(names))\n",
        "3|ab ba bbb|2|ab bbb|ba ba",
    ),
    "heap": (
        "n: int(1, 20); q: int(1, n)\n"
        "a: array(n, int(1, 99))\n"
        "heap = multiset(a)\n"
        "for _ in range(q):\n"
        "    flag: int(0, 1); x: member(heap); assert x == min(heap); heap.remove(x)\n"
        "    if not heap or max(heap) > 50:\n"
        '        note: word(1, 3, "xy")\n',
        "3 3|60 4 6|0 4|x|1 6|yy|0 60|xyx",
    ),
}
