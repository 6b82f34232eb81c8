"""`order` for an imported problem, so that its tests are judged as its package judged them."""

from collections.abc import Sequence

from pctool.contest.folders import natural_key
from pctool.contest.suite.tests import KINDS


def order_of(tests: Sequence[str]) -> list[str]:
    """The names that must be listed: the others follow by folder and name anyway."""
    names = list(dict.fromkeys(tests))
    samples = [name for name in names if name.startswith("sample/")]
    secret = [name for name in names if not name.startswith("sample/")]
    return _unsorted_start(samples) + _unsorted_start(secret)


def _unsorted_start(names: list[str]) -> list[str]:
    def key(name: str) -> tuple[int, list[str | int], str]:
        kind, _, stem = name.partition("/")
        return KINDS.index(kind), natural_key(stem), stem

    end = len(names) - 1
    while end > 0 and key(names[end - 1]) < key(names[end]):
        end -= 1
    return names[: max(end, 0)]
