"""Prints every structure, as everything.cpp does."""

import pcgen
from pcgen import print_rows

RANGES = [(0, 1), (1, 9), (-20, 30), (-90, -7), (1, 10**9), (-(10**18), 10**18)]


def graphs(g, r, n):
    print_rows(g.tree("tree", n))
    print_rows(g.tree("pinned", n, start=0, depth=0.3, labels="ordered"))
    print_rows(g.balanced_tree("balanced", n))
    flags = ["connected", "simple", "directed", "acyclic", "bipartite"]
    rules = {flag: bool(r.integer(0, 1)) for flag in flags}
    print_rows(g.graph("graph", n, r.integer(0, 3 * n), **rules))


def structures(g, r, n, low, high):
    yield lambda: print_rows([g.array("array", n, low, high)])
    yield lambda: print_rows([g.array("distinct", n, low, high, distinct=True)])
    yield lambda: print_rows([g.permutation("permutation", n)])
    yield lambda: print_rows([g.partition("partition", r.integer(low, high), n, low, high)])
    yield lambda: print_rows([g.partition("positive", 5 * n, n)])
    yield lambda: print_rows(g.intervals("intervals", n, low, high))
    yield lambda: print_rows([g.numbers("numbers", min(n, 20), low, high)])
    yield lambda: print_rows([g.string("string", n), g.string("accents", n, "äb")])
    yield lambda: print_rows([g.brackets("brackets", 2 * n, "()[]")])
    yield lambda: graphs(g, r, n)
    yield lambda: print_rows(g.grid_graph("lattice", n % 17, n % 13))
    yield lambda: print_rows(g.grid("grid", n % 17, n % 13))
    yield lambda: print_rows(g.points("points", n, low, high, distinct=n % 2 == 1))
    yield lambda: print_rows(g.convex_polygon("convex", n, low, high))
    yield lambda: print_rows(g.simple_polygon("polygon", n, low, high))
    yield lambda: print_rows([g.colliding_keys("keys", n, low, high)])
    yield lambda: print_rows(g.shortest_path_trap("trap", n, r.integer(0, 3 * n), low, high))


def one_run(g, largest):
    r = g.stream("sizes")
    print(g.integer("i", -5, 10**18, log=True), g.choice("word", ["a", "b"]), g.choice("k", [2, 7]))
    print(int(g.real("x", 0.001, 50, log=True) * 1e15), int(g.real("y", -1, 2.5) * 1e15))
    for _ in range(2):
        n, (low, high) = r.integer(0, largest), r.pick(RANGES)
        for build in structures(g, r, n, low, high):
            try:
                build()
            except pcgen.Error as error:
                print(error)


main = pcgen.Generator()
seeds, largest = main.integer("seeds", 0, 10**4), main.integer("largest", 0, 10**6)
one_run(main, largest)
for seed in range(seeds):
    one_run(pcgen.Generator(seed), largest)
