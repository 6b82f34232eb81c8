import itertools
import random
import re
from fractions import Fraction

import pytest

from pctool.base.errors import UserError
from pctool.spec.parse.parser import parse_spec
from pctool.spec.predicates import graphs
from pctool.spec.predicates.polygons import convex, simple_polygon
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, Meter
from pctool.spec.validate.validator import validate

FIELDS = (
    "n: int(-3, 4); m: int(0, 5); x: float(-2, 2); s: word(1, 9, 'a-z()')\n"
    "a: array(3, int(-2, 9))\n"
)


@pytest.mark.parametrize(
    "truth",
    [
        "x + 0.2 == 0.3 and x * 3 == 3 / 10 and -x == -1e-1 and 10**-1 == x",
        "n / 2 == -1.5 and n // 2 == -2 and n % 2 == 1 and 2**n == 0.125",
        "sum([x, x, x]) == 0.3 and abs(x) < 1 / 9",
        "n < 0 < m <= 4 != 5 and (n if m else 0) == -3 and (0 or m) == 4",
        "a[-1] == 2 and a[::-1] == [2, 1, 3] and s[1:3] == 'b(' and a + [0] != a",
        "sorted(a) == range(1, 4) and set(a) == {1, 2, 3} and 3 in a and m not in range(4)",
        "all(p + q > 1 for p, q in zip(a, a[1:])) and any(c == ')' for c in s)",
        "[i * j for i in a if i > 1 for j in range(i - 1)] == [0, 3, 0]",
        "gcd(m, 6) == 2 and gcd(a) == 1 and is_prime(m + 1) and min(a) == max(n, 1)",
        "permutation(a) and not permutation(a, start=0) and distinct(a, a) and distinct(s)",
        "increasing(sorted(a)) and nondecreasing(0 for _ in a) and not increasing([m, m])",
        "count(s, 'a') == 1 and count([s, s], 'b') == 2 and count(a, 3) == 1",
        "count([s, s + s], s) == 1 and count([a, a], 1) == 2 and distinct([a, a[1:]])",
        "index(a, 2) == 2 and index(s, '(') == 2 and int('0' * m + '7') == 7 == -int('-7' * a[1])",
        "balanced(s) and not balanced(s + ']')",
        "matches(s, r'\\w+\\(\\)') and not matches(s, 'a')",
        "tree(m, a, [1, 2, 4]) and tree(m, a, [1, 2, 4], root=3) and not tree(m, a, [1, 2, 4], 1)",
        "connected(m, a, [0, 0, 0], start=0) and simple(a, [4, 4, 4], start=0)",
        "reachable(m, a, [1, 2, 4], 3, 4, directed=True) and not dag(3, a, [1, 2, 3])",
        "matches(sorted(s), '[()]+ab') and not matches((c for c in s), 'ab')",
        "convex([0, x, 0], [0, 0, x]) and simple_polygon(a, [0, 0, 1])",
    ],
)
def test_expressions_mean_what_they_say(truth):
    data = b"-3 4 0.1 ab()\n3 1 2\n"

    assert validate(parse_spec(f"{FIELDS}assert {truth}"), data) is None
    assert validate(parse_spec(f"{FIELDS}assert not ({truth})"), data)


def random_expression(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(["n", "m", "x", "2", "-1", "0.5", "a", "s", "10**400", "len(s)", "a[0]"])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} // {})", "({} % {})", "({} / {})"]
    forms += ["({} ** {})", "min({}, {})", "max({}, {})", "abs({})", "-{}", "sum({})", "len({})"]
    forms += ["({} if n else {})", "({} < {})", "({} or {})", "gcd({}, {})", "count({}, {})"]
    forms += ["max(range({}, {}))", "[{} for _ in {}]", "{}[{}:]", "({}, {})", "({} in {})"]
    forms += ["index({}, {})", "int('-' * n + '9' * m)"]
    forms += ["set({})", "sorted({})", "zip({}, {})", "distinct({})", "increasing({})", "[{}]"]
    return rng.choice(forms).format(*(random_expression(rng, depth - 1) for _ in range(2)))


