"""The Input and Constraints sections that a spec gives."""

import re
import textwrap

import pytest

from pctool.rendering.statement.derived.constraints import describe_constraints
from pctool.rendering.statement.derived.input_format import describe_input
from pctool.spec.parse.parser import parse_spec
from support.spec_examples import STATE_EXAMPLES
from support.statement_outputs import html_text, loaded

LIST = "n: int(1, 9)\na: array(n, int(0, 9))\n"
LISTS = LIST + "b: array(n, int(0, 9))\n"
QUERIES = LIST + "for _ in range(n):\n    x: int(0, 9)\n    "
EDGES = "n: int(2, 9)\nfor _ in range(n - 1):\n    u: int(1, n); v: int(1, n)\n"


def spec_of(source):
    return parse_spec(textwrap.dedent(source))


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("MAX = 200_000\nn: int(1, MAX); k: int(1, MAX)", r"$1 \le n, k \le 2 \cdot 10^{5}$"),
        ("x: int(-10**18, 2**63 - 1)", r"$-10^{18} \le x \le 2^{63} - 1$"),
        ("x: int(0, 1_000_000_007)", r"$0 \le x \le 1\,000\,000\,007$"),
        ("n: int(2, 9); m: int(0, n - (n - 1) // 2)", r"\le n - \lfloor (n - 1) / 2 \rfloor$"),
        ("n: int(2, 9); m: int(0, 50 - (n - 3))", r"\le 50 - (n - 3)$"),
        ("n: int(1, 9); m: int(0, 10**7 // (2 * 10**5 * n))", r"/ (2 \cdot 10^{5} \cdot n)"),
        ("x: float(0, 0.25, digits=3)", r"$0 \le x \le 0.25$, with at most 3 digits"),
        ('s: word(1, 5, "a-f0-9")', "consists of digits and the characters `a` to `f`"),
        (LIST + "assert a[0] < a[n - 1]", r"$a_{1} < a_{n}$"),
        (LIST + "assert 1 <= sum(a) < 20", r"$1 \le \sum a_{i} < 20$"),
        (LIST + "assert all(a[j] != a[j - 1] for j in range(1, n))", r"$a_{j} \ne a_{j - 1}$ for"),
        (LIST + "assert all(a[j] <= j for j in range(n))", r"$a_{j + 1} \le j$ for all $0 \le j"),
        (
            LIST + "assert all(a[i] < a[j] for i in range(n) for j in range(i + 1, n))",
            r"$a_{i} < a_{j}$ for all $1 \le i \le n,\ i + 1 \le j \le n$",
        ),
        (LIST + "assert all(a[n - 1 - i] == a[i] for i in range(n))", "$a_{n - i + 1} = a_{i}$"),
        (LIST + "assert all(a[2 * i] > 1 for i in range(n // 2))", r"$a_{2 \cdot i - 1} > 1$"),
        (LIST + "assert a[9 - n] > a[2 * (n // 3)]", r"$a_{10 - n} > a_{2 \cdot \lfloor n / 3"),
        (LIST + "assert len(set(a)) <= 2", "The number of different $a_{i}$ is at most $2$"),
        (LIST + "assert a[-1] == 0, 'The list ends with 0'", "The list ends with 0"),
        (LIST + "K = 7\nassert sorted(a)[0] < K", "`sorted(a)[0] < 7`"),
        (LIST + "assert all(x + y < 9 for x in a for y in a)", "`all(x + y < 9 for x in a"),
        (LIST + "assert n + a[0] % 2 < 9", r"$n + (a_{1} \bmod 2) < 9$"),
        (LIST + "assert n % 2 == 0", r"$n \bmod 2 = 0$"),
        (LIST + "assert n in [3, 1]", r"$n \in \{1, 3\}$"),
        (LIST + "assert a[0] in (n, 3)", r"$a_{1} \in \{n, 3\}$"),
        (LIST + "assert (n, a[0]) in [(2, 1), (3, 4)]", r"\in \{(2, 1), (3, 4)\}$"),
        (LIST + "assert a < [2, 1]", "`a < [2, 1]`"),
        (LISTS + "assert all(x < y for x, y in zip(a, b))", "$a_{i} < b_{i}$"),
        (LISTS + "assert all(any(x == y for y in b) for x in a)", "`all(any(x == y for y in b)"),
        (QUERIES + "assert all(y != x for y in a)", "`all(y != x for y in a)`"),
        (QUERIES + "assert all(a[i] != x for i in range(n))", "`all(a[i] != x for i in range(n))`"),
        (QUERIES + "assert all(a[j] != x for j in range(n))", r"$a_{j} \ne x_{i}$ for all $1"),
        (LIST + "K = 0.5\nassert sorted(a)[0] / K < 3", "`sorted(a)[0] / 0.5 < 3`"),
        (LIST + "K = 1 / 3\nassert sorted(a)[0] / K < 3", "`sorted(a)[0] / (1/3) < 3`"),
        (LIST + "K = -2\nassert sorted(a)[0] < K ** n", "`sorted(a)[0] < (-2) ** n`"),
        ("K = {'d', 'c', 'b', 'a '}\ns: text(1, 2, ' a-z')\nassert s in K", "'a ', 'b', 'c', 'd'}"),
        (EDGES + "assert tree(n, u, v)", r"The edges $(u_{i}, v_{i})$ form a tree on $n$"),
        ("n: int(2, 9)\nfor i in range(2, n + 1):\n    p: int(1, i - 1)", r"p_{i} \le i - 1$"),
        ("for _ in cases(max=9):\n    n: int(1, 9)\nassert sum(n) <= 20", "over all test cases"),
    ],
)
def test_a_constraint_reads_as_mathematics_or_else_as_typed(source, rule):
    assert any(rule in line for line in describe_constraints(spec_of(source)))


