def backspace(s: str, t: str) -> bool:
    """Backspace

    s: the letters to be typed, in order
    t: the text that should be left

    Called once for each case. Returns whether typing s can leave exactly t. True prints as
    YES, and false as NO.
    """
    # From the end: a last letter that doesn't match must be a Backspace, which erases another.
    i, j = len(s) - 1, len(t) - 1
    while i >= 0 and j >= 0:
        if s[i] == t[j]:
            i, j = i - 1, j - 1
        else:
            i -= 2
    return j < 0


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from itertools import chain


def _main():
    tokens = chain.from_iterable(_token_blocks())
    q = int(next(tokens))
    for _ in range(q):
        s = next(tokens)
        t = next(tokens)
        _print_answer(backspace(s, t))


def _token_blocks():
    # A block at a time, so that a large input's tokens are not all in memory at once.
    while block := sys.stdin.read(1 << 16):
        yield (block + sys.stdin.readline()).split()


def _yes_or_no(truth):
    return "YES" if truth else "NO"


def _print_answer(answer):
    sys.stdout.write(_yes_or_no(answer) + "\n")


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
