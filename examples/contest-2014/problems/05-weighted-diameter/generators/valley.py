"""A tree with road lengths. pcgen's knobs, such as roads/depth, let the search shape it."""

import pcgen

g = pcgen.Generator()
n = g.integer("n", 2, 20_000)
longest = g.integer("longest", 1, 10**6, log=True)
roads = g.tree("roads", n)
lengths = g.stream("lengths").integers(n - 1, 1, longest)

print(n)
pcgen.print_rows((u, v, w) for (u, v), w in zip(roads, lengths))
