"""Which of several right outputs has the most precise numbers, and how far off an answer is."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pctool.base.files import digest_values
from pctool.execution.jobs import Blob, Checker
from pctool.jury.workspace import Workspace

# A contestant is off from the true value, and is measured from the answer, so the errors add up.
HARMLESS_SHARE = 0.1

_NUMBER = re.compile(rb"[+-]?(?=\.?\d)\d*+(?:\.(\d*+))?(?:[eE]([+-]?\d{1,3}))?")
_USUAL_TOLERANCE = 1e-6  # a checker program does not tell its own
_OTHER_SOLUTION = 1e4  # in tolerances: numbers so far apart are two answers, not two roundings
_MOST_ROUNDING = 10  # in tolerances: a number that is printed more coarsely is exact
_NO_ERROR = (0.0, "")


@dataclass(frozen=True)
class _Number:
    value: float
    step: float  # of its last digit; 0 for a whole number, which is taken to be exact


def most_precise(workspace: Workspace, outputs: Sequence[Blob]) -> Blob:
    """The first, unless another has the same numbers to more digits."""
    checker = workspace.problem.checker
    if len(set(outputs)) == 1 or checker.kind not in ("float", "program"):
        return outputs[0]
    key = digest_values("most precise", checker.absolute, checker.relative, _digests(outputs))
    index = workspace.engine.recall(
        key, lambda: _most_precise(checker, [workspace.engine.read(o).split() for o in outputs])
    )
    return outputs[index]


def answer_error(workspace: Workspace, answer: Blob, outputs: Sequence[Blob]) -> tuple[float, str]:
    """The largest share of the tolerance that a number of the answer uses up, and how."""
    checker = workspace.problem.checker

    def work_out() -> tuple[float, str]:
        own = workspace.engine.read(answer).split()
        best = most_precise(workspace, [answer, *outputs])
        if best != answer:
            return _gap(checker, own, workspace.engine.read(best).split(), rounding=0)
        # It has the most digits, but those may be wrong: some other output must bear them out.
        others = Counter(outputs) - Counter([answer])
        gaps = (_gap(checker, own, workspace.engine.read(o).split(), rounding=0.5) for o in others)
        return max(min(gaps, default=_NO_ERROR), _rounding(checker, own))

    blobs = _digests([answer, *outputs])
    key = digest_values("answer error", checker.absolute, checker.relative, blobs)
    return workspace.engine.recall(key, work_out)


def with_tenfold_error(workspace: Workspace, answer: Blob, outputs: Sequence[Blob]) -> Blob | None:
    """The answer, moved ten times as far as to the most precise output. None if it is that one.

    A checker program that rejects this shows that the answer uses over a tenth of its tolerance.
    """
    best = most_precise(workspace, [answer, *outputs])
    if best == answer:
        return None
    finer = iter(workspace.engine.read(best).split())

    def moved(match: re.Match[bytes]) -> bytes:
        own, other = _number(match[0]), _number(next(finer, b""))
        if not own or not other or not own.step or own.value == other.value:
            return match[0]
        return b"%.15f" % (own.value + (other.value - own.value) / HARMLESS_SHARE)

    return workspace.engine.store(re.sub(rb"\S+", moved, workspace.engine.read(answer)))


def tolerance(checker: Checker, value: float) -> float:
    if checker.kind != "float":
        return _USUAL_TOLERANCE * max(1, abs(value))
    return max(checker.absolute or 0.0, (checker.relative or 0.0) * abs(value))


def number_in(token: bytes) -> float | None:
    number = _number(token)
    return number.value if number else None


def _digests(blobs: Sequence[Blob]) -> list[str]:
    return [blob.digest for blob in blobs]


def _number(token: bytes) -> _Number | None:
    match = _NUMBER.fullmatch(token)
    if not match or not math.isfinite(value := float(token)):
        return None
    if not match[1] and not match[2]:
        return _Number(value, 0.0)
    return _Number(value, float(f"1e{int(match[2] or 0) - len(match[1] or b'')}"))


def _most_precise(checker: Checker, outputs: Sequence[Sequence[bytes]]) -> int:
    count = len(outputs)
    if len({len(tokens) for tokens in outputs}) > 1:
        return 0
    finest = [math.inf] * count  # each one's smallest step, where the values differ
    odd = [False] * count
    for tokens in zip(*outputs, strict=True):
        if len(set(tokens)) == 1:
            continue
        numbers = [number for token in tokens if (number := _number(token))]
        if len(numbers) < count:
            if len({token.lower() for token in tokens}) > 1:
                return 0
            continue
        values = [number.value for number in numbers]
        spread, allowed = max(values) - min(values), tolerance(checker, values[0])
        is_rounding = spread <= _OTHER_SOLUTION * allowed and any(n.step for n in numbers)
        if checker.program and not is_rounding:
            return 0
        for index, number in enumerate(numbers if spread and allowed else ()):
            finest[index] = min(finest[index], number.step / allowed or math.inf)
            odd[index] = odd[index] or _is_odd_one_out(number, numbers)
    if all(step == math.inf for step in finest):
        return max(range(count), key=lambda index: sum(map(len, outputs[index])))
    return min(range(count), key=lambda i: (odd[i], 0 if finest[i] == math.inf else finest[i]))


def _is_odd_one_out(number: _Number, numbers: Sequence[_Number]) -> bool:
    """Many digits may be noise, which shows when all the others agree on different ones."""
    others = [other for other in numbers if other is not number]
    return len(others) > 1 and all(
        _could_be_equal(other, others[0]) and not _could_be_equal(other, number) for other in others
    )


def _could_be_equal(one: _Number, other: _Number) -> bool:
    return abs(one.value - other.value) <= (one.step + other.step) / 2 + 8 * math.ulp(one.value)


def _gap(
    checker: Checker, answer: Sequence[bytes], output: Sequence[bytes], rounding: float
) -> tuple[float, str]:
    """`rounding` is how much of the output's last digit is put down to the output itself."""
    worst = _NO_ERROR
    for token, theirs in zip(answer, output, strict=False):
        if token == theirs or not (own := _number(token)) or not (other := _number(theirs)):
            continue
        gap = abs(own.value - other.value) - rounding * other.step
        if gap > worst[0] * (allowed := tolerance(checker, own.value)) and allowed:
            worst = (gap / allowed, f"it has {token.decode()}, and a writer {theirs.decode()}")
    return worst


def _rounding(checker: Checker, answer: Sequence[bytes]) -> tuple[float, str]:
    worst = _NO_ERROR
    for token in answer:
        own = _number(token)
        if own and (allowed := tolerance(checker, own.value)):
            share = own.step / 2 / allowed
            if share > worst[0] and _looks_rounded(token, own, allowed):
                worst = (share, f"{token.decode()} looks rounded")
    return worst


def _looks_rounded(token: bytes, number: _Number, allowed: float) -> bool:
    """Numbers like 0.250000 and 0.015625 are most likely exact."""
    is_fine = number.step <= _MOST_ROUNDING * allowed and len(token) < 50
    return is_fine and not token.endswith(b"00") and Fraction(token.decode()) != number.value