ARMS = "for _ in range(9):\n    match t:\n"


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        ("n: int(1, 9)\nassert n <= 9\nassert 1 <= n < 10\nassert 0 < n", ["1 <= n <= 9"]),
        ("n: int(1, 9)\nassert 1 <= n <= 5\nassert not n > 5", ["1 <= n <= 9", "n <= 5"]),
        ("l: int(1, 9); r: int(l, 9)\nassert r >= l", ["1 <= l <= 9", "l <= r <= 9"]),
        (
            "a: int(1, 9); b: int(1, 9)\nassert a < b\nassert b > a\nassert b - a >= 1",
            ["1 <= a, b <= 9", "a < b"],
        ),
        ("a: int(1, 9); b: int(1, 9)\nassert a != b and b != a", ["1 <= a, b <= 9", "a != b"]),
        ("a: array(3, int(0, 9))\nassert max(a) <= 9", ["0 <= a_i <= 9"]),
        ("a: array(3, int(0, 9))\nassert all(0 <= x for x in a)", ["0 <= a_i <= 9"]),
        ("a: array(3, int(0, 9))\nassert max(a) >= 9", ["0 <= a_i <= 9", "max a_i >= 9"]),
        ("a: array(3, int(0, 9))\nassert sum(a) <= 9", ["0 <= a_i <= 9", "sum a_i <= 9"]),
        (
            "a: array(3, int(0, 9))\nassert distinct(a)\nassert distinct( a )",
            ["0 <= a_i <= 9", "All a_i are different"],
        ),
        (
            ARMS + "        case 1: x: int(1, 5); y: int(1, 5)\n        case 2: x: int(1, 5)",
            ["1 <= x_i <= 5", "1 <= y_i <= 5, if t_i is `1`"],
        ),
        (
            ARMS + "        case 1: x: int(1, 5)\n        case 2: x: int(1, 5); assert 5 >= x\n"
            "        case 3: x: int(1, 6)",
            ["1 <= x_i <= 5, if t_i is `1` or `2`", "1 <= x_i <= 6, if t_i is `3`"],
        ),
        (
            "n: int(1, 9)\nif n > 3:\n    x: int(1, 5); assert x < n\n"
            "else:\n    x: int(1, 5); assert n > x",
            ["1 <= n <= 9", "1 <= x <= 5", "x < n"],
        ),
        (
            "n: int(1, 9); m: int(1, 9)\nif n > 3:\n    assert m < 5\nassert m <= 4",
            ["1 <= n, m <= 9", "m <= 4"],
        ),
        (
            "n: int(1, 9); m: int(1, 9)\nif n > 3:\n    assert m < 5\nassert m <= 7",
            ["1 <= n, m <= 9", "m < 5, if n > 3", "m <= 7"],
        ),
    ],
)
def test_a_constraint_is_told_once_and_none_is_lost(source, rules):
    assert list(map(readable, describe_constraints(spec_of(source)))) == rules


RANGES = LIST + "for _ in range(n):\n    l: int(1, n); r: int(l, n)\n"
GRID = "h: int(1, 9)\nfor _ in range(h):\n    w: int(1, 9); g: array(w, int(0, 9))\n"


