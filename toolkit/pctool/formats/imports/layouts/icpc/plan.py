"""The tree of groups and tests in BAPCtools' generators.yaml."""

import re
from collections.abc import Iterator, Mapping

from pctool.formats.imports.values import items, mapping

_TEST_KEYS = {"copy", "generate", "count", "match", "in", "ans", "input", "interaction"}


def is_group(value: object) -> bool:
    return isinstance(value, dict) and not _TEST_KEYS & value.keys()


def children(group: object) -> list[tuple[tuple[str | int, ...], str, object]]:
    """Each with the keys that lead to it from the group, and its name, in judging order."""
    data = mapping(group).get("data")
    if isinstance(data, dict):
        return [(("data", name), name, data[name]) for name in sorted(data)]
    return [
        (("data", index, name), name, value)
        for index, item in enumerate(items(data))
        for name, value in mapping(item).items()
    ]


def tests_in(group: object) -> Iterator[object]:
    for _, _, value in children(group):
        yield from tests_in(value) if is_group(value) else [value]


def secret_of(plan: Mapping[str, object]) -> object:
    return mapping(plan.get("data")).get("secret")


def last_groups(group: object) -> Iterator[object]:
    """From this group down to the one that new tests join."""
    yield group
    if (inner := children(group)) and is_group(inner[-1][2]):
        yield from last_groups(inner[-1][2])


def groups_in(group: object) -> Iterator[object]:
    yield group
    for _, _, value in children(group):
        if is_group(value):
            yield from groups_in(value)


def count_of(test: object) -> int:
    """How many tests one entry makes."""
    count = mapping(test).get("count", 1)
    if ends := re.fullmatch(r"(-?\d+)\.\.=(-?\d+)", str(count)):
        return int(ends[2]) - int(ends[1]) + 1
    return count if isinstance(count, int) else len(items(count))
