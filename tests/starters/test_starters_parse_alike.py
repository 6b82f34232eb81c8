"""All three starters must hand the stub exactly the values that the validator reads."""

import random

import pytest

from pctool.spec.parse.parser import parse_spec
from support.random_specs import random_input, random_spec
from support.starter_programs import LANGUAGES, Batch, echo_task, expected_echo

FIELDS = """\
for _ in cases(max=30, min=30):
    n: int(1, 4); x: int(-9, 9); y: int(-9, 9); h: int(-10**18, 10**18); b: int(-10**30, 10**30)
    f: float(-1, 1, digits=1); c: char("ab"); s: word(1, 4, "ab"); z: int(-2**31, 2**31 - 1)
    a: array(n, int(-2, 3)); w: array(n, word(1, 2, "ab")); g: array(n, int(-10**20, 10**20))
    p: array(n, (int(0, 3), char("ab"), int(0, 10**20)))
    e: array(n, (int(0, 3), int(0, 10**10)))
    for i in range(1, n + 1):
        r: array(i, int(0, 2)); u: float(0, 1, digits=1)
        twice = 2 * len(r)
    d: word(1, 25, "0-9")
    power = 2 ** x
    if x > 0:
        late = s + c
        odd: char("ab")
"""
EXPRESSIONS = """
    x // 4; x % 4; x // -4; x % -4; h // 7; h % -n; z * z; -z; abs(z); z // -1; h * h
    b // -(10**20); b % 1000; b * b // h if h else 1; x ** n; 2 ** n; 10 ** (n * 9) // 7
    power * 4 > 1; gcd(x, y); gcd(a); gcd(b, h); is_prime(x); f + 0.2 == 0.3; f * 10 % 3 == 1
    f >= 0.1; f // 0.1; sum(u) // 0.1; x / 3 + y / 6 > 1 / 2; x or y; x and y or n; not x
    (x > 0) + (y > 0); -3 < x <= y; min(x, y, h); max(a); min(g); sum(a); sum(g); a[-1]
    a[x % n - n]; a[n // 2]; sum(a[1:]); sum(a[::-2]); len(a[x:y]); sum(a[y:x:-1]); len(set(a))
    sorted(a)[0]; sorted(a, reverse=True)[0]; x in a; x not in (1, 2, -9); x in {1, 5}
    x in range(n); (x, y) < (y, n); a == sorted(a); [5, 6, 7, 8, 9][n]; set(a) == {1}; c == "a"
    c in "bc"; c == s; s[0] == c; s[-1] != "a"; s == s[::-1]; s < "ab"; "ab" in s; s in w
    len(s * n + c); count(s, "a"); count(s, "aa"); count(w, "a"); count(w, "ab"); count(w, s)
    count(a, 1); count(r, 1); max(w) == "b"; min(s) == "a"; p[0][0]; p[-1][1] == "a"; p[0][2]
    e[0][1]; sum(k * m for k, _l, m in p); sum(len(row) for row in r)
    sum(v * i for v, i in zip(a, range(9))); all(v > x for v in a); any(v == c for v in s)
    sum(v for row in r for v in row if v != n); sum(a[i] for i in range(n)); distinct(a)
    distinct(a, w); increasing(a); nondecreasing(s); permutation(a, start=0); sum(twice)
    len(late); odd == ""; odd in "ab"; len(odd); r[-1][0]; index(a, max(a))
    index(w, w[-1]); index(s + "ab", "ab"); int(d); int("-" + d) // 3
"""
LINE_SPECS = [
    'n: int(0, 9)\ns: text(0, 5, " a")\nm: int(0, 9); t: text(0, 5, " a")',
    'k: int(0, 1)\na: array(k, int(1, 2))\nb: array(k, char("a")); s: text(0, 3, " a")',
    "n: int(0, 1)\nfor _ in cases(max=4):\n    a: array(n, int(1, 2))",
    'for _ in cases(max=9, until="0 0"):\n    a: int(0, 0); b: oneof("00", "0.", "1")',
    'for _ in cases(max=9, until=""):\n    s: text(1, 2, " é😀")\n    t: array(len(s), char("é€"))',
    "for _ in range(4):\n    match op:\n"
    '        case "a": pass\n        case "b": s: word(0, 1, "b")',
]
# Each count that follows a change depends on the state.
STATE = """\
for _ in cases(max=6, min=6):
    n: int(2, 5); first: array(n, int(1, 5)); s: word(1, 3, "ab")
    bag = multiset(first); seen = set(range(n)); pile = stack(s); line = queue(); pairs = set()
    parts = union_find(n); total = 1; big = 10**20; odd = False; last = "a"; part = 0.5; idle = 0
    for _ in range(25):
        match op:
            case "+":
                x: int(1, 5); c: char("ab"); h: int(-10**18, 10**18); f: float(0, 1, digits=1)
                bag.add(x); seen.add(x); pile.push(c); line.append(h); pairs.add((x, c))
                total += x; big *= x; odd = not odd; last = c; part += f; idle += x
            case "-":
                x: int(1, 5)
                bag.discard(x); seen.discard(x); pairs.discard((x, "a"))
                if line and pile:
                    gone = line.popleft(); pile.pop()
                    rest: array(gone % 3, int(0, 9))
            case "join": u: int(1, n); v: int(1, n); parts.union(u, v)
            case "clear": bag.clear(); line.clear(); total = 0
            case "walk":
                pass
                for i in range(total, total + len(seen) % 3):
                    row: array(i % 3, int(0, 9)); total += 1; seen.add(i)
"""
STATE_COUNTS = """
    len(bag); len(seen); len(pile); len(line); len(pairs); len(parts); total; big // 7; odd
    last == "b"; part // 1; bag.count(2); 3 in seen; 2.5 in seen; (2, "a") not in pairs
    min(bag) + 2 * max(bag) if bag else 0; max(seen) if seen else 0; sum(bag); pile.count("a")
    pile.top() == "a" if pile else 2; line.front() if line else 0; parts.find(n); parts.size(2)
    line.front() == max(line) if line else 2; parts.same(1, 2); min(pairs)[0] if pairs else 0
    sum(k * j for k, j in zip(line, range(9))); sum(k > total % 5 for k in first if k in seen)
"""


