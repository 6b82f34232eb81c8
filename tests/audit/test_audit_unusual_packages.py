"""Packages whose data is incomplete, or whose answers and failures are not what they seem."""

import pytest

from support.audit_packages import MODERN, READ, RIGHT, RULES, audit, kattis, warnings
from support.folders import Folder

pytestmark = pytest.mark.slow
SAMPLE = {"sample/1": [1, 5]}


def test_new_tests_get_the_arguments_of_the_group_that_they_join(folder):
    package = kattis(folder, config=MODERN, tests={"sample/1": [-1, 5]})
    rule = "sys.exit(43 if 'positive' in sys.argv and min(a) < 1 else 42)"
    package.write("input_validators/validate.py", RULES + rule)
    package.write("data/sample/2.in", "3\n4 9 2")
    package.write("data/sample/2.ans", "9")
    package.write("submissions/accepted/bob.py", READ + "print(float(max([0] + a)))")
    package.write(
        "generators/generators.yaml",
        """
        data:
          sample:
            test_group.yaml: {output_validator_args: [float_tolerance, "1e-6"]}
          secret:
            test_group.yaml: {output_validator_args: [float_tolerance, "1e-6"]}
            data:
              - main:
                  test_group.yaml: {input_validator_args: [positive]}
                  data: [random: gen.py]
        """,
    )

    result = audit(package, "--write", trials=40)

    assert result.codes == []
    written = list(package.path.glob("generators/pctool/*.in"))
    assert written
    assert all(min(map(int, path.read_text().split())) > 0 for path in written)


def test_an_entry_with_a_count_is_that_many_tests(folder):
    package = kattis(folder, config=MODERN, tests={**SAMPLE, "secret/1-random": [2, 3]})
    package.write("submissions/wrong_answer/same.py", RIGHT)
    plan = "data: {secret: {data: [random: {generate: gen.py, count: 9}]}}"
    package.write("generators/generators.yaml", plan)

    result = audit(package, trials=10)

    assert result.codes == []
    assert "8 tests" in result.finding("not-generated")["message"]
    new = result.json["problems"][0]["new_tests"]
    assert new
    assert all("renumber" in test["withheld"] for test in new)


def test_no_answers_and_no_accepted_submission_that_runs(folder):
    package = kattis(folder, tests=SAMPLE)
    (package.path / "data/sample/1.ans").unlink()
    for name in ("alice", "bob"):
        package.write(f"submissions/accepted/{name}.py", "import not_installed_here\n" + RIGHT)

    result = audit(package, trials=5)

    assert result.codes == []
    assert "2 submissions" in result.finding("solution-left-out")["message"]


@pytest.mark.parametrize("when", ["True", "n != 2"])
def test_deep_recursion_in_python_is_a_warning(folder, when):
    package = kattis(folder, config=MODERN, tests=SAMPLE)
    deep = f"def f(k): return k and f(k - 1)\nif {when}: f(1200)\nprint(max(a))"
    package.write("submissions/accepted/bob.py", READ + deep)

    result = audit(package, trials=15)

    assert result.codes == []
    assert "RTE" in result.finding("thin-margin")["message"]


@pytest.mark.parametrize("more", [["--write"], []])
def test_answers_of_a_form_of_their_own_are_not_written(folder, more):
    package = kattis(folder, config=MODERN + "ans_is_output: false", tests=SAMPLE)
    package.write("generators/generators.yaml", "solution: /submissions/accepted/alice.py")
    package.write("answer_validators/digits.ctd", "INT(-100, 100) NEWLINE")
    before = package.snapshot("generators")

    result = audit(package, *more, trials=10)

    assert "not outputs" in result.finding("not-written")["message"]
    assert package.snapshot("generators") == before


def test_a_checker_that_needs_the_answer_file_only_on_a_large_test(folder):
    tests = {f"secret/{n}": [n] for n in range(10)} | {"secret/large": [1, 2, 3]}
    package = kattis(folder, config=MODERN, tests=tests)
    (package.path / "submissions/accepted/bob.py").unlink()
    package.write("data/secret/large.ans", "3 hint")
    package.write(
        "output_validator/check.py",
        """
        import sys
        said, answer = sys.stdin.buffer.read().split(), open(sys.argv[2], "rb").read().split()
        is_large = int(open(sys.argv[1]).readline()) > 1
        sys.exit(42 if said + [b"hint"] * is_large == answer else 43)
        """,
    )

    result = audit(package, trials=5)

    assert "needs an answer file" in result.finding("not-searched")["message"]
    assert "disagreement" not in (*result.codes, *warnings(result))


def test_with_several_passes_a_disagreement_blames_nobody(folder):
    package = Folder(folder.path / "echo")
    package.write("problem.yaml", MODERN + "type: multi-pass")
    package.write(
        "output_validator/jury.py",
        """
        import sys
        mode, word = open(sys.argv[1]).read().split()
        said = sys.stdin.buffer.read().split()
        if mode == "read":
            sys.exit(42 if said == open(sys.argv[2], "rb").read().split() else 43)
        if said != [b"ok"]:
            sys.exit(43)
        open(sys.argv[3] + "nextpass.in", "w").write(f"read {word}\\n")
        sys.exit(42)
        """,
    )
    package.write(
        "input_validators/validate.py",
        r"""
        import re, sys
        sys.exit(42 if re.fullmatch(rb"send [1-9]\n", sys.stdin.buffer.read()) else 43)
        """,
    )
    echo = "mode, word = input().split()\nprint('ok' if mode == 'send' else {})"
    package.write("submissions/accepted/alice.py", echo.format("min(int(word), 5)"))
    package.write("submissions/accepted/bob.py", echo.format("word"))
    for name, number in {"sample/1": 2, "secret/1": 4}.items():
        package.write(f"data/{name}.in", f"send {number}")
        package.write(f"data/{name}.ans", f"{number}")

    result = audit(package, trials=10)

    assert set(result.codes) == {"disagreement"}
    assert not result.finding("disagreement").get("solution")
