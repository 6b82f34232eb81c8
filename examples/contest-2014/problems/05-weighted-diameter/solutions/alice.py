import sys


def weighted_diameter(n: int, u: list[int], v: list[int], w: list[int]) -> int:
    """Weighted Diameter

    n: the number of villages
    u, v, w: a road between villages u and v, w metres long

    Returns the length of the longest route.
    """
    roads = [[] for _ in range(n + 1)]
    for a, b, length in zip(u, v, w):
        roads[a].append((b, length))
        roads[b].append((a, length))

    def farthest(start):
        queue = [(0, start, 0)]
        for distance, here, parent in queue:
            queue += [(distance + length, to, here) for to, length in roads[here] if to != parent]
        return max(queue)

    # The village farthest from any village is an end of a longest route.
    diameter = farthest(farthest(1)[1])[0]
    leaves = sum(len(exits) == 1 for exits in roads)
    print(f"diameter={diameter} leaves={leaves}", file=sys.stderr)  # metrics for the goals
    return diameter


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from itertools import chain, islice


def _main():
    tokens = chain.from_iterable(_token_blocks())
    n = int(next(tokens))
    u, v, w = _int_columns(tokens, n - 1, 3)
    _print_answer(weighted_diameter(n, u, v, w))


def _token_blocks():
    # A block at a time, so that a large input's tokens are not all in memory at once.
    while block := sys.stdin.read(1 << 16):
        yield (block + sys.stdin.readline()).split()


def _int_columns(tokens, rows, width):
    cells = list(map(int, islice(tokens, rows * width)))
    return [cells[column::width] for column in range(width)]


def _print_answer(answer):
    sys.stdout.write(str(answer) + "\n")


def _allow_deep_recursion():
    sys.setrecursionlimit(1 << 22)
    try:
        import resource

        most = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (most, most))
    except (ImportError, OSError, ValueError):
        pass  # This system keeps its stack size; since Python 3.11, plain calls don't use it.


if __name__ == "__main__":
    _allow_deep_recursion()
    _main()
