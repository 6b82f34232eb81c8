"""The values of one input, by field, exactly as an assert at the end of the spec sees them.

    n: int(1, 9)                          3            {"n": 3,
    for _ in range(n - 1):                1 2           "u": [1, 2],
        u: int(1, n); v: int(1, n)        2 3           "v": [2, 3]}

- `int` gives an int, `float` a Decimal (which keeps its digits: 5.10), `char`, `word` and `text`
  a str, `oneof` an int or a str, and `array` a list (of tuples, if it has several item types).
- Each loop around a field adds one list level, so the fields of a loop are parallel lists: to
  add, drop or move a round, do so in each of `field_names(loop.body)`.
- A field in a branch that was not taken has `unread(...)` in its place.
- `Let` values and loop indices are not stored.

`write_document` takes the number of rounds and of elements from the lists, not from the counts,
and checks nothing: keep the counts in step, and `validate` what it wrote.
"""

from typing import Any

from pctool.spec.syntax.tree import Array, Field

Document = dict[str, Any]


def unread(field: Field, depth: int) -> Any:
    """What stands for a field when an `if` or `match` inside `depth` loops skips it."""
    if len(field.loops) > depth or isinstance(field.type, Array):
        return []
    return "" if field.value_type.kind == "str" else 0


def copy_document(document: Document) -> Document:
    """A copy that shares no list with the original."""
    return {name: _copy(value) for name, value in document.items()}


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    if value and isinstance(value[0], list):
        return [_copy(item) for item in value]
    return value.copy()
