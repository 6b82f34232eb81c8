"""Sound packages that differ from the usual one, in which `audit` must find no error."""

from pathlib import Path

import pytest

from support.audit_packages import MODERN, READ, RIGHT, audit, kattis, polygon, warnings
from support.folders import Folder
from support.pass_problems import ICPC_PROGRAM, SHORT
from support.pass_problems import RIGHT as SENDER

pytestmark = pytest.mark.slow
NEEDS_A_MODULE = "import not_installed_here\n"


def quick_audit(package, *more):
    return audit(package, *more, trials=5)


def test_a_validator_is_not_lenient_while_another_cannot_run(folder):
    package = kattis(folder)
    package.write("input_validators/format.viva", "<n>;")
    package.write("input_validators/validate.py", "import sys\nint(input())\nsys.exit(42)")

    result = quick_audit(package)

    assert result.codes == []
    assert "validator-left-out" in warnings(result)


def test_a_validator_that_a_second_suffix_switches_off_is_not_missed(folder):
    package = kattis(folder)
    package.write("input_validators/format.ctd.slow", "EOF")

    assert warnings(quick_audit(package)).isdisjoint({"validator-left-out", "no-validator"})


def test_what_only_a_statement_shows_is_not_judged(folder):
    package = kattis(folder, config=MODERN, tests={"sample/1": [1, 5], "sample/2": [2, 3]})
    package.write("data/sample/1.in.statement", "2\n1 ...")
    package.write("data/sample/2.out", "about three")

    result = quick_audit(package)

    assert (result.codes, result.json["problems"][0]["tests"]) == ([], 2)


def test_the_tolerance_in_generators_yaml_holds_before_bt_generate(folder):
    package = kattis(folder, config=MODERN, tests={"sample/1": [1, 5]})
    package.write("submissions/accepted/bob.py", READ + "print(float(max(a)))")
    package.write(
        "generators/generators.yaml",
        """
        test_group.yaml: {output_validator_args: [float_tolerance, "1e-6"]}
        data: {secret: {data: [random: gen.py]}}
        """,
    )

    result = quick_audit(package)

    assert result.codes == []
    assert "not-generated" in warnings(result)


def test_a_missing_module_is_no_crash_on_tests_without_answers(folder):
    package = kattis(folder)
    package.write("submissions/accepted/bob.py", NEEDS_A_MODULE + RIGHT)
    for path in package.path.glob("data/*/*.ans"):
        path.unlink()

    result = quick_audit(package)

    assert result.codes == []
    assert "bob.py: it fails here" in result.finding("solution-left-out")["detail"]


def test_a_wrong_submission_that_lacks_a_module_withholds_no_test(folder):
    package = kattis(folder, config=MODERN, tests={"sample/1": [1, 5]})
    package.write("submissions/wrong_answer/zero.py", NEEDS_A_MODULE + "print(0)")

    result = audit(package, "--write", trials=20)

    assert "zero.py: it fails here" in result.finding("solution-left-out")["detail"]
    assert any(test["written"] for test in result.json["problems"][0]["new_tests"])


def test_python_over_the_memory_limit_is_a_warning(folder):
    config = MODERN.replace("2.0", "2.0, memory: 40")
    package = kattis(folder, config=config, tests={"sample/1": [1, 5]})
    package.write("submissions/accepted/bob.py", "table = list(range(3_000_000))\n" + RIGHT)

    result = quick_audit(package)

    assert result.codes == []
    assert "MLE" in result.finding("thin-margin")["message"]


def test_a_checker_and_only_a_slow_submission(folder):
    tests = {f"secret/{n}": [n] for n in range(5)}
    package = kattis(folder, config=MODERN.replace("2.0", "0.2"), tests=tests)
    (package.path / "submissions/accepted/bob.py").unlink()
    wait = "import time\nwhile n == 1 and time.process_time() < 0.25: pass\n"
    package.write("submissions/accepted/alice.py", READ + wait + "print(max(a))")
    package.write(
        "output_validator/check.py",
        """
        import sys
        said, answer = sys.stdin.buffer.read(), open(sys.argv[2], "rb").read()
        sys.exit(42 if said.split() == answer.split() else 43)
        """,
    )

    result = quick_audit(package, "--jobs", 1)

    assert (result.exit_code, result.codes) == (0, [])
    assert "thin-margin" in warnings(result)


