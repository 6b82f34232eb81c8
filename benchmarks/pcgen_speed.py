"""CPU time to build and print each pcgen structure, against printing as many random pairs."""

import argparse
import contextlib
import io
import random
import statistics
import time
from math import isqrt

import pcgen

SHUFFLED = {"labels": "shuffled", "listing": "shuffled", "direction": "random"}
STRUCTURES = {
    "tree": lambda g, n: g.tree("x", n + 1, **SHUFFLED),
    "connected graph": lambda g, n: g.graph("x", n // 2, n, connected=True, **SHUFFLED),
    "sparse graph": lambda g, n: g.graph("x", n, n, **SHUFFLED),
    "array": lambda g, n: [g.array("x", n, 1, 10**9)],
    "permutation": lambda g, n: [g.permutation("x", n, layout="mixed")],
    "partition": lambda g, n: [g.partition("x", 10**9, n)],
    "intervals": lambda g, n: g.intervals("x", n, 1, 10**9),
    "numbers": lambda g, n: [g.numbers("x", n, 1, 10**18)],
    "string": lambda g, n: [g.string("x", n)],
    "grid": lambda g, n: g.grid("x", isqrt(n), isqrt(n)),
    "points": lambda g, n: g.points("x", n, 0, 10**9, distinct=True),
    "convex polygon": lambda g, n: g.convex_polygon("x", n, 0, 10**9),
}


def print_random_pairs(n):
    print("\n".join(f"{random.randint(1, n)} {random.randint(1, n)}" for _ in range(n)))


def print_structure(build, seed, n):
    pcgen.print_rows(build(pcgen.Generator(seed), n))


def seconds(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.process_time()
        function(*arguments)
        return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--seeds", type=int, default=7, help="draws of the free knobs")
    options = parser.parse_args()
    print(f"{'structure':16} median  worst")
    for name, build in STRUCTURES.items():
        ratios = [
            seconds(print_structure, build, seed, options.size)
            / seconds(print_random_pairs, options.size)
            for seed in range(options.seeds)
        ]
        print(f"{name:16} {statistics.median(ratios):6.2f} {max(ratios):6.2f}")


if __name__ == "__main__":
    main()