def assert_all_parse_alike(folder, specs, rng, inputs):
    batch = Batch(folder, [echo_task(spec) for spec in specs])
    for number, spec in enumerate(specs):
        found = [data for _ in range(inputs) if (data := random_input(spec, rng)) is not None]
        assert found, spec.source
        for data in found:
            expected = dict.fromkeys(LANGUAGES, expected_echo(spec, data))
            assert batch.outputs(number, data) == expected, f"{number}\n{spec.source}\n{data}"


def test_random_specs(tmp_path):
    rng = random.Random(0)
    assert_all_parse_alike(tmp_path, [random_spec(rng) for _ in range(5)], rng, inputs=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_many_random_specs(tmp_path, seed):
    rng = random.Random(seed)
    assert_all_parse_alike(tmp_path, [random_spec(rng) for _ in range(15)], rng, inputs=2)


def test_spaces_and_empty_lines_are_kept(tmp_path):
    specs = [parse_spec(f"{source}\n") for source in LINE_SPECS]
    assert_all_parse_alike(tmp_path, specs, random.Random(0), inputs=4)


@pytest.mark.slow
def test_every_kind_of_expression_as_a_count(tmp_path):
    spec = parse_spec(FIELDS + counted_by(EXPRESSIONS, 4))
    assert_all_parse_alike(tmp_path, [spec], random.Random(0), inputs=2)


@pytest.mark.slow
def test_every_kind_of_state_as_a_count(tmp_path):
    rng = random.Random(3)
    specs = [parse_spec(STATE + counted_by(STATE_COUNTS, 8))]
    specs += [random_spec(rng, state=True) for _ in range(8)]
    assert_all_parse_alike(tmp_path, specs, rng, inputs=2)


def counted_by(listed, indent):
    """A wrong count takes too few or too many tokens, which shifts all later values."""
    expressions = [e.strip() for line in listed.strip().split("\n") for e in line.split(";")]
    fields = (f"a{i}: array(({e}) % 5, int(0, 99))" for i, e in enumerate(expressions))
    return "".join(f"{' ' * indent}{field}\n" for field in fields)
