"""Strings over an alphabet, and balanced brackets."""

from __future__ import annotations

from itertools import pairwise

from pcgen.arrays import skewed
from pcgen.knobs import Knobs
from pcgen.scales import few, linear, scale

_KINDS = {
    "random": "skew",
    "periodic": "period",
    "runs": "runs",
    "palindrome": "",
    "fibonacci": "",
    "thue_morse": "",
    "ruler": "",
}


def string(knobs: Knobs, n: int, alphabet: str) -> str:
    knobs.require(n >= 0, "the size is negative")
    knobs.require(alphabet != "", "the alphabet is empty")
    kind = knobs.branch("kind", _KINDS)
    size = len(alphabet)
    least = 1 if kind in ("random", "periodic", "palindrome") else min(2, size)
    variety = scale(knobs.level("variety"), least, size)
    first = linear(knobs.level("level"), 0, size - variety)
    codes = _codes(knobs, kind, n, variety) if n else []
    defects = few(knobs.level("defects"), n // 2)
    if defects and size > 1:
        if variety == 1:  # A defect needs a second letter.
            codes = [int(first > 0)] * n
            first, variety = max(0, first - 1), 2
        stream = knobs.step("defects").stream
        # The classic worst case has its one defect at an end.
        last = n - 1 if stream.real() < 0.5 else stream.integer(defects - 1, n - 1)
        for place in [*stream.sample(defects - 1, 0, last - 1), last]:
            codes[place] = (codes[place] + stream.integer(1, variety - 1)) % variety
    letters = alphabet[first:]
    return "".join([letters[code] for code in codes])


def _codes(knobs: Knobs, kind: str, n: int, variety: int) -> list[int]:
    stream, top = knobs.stream, variety - 1
    second = min(1, top)
    if kind == "random":
        return skewed(stream, n, 0, top, knobs.level("skew"))
    if kind == "periodic":
        period = scale(knobs.level("period"), 1, max(1, n // 2))
        unit = stream.integers(period, 0, top)
        if top and _repeats(unit):
            unit[-1] = (unit[-1] + 1) % variety
        return (unit * (n // period + 1))[:n]
    if kind == "runs":
        return _runs(knobs, n, variety)
    if kind == "palindrome":
        half = stream.integers((n + 1) // 2, 0, top)
        return half + half[: n // 2][::-1]
    if kind == "thue_morse":
        return [i.bit_count() & second for i in range(n)]
    if kind == "ruler":
        return [min(top, (i & -i).bit_length() - 1) for i in range(1, n + 1)]
    shorter, word = [0], [0, second]
    while len(word) < n:
        shorter, word = word, word + shorter
    return word[:n]


def _repeats(unit: list[int]) -> bool:
    """Whether it is a shorter unit repeated; changing one letter then makes it primitive."""
    n = len(unit)
    return any(n % d == 0 and unit[d:] == unit[:-d] for d in range(1, n // 2 + 1))


def _runs(knobs: Knobs, n: int, variety: int) -> list[int]:
    stream = knobs.stream
    runs = scale(knobs.level("runs"), 1, n)
    codes: list[int] = []
    code = 0
    for begin, end in pairwise([0, *stream.sample(runs - 1, 1, n - 1), n]):
        codes += [code] * (end - begin)
        code = (code + stream.integer(1, max(1, variety - 1))) % variety
    return codes


def brackets(knobs: Knobs, n: int, pairs: str) -> str:
    knobs.require(n >= 0 and n % 2 == 0, "balanced brackets need an even length")
    knobs.require(pairs != "" and len(pairs) % 2 == 0, 'give brackets in pairs, like "()[]"')
    opens = n // 2
    deepest = scale(knobs.level("depth"), min(1, opens), opens)
    climb, real = knobs.level("climb"), knobs.stream.real
    kinds = knobs.step("kinds").stream.integers(opens, 0, len(pairs) // 2 - 1)
    text: list[str] = []
    stack: list[int] = []
    reached = False
    while len(text) < n:
        depth = len(stack)
        forced = depth == 0 or (not reached and depth + opens <= deepest)
        if opens and depth < deepest and (forced or real() < climb):
            opens -= 1
            stack.append(2 * kinds[opens])
            text.append(pairs[stack[-1]])
            reached = reached or depth + 1 == deepest
        else:
            text.append(pairs[stack.pop() + 1])
    return "".join(text)
