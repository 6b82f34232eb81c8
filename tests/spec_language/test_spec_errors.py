import pickle
import random
from fractions import Fraction
from pathlib import Path

import pytest

from pctool.base.errors import UserError
from pctool.spec.analysis.bounds import all_bounds
from pctool.spec.parse.parser import load_spec, parse_spec
from pctool.spec.syntax.expressions import Span
from pctool.spec.validate.validator import read_document, validate
from pctool.spec.validate.writer import write_document
from support.spec_examples import EXAMPLES, damaged

N = "n: int(1, 9)\n"
A = N + "a: array(n, int(1, 9))\n"


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("", 1, "no field"),
        ("n: int(1, 10^9)", 1, "**"),
        ("n: int(9, 1)", 1, "smaller bound first"),
        ("n: int", 1, "int(lo, hi)"),
        ("n: itn(1, 2)", 1, "'int'"),
        ("n = int(1, 2)", 1, "colon"),
        ("n: int(1, 2", 1, "never closed"),
        ("MAX_N = 5\nn: int(1, MAXN)", 2, "'MAX_N'"),
        (N + "n: int(1, 2)", 2, "already declared"),
        (N + "import os", 2, "not part of the language"),
        (N + "assert n.real", 2, "attributes"),
        (N + "assert open('x')", 2, "unknown function"),
        (N + "assert (n > 1, 'why')", 2, "not a condition"),
        (N + "assert n == '1'", 2, "int == str"),
        (N + "assert n ** 0.5 < 2", 2, "exponent"),
        (N + "a: array(n / 2, int(1, 2))", 2, "//"),
        (N + "a: array(n, array(n, int(1, 2)))", 2, "can't hold"),
        (N + "a: array(n, text(1, 2, 'a'))", 2, "can't hold"),
        (A + "assert a < 5", 3, "all("),
        (A + "assert (x > 1 for x in a)", 3, "all("),
        (A + "assert tree(n, a)", 3, "lacks its argument 'v'"),
        (N + "for _ in range(n):\n  u: int(1, 2)\n  assert distinct(u)", 4, "after the loop"),
        (N + "for i in range(n):\n  u: int(1, 2)\nassert i", 4, "unknown name 'i'"),
        (N + "for _ in cases(n):\n  u: int(1, 2)\nv: int(1, 2)", 4, "after the cases"),
        (N + "if n:\n  for _ in cases(n):\n    u: int(1, 2)", 3, "top level"),
        (N + "for _ in cases(n, max=3):\n  u: int(1, 2)", 2, "either"),
        (N + "if n > 1:\n  x: int(1, 2)\nelse:\n  x: char('a')", 2, "different types"),
        ("match k:\n  case 1: pass\n  case 1: pass", 1, "twice"),
        ("match k:\n  case _: pass", 2, "literals"),
        ("match k:\n  case 1:\n    blank()", 3, "pass"),
        ("s: text(1, 2, 'a'); n: int(1, 2)", 1, "put it last"),
        ("s: word(0, 2, 'a'); n: int(1, 2)", 1, "put it last"),
        ("s: word(1, 2, 'z-a')", 1, "backward"),
        ("s: word(1, 2, '[a-z]')", 1, "brackets"),
        ("s: word(1, 2, '^a-z')", 1, "negated"),
        (r"s: word(1, 2, '\d')", 1, "0-9"),
        ("s: word(1, 2, 'a')\nassert matches(s, '(')", 2, "regular expression"),
        ("s: word(1, 2, 'a')\nassert matches(s, r'(a+)+\\1')", 2, "exponential"),
        ("D = (2, 1)\nx: float(0, 1, digits=D)", 2, "a pair (lo, hi)"),
        ("a: array(2, word(1, 2, 'a'))\nassert matches(a, 'a')", 2, "all("),
        ("n: int(1, 1 // 0)", 1, "division by zero"),
        ("n: int(1, 10**10**10)", 1, "digits"),
        ("n: int(1, 1e999999999)", 1, "too long"),
        ("n: int(1, " + "9" * 5000 + ")", 1, "power"),
        ("n: int(1, sum(x for x in range(10**18)))", 1, "steps"),
        ("n: int(1, len('a' * 10**12))", 1, "steps"),
        ("n: int(1, is_prime(2**86243 - 1))", 1, "steps"),
        (N + "assert " + "-" * 100 + "n", 2, "levels"),
        (N + "assert " + "-" * 50_000 + "n", 2, "nested"),
        (N + "assert " + "+".join("n" * 30_000), 2, "nested"),
        (N + "assert " + "(0 < " * 18 + "n" + " < 2)" * 18, 2, "terms"),
        (N + "".join(" " * i + "if n:\n" for i in range(20)) + " " * 20 + "pass", 14, "nested"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_fault_is_located_and_has_a_remedy(source, line, words):
    with pytest.raises(UserError) as caught:
        parse_spec(source)

    assert caught.value.location.line == line
    assert caught.value.remedy
    assert words in f"{caught.value.message} {caught.value.remedy}"


def test_fields_know_their_place_comment_and_span():
    spec = parse_spec(
        "N = 2e5; EPS = 0.1 + 0.2\n"
        "n: int(1, N); m: int(0,\n  n * (n - 1) // 2)  # sizes\n"
        "for _ in range(m):\n    from: int(1, n); class: int(from, n)\n"
    )

    n, m, start, kind = spec.fields
    assert spec.constants == {"N": 200_000, "EPS": Fraction(3, 10)}
    assert (n.about, m.about, start.about) == ("sizes", "sizes", "")
    assert m.value_type.span == Span(0, 19_999_900_000)
    assert (kind.name, kind.type.low.names, len(kind.loops)) == ("class", {"from"}, 1)
    assert pickle.loads(pickle.dumps(spec)).body == spec.body


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_spec_reads_the_same_however_it_was_saved(tmp_path, encoding):
    source = EXAMPLES["cases"][0]
    path = tmp_path / "input.spec"
    path.write_bytes((source + " ").replace("\n", " \r\n").encode(encoding))

    assert load_spec(path).digest == parse_spec(source).digest


def test_the_deepest_spec_allowed_compiles():
    loops = "".join(" " * i + "for _ in range(n):\n" for i in range(12))
    spec = parse_spec(N + loops + " " * 12 + "x: int(1, " + "abs(" * 38 + "n" + ")" * 39)

    assert write_document(spec, read_document(spec, b"1\n1\n")) == b"1\n1\n"


_WORDS = """( ) [ ] : ; , = - * ** / // % 0 1e99 0.5 n a u x k _ 'a' "" None not in if else for
    len( sum( max( set( zip( range( sorted( count( gcd( distinct( [0] [:] \\ # pass blank() é"""


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_damaged_spec_is_refused_in_place_or_works(name):
    source, data = EXAMPLES[name]
    pieces = [word.encode() for word in [*_WORDS.split(), "", " ", "\n", "\t", "\0"]]
    rng = random.Random(name)
    refused = 0
    for _ in range(300):
        text = damaged(source.encode(), rng, pieces).decode(errors="replace")
        try:
            spec = parse_spec(text, Path("input.spec"))
            all_bounds(spec)
            if validate(spec, data.encode()) is None:
                assert write_document(spec, read_document(spec, data.encode())) == data.encode()
        except UserError as error:
            assert error.location.line and error.remedy, text
            refused += 1
    assert 0 < refused < 300
