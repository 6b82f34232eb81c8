"""Tasks for CMS: their structure, their executables in CMS's convention, and importing them."""

import os
import subprocess

import pytest
import yaml

from support import export_problems
from support.export_problems import exported
from support.folders import Folder
from support.graded_problems import TOTAL, derived, with_files

HALVES = """
    def check(input, output, answer):
        got, wanted = output.int(), answer.int()
        assert abs(got) == abs(wanted)
        return 1 if got == wanted else 0.5
"""
GROUPS = """checker: {program: check.py, protocol: python}
groups:
  - {name: one, points: 20, constraints: ['n == 1']}
  - {name: two, points: 30, constraints: ['n == 2'], scoring: min, depends_on: [one]}
  - {name: any, points: 50, scoring: min}
"""


def with_shares(problem, graded):
    """wrong/size.py earns half of a test whose sum is negative, and so scores 25."""
    problem.write("check.py", HALVES)
    return graded(problem, "py", more=GROUPS)


def task(out):
    return yaml.safe_load((out / "task.yaml").read_text())


def checked(out, number, output):
    (out.parent / "output.txt").write_text(output)
    files = (f"input/input{number}.txt", f"output/output{number}.txt", out.parent / "output.txt")
    done = subprocess.run(["check/checker", *files], cwd=out, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return float(done.stdout), done.stderr


@pytest.mark.slow
def test_a_task_has_the_loaders_layout_and_whole_copies_where_shares_do_not_count(
    problem, tmp_path
):
    out = tmp_path / "out"
    problem.write("solutions/bob.java", TOTAL["java"])
    exported(with_shares(problem, derived), "cms", out)

    settings = task(out)
    assert (settings["name"], settings["infile"], settings["outfile"]) == ("puzzle", "", "")
    assert [points for points, _ in settings["score_type_parameters"]] == [0, 20, 30, 50]
    assert (out / "statement/statement.pdf").read_bytes().startswith(b"%PDF")
    assert {"grader.cpp", "grader.py", "grader.java", "puzzle.h"} <= {
        p.name for p in out.glob("sol/*")
    }
    assert {"sample-1.in", "Grader.java", "run_cpp.sh"} <= {p.name for p in out.glob("att/*")}
    inputs = [(out / f"input/input{n}.txt").read_text() for n in range(settings["n_input"])]
    shared, whole = (n for n, text in enumerate(inputs) if text == "1\n-9\n")
    assert checked(out, shared, "9") == (0.5, "translate:partial\n")
    assert checked(out, whole, "9") == (0, "translate:wrong\n")
    assert checked(out, whole, "-9") == (1, "translate:success\n")


@pytest.mark.slow
def test_an_imported_task_keeps_its_scores(problem, folder):
    exported(with_shares(problem, with_files), "cms", folder.path / "task")

    assert folder.pctool("import", "task", "--out", "back").exit_code == 0

    back = Folder(folder.path / "back")
    assert back.pctool("test", "wrong/size.py", "--json").json["scores"][0]["score"] == 25
    result = back.pctool("check")
    assert result.exit_code == 0, result.text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["icpc_interactor", "shares"])
def test_each_kind_of_judging_passes_the_proof(problem, tmp_path, kind):
    getattr(export_problems, kind)(problem)
    problem.pctool("compare")

    exported(problem, "cms", tmp_path / "out")

    name = "manager" if "interactor" in kind else "checker"
    assert os.access(tmp_path / "out/check" / name, os.X_OK)


ASK_FOR_SHARES = """
    #include <stdio.h>
    #include <stdlib.h>
    int main(int argc, char **argv) {
        int a, b, sum;
        char path[999];
        if (fscanf(fopen(argv[1], "r"), "%d %d", &a, &b) != 2) return 1;
        printf("%d %d\\n", a, b);
        fflush(stdout);
        if (scanf("%d", &sum) != 1 || abs(sum) != abs(a + b)) return 43;
        snprintf(path, sizeof path, "%s/score.txt", argv[3]);
        fprintf(fopen(path, "w"), "%s", sum == a + b ? "8" : argv[4]);
        exit(42);
    }
"""


@pytest.mark.slow
def test_a_manager_gives_shares_by_each_tests_arguments_and_comes_back(problem, folder):
    settings = """
        interactor:
          {program: ask.c, protocol: icpc, max_score: 8, args: ['4'],
           per_test: [{tests: [corner/2], args: ['2']}]}
        groups: [{name: whole, points: 20}, {name: least, points: 80, scoring: min}]
    """
    export_problems.adding(problem, settings, answer="none").write("ask.c", ASK_FOR_SHARES)
    problem.pctool("compare")
    exported(problem, "cms", folder.path / "task")

    assert folder.pctool("import", "task", "--out", "back").exit_code == 0

    assert task(folder.path / "task")["user_io"] == "std_io"
    assert score(folder, "back/solutions/wrong/unsigned.py") == 20


def foreign(folder, settings=""):
    folder.write("task/task.yaml", f"name: add\ntitle: Add\ninfile: ''\noutfile: ''\n{settings}")
    for number, (a, b) in enumerate([(1, 2), (3, 4), (-5, 1)]):
        folder.write(f"task/input/input{number}.txt", f"{a} {b}")
        folder.write(f"task/output/output{number}.txt", f"{a + b} {a}")
    folder.write("task/att/example.txt", "1 2")
    folder.write("task/sol/solution.py", "a, b = map(int, input().split())\nprint(a + b, a)")
    folder.write("size.py", "a, b = map(int, input().split())\nprint(abs(a + b), a)")
    folder.write("lines.py", "a, b = map(int, input().split())\nprint(a + b)\nprint(a)")


def score(folder, name):
    result = Folder(folder.path / "back").pctool("test", folder.path / name, "--json")
    return result.json["scores"][0]["score"]


def test_subtasks_come_from_gen_and_line_breaks_count_as_in_cms(folder):
    foreign(folder, "time_limit: 5")
    folder.write("task/gen/GEN", "# ST: 0\n#COPY: a.txt\n# a note\n#ST: 40\n1 # one\n\n# ST: 60\n2")

    assert folder.pctool("import", "task", "--out", "back", "--trust").exit_code == 0

    assert folder.read("back/tests/sample/000.in") == "1 2\n"
    assert (score(folder, "size.py"), score(folder, "lines.py")) == (40, 0)


@pytest.mark.slow
def test_a_checker_is_built_from_its_source_and_each_test_earns_its_part(folder):
    foreign(folder, "time_limit: 5\nn_input: 3\ntotal_value: 30")
    source = """
        #include <stdio.h>
        int main(int argc, char **argv) {
            int wanted, got;
            fscanf(fopen(argv[2], "r"), "%d", &wanted);
            fscanf(fopen(argv[3], "r"), "%d", &got);
            puts(got == wanted ? "1.0" : "0.5");
        }
    """
    folder.write("task/check/checker.c", source)

    assert folder.pctool("import", "task", "--out", "back", "--trust").exit_code == 0

    assert score(folder, "size.py") == 25


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("score_type: GroupThreshold\nscore_type_parameters: [[100, 3, 1]]", "GroupThreshold"),
        ("output_only_testcases: '1'", "outputs for some tests"),
    ],
)
def test_what_would_change_a_score_makes_a_draft(folder, settings, words):
    foreign(folder, f"n_input: 3\n{settings}")

    result = folder.pctool("import", "task", "--out", "back")

    assert words in " ".join(result.text.split())
    assert "status: draft" in folder.read("back/problem.yaml")
