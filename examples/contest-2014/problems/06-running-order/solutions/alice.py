def running_order(n: int, m: int, u: list[int], v: list[int]) -> list[int]:
    """Running Order

    n, m: the numbers of acts and of rules
    u, v: a rule: act u must come before act v

    Returns the acts in any order that keeps every rule.
    """
    # An act goes on stage as soon as all that must precede it have.
    later = [[] for _ in range(n + 1)]
    waiting = [0] * (n + 1)
    for first, second in zip(u, v):
        later[first].append(second)
        waiting[second] += 1
    order = [act for act in range(1, n + 1) if waiting[act] == 0]
    for act in order:
        for follower in later[act]:
            waiting[follower] -= 1
            if waiting[follower] == 0:
                order.append(follower)
    return order


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from itertools import chain, islice


def _main():
    tokens = chain.from_iterable(_token_blocks())
    n = int(next(tokens))
    m = int(next(tokens))
    u, v = _int_columns(tokens, m, 2)
    _print_answer(running_order(n, m, u, v))


def _token_blocks():
    # A block at a time, so that a large input's tokens are not all in memory at once.
    while block := sys.stdin.read(1 << 16):
        yield (block + sys.stdin.readline()).split()


def _int_columns(tokens, rows, width):
    cells = list(map(int, islice(tokens, rows * width)))
    return [cells[column::width] for column in range(width)]


def _print_answer(answer):
    sys.stdout.write(" ".join(map(str, answer)) + "\n")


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
