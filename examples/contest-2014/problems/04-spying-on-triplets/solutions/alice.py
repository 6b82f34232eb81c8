import re


def spying_on_triplets(ch: str, phrase: str) -> int:
    """Spying on Triplets

    ch, phrase: the agreed character, and the message

    Called once for each case. Returns the number of positions where ch stands three times
    in a row.
    """
    # A lookahead takes up no characters, so its matches may overlap.
    return len(re.findall(f"(?={re.escape(ch * 3)})", phrase))


# ---------- DO NOT EDIT BELOW THIS LINE ----------
# What follows reads the input and calls your function, then prints its answer.

import sys
from collections import deque


def _main():
    lines = deque(line.rstrip("\r\n") for line in sys.stdin)
    while lines and lines[0]:
        tokens = iter(lines.popleft().split(" "))
        ch = next(tokens)
        phrase = " ".join(tokens)
        _print_answer(spying_on_triplets(ch, phrase))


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
