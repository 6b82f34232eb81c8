import json
import signal
import subprocess
import time

import pytest

from support.folders import PCTOOL

SPEC = "n: int(1, 2000)\na: array(n, int(-100, 100))"
READ = "n = int(input())\na = list(map(int, input().split()))\n"
BY_MAX = READ + "print(max(a))"
BY_SORTING = READ + "print(sorted(a)[-1])"
FLOORED_AT_ZERO = READ + "print(max(a + [0]))"


@pytest.fixture
def peak(problem):
    problem.write("input.spec", SPEC)
    problem.write("solutions/alice.py", BY_MAX)
    problem.write("solutions/bob.py", BY_SORTING)
    problem.write("tests/sample/1.in", "3\n1 5 2")
    problem.write("tests/sample/1.ans", "5")
    return problem


def harden(problem, trials=100):
    return problem.pctool("harden", "--trials", trials, "--json")


def killer(problem, result, index=0):
    return problem.read(f"tests/{result.json['problems'][0]['solutions'][index]['test']}.in")


def lock(problem):
    return json.loads(problem.read("tests.lock"))


def test_a_wrong_solution_gets_a_small_agreed_test_with_its_reason(peak):
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)

    result = harden(peak)

    assert result.exit_code == 0
    name = result.json["problems"][0]["solutions"][0]["test"]
    record = lock(peak)["tests"][name]
    assert len(killer(peak, result).split()) <= 8
    assert record["origin"]["fails"] == ["wrong/floored.py"]
    assert set(record["agreement"]["programs"]) == {"alice.py", "bob.py"}
    assert peak.pctool("validate").exit_code == 0
    assert peak.pctool("test", "wrong/floored.py", "--json").codes == ["wrong-answer"]


def test_a_solution_that_nothing_fails_is_a_survivor(peak):
    peak.write("solutions/wrong/right.py", BY_MAX)
    result = harden(peak, 30)
    assert result.exit_code == 1
    assert result.finding("survivor")["solution"] == "wrong/right.py"


@pytest.mark.slow
def test_a_costly_solution_does_not_keep_the_others_from_the_present_tests(peak):
    for number in range(60):
        peak.write(f"tests/corner/{number}.in", f"1\n{-1 - number}")
        peak.write(f"tests/corner/{number}.ans", str(-1 - number))
    peak.write("solutions/wrong/costly.py", "import time\ntime.sleep(0.3)\n" + BY_MAX)
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)

    result = peak.pctool("harden", "--seconds", 8, "--jobs", 1, "--json")

    assert result.codes.count("survivor") == 1
    assert result.finding("survivor")["solution"] == "wrong/costly.py"
    assert "the time ran out" in result.finding("survivor")["message"]


def test_a_split_is_saved_outside_the_tests_and_becomes_one_once_settled(peak):
    peak.write("solutions/carol.py", FLOORED_AT_ZERO)

    result = harden(peak)

    assert result.codes == ["disagreement"]
    [split] = lock(peak)["hardening"]["splits"]
    disputed = peak.read(split["file"])
    assert "in the minority, though it may be right: carol.py" in split["detail"]
    assert all(int(word) < 0 for word in disputed.split()[1:])
    assert peak.pctool("compare").exit_code == 0

    peak.write("solutions/carol.py", BY_MAX)
    assert harden(peak, 1).exit_code == 0
    assert not (peak.path / split["file"]).exists()
    assert disputed.encode() in peak.snapshot("tests/found").values()


def test_without_a_spec_the_validator_decides(peak):
    (peak.path / "input.spec").unlink()
    peak.write("problem.yaml", "name: Peak\nvalidator: {program: validate.py, protocol: icpc}")
    peak.write("validate.py", READ + "exit(42 if 0 < n == len(a) and max(a) < 50 else 43)")
    peak.write("solutions/wrong/ties.py", READ + "print(max(a) + (a.count(max(a)) > 1))")

    assert harden(peak).exit_code == 0
    assert peak.pctool("validate").exit_code == 0


@pytest.mark.parametrize(
    ("missing", "code"), [(["input.spec"], "no-spec"), (["solutions/*"], "no-writer")]
)
def test_what_it_cannot_work_without_is_named(peak, missing, code):
    for path in [path for pattern in missing for path in peak.path.glob(pattern)]:
        path.unlink()
    result = peak.pctool("harden", "--json")
    assert (result.exit_code, result.codes) == (2, [code])


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf"])
def test_a_budget_that_is_no_length_of_time_is_refused(peak, seconds):
    assert peak.pctool("harden", "--seconds", seconds).exit_code == 2


@pytest.mark.slow
def test_surviving_mutants_are_diffs_and_the_starters_parsing_is_spared(peak):
    peak.write(
        "solutions/alice.py",
        """
        def peak(a):
            best = a[0]
            for x in a:
                if x > best:
                    best = x
            return best
        # DO NOT EDIT BELOW THIS LINE
        lines = open(0).read().splitlines()
        print(peak([int(word) for word in lines[0 + 1].split()]))
        """,
    )

    result = harden(peak)

    survivors = [s for s in lock(peak)["hardening"]["survivors"] if s["solution"] == "alice.py"]
    assert result.exit_code == 0
    assert [s["diff"] for s in survivors] == ["- if x > best:\n+ if x >= best:"]
    assert result.finding("mutant-survived")["severity"] == "warning"


