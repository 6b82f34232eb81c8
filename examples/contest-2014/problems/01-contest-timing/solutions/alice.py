from datetime import datetime, timedelta


def contest_timing(d: int, h: int, m: int) -> int:
    """Contest Timing

    d, h, m: the day, the hour and the minute when Mira stops

    Returns the minutes since the start, or -1 for a moment before it.
    """
    elapsed = datetime(2011, 11, d, h, m) - datetime(2011, 11, 11, 11, 11)
    return max(elapsed // timedelta(minutes=1), -1)


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from itertools import chain


def _main():
    tokens = chain.from_iterable(_token_blocks())
    d = int(next(tokens))
    h = int(next(tokens))
    m = int(next(tokens))
    _print_answer(contest_timing(d, h, m))


def _token_blocks():
    # A block at a time, so that a large input's tokens are not all in memory at once.
    while block := sys.stdin.read(1 << 16):
        yield (block + sys.stdin.readline()).split()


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
