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