@pytest.mark.slow
def test_a_slow_solution_is_failed_by_a_shape_that_random_inputs_lack(peak):
    peak.write("input.spec", "n: int(1, 30000)\na: array(n, int(-10**9, 10**9))")
    peak.write("problem.yaml", "name: Peak\ntime_limit: 0.3")
    peak.write(
        "solutions/slow/rescan.py",
        READ
        + "best = a[0]\nfor i in range(n):\n    if a[i] > best:\n"
        + "        for j in range(i + 1):\n            best = max(best, a[j])\nprint(best)",
    )
    result = harden(peak, 300)
    assert result.json["problems"][0]["solutions"][0]["verdict"] == "TLE"


@pytest.mark.slow
def test_a_solution_must_fail_each_group_that_it_does_not_declare(peak):
    peak.write(
        "problem.yaml",
        """
        name: Peak
        groups:
          - {name: positive, constraints: "min(a) > 0"}
          - {name: pair, constraints: "n == 2"}
          - {name: full}
        solutions:
          wrong/floored.py: {groups: [positive]}
        """,
    )
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)

    result = harden(peak)

    assert [s["group"] for s in result.json["problems"][0]["solutions"]] == ["pair", "full"]
    assert killer(peak, result).startswith("2\n")
    assert peak.pctool("check", "--json").codes == []


@pytest.mark.slow
def test_a_checker_program_judges_many_right_answers(peak):
    peak.write("problem.yaml", "name: Peak\nchecker: {program: check.py, protocol: icpc}")
    peak.write(
        "check.py",
        """
        import sys
        a = list(map(int, open(sys.argv[1]).read().split()))[1:]
        peaks = [str(i) for i, x in enumerate(a) if x == max(a)]
        exit(42 if sys.stdin.read().strip() in peaks else 43)
        """,
    )
    peak.write("tests/sample/1.ans", "1")
    peak.write("solutions/alice.py", READ + "print(a.index(max(a)))")
    peak.write("solutions/bob.py", READ + "print(n - 1 - a[::-1].index(max(a)))")
    peak.write("solutions/wrong/by_size.py", READ + "print(a.index(max(a, key=abs)))")

    result = harden(peak)

    assert result.codes == []
    assert "-" in killer(peak, result)


@pytest.mark.slow
def test_an_interactive_problem_is_hardened(problem):
    guess = (
        "low, high = {}, 100\nwhile True:\n    middle = (low + high) // 2\n"
        "    print(middle, flush=True)\n    reply = input()\n    if reply == 'yes': break\n"
        "    low, high = (middle + 1, high) if reply == 'higher' else (low, middle - 1)"
    )
    problem.write("problem.yaml", "name: Guess\ninteractor: {program: talk.py, protocol: icpc}")
    problem.write("input.spec", "secret: int(1, 100)")
    problem.write(
        "talk.py",
        """
        import sys
        secret = int(open(sys.argv[1]).read())
        for _, line in zip(range(7), sys.stdin):
            guess = int(line)
            print("yes" if guess == secret else "higher" if guess < secret else "lower", flush=True)
            if guess == secret:
                exit(42)
        exit(43)
        """,
    )
    problem.write("solutions/alice.py", guess.format(1))
    problem.write("solutions/wrong/starts_late.py", guess.format(3))

    assert killer(problem, harden(problem)) in ("1\n", "2\n")


@pytest.mark.slow
def test_the_setters_generator_is_searched_too(peak):
    (peak.path / "input.spec").unlink()
    peak.write(
        "generators/flat.py",
        """
        print("TU_PARAM_REQ x ((type int) (min -50) (max 50))", flush=True)
        print(1, input(), sep="\\n")
        """,
    )
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)
    assert killer(peak, harden(peak)).startswith("1\n-")


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_found(peak):
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)
    command = [*PCTOOL, "harden", "--seconds", "100", "--json"]
    with subprocess.Popen(command, cwd=peak.path, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not list(peak.path.glob("tests/found/kill-*.out")):
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        printed = json.loads(process.communicate()[0])

    assert process.returncode == 130
    assert printed["problems"][0]["added"]
    assert peak.pctool("test", "wrong/floored.py", "--json").codes == ["wrong-answer"]


@pytest.mark.slow
def test_a_full_suite_keeps_only_the_most_useful_found_test(peak):
    for number in range(98):
        peak.write(f"tests/corner/{number}.in", f"2\n1 {number + 2}")
        peak.write(f"tests/corner/{number}.ans", f"{number + 2}")
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)

    harden(peak)

    [kept] = peak.path.glob("tests/found/*.in")
    assert kept.name.startswith("kill-floored")


@pytest.mark.slow
def test_a_found_test_that_another_repeats_is_dropped(peak):
    peak.write("solutions/wrong/floored.py", FLOORED_AT_ZERO)
    name = harden(peak).json["problems"][0]["solutions"][0]["test"]
    peak.write("tests/corner/typed.in", peak.read(f"tests/{name}.in"))
    peak.write("tests/corner/typed.ans", peak.read(f"tests/{name}.out"))

    result = harden(peak, 1)

    assert name in result.json["problems"][0]["dropped"]
    assert not (peak.path / f"tests/{name}.in").exists()
