"""Model-written formats with their samples. Each spec stands in for a stranger's validator."""

import re

from pctool.execution.instrument.mutants.constants import constants_in
from pctool.spec.infer.learn.probing import Hints
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate

# A sample's lines are separated by "|".
HIDDEN = {
    "cases with a sum": (
        """t: int(1, 10000)
for _ in cases(t):
    n: int(1, 200000); k: int(1, n)
    a: array(n, int(-1000000000, 1000000000))
assert sum(n) <= 200000""",
        ["2|3 2|5 -1 7|1 1|4"],
    ),
    "weighted tree": (
        """n: int(2, 100000)
for _ in range(n - 1):
    u: int(1, n); v: int(1, n); w: int(1, 1000000)
assert tree(n, u, v)""",
        ["4|1 2 5|2 3 1|2 4 7"],
    ),
    "connected graph": (
        """n: int(2, 5000); m: int(n - 1, min(n * (n - 1) // 2, 30000))
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert simple(u, v)
assert connected(n, u, v)
s: int(1, n); e: int(1, n)
assert s != e""",
        ["4 4|1 2|2 3|3 1|3 4|1 4", "2 1|1 2|2 1"],
    ),
    "dag": (
        """n: int(1, 1000); m: int(0, 5000)
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert dag(n, u, v)""",
        ["4 3|1 2|1 3|3 4"],
    ),
    "maze": (
        """h: int(1, 1000); w: int(2, 1000)
assert h * w <= 100000
for _ in range(h):
    row: word(w, w, ".#ST")
assert count(row, "S") == 1
assert count(row, "T") == 1""",
        ["3 3|S..|.#.|..T"],
    ),
    "queries of one width": (
        """n: int(1, 100000); q: int(1, 50000)
a: array(n, int(0, 1000000000))
for _ in range(q):
    match kind:
        case 1: p: int(1, n); x: int(0, 1000000000)
        case 2: l: int(1, n); r: int(l, n)""",
        ["5 3|1 2 3 4 5|2 1 3|1 2 10|2 2 5"],
    ),
    "queries like arrays": (
        """n: int(1, 300); q: int(1, 700)
for _ in range(q):
    match kind:
        case 1: x: int(0, 99999)
        case 2: l: int(1, n); r: int(l, n)""",
        ["6 3|1 40|2 1 3|1 7"],
    ),
    "named queries": (
        """q: int(1, 100000)
for _ in range(q):
    match kind:
        case "add": s: word(1, 20, "a-z"); x: int(1, 500)
        case "ask": p: word(1, 20, "a-z")
        case "undo": pass""",
        ["4|add ab 3|ask a|undo|ask abc"],
    ),
    "permutation": (
        "n: int(1, 300000)\np: array(n, int(1, n))\nassert permutation(p)",
        ["3|2 3 1"],
    ),
    "sorted": (
        "n: int(2, 100); d: int(1, 1000000007)\nx: array(n, int(0, d))\nassert increasing(x)",
        ["3 10|1 4 9"],
    ),
    "bits": ('n: int(1, 200000)\ns: word(n, n, "01")', ["4|1101"]),
    "free bits": ('s: word(1, 100000, "01")\nk: int(0, 1000000000000000000)', ["1101|2", "10|0"]),
    "brackets": ('s: word(2, 5000, "()")\nassert balanced(s)', ["(()())"]),
    "reals": (
        """n: int(1, 100); r: float(0.01, 50, digits=2)
for _ in range(n):
    x: float(-1000, 1000, digits=4); y: float(-1000, 1000, digits=4)""",
        ["2 1.5|0 0.25|3 -4.5"],
    ),
    "choices": (
        """n: int(1, 1000)
for _ in range(n):
    way: oneof("north", "south", "east", "west"); steps: int(1, 250)""",
        ["2|north 3|east 4"],
    ),
    "names": (
        """n: int(1, 500)
for _ in range(n):
    name: word(2, 15, "a-zA-Z"); age: int(0, 120)
    assert matches(name, "[A-Z][a-z]*")
assert distinct(name)""",
        ["3|Ann 30|Bob 4|Cyrus 77"],
    ),
    "rounds of two lines": (
        """n: int(1, 50); m: int(1, 80)
for _ in range(m):
    k: int(1, n)
    a: array(k, int(1, n))
    assert distinct(a)""",
        ["5 2|3|1 2 4|1|5"],
    ),
    "until zero": (
        """for _ in cases(max=30, until="0 0"):
    n: int(1, 40); m: int(1, 60)
    for _ in range(n):
        a: array(m, int(0, 9))""",
        ["2 3|1 2 3|4 5 6|1 1|7|0 0"],
    ),
    "parents": (
        "n: int(2, 100000)\nfor i in range(n - 1):\n    p: int(1, i + 1); c: char('RGB')",
        ["4|1 R|1 G|3 R"],
    ),
    "odd and prime": (
        "n: int(3, 999); p: int(2, 1000000)\nassert n % 2 == 1\nassert is_prime(p)",
        ["5 7", "3 2"],
    ),
    "sentences": (
        'n: int(1, 20)\nfor _ in range(n):\n    s: text(1, 80, "a-z .")',
        ["2|the cat sat.|no"],
    ),
    "two arrays": (
        "n: int(1, 2000); m: int(1, 3000)\na: array(n, int(1, 100))\nb: array(m, int(-5, 5))",
        ["2 2|1 2|3 4"],
    ),
    "total length": (
        """n: int(1, 100000)
for _ in range(n):
    s: word(1, 100000, "a-z")
assert sum(len(x) for x in s) <= 300000""",
        ["2|abc|de"],
    ),
    "strings in cases": (
        """t: int(1, 1000)
for _ in cases(t):
    n: int(1, 100000)
    s: word(n, n, "ab")
assert sum(n) <= 500000""",
        ["3|2|ab|1|b|4|abba"],
    ),
    "a line and a string in cases": (
        """t: int(1, 10000)
for _ in cases(t):
    n: int(2, 200000); k: int(0, n - 1)
    s: word(n, n, "LR")
assert sum(n) <= 200000""",
        ["2|3 1|LRL|2 0|RR"],
    ),
    "bits in cases": (
        't: int(1, 500)\nfor _ in cases(t):\n    n: int(1, 90)\n    s: word(n, n, "01")',
        ["2|3|101|2|11"],
    ),
    "a single case of pairs": (
        """t: int(1, 100)
for _ in cases(t):
    n: int(1, 50); d: int(1, 1000)
    for _ in range(n):
        x: int(0, 100); y: int(x, 100)""",
        ["1|2 7|1 5|3 4"],
    ),
    "capped and dependent": (
        "n: int(1, 700); k: int(1, min(n, 20))\na: array(n, int(1, min(n, 6)))",
        ["5 2|1 2 2 5 3"],
    ),
    "matrix": (
        "n: int(1, 500)\nfor _ in range(n):\n    a: array(n, int(0, 2147483647))",
        ["2|1 2|3 4"],
    ),
    "trees in cases": (
        """t: int(1, 100)
for _ in cases(t):
    n: int(1, 100000)
    c: array(n, int(0, 1))
    for _ in range(n - 1):
        u: int(1, n); v: int(1, n)
    assert tree(n, u, v)
assert sum(n) <= 100000""",
        ["2|3|0 1 1|1 2|1 3|1|0"],
    ),
    "clock": (
        'a: word(5, 5, "0-9:"); d: int(0, 1440)\nassert matches(a, "[01][0-9]:[0-5][0-9]")',
        ["12:30 5"],
    ),
    "points": (
        """n: int(3, 1000)
for _ in range(n):
    x: int(-10000, 10000); y: int(-10000, 10000)
assert convex(x, y)""",
        ["4|0 0|4 0|4 4|0 4"],
    ),
}


class SpecOracle:
    def __init__(self, source, is_silent=False):
        self.spec, self.is_silent, self.runs = parse_spec(source + "\n"), is_silent, 0
        self.hints = Hints(
            frozenset(constants_in(source.encode())), tuple(re.findall(r'"(\w+)"', source))
        )

    def accepts(self, inputs):
        self.runs += len(inputs)
        return [not validate(self.spec, data) for data in inputs]

    def complaint(self, data):
        violation = validate(self.spec, data)
        return "" if self.is_silent or not violation else violation.message


def samples_of(name):
    return [(sample.replace("|", "\n") + "\n").encode() for sample in HIDDEN[name][1]]
