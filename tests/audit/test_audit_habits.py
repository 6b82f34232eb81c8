"""A validator that lacks a rule of the statement: here, that the numbers differ."""

from random import Random

import pytest

from support.audit_packages import READ, SPEC, audit, kattis, warnings, with_survivor

pytestmark = pytest.mark.slow
DIFFERENT = {"sample/1": [1, 5, 2]} | {
    f"secret/{n:02}": Random(n).sample(range(-100, 101), n) for n in range(2, 14)
}
NEEDS_NO_TIE = READ + "print(next(x for x in a if sum(y >= x for y in a) == 1))"


def added(package):
    texts = (path.read_text() for path in package.path.glob("data/secret/*pctool*.in"))
    return [text.split()[1:] for text in texts]


def has_tie(numbers):
    return len(set(numbers)) < len(numbers)


def test_no_test_that_breaks_a_habit_is_added(folder):
    package = kattis(folder, tests=DIFFERENT)

    result = audit(package, "--write", trials=40)

    assert added(package)
    assert not any(map(has_tie, added(package)))
    assert "`distinct(a)`" in result.finding("unchecked-habit")["detail"]


def test_a_spec_says_that_it_is_no_rule(folder):
    package = kattis(folder, tests=DIFFERENT)
    folder.write("largest.spec", SPEC)

    result = audit(package, "--write", "--spec", folder.path / "largest.spec", trials=40)

    assert any(map(has_tie, added(package)))
    assert "unchecked-habit" not in warnings(result)


def test_a_crash_on_such_an_input_names_the_habit(folder):
    package = kattis(folder, tests=DIFFERENT)
    package.write("submissions/accepted/bob.py", NEEDS_NO_TIE)

    finding = audit(package, trials=40).finding("solution-failed")

    assert "`distinct(a)`" in finding["detail"]
    assert finding["remedy"].startswith("if the statement has that rule")


def test_a_survivor_of_the_habit_still_gets_its_test(folder):
    package = kattis(folder, tests=DIFFERENT)
    package.write("submissions/wrong_answer/tie.py", READ + "print(max(a) * a.count(max(a)))")

    result = audit(package, "--write", trials=40)

    assert sum(map(has_tie, added(package))) == 1
    assert "`distinct(a)`" in result.finding("survivor")["detail"]


def test_a_bound_too_large_to_reach_does_not_stop_the_search(folder):
    package = kattis(folder)
    folder.write("largest.spec", "n: int(1, 10**9)\na: array(n, int(-100, 100))")

    result = audit(package, "--spec", folder.path / "largest.spec", trials=40)

    assert "not-searched" not in warnings(result)
    assert result.json["problems"][0]["new_tests"]


def test_while_an_accepted_submission_fails_only_a_survivors_test_is_added(folder):
    package = with_survivor(kattis(folder))
    package.write("submissions/accepted/bob.py", NEEDS_NO_TIE)

    result = audit(package, "--write", trials=40)

    [numbers] = added(package)
    assert max(map(int, numbers)) < 0
    assert "may lack a rule" in str(result.json["problems"][0]["new_tests"])
