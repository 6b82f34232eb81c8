from pathlib import Path

import pytest

from pctool.base.errors import Location
from pctool.spec.parse.parser import parse_spec, with_constraints

SOURCE = """\
n: int(1, 1000); x: float(0, 0.5)
for _ in range(n):
    match op:
        case "a": k: int(1, n)
assert n > 1
"""


def test_comments_messages_and_layout_leave_the_meaning():
    reworded = '''\
"""A note."""
# The sizes.
n : int( 1 , 1_000 ) ;  x: float(
    0, .50)  # how many

for _ in range((n)):
  match op:
    case 'a':
      k: int(1, n)
assert (n > 1), "at least two"
'''

    assert parse_spec(reworded).meaning == parse_spec(SOURCE).meaning
    assert parse_spec(reworded).digest != parse_spec(SOURCE).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("; x", "\nx"),
        ("1000", "1001"),
        ("0.5", "0.50000000000000000001"),
        ('"a"', '"b"'),
        ("assert", "    assert"),
        ("n > 1", "n >= 1"),
        ("k:", "j:"),
    ],
)
def test_any_other_edit_changes_it(old, new):
    assert parse_spec(SOURCE.replace(old, new)).meaning != parse_spec(SOURCE).meaning


def test_constraints_are_part_of_it():
    spec, place = parse_spec(SOURCE), Location(Path("problem.yaml"))

    a, b, c = (with_constraints(spec, [text], place).meaning for text in ("n<9", "n < 9", "n < 8"))

    assert a == b and len({b, c, spec.meaning}) == 3


def test_it_is_what_stored_locks_hold():
    assert parse_spec(SOURCE).meaning == (
        "97abe1d4686d6598a3b4977a6f2d2877ae11a61886506cf03f5dac3f06a59434"
    )
