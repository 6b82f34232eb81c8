"""The Input and Constraints sections that a spec gives."""

import textwrap

import pytest

from pctool.rendering.statement.derived.constraints import describe_constraints
from pctool.rendering.statement.derived.input_format import describe_input
from pctool.spec.syntax.parser import parse_spec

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
        (LIST + "assert all(a[j] != a[j - 1] for j in range(1, n))", r"$a_{j + 1} \ne a_{j}$ for"),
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
        (QUERIES + "assert all(a[j] != x for j in range(n))", r"$a_{j + 1} \ne x_{i}$ for all"),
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
