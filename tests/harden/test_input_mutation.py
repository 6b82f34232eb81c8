from pathlib import Path

import pytest

from pctool.inputs.mutate.inputs import mutate_input
from pctool.inputs.shrink.shrinker import shrink
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import read_document, validate

ARRAY = "n: int(1, 1000)\na: array(n, int(-10**18, 10**18))\n"
TREE = """n: int(2, 1000)
w: array(n, int(0, 9))
for _ in range(n - 1):
    u: int(1, n); v: int(1, n)
assert tree(n, u, v)
"""
GRAPH = """n: int(2, 100); m: int(1, n * (n - 1) // 2)
for _ in range(m):
    u: int(1, n); v: int(1, n); c: int(1, 10**6)
assert simple(u, v) and connected(n, u, v)
"""
QUERIES = """n: int(1, 100); q: int(1, 100)
a: array(n, int(1, 100))
for _ in range(q):
    match kind:
        case 1: i: int(1, n); x: int(1, 100)
        case 2: l: int(1, n); r: int(l, n)
"""
GRID = 'h: int(1, 50); w: int(1, 50)\nfor _ in range(h):\n    row: word(w, w, ".#")\n'
CASES = """t: int(1, 100)
for _ in cases(t):
    n: int(1, 50)
    p: array(n, int(1, n))
    assert permutation(p)
    s: word(1, 50, "a-c")
"""
POINTS = """k: int(0, 20); xy: array(k, (float(-5, 5, digits=2), char("LR")))
for _ in cases(max=9, until="0"):
    note: text(2, 20, " -~", trim=True)
"""
INPUTS = {
    "array": (ARRAY, "4\n5 -3 8 1\n"),
    "tree": (TREE, "6\n1 2 3 4 5 6\n1 2\n3 2\n2 4\n5 4\n6 1\n"),
    "graph": (GRAPH, "4 5\n1 2 7\n2 3 9\n3 4 1\n1 3 4\n4 2 2\n"),
    "queries": (QUERIES, "4 3\n9 8 7 6\n1 2 50\n2 1 3\n2 4 4\n"),
    "grid": (GRID, "3 4\n.#..\n##.#\n....\n"),
    "cases": (CASES, "2\n3\n2 3 1\nabc\n2\n2 1\ncab\n"),
    "points": (POINTS, "2 1.5 L -0.25 R\nhello there\nagain\n0\n"),
}


def spec_of(source):
    return parse_spec(source, Path("input.spec"))


def descendants(spec, data, count, **options):
    """A chain of mutations that starts afresh now and then."""
    current = data
    for seed in range(count):
        current = mutate_input(spec, current, seed, others=[data], **options) or current
        yield current
        if seed % 5 == 4:
            current = data


def shrunk(spec, data, fails):
    def still_fails(inputs):
        assert spec is None or not any(validate(spec, each) for each in inputs)
        return [fails(each) for each in inputs]

    return shrink(spec, data.encode(), still_fails, 2000).decode()


@pytest.mark.parametrize("name", INPUTS)
def test_mutations_are_valid_varied_and_change_the_size(name):
    source, text = INPUTS[name]
    spec = spec_of(source)

    inputs = set(descendants(spec, text.encode(), 200))

    assert [data for data in inputs if validate(spec, data)] == []
    assert len(inputs) > 120
    assert len({len(data.split()) for data in inputs}) > 3


def test_a_seed_fixes_the_mutation():
    spec, data = spec_of(TREE), INPUTS["tree"][1].encode()
    assert list(descendants(spec, data, 30)) == list(descendants(spec, data, 30))


def test_mutations_reach_bounds_powers_and_given_constants():
    inputs = descendants(spec_of(ARRAY), b"4\n5 -3 8 1\n", 1500, constants=[73_519])
    numbers = {abs(int(token)) for data in inputs for token in data.split()}

    assert {0, 10**18, 73_519, 73_520} <= numbers
    assert any(n > 2**32 and n & (n + 1) == 0 for n in numbers)


