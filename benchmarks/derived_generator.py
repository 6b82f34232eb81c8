"""Times the derived generator against Python printing as many random pairs.

python benchmarks/derived_generator.py [--edges 200000] [--seeds 5]
"""

import argparse
import io
import random
import statistics
import time
from functools import partial
from operator import itemgetter
from pathlib import Path

from pctool.base.parameters import Restriction
from pctool.inputs.generate import generate
from pctool.search.proposal import draw
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate

EDGES = "for _ in range(m):\n    u: int(1, n); v: int(1, n)\n"
HEAD = "n: int(1, 10**7); m: int(0, 10**7)\n"
# By name: the assert, and vertices for each edge.
TASKS = {
    "tree": ("tree(n, u, v)", 1),
    "connected simple graph": ("connected(n, u, v) and simple(u, v)", 0.5),
    "simple DAG": ("dag(n, u, v) and simple(u, v)", 0.5),
}
TINY_INPUTS = 1000


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def print_pairs(count):
    out = io.StringIO()
    for _ in range(count):
        print(random.randint(1, count), random.randint(1, count), file=out)


def drawn(spec, fixed, seed):
    restrictions = {name: Restriction(choices=(value,)) for name, value in fixed.items()}
    return generate(spec, restrictions, draw(seed, restrictions).choose, seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=200_000)
    parser.add_argument("--seeds", type=int, default=5, help="random draws of the knobs")
    arguments = parser.parse_args()
    for name, (condition, density) in TASKS.items():
        spec = parse_spec(f"{HEAD}{EDGES}assert {condition}\n", Path("input.spec"))
        sizes = {"n": int(arguments.edges * density) + 1, "m": arguments.edges}
        ratios = []
        for seed in range(arguments.seeds):
            works = partial(print_pairs, arguments.edges), partial(drawn, spec, sizes, seed)
            # The best of three, by turns, as a machine's speed drifts.
            turns = [[timed(work) for work in works] for _ in range(3)]
            (baseline, _), (seconds, data) = (
                min(each, key=itemgetter(0)) for each in zip(*turns, strict=True)
            )
            if violation := validate(spec, data):
                raise SystemExit(f"{name}, seed {seed}: {violation}")
            ratios.append(seconds / baseline)
        tiny = sum(
            timed(partial(drawn, spec, {"input/size": 20}, s))[0] for s in range(TINY_INPUTS)
        )
        print(
            f"{name}: median {statistics.median(ratios):.2f}x printing, worst {max(ratios):.2f}x;"
            f" {tiny / TINY_INPUTS * 1000:.2f} ms for an input of 20 values"
        )


if __name__ == "__main__":
    main()
