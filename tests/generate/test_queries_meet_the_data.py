import pytest

from support.derived import drawn

GRID = """h: int(1, 60); w: int(1, 60)
for _ in range(h):
    row: word(w, w, "{letters}")
q: int(1, 2000)
for _ in range(q):
    r1: int(1, h); c1: int(1, w); r2: int(1, h); c2: int(1, w)
    assert row[r1 - 1][c1 - 1] {test} and row[r2 - 1][c2 - 1] {test}"""
SHORE = """n: int(3, 200); q: int(1, 1000)
for _ in range(n):
    x: {kind}; y: {kind}
assert simple_polygon(x, y)
for _ in range(q):
    px: {kind}; py: {kind}"""
FULL = {"n": "max", "q": "max", "input/plain": 1}


def regions(rows, floor):
    found = {}
    for start in ((r, c) for r, row in enumerate(rows) for c in range(len(row))):
        cells = [start]
        for r, c in cells:
            is_floor = 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] == floor
            if is_floor and (r, c) not in found:
                found[r, c] = start
                cells += [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
    return found


@pytest.mark.parametrize(
    ("letters", "test", "floor"), [(".#", '== "."', "."), ("01", '!= "0"', "1")]
)
def test_most_queries_on_a_grid_stay_in_one_region_and_many_go_far(letters, test, floor):
    params = {"h": 60, "w": 60, "q": 2000, "input/plain": 1}
    d, effort = drawn(GRID.format(letters=letters, test=test), params)
    region, queries = (
        regions(d["row"], floor),
        [*zip(d["r1"], d["c1"], d["r2"], d["c2"], strict=True)],
    )

    joined = [
        (a, b, c, e) for a, b, c, e in queries if region[a - 1, b - 1] == region[c - 1, e - 1]
    ]
    distances = [abs(a - c) + abs(b - e) for a, b, c, e in joined]
    assert 1400 < len(joined) < 2000
    assert min(distances.count(0), distances.count(1), sum(far > 30 for far in distances)) > 50
    assert effort < 20 * 2000


@pytest.mark.parametrize("kind", ["int(-10**6, 10**6)", "float(-1000, 1000, digits=3)"])
def test_points_are_often_at_level_with_or_between_a_polygons_vertices(kind):
    d = drawn(SHORE.format(kind=kind), FULL)[0]
    corners, points = [*zip(d["x"], d["y"], strict=True)], [*zip(d["px"], d["py"], strict=True)]
    others = [point for point in points if point not in corners]

    def is_on_an_edge(x, y):
        return any(
            (c - a) * (y - b) == (e - b) * (x - a) and min(a, c) <= x <= max(a, c)
            for (a, b), (c, e) in zip(corners, corners[1:] + corners[:1], strict=True)
        )

    assert 50 < len(points) - len(others) < 200
    assert sum(y in d["y"] for _, y in others) > 50
    assert sum(is_on_an_edge(*point) for point in others) > 10
    assert sum(x not in d["x"] and y not in d["y"] for x, y in points) > 400


@pytest.mark.parametrize(
    ("data", "query"),
    [
        ("a: array(n, int(1, 10**9))", "int(0, 2 * 10**9)"),
        ('for _ in range(n):\n    a: word(1, 10, "a-z")', 'word(1, 10, "a-z")'),
    ],
)
def test_about_half_of_the_queries_are_for_what_is_there(data, query):
    source = f"n: int(1, 500); q: int(1, 500)\n{data}\nfor _ in range(q):\n    x: {query}"
    for knobs, fewest, most in (({}, 100, 300), ({"x/reuse": 0}, 0, 60)):
        document = drawn(source, FULL | knobs)[0]
        assert fewest <= sum(x in document["a"] for x in document["x"]) <= most


def test_one_kind_of_operation_asks_about_what_another_gave_before():
    source = """q: int(1, 1000)
for _ in range(q):
    match op:
        case "add": x: int(1, 10**9)
        case "has": x: int(1, 10**9)"""
    document, added, hits = drawn(source, {"q": 1000, "input/plain": 1})[0], set(), 0
    for op, x in zip(document["op"], document["x"], strict=True):
        hits += op == "has" and x in added
        added |= {x} if op == "add" else set()
    assert hits > 100