def test_a_well_typed_expression_has_no_type_error_and_stays_in_its_span():
    rng = random.Random(1)
    checked = 0
    for _ in range(1500):
        text = random_expression(rng, rng.choice([1, 2, 2, 3]))
        if "**" in text.replace("10**400", "") and "400" in text:
            continue
        try:
            last = parse_spec(f"{FIELDS}if n: R = {text}").body[-1]
        except UserError:
            continue
        expr = last.branches[0].body[0].value
        evaluate = compile_expression(expr)
        for _ in range(12):
            values = {
                "n": rng.randint(-3, 4),
                "m": rng.randint(0, 5),
                "s": "ab" * rng.randint(1, 4),
            }
            values |= {"x": Fraction(rng.randint(-8, 8), 4), "a": rng.choices([-2, 0, 9], k=3)}
            if "400" in text and any(word in text for word in ("range", "a", "s", "[")):
                break
            try:
                value = evaluate(values)
            except NO_VALUE:
                continue
            size = value if expr.type.is_number else len(value)
            low, high = expr.span.low, expr.span.high
            assert (low <= size or low == -(10**300)) and (size <= high or high == 10**300), text
            checked += 1
    assert checked > 3000


def closure(n, edges):
    reach = {(a, a) for a in range(1, n + 1)} | set(edges)
    for k, a, b in itertools.product(range(1, n + 1), repeat=3):
        if (a, k) in reach and (k, b) in reach:
            reach.add((a, b))
    return reach


def test_graph_predicates_agree_with_brute_force():
    rng = random.Random(2)
    for _ in range(1500):
        n = rng.randint(1, 5)
        edges = [(rng.randint(1, n), rng.randint(1, n)) for _ in range(rng.randint(0, 5))]
        u, v = [a for a, _ in edges], [b for _, b in edges]
        one_way, both = closure(n, edges), closure(n, edges + [e[::-1] for e in edges])
        colourings = itertools.product([0, 1], repeat=n)
        rooted = len(edges) == n - 1 and all((1, b) in one_way for b in range(1, n + 1))

        assert graphs.connected(n, u, v) == (len(both) == n * n)
        assert graphs.tree(n, u, v, root=1) == rooted
        assert graphs.dag(n, u, v) == all((b, a) not in one_way for a, b in edges)
        assert graphs.reachable(n, u, v, 1, n, directed=True) == ((1, n) in one_way)
        assert graphs.simple(u, v) == (len({frozenset(e) for e in edges if e[0] != e[1]}) == len(u))
        assert graphs.bipartite(n, u, v) == any(
            all(colour[a - 1] != colour[b - 1] for a, b in edges) for colour in colourings
        )


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def is_simple_by_brute_force(points):
    edges = list(zip(points, points[1:] + points[:1], strict=True))
    for (a, b), p in itertools.product(edges, points):
        if turn(a, b, p) == 0 and min(a, b) < p < max(a, b):
            return False
    return len(set(points)) == len(points) and not any(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in itertools.combinations(edges, 2)
    )


def test_polygon_predicates_agree_with_brute_force():
    rng = random.Random(3)
    for _ in range(8000):
        grid = list(itertools.product(range(rng.choice([3, 4, 9])), repeat=2))
        points = rng.choices(grid, k=rng.randint(3, 7))
        x, y = zip(*points, strict=True)
        n = len(points)
        sides = [
            turn(points[i - 1], points[i], points[(i + j) % n])
            for i in range(n)
            for j in range(1, n - 1)
        ]

        assert simple_polygon(x, y) == is_simple_by_brute_force(points), points
        assert convex(x, y) == (min(sides) > 0 or max(sides) < 0), points


def test_primes():
    is_prime = Meter().is_prime

    assert sum(map(is_prime, range(-5, 10_000))) == 1229
    assert is_prime(2**61 - 1)
    assert not any(map(is_prime, [3_215_031_751, 3_825_123_056_546_413_051]))


@pytest.mark.parametrize(
    "regex",
    [
        r"^(a+ ?)*$",
        r"(?i)(A|ab)*[^a\s]{1,2}",
        r"(a*)*b|",
        r"(?!b)\w+",
        r"(?:(.)(?!\1))*",
        r"a*b*a*",
    ],
)
def test_matches_agrees_with_re(regex):
    spec = parse_spec(f"s: text(0, 9, 'ab ')\nassert matches(s, {regex!r})")
    texts = ["".join(chars) for n in range(6) for chars in itertools.product("ab ", repeat=n)]

    for text in texts:
        assert (validate(spec, f"{text}\n".encode()) is None) == bool(re.fullmatch(regex, text))


def test_a_regex_that_would_backtrack_for_ever_gives_its_answer():
    spec = parse_spec("s: word(1, 10**6, 'ab')\nassert matches(s, '(a+)+')")

    assert "fails" in validate(spec, b"a" * 10**5 + b"b\n").message
