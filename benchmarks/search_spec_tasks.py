"""Goals on the generator that is derived from a spec, as a setter would write them."""

from bisect import bisect_left, insort
from itertools import accumulate, groupby

from search_tasks import BadTrial, Task, component_sizes, depths, shape_of

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction
from pctool.inputs.generate import generate
from pctool.search.goals import Goal
from pctool.spec.parse.parser import parse_spec

EDGES = "for _ in range({}):\n    u: int(1, n); v: int(1, n)\n"
TREE = "n: int(2, 400)\n" + EDGES.format("n - 1") + "assert tree(n, u, v)"
GRAPH = "n: int(1, 300); m: int(0, 400)\n" + EDGES.format("m") + "assert simple(u, v)"
ROADS = GRAPH + " and connected(n, u, v)"
ARRAY = "n: int(1, 400)\na: array(n, int(1, 10**9))"
SIGNED = "n: int(1, 400)\na: array(n, int(-1000, 1000))"
PERMUTATION = "n: int(1, 400)\np: array(n, int(1, n))\nassert permutation(p)"
WORD = 's: word(1, 600, "a-z")'
GRID = 'h: int(1, 30); w: int(1, 30)\nfor _ in range(h):\n    row: word(w, w, ".#")'
RANGES = "n: int(1, 300)\nfor _ in range(n):\n    l: int(1, 10**9); r: int(l, 10**9)"


def spec_task(name, source, measure, params, **targets):
    """`measure` gets the input's lines, each as a list of tokens; `params` fixes fields."""
    spec = parse_spec(source + "\n", None)
    restrictions = {field: Restriction(choices=(value,)) for field, value in params.items()}

    def run(knobs):
        try:
            data = generate(spec, restrictions, knobs.ask, knobs.seed)
        except UserError as error:
            raise BadTrial(str(error)) from error
        lines = [list(map(_token, line.split())) for line in data.decode().splitlines()]
        return {"size": len(data), **measure(lines)}

    goals = tuple(Goal(metric, target) for metric, target in targets.items())
    return Task(name, run, goals, restrictions)


def _token(text):
    return int(text) if text.lstrip("-").isdigit() else text


def of_tree(lines):
    return shape_of(lines[1:])


def of_graph(lines):
    (n, _), *edges = lines
    sizes = component_sizes(n, [(u - 1, v - 1) for u, v in edges])
    return {"components": len(sizes), "largest": max(sizes), "path": depths(edges, 1).get(n, -1)}


def of_array(lines):
    values, seen, tails, inversions, best, ending = lines[1], [], [], 0, 0, 0
    for value in values:
        inversions += len(seen) - bisect_left(seen, value + 1)
        insort(seen, value)
        at = bisect_left(tails, value)
        tails[at : at + 1] = [value]
        ending = max(ending + value, 0)
        best = max(best, ending)
    counts = {"inversions": inversions, "increasing": len(tails), "distinct": len(set(values))}
    return {"total": sum(values), "subarray": best, **counts}


def of_word(lines):
    ((text,),) = lines
    period = next(p for p in range(1, len(text) + 1) if text.startswith(text[p:]))
    return {"period": period, "letter": text.count("a"), "runs": len(list(groupby(text)))}


def of_grid(lines):
    (_, width), cells = lines[0], "".join(row for (row,) in lines[1:])
    pairs = [(i, i + 1) for i in range(len(cells)) if (i + 1) % width]
    pairs += [(i, i + width) for i in range(len(cells) - width)]
    doors = [(a, b) for a, b in pairs if cells[a] == cells[b] == "."]
    return {"rooms": len(component_sizes(len(cells), doors)) - cells.count("#")}


def of_ranges(lines):
    events = sorted(event for low, high in lines[1:] for event in ((low, 1), (high + 1, -1)))
    return {"overlap": max(accumulate(change for _, change in events))}


SPEC_TASKS = (
    spec_task("spec-diameter", TREE, of_tree, {"n": 400}, diameter=222),
    spec_task("spec-leaves", TREE, of_tree, {"n": 400}, leaves=137),
    spec_task("spec-degree", TREE, of_tree, {"n": 400}, degree=57),
    spec_task("spec-two-goals", TREE, of_tree, {"n": 400}, diameter=60, leaves=150),
    spec_task("spec-components", GRAPH, of_graph, {}, components=42),
    spec_task("spec-largest", GRAPH, of_graph, {"n": 300}, largest=171),
    spec_task("spec-path", ROADS, of_graph, {"n": 300}, path=123),
    spec_task("spec-inversions", PERMUTATION, of_array, {"n": 400}, inversions=12_345),
    spec_task("spec-increasing", ARRAY, of_array, {"n": 400}, increasing=150),
    spec_task("spec-distinct", ARRAY, of_array, {}, distinct=271),
    spec_task("spec-sum", SIGNED, of_array, {}, total=54_321),
    spec_task("spec-subarray", SIGNED, of_array, {"n": 400}, subarray=7777),
    spec_task("spec-letter", WORD, of_word, {}, letter=333),
    spec_task("spec-period", WORD, of_word, {"len(s)": 600}, period=37),
    spec_task("spec-rooms", GRID, of_grid, {}, rooms=77),
    spec_task("spec-overlap", RANGES, of_ranges, {"n": 300}, overlap=40),
    spec_task("spec-size", ARRAY, of_array, {}, size=2000),
)
