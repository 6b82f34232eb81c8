"""`harden` with a validator and no spec. The validators are model-written."""

import pytest

from pctool.base.progress import Progress
from pctool.contest.contest import find_contest
from pctool.execution.engine.engine import Engine
from pctool.fuzz.inference import inferred_spec
from pctool.jury.workspace import Workspace
from support.real_judges import installed

pytestmark = pytest.mark.slow

READ = "n = int(input())\na = list(map(int, input().split()))\n"
IN_PYTHON = """
import re, sys
text = sys.stdin.read()
assert re.fullmatch(r"[1-9]\\d*\\n[1-9]\\d*( [1-9]\\d*)*\\n", text)
n, *a = map(int, text.split())
assert n <= 3 * 10**3
assert len(a) == len(set(a)) == n and max(a) <= 10**12
sys.exit(42)
"""
WITH_TESTLIB = """
#include "testlib.h"
int main(int argc, char** argv) {
    registerValidation(argc, argv);
    int t = inf.readInt(1, 10'000, "t"), total = 0;
    inf.readEoln();
    while (t--) {
        int n = inf.readInt(2, 2e5, "n");
        inf.readSpace();
        inf.readInt(0, n - 1, "k");
        inf.readEoln();
        ensure((total += n) <= 2e5);
        ensure((int) inf.readToken("[LR]+", "s").size() == n);
        inf.readEoln();
    }
    inf.readEof();
}
"""


def inferred(problem, test):
    """Its lines, and how many jobs a second call takes."""
    contest = find_contest(problem.path)
    [folder] = contest.select(None, problem.path)
    with Engine(contest.cache_path) as engine:
        workspace = Workspace(contest, contest.load(folder), engine, Progress())
        source = inferred_spec(workspace, [engine.store(test)], 300)
        before = engine.executed
        assert inferred_spec(workspace, [engine.store(test)], 5) == source
        return source.splitlines()[1:], engine.executed - before


@pytest.fixture
def validated(problem):
    (problem.path / "input.spec").unlink(missing_ok=True)
    problem.write("problem.yaml", "name: Sum\nvalidator: {program: validate.py, protocol: icpc}")
    problem.write("validate.py", IN_PYTHON)
    return problem


def test_a_spec_is_learnt_once(validated):
    lines = ["n: int(1, 3000)", "a: array(n, int(1, 10**12))", "assert distinct(a)"]
    assert inferred(validated, b"3\n1 5 2\n") == (lines, 0)


def test_one_tiny_sample_is_enough_to_fail_a_solution_that_needs_a_long_input(validated):
    validated.write("solutions/alice.py", READ + "print(sum(a))")
    validated.write("solutions/wrong/short.py", READ + "print(sum(a[:40]))")
    validated.write("tests/sample/1.in", "3\n1 5 2")
    validated.write("tests/sample/1.ans", "8")

    assert validated.pctool("harden", "--trials", 100).exit_code == 0
    assert validated.pctool("validate").exit_code == 0


@pytest.mark.judges
def test_a_testlib_validator(validated):
    validated.write("problem.yaml", "name: Walk\nvalidator: {program: v.cpp, protocol: testlib}")
    validated.write("v.cpp", WITH_TESTLIB)
    validated.write("testlib.h", installed("testlib.h").read_bytes())

    lines, _ = inferred(validated, b"2\n3 1\nLRL\n2 0\nRR\n")

    assert lines == [
        "t: int(1, 10000)",
        "for _ in cases(t):",
        "    n: int(2, 2 * 10**5); m: int(0, n - 1)",
        '    s: word(n, n, "LR")',
        "assert sum(n) <= 2 * 10**5",
    ]


def test_a_validator_that_loops_on_invalid_input_has_rejected_it(validated):
    looping = IN_PYTHON.replace("sys.exit(42)", "while a[0] == 1 and n == 2: pass\nsys.exit(42)")
    validated.write("validate.py", looping)
    validated.write("solutions/alice.py", READ + "print(sum(a))")
    validated.write("solutions/wrong/first.py", READ + "print(a[0] if n > 1 else sum(a))")
    validated.write("tests/sample/1.in", "1\n7")
    validated.write("tests/sample/1.ans", "7")
    validated.write("tests/corner/long.in", "9\n1 1002 1003 1004 1005 1006 1007 1008 1009")
    validated.pctool("compare")

    assert validated.pctool("harden", "--trials", 5).exit_code == 0
    assert validated.pctool("validate").exit_code == 0


def test_a_slow_solution_is_caught_below_the_size_that_a_writer_is_too_slow_for(validated):
    validated.write("validate.py", IN_PYTHON.replace("3 * 10**3", "4 * 10**5"))
    validated.write("problem.yaml", validated.read("problem.yaml") + "time_limit: 0.5")
    validated.write("solutions/alice.py", READ + "while n > 10**5: pass\nprint(sum(a))")
    validated.write("solutions/slow/bob.py", READ + "while n > 5 * 10**4: pass\nprint(sum(a))")
    validated.write("tests/sample/1.in", "3\n1 5 2")
    validated.write("tests/sample/1.ans", "8")

    result = validated.pctool("harden", "--trials", 150, "--json")

    assert result.codes == ["solution-failed"]
    assert result.json["problems"][0]["solutions"][0]["verdict"] == "TLE"