@pytest.mark.parametrize(
    ("source", "condition", "is_new"),
    [
        (LIST, "all(a[i] <= 9 for i in range(n))", False),
        (LIST, "all(0 <= a[i] < 10 for i in range(len(a)))", False),
        (LIST, "all(a[i] <= 8 for i in range(n))", True),
        (LIST, "all(a[i] <= 9 - i for i in range(n))", True),
        (LIST + "assert all(a[i] < 5 for i in range(n - 1))\n", "max(a) < 5", True),
        (LIST + "assert all(a[i] < 5 for i in range(n))\n", "max(a) < 5", False),
        (LIST + "assert distinct(a)\n", "len(set(a)) == n", False),
        (LIST + "assert distinct(a)\n", "len(set(a)) == 3", True),
        (RANGES, "all(l[i] <= r[i] for i in range(n))", False),
        (RANGES, "all(x <= y for x, y in zip(l, r))", False),
        (RANGES, "max(r) <= n", False),
        (RANGES, "max(l) <= min(r)", True),
        (RANGES, "all(x <= min(r) for x in l)", True),
        (RANGES, "all(all(x <= y for y in r) for x in l)", True),
        (RANGES, "all(l[i] <= r[j] for i in range(n) for j in range(n))", True),
        (RANGES, "all(l[i] <= r[0] for i in range(n))", True),
        (GRID, "all(g[i][j] <= 9 for i in range(h) for j in range(w[i]))", False),
        (GRID, "all(x <= 9 for row in g for x in row)", False),
        (GRID, "all(max(row) <= 9 for row in g)", False),
        (GRID, "all(g[i][i] <= 8 for i in range(h))", True),
    ],
)
def test_an_assert_on_every_element_is_told_only_if_it_says_more(source, condition, is_new):
    before = describe_constraints(spec_of(source))

    after = describe_constraints(spec_of(f"{source}assert {condition}"))

    assert after[: len(before)] == before
    assert len(after) - len(before) == is_new


def readable(text):
    for command, sign in ((r"\le", "<="), (r"\ge", ">="), (r"\ne", "!="), (r"\mathit", "")):
        text = text.replace(command, sign)
    return re.sub(r"[${}\\]", "", text)


def test_what_the_state_requires_is_told_in_words():
    spec = spec_of(STATE_EXAMPLES["held"][0])

    assert list(map(readable, describe_constraints(spec)))[1:] == [
        "The multiset held starts empty",
        "1 <= x_i <= 10^9, if op_i is `+`",
        "If op_i is `+`, then x_i is added to the multiset held",
        "x_i is in the multiset held at that moment, if op_i is `-`",
        "If op_i is `-`, then one copy of x_i is removed from the multiset held",
        "1 <= k_i <= |held| at that moment, if op_i is `?`",
    ]
    assert "Here x_i is in the multiset held at that moment. Then one copy" in readable(
        describe_input(spec)
    )


def test_a_rule_on_state_says_when_it_holds():
    spec = spec_of(
        """
        total = 0  # the balance
        for _ in range(9):
            x: int(-9, 9); assert total <= 20; total += x; assert total <= 20
        assert total == 0
        """
    )

    assert list(map(readable, describe_constraints(spec))) == [
        "The value total (the balance) starts as 0",
        "-9 <= x_i <= 9",
        "total <= 20 at that moment",
        "x_i is added to total",
        "total <= 20 after x_i is added to total",
        "total = 0 in the end",
    ]


@pytest.mark.parametrize("name", STATE_EXAMPLES)
def test_every_kind_of_state_reaches_the_page_as_words_and_formulas(problem, name):
    problem.write("input.spec", STATE_EXAMPLES[name][0])
    problem.write("statement.md", "A story.")

    statement = loaded(problem)

    assert statement.findings == ()
    assert not re.search(r"\w\.?\w+\(|\\", html_text(statement))


def test_every_line_of_the_input_is_told_in_order():
    spec = spec_of(
        """
        t: int(1, 9)
        for _ in cases(t):
            n: int(1, 9); q: int(1, 9)  # the sizes
            a: array(n, int(0, 9))
            for _ in range(q):
                match kind:
                    case 1: x: int(1, n)  # remove x
                    case 2: pass
        """
    )

    assert [line for line in describe_input(spec).splitlines() if line] == [
        "The first line contains an integer $t$.",
        "Then come $t$ test cases. In each test case:",
        "- The first line contains two integers $n$ and $q$: the sizes.",
        r"- The next line contains $n$ integers $a_{1}, \ldots, a_{n}$.",
        r"- Each of the next $q$ lines starts with $\mathit{kind}_{i}$, which decides the rest:",
        "  - After `1`, the line also contains an integer $x_{i}$: remove $x_{i}$.",
        "  - After `2`, the line ends.",
    ]


def test_the_end_of_the_cases_and_a_text_s_spaces_are_told():
    spec = spec_of('for _ in cases(max=9, until="END"):\n    s: text(1, 9, " a-z")')

    text = describe_input(spec)

    assert "the line `END`, which is not a test case" in text
    assert "spaces included" in text
