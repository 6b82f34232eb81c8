import math
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from pctool.inputs.collisions import collision, guessed_hashes, planted
from pctool.inputs.seams import broken_at_seams
from pctool.inputs.shapes.grow import grow
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import read_document, validate

EDGES = "    u: int(1, n); v: int(1, n); w: int(1, 9)\n"
SMALL = {
    "array": ("n: int(1, 3000)\na: array(n, int(-10**6, 10**6))", "3\n5 -1 2\n"),
    "string": ('s: word(1, 3000, "ab")', "abb\n"),
    "grid": (
        'h: int(1, 60); w: int(1, 60)\nfor _ in range(h):\n    row: word(w, w, ".#")',
        "2 2\n.#\n..\n",
    ),
    "tree": (
        f"n: int(2, 3000)\nfor _ in range(n - 1):\n{EDGES}assert tree(n, u, v)",
        "4\n1 2 3\n2 3 1\n2 4 9\n",
    ),
    "graph": (
        f"n: int(2, 3000); m: int(1, 3000)\nfor _ in range(m):\n{EDGES}"
        "assert connected(n, u, v) and simple(u, v)",
        "3 3\n1 2 3\n2 3 1\n1 3 9\n",
    ),
    "cases": (
        "t: int(1, 500)\nfor _ in cases(t):\n    n: int(1, 3000)\n    a: array(n, int(0, 9))\n"
        "assert sum(n) <= 3000",
        "2\n2\n1 2\n3\n4 0 4\n",
    ),
    "queries": (
        "n: int(1, 3000); q: int(1, 3000)\na: array(n, int(0, 99))\n"
        "for _ in range(q):\n    l: int(1, n); r: int(l, n)",
        "3 2\n7 8 9\n1 2\n2 3\n",
    ),
}


def spec_of(source):
    return parse_spec(source, Path("input.spec"))


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
def test_a_small_input_grows_into_valid_large_ones_of_several_shapes(name):
    spec, small = spec_of(SMALL[name][0]), SMALL[name][1].encode()

    grown = {grow(spec, small, rule, None) for rule in range(12)} - {None}

    assert all(validate(spec, data) is None for data in grown)
    assert sum(len(data) > 2000 for data in grown) >= 3


def test_a_rule_means_the_same_at_every_size():
    spec = spec_of(SMALL["string"][0])
    for rule in range(20):
        short, long = (grow(spec, b"abba\n", rule, size) for size in (200, 2000))
        assert abs(short.count(b"a") / len(short) - long.count(b"a") / len(long)) < 0.05


def hash_of(word, base, modulus):
    return sum(symbol * pow(base, at, modulus) for at, symbol in enumerate(word[::-1])) % modulus


@pytest.mark.parametrize(
    "hashes",
    [
        [(31, 10**9 + 7)],
        [(131, 10**9 + 7), (137, 998244353)],
        [(911382323, 2**61 - 1)],
        [(131, 2**64), (31, 10**9 + 9)],
    ],
    ids=["single", "double", "mersenne", "wrapping"],
)
@pytest.mark.parametrize("letters", [b"ab", b"abcdefghijklmnopqrstuvwxyz"], ids=len)
def test_a_collision_fools_every_hash(hashes, letters):
    first, second = collision(hashes, letters, Random(0))

    assert first != second and len(first) == len(second) and set(first + second) <= set(letters)
    assert all(hash_of(first, *each) == hash_of(second, *each) for each in hashes)


def test_a_sources_double_hash_is_guessed_and_planted():
    source = b"h1 = (h1 * 131 + c) % 1000000007; h2 = (h2 * 137 + c) % 998244353"
    double = ((131, 1000000007), (137, 998244353))
    spec = spec_of('s: word(1, 1000, "a-z")\nt: word(1, 1000, "a-z")')

    made = [read_document(spec, data) for data in planted(spec, [b"a\nb\n"] * 4, double, 1)]

    assert double in guessed_hashes(source, [131, 137, 998244353, 1000000007])
    assert any(
        each["s"] != each["t"]
        and all(hash_of(each["s"].encode(), *h) == hash_of(each["t"].encode(), *h) for h in double)
        for each in made
    )


def grown_documents(source, small, size, rules=40):
    spec = spec_of(source)
    grown = (grow(spec, small.encode(), rule, size) for rule in range(rules))
    return [read_document(spec, data) for data in grown if data]


def test_cliques_grow_into_larger_cliques():
    source = (
        f"n: int(1, 200); m: int(0, 250)\nfor _ in range(m):\n{EDGES}assert simple(u, v)\n"
        "E = set(zip(u + v, v + u))\n"
        "assert all((x, z) in E for x, y in E for k, z in E if k == y and x != z)"
    )
    documents = grown_documents(source, "2 1\n1 2 5\n", 1000)
    assert any(each["n"] >= 16 and each["m"] == math.comb(each["n"], 2) for each in documents)


def test_two_labels_in_a_row_grow_as_a_graph_though_no_assert_says_so():
    source = f"n: int(2, 500); m: int(1, 1000)\nfor _ in range(m):\n{EDGES}assert len(set(u)) == n"

    def steps_to_the_end(document):
        after, at, steps = dict(zip(document["u"], document["v"], strict=True)), 1, 0
        while at != document["n"] and steps <= document["n"]:
            at, steps = after[at], steps + 1
        return steps if at == document["n"] else 0

    assert max(map(steps_to_the_end, grown_documents(source, "2 2\n1 2 1\n2 2 1\n", 1000))) > 200


def test_a_sorted_array_is_broken_only_where_blocks_meet():
    spec = spec_of(SMALL["array"][0])
    data = f"200\n{' '.join(map(str, range(200)))}\n".encode()

    arrays = [read_document(spec, made)["a"] for made in broken_at_seams(spec, data, 50, 1, 12)]

    descents = [{at for at in range(1, 200) if a[at] < a[at - 1]} for a in arrays]
    assert {50, 100, 150} in descents


def test_copies_that_share_vertices_still_fill_the_bounds():
    source = f"n: int(2, 600); m: int(1, 5000)\nfor _ in range(m):\n{EDGES}assert simple(u, v)"

    documents = grown_documents(source, "3 2\n1 2 1\n2 3 1\n", None)

    assert max(max(Counter(each["u"] + each["v"]).values()) for each in documents) >= 590
    assert any(each["n"] >= 590 and each["m"] >= 1180 for each in documents)


@pytest.mark.parametrize("n", [50_000, 10**12])
def test_vertices_that_take_no_room_in_the_input_do_not_fill_the_memory(n):
    spec = parse_spec("n: int(1, 10**12)\nu: int(1, n); v: int(1, n)\n")

    grown = [grow(spec, b"%d\n1 2\n" % n, rule, None) for rule in range(3)]

    assert all(data is None or validate(spec, data) is None for data in grown)
