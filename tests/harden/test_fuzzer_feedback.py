"""Faults that chance does not find, and the corpus."""

import json
import shutil
from random import Random

import pytest

from support.folders import Folder

pytestmark = pytest.mark.slow

READ = "n = int(input())\na = list(map(int, input().split()))\n"


def harden(problem, trials, *flags):
    return problem.pctool("harden", "--trials", trials, "--json", *flags)


@pytest.fixture
def total(problem):
    problem.write("problem.yaml", "name: Total\nquorum: 1\ngenerate: []")
    problem.write("input.spec", "n: int(1, 50)\na: array(n, int(0, 10**9))")
    problem.write("solutions/alice.py", READ + "print(sum(a))")
    problem.write("tests/sample/1.in", "3\n1 5 2")
    problem.write("tests/sample/1.ans", "8")
    return problem


def test_a_comparison_leads_to_a_number_that_no_source_holds(total):
    total.write("solutions/wrong/needle.py", READ + "print(sum(a) + (sum(a) == 7919 * 104729))")
    assert harden(total, 500).codes == []


def test_a_near_miss_of_a_word_in_the_source_is_tried(problem):
    problem.write("problem.yaml", "name: Words\nquorum: 1\ngenerate: []")
    problem.write("input.spec", 's: word(1, 30, "a-z")')
    problem.write("solutions/alice.py", "print(int('harbour' in input()))")
    problem.write("solutions/wrong/hasty.py", "print(int(input().find('harbour'[:-1]) >= 0))")
    problem.write("tests/sample/1.in", "abc")
    problem.write("tests/sample/1.ans", "0")
    assert harden(problem, 600).codes == []


def test_a_double_hash_is_made_to_collide(problem):
    problem.write("problem.yaml", "name: Same\nquorum: 1\ngenerate: []")
    problem.write("input.spec", 'n: int(1, 500)\ns: word(n, n, "a-z")\nt: word(n, n, "a-z")')
    problem.write("solutions/alice.py", "input()\nprint(int(input() == input()))")
    problem.write(
        "solutions/wrong/hashes.py",
        """
        def hashed(word):
            first = second = 0
            for letter in word:
                first = (first * 131 + ord(letter)) % 1000000007
                second = (second * 137 + ord(letter)) % 998244353
            return first, second
        input()
        print(int(hashed(input()) == hashed(input())))
        """,
    )
    problem.write("tests/sample/1.in", "1\na\nb")
    problem.write("tests/sample/1.ans", "0")
    assert harden(problem, 800).codes == []


def test_a_lone_writer_and_a_brute_force_are_split_and_neither_is_blamed(case):
    result = harden(case("stress-misses-kuhn"), 150)

    assert "alice.py | slow/brute.py" in result.finding("disagreement")["message"]
    assert not any(each["code"] in ("wrong-answer", "solution-failed") for each in result.errors)


def test_trials_repeat_exactly_on_any_number_of_cores(total, tmp_path):
    total.write("solutions/wrong/wraps.py", READ + "print(sum(a) % 2**32)")
    twin = Folder(shutil.copytree(total.path, tmp_path / "twin" / total.path.name))

    first, second = harden(total, 150, "--jobs", 1), harden(twin, 150, "--jobs", 3)

    assert first.json["problems"] == second.json["problems"]
    assert first.json["problems"][0]["inputs_tried"] == 150
    assert total.snapshot() == twin.snapshot()


def test_a_second_run_goes_on_from_the_corpus_and_a_damaged_one_is_ignored(total):
    def stored():
        return json.loads(total.read(".pctool/corpus/puzzle.json"))

    def largest():
        return max(sum(map(int, e["text"].split()[1:])) for e in stored()["entries"])

    harden(total, 150)
    before = largest()
    harden(total, 40)
    assert stored()["runs"] == 2 and largest() >= before

    total.write(".pctool/corpus/puzzle.json", '{"entries": [1')
    assert harden(total, 10).codes == []


def failing_tests(problem, solution):
    """The tests on which a solution that `harden` never saw is wrong."""
    problem.write("solutions/wrong/unseen.py", solution)
    report = problem.pctool("test", "wrong/unseen.py", "--json").json
    return [run["test"] for run in report["results"] if run["verdict"] == "WA"]


def test_an_unseen_mistake_by_one_fails_at_the_boundary(problem):
    problem.write("problem.yaml", "name: Reach\nquorum: 1\ngenerate: []")
    problem.write("input.spec", "x: int(10**5, 10**9); y: int(10**5, 10**9); r: int(10**5, 10**9)")
    read = "import math\nx, y, r = map(int, input().split())\n"
    # No comparison that a trace could see
    problem.write(
        "solutions/alice.py", read + "print(['IN', 'OUT'][bool(max(math.isqrt(x * y) - r, 0))])"
    )
    problem.write("tests/sample/1.in", "300000 400000 500000")
    problem.write("tests/sample/1.ans", "IN")

    harden(problem, 2500)

    assert failing_tests(problem, read + "print('OUT' if math.isqrt(x * y) >= r else 'IN')")


def test_a_large_input_is_given_a_rare_answer(total):
    values = Random(0).sample(range(10**9), 3000)
    total.write("tests/corner/big.in", f"3000\n{' '.join(map(str, values))}")
    total.write("tests/corner/big.ans", "NO")
    total.write("input.spec", "n: int(1, 3000)\na: array(n, int(0, 10**9))")
    total.write("solutions/alice.py", READ + "print('YES' if sum(a) % 999983 == 0 else 'NO')")
    total.write("tests/sample/1.ans", "NO")

    harden(total, 1000)

    varied = "sum(a) % 999983 == 0 and len(set(a)) < 1000"
    assert failing_tests(total, READ + f"print('YES' if {varied} else 'NO')")


def test_a_waived_bound_is_no_warning(total):
    total.write("input.spec", "n: int(1, 3)\na: array(n, int(0, 9))\nassert all(x % 2 for x in a)")
    total.write("tests/sample/1.in", "3\n1 5 3")
    total.write("tests/sample/1.ans", "9")
    assert "a = 0" in harden(total, 60).finding("bound-not-reached")["message"]

    total.write("problem.yaml", "name: T\nquorum: 1\ngenerate: []\nwaive: [bound-not-reached]")
    findings = harden(total, 60).json["findings"]
    assert "bound-not-reached" not in [each["code"] for each in findings]


def test_an_unseen_loop_that_is_cut_short_fails(problem):
    problem.write("problem.yaml", "name: Euclid\nquorum: 1\ngenerate: []")
    problem.write("input.spec", "a: int(1, 10**18); b: int(1, 10**18)")
    source = (
        "a, b = map(int, input().split())\n{}:\n    a, b = (b, a % b) if b else (a, b)\nprint(a)"
    )
    problem.write("solutions/alice.py", source.format("while b"))
    problem.write("tests/sample/1.in", "12 18")
    problem.write("tests/sample/1.ans", "6")

    harden(problem, 2500)

    assert failing_tests(problem, source.format("for _ in range(44)"))