def test_queries_often_reuse_neighbour_or_span_the_data():
    spec = spec_of(
        "n: int(1, 9)\nfor _ in range(n):\n  x: int(0, 10**9); y: int(0, 10**9)\n"
        "for _ in range(3):\n"
        "  a: int(0, 10**9); b: int(0, 10**9); c: int(a, 10**9); d: int(b, 10**9)"
    )
    data = b"2\n1000 9000\n5000 3000\n" + b"77 77 88 88\n" * 3

    lines = [mutate_input(spec, data, seed).split(b"\n")[3:] for seed in range(200)]

    assert sum(any(b"000" in line for line in each) for each in lines) > 25
    assert any(b"1000 3000 5000 9000" in each for each in lines)
    assert any(b"1001 9001 1001 9001" in each for each in lines)


def test_an_invalid_input_has_no_mutation():
    assert mutate_input(spec_of(ARRAY), b"3\n1 2\n", 0) is None


def test_token_mutations_often_keep_counts_in_step():
    spec = spec_of(ARRAY)
    inputs = {mutate_input(None, b"5\n5 -3 8 1 2\n", seed) for seed in range(200)} - {None}
    lengths = {len(data.split()) for data in inputs if not validate(spec, data)}
    assert len(lengths) > 3


@pytest.mark.parametrize("data", [b"", b"\n", b"\xff\x00 x\n", b"1  2\n\n3", b"9" * 5000])
def test_any_bytes_can_be_mutated_and_shrunk_without_a_spec(data):
    for seed in range(40):
        assert mutate_input(None, data, seed) != data
    assert len(shrink(None, data, lambda inputs: [True] * len(inputs), 200)) <= len(data)


def test_an_array_shrinks_to_the_values_that_matter():
    text = "300\n" + " ".join(str((i * 7919) % 1009 - 3) for i in range(300)) + "\n"
    assert shrunk(spec_of(ARRAY), text, lambda d: b"-" in d and len(d.split()) > 2) == "2\n-1 0\n"


def test_a_tree_shrinks_by_relabelling():
    spec = spec_of(TREE)
    edges = "".join(f"{(i * 37) % 200 + 1} {(i // 3 * 37) % 200 + 1}\n" for i in range(1, 200))

    def has_a_fork(data):
        document = read_document(spec, data)
        ends = document["u"] + document["v"]
        return max(map(ends.count, ends)) >= 3

    assert shrunk(spec, f"200\n{' '.join('7' * 200)}\n{edges}", has_a_fork).startswith("4\n0 0 0 0")


def test_a_graph_shrinks_to_a_triangle():
    edges = "".join(f"{i} {i % 40 + 1} {i * 1000}\n" for i in range(1, 41))

    def has_a_cycle(data):
        n, m = map(int, data.split()[:2])
        return m >= n

    result = shrunk(spec_of(GRAPH), f"40 40\n{edges}", has_a_cycle)

    assert result.startswith("3 3\n") and result.split()[4::3] == ["1", "1", "1"]


def test_cases_and_grids_shrink():
    assert shrunk(spec_of(CASES), INPUTS["cases"][1], lambda d: b"ca" in d) == "1\n1\n1\nca\n"
    assert shrunk(spec_of(GRID), INPUTS["grid"][1], lambda d: b"#." in d) == "1 2\n#.\n"


def test_tokens_shrink_with_their_counts_when_only_a_validator_knows_the_format():
    spec = spec_of("n: int(1, 99)\nfor _ in range(n):\n    a: int(0, 99); b: int(0, 99)\n")
    text = "30\n" + "".join(f"{i} {60 - i}\n" for i in range(30))

    result = shrunk(None, text, lambda data: not validate(spec, data) and b"17 " in data)

    assert result == "1\n17 0\n"


def test_shrinking_stops_at_its_budget():
    tried = []

    def still_fails(inputs):
        tried.extend(inputs)
        return [False] * len(inputs)

    data = INPUTS["graph"][1].encode()
    assert shrink(spec_of(GRAPH), data, still_fails, 7) == data
    assert len(tried) == 7


def test_a_graph_with_few_edges_among_countless_vertices_is_shrunk():
    spec = parse_spec(
        "n: int(2, 10**18); m: int(1, 9)\nfor _ in range(m):\n    u: int(1, n); v: int(1, n)\n"
        "assert simple(u, v)"
    )

    def is_still_huge(inputs):
        return [int(data.split()[0]) > 10**17 for data in inputs]

    small = shrink(spec, b"%d 3\n1 2\n2 7\n7 9\n" % 10**18, is_still_huge, 2000)

    document = read_document(spec, small)
    assert document["n"] > 10**17 and document["m"] == 1
