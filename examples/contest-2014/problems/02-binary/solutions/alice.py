def to_binary(n: int) -> str:
    """Binary

    n: the number to show

    Called once for each case. Returns the digits of n in base 2.
    """
    return format(n, "b")


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from operator import length_hint


def _main():
    tokens = iter(sys.stdin.read().split())
    while length_hint(tokens):
        n = int(next(tokens))
        _print_answer(to_binary(n))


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