def test_an_interactive_package_without_the_answers_that_its_checker_reads(folder):
    package = polygon(folder)
    for path in package.path.glob("tests/*.a"):
        path.unlink()
    package.write(
        "files/talk.py",
        """
        import sys
        print(open(sys.argv[1]).read(), end="", flush=True)
        open(sys.argv[2], "w").write(input())
        """,
    )
    package.write(
        "files/check.py",
        """
        import sys
        sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())
        """,
    )
    judges = "".join(
        f'<{tag}><source path="files/{name}.py" type="python.3"/></{tag}>'
        for tag, name in (("checker", "check"), ("interactor", "talk"))
    )
    stock = '<checker name="std::wcmp.cpp" type="testlib"/>'
    package.write("problem.xml", package.read("problem.xml").replace(stock, judges))

    result = quick_audit(package)

    assert result.codes == ["not-audited"]
    assert "lacks the answer files" in result.finding("not-audited")["message"]


def test_with_several_passes_only_the_survivor_is_an_error(folder):
    package = Folder(folder.path / "send")
    package.write("problem.yaml", MODERN + "type: multi-pass")
    package.write("output_validator/jury.py", ICPC_PROGRAM)
    package.write(
        "input_validators/validate.py",
        r"""
        import re, sys
        given = re.fullmatch(rb"send (0|[1-9]\d{0,3})\n", sys.stdin.buffer.read())
        sys.exit(42 if given and int(given[1]) < 1024 else 43)
        """,
    )
    package.write("submissions/accepted/alice.py", SENDER)
    package.write("submissions/wrong_answer/short.py", SHORT)
    for name, number in {"sample/1": 5, "secret/1": 300}.items():
        package.write(f"data/{name}.in", f"send {number}")
        package.write(f"data/{name}.ans", b"")

    result = audit(package, "--write", trials=10)

    assert result.codes == ["survivor"]
    assert int(package.read("data/secret/pctool-001-kill-short.in").split()[1]) >= 512


def test_with_a_grader_only_the_survivor_is_an_error(folder):
    package = kattis(folder, config=MODERN)
    (package.path / "submissions/accepted/bob.py").unlink()
    package.write("include/python3/main.py", f"from solution import f\n{READ}print(f(a))")
    package.write("submissions/accepted/alice.py", "def f(a):\n    return max(a)")
    package.write("submissions/wrong_answer/zero.py", "def f(a):\n    return max([0] + a)")

    result = audit(package, "--write", trials=60)

    assert result.codes == ["survivor"]
    assert int(package.read("data/secret/pctool-001-kill-zero.ans")) < 0


def test_a_test_that_has_no_room_says_so(folder):
    package = kattis(folder, config=MODERN, tests={"sample/1": [1, 5]})
    plan = "data: {secret: {data: [random: {generate: gen.py, count: 9}]}}"
    package.write("generators/generators.yaml", plan)

    new = audit(package, "--write", trials=20).json["problems"][0]["new_tests"]

    assert new
    assert all("renumber" in test["withheld"] for test in new)


@pytest.mark.parametrize("has_other_language", [False, True])
def test_samples_alone_do_not_show_that_cpython_should_be_quick(folder, has_other_language):
    package = kattis(folder, config=MODERN.replace("2.0", "0.1"), tests={"sample/1": [1, 5]})
    (package.path / "submissions/accepted/bob.py").unlink()
    package.write("submissions/accepted/alice.py", READ + "while n > 15: pass\nprint(max(a))")
    if has_other_language:
        package.write(
            "submissions/accepted/carol.c",
            '#include <stdio.h>\nint main() { int n, x, best = -100; scanf("%d", &n);\n'
            'while (scanf("%d", &x) == 1) if (x > best) best = x; printf("%d\\n", best); }',
        )

    result = audit(package, trials=60)

    assert result.codes == []
    assert result.finding("thin-margin")["solution"].endswith("alice.py")
    kept = (t for t in result.json["problems"][0]["new_tests"] if not t["withheld"])
    longest = max(int(Path(test["input"]).read_text().split()[0]) for test in kept)
    assert (longest > 15) == has_other_language
