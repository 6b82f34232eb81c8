"""The programs that exports write give pctool's verdicts, in the convention that they claim."""

import io
import itertools
import subprocess
import sys

import pytest

from pctool.contest.contest import find_contest
from pctool.execution.jobs import Checker, Verdict
from pctool.execution.judging.comparisons import compare
from pctool.execution.languages.definitions import CPP, JAVA, PYTHON
from pctool.execution.languages.programs import Program, program_from_source
from pctool.formats.export.programs.bundling import one_file
from pctool.formats.export.programs.jury import Call, JuryProgram, checker_of, comparison
from pctool.formats.export.programs.solutions import icpc_submission
from pctool.formats.export.programs.testlib_convention import in_testlib_convention
from pctool.formats.export.texts import rendered

CHECKERS = [
    Checker("tokens"),
    Checker("nocase"),
    Checker("trimmed"),
    Checker("float", 1e-6, 1e-6),
    Checker("float", 1e-6, ignore_case=True),
]
TEXTS = [
    *(b"1000000000 0.5\n", b"1000000001 0.5\n", b"1000000000\n0.500002\n", b"1e9 .5"),
    *(b"yes no\n", b"YES no\n", b" yes no\r\n\n", b"yes  no\n", b"yes\n", b"", b"\xff\n"),
    *(b"1\n", b"nan\n", b"inf\n", b"0x1\n", b"+1.\n", b"1e\n", b"1e999\n", b"1\0\n"),
]


def ours(checker, output, answer):
    return compare(checker, io.BytesIO(output), io.BytesIO(answer)).verdict == Verdict.AC


def built(folder, source, language):
    if language is PYTHON:
        return [sys.executable, folder.write("program.py", source)]
    subprocess.run(
        ["g++", "-o", folder.path / "program", folder.write("p.cpp", source)], check=True
    )
    return [folder.path / "program"]


def as_testlib(command, folder, output, answer):
    files = [folder.write(n, d) for n, d in (("in", b""), ("out", output), ("ans", answer))]
    return subprocess.run([*command, *files], cwd=folder.path, capture_output=True).returncode


@pytest.mark.parametrize("checker", [*CHECKERS, Checker("exact")], ids=lambda checker: checker.kind)
def test_dmoj_s_comparison_agrees_with_ours(checker):
    module = {}
    exec(rendered("compare.py.j2", checker=checker), module)

    for output, answer in itertools.product(TEXTS, repeat=2):
        assert module["check"](output, answer) == ours(checker, output, answer), (output, answer)


@pytest.mark.slow
@pytest.mark.parametrize("checker", [*CHECKERS, Checker("exact")], ids=lambda checker: checker.kind)
def test_polygon_s_comparison_agrees_with_ours(folder, checker):
    source = in_testlib_convention(comparison(checker))
    command = built(folder, source, CPP)

    for output, answer in itertools.product(TEXTS, repeat=2):
        status = as_testlib(command, folder, output, answer)
        assert status == (0 if ours(checker, output, answer) else 1), (output, answer)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (PYTHON, "import sys\nsys.exit(int(input()) if sys.argv[4] == 'a \"b' else 0)"),
        (
            CPP,
            "#include <stdio.h>\n#include <stdlib.h>\n"
            'int main() { int s; scanf("%d", &s); exit(s); }',
        ),
    ],
)
def test_an_icpc_checker_answers_in_testlib_s_statuses(folder, language, source):
    adapted = in_testlib_convention(
        JuryProgram("checker", program_from_source(source, language), "icpc", Call(('a "b',)))
    )
    command = built(folder, adapted, language)

    statuses = [as_testlib(command, folder, b"%d\n" % status, b"") for status in (42, 43, 0, 1)]

    assert statuses == [0, 1, 3, 3]


@pytest.mark.parametrize(
    ("role", "expected"), [("validator", [0, 3, 3]), ("interactor", [0, 1, 3])]
)
def test_an_icpc_validator_or_interactor_answers_in_testlib_s_statuses(folder, role, expected):
    program = program_from_source("raise SystemExit(int(input()))", PYTHON)
    command = built(folder, in_testlib_convention(JuryProgram(role, program, "icpc")), PYTHON)
    files = [folder.write(name, b"") for name in ("in", "out", "ans")]

    runs = [subprocess.run([*command, *files], input=b"%d\n" % status) for status in (42, 43, 0)]

    assert [run.returncode for run in runs] == expected


def test_a_python_checker_runs_as_one_file_with_its_driver(folder, problem):
    source = "def check(input, output, answer):\n    assert output.int() == answer.int()"
    problem.write("check.py", source)
    problem.write("problem.yaml", "name: P\nchecker: {program: check.py, protocol: python}")
    contest = find_contest(problem.path)
    adapted = in_testlib_convention(checker_of(contest.load(contest.folders[0])))
    command = built(folder, adapted, PYTHON)

    statuses = [
        as_testlib(command, folder, *pair) for pair in [(b"1", b"1"), (b"x", b"1"), (b"1", b"")]
    ]

    assert statuses == [0, 1, 3]


def test_a_python_program_with_a_package_runs_as_one_file(folder):
    files = {
        "start.py": b"from tools import twice\nif __name__ == '__main__': print(twice.of(21))\n",
        "tools/__init__.py": b"",
        "tools/twice.py": b"from .base import TWO\ndef of(n):\n    return TWO * n\n",
        "tools/base.py": "TWO = len('é€')\n".encode(),
    }
    command = built(folder, one_file(Program("start", PYTHON, files, "start.py")), PYTHON)

    assert subprocess.run(command, capture_output=True).stdout == b"42\n"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("public class Problem4 { MAIN }", ["Problem4.java"]),
        ("class Hidden { MAIN }", ["Hidden.java"]),
        ("public class Outer { static class Inner { MAIN } }", ["Outer.java", "Main.java"]),
    ],
)
def test_a_java_solution_starts_where_the_judge_looks(source, names):
    text = source.replace("MAIN", "public static void main(String[] args) {}")

    files = icpc_submission("bob", program_from_source(text, JAVA))

    assert list(files) == [f"bob/{name}" for name in names]


def test_java_in_several_files_and_packages_becomes_one_public_class():
    files = {
        "app/Start.java": b"package app;\nimport lib.Two;\nclass Start {\n"
        b"public static void main(String[] a) {} }\n",
        "lib/Two.java": b"package lib;\nimport java.util.*;\npublic final class Two {}\n",
    }

    text = one_file(Program("start", JAVA, files, "app/Start.java")).decode()

    assert text.startswith("import java.util.*;") and "package" not in text and "lib." not in text
    assert "public class Start" in text and "\nfinal class Two" in text
