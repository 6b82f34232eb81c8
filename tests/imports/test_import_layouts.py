import pytest

from support.folders import Folder
from support.import_packages import (
    SUM,
    drafted,
    icpc_package,
    imported,
    messages,
    names,
    polygon_package,
    refused,
    settings,
    zipped,
)


@pytest.mark.parametrize(
    ("data", "answer", "name"),
    [
        ("7.in", "7.ans", "corner/7"),
        ("a.in", "a.out", "corner/a"),
        ("07", "07.a", "corner/07"),
        ("I.7", "O.7", "corner/7"),
        ("sum.in.7", "sum.out.7", "corner/sum-7"),
        ("input07.txt", "output07.txt", "corner/07"),
        ("input/input07.txt", "output/output07.txt", "corner/07"),
        ("in/7.txt", "out/7.txt", "corner/7"),
        ("case_7.txt", "case_7.out", "corner/case_7"),
        ("samples/7.in", "samples/7.ok", "sample/7"),
        ("big trees/[7]*.in", "big trees/[7]*.ans", "corner/big-trees-7"),
    ],
)
def test_pairs_are_found_under_the_usual_names(folder, data, answer, name):
    folder.write(f"sum/{data}", "1 2")
    folder.write(f"sum/{answer}", "3")
    folder.write("sum/notes.txt", "not a test")

    result, out = imported(folder, "sum")

    assert out.snapshot("tests") == {f"tests/{name}.in": b"1 2\n", f"tests/{name}.ans": b"3\n"}
    assert result.finding("file-left-out")["detail"] == "notes.txt"


def test_tests_whose_names_become_alike_are_all_kept(folder):
    for number, name in enumerate(("a b", "a-b", "A-B", "a/b")):
        folder.write(f"sum/{name}.in", f"{number}")
        folder.write(f"sum/{name}.ans", f"{number}")

    _, out = imported(folder, "sum")

    assert len({name.lower() for name in out.snapshot("tests")}) == 8
    assert len(set(out.snapshot("tests").values())) == 4


def test_a_zip_beside_loose_pairs_does_not_make_a_contest(folder):
    folder.write("sum/1.in", "1")
    folder.write("sum/1.ans", "1")
    zipped(folder.path / "sum/backup.zip", {"2.in": "2", "2.ans": "2"})

    assert names(imported(folder, "sum")[1], "tests") == ["corner/1.ans", "corner/1.in"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them_give_the_same_contest(folder, encoding):
    cup = Folder(folder.path / "cup")
    icpc_package(cup).write("domjudge-problem.ini", "name = Somme")
    polygon_package(cup)
    cup.write("contest.yaml", "name: Café")
    cup.write("problems.yaml", "# in order\n- id: sum\n- id: package")
    expected = imported(folder, cup, "clean")[1].snapshot()
    for name, data in cup.snapshot().items():
        if name.endswith((".yaml", ".xml", ".ini", ".timelimit")):
            cup.write(name, data.decode().rstrip().replace("\n", "\r\n").encode(encoding))

    assert imported(folder, cup)[1].snapshot() == expected


def test_an_unknown_layout_is_refused_with_the_known_ones(folder):
    folder.write("things/notes.txt", "hello")

    assert "problem.xml" in refused(folder, "things")["detail"]
    assert "does not exist" in refused(folder, "nowhere")["message"]


def test_a_pctool_problem_is_not_mistaken_for_another_layout(folder, problem):
    problem.write("tests/sample/1.in", "1")
    problem.write("tests/sample/1.ans", "1")

    assert "pctool's own" in refused(folder, problem)["message"]


def solution(tag, name, kind="python.3"):
    return f'<solution tag="{tag}"><source path="solutions/{name}" type="{kind}"/></solution>'


def test_a_polygon_package_keeps_limits_tags_and_its_statement(folder):
    solutions = {
        "a.py": ("main", "python.3"),
        "b.py": ("time-limit-exceeded", "python.3"),
        "c.py": ("accepted", "python.2"),
        "d.py": ("time-limit-exceeded-or-accepted", "python.3"),
    }
    listed = "".join(solution(tag, name, kind) for name, (tag, kind) in solutions.items())
    package = polygon_package(folder, assets=f"<solutions>{listed}</solutions>")
    for name in solutions:
        package.write(f"solutions/{name}", SUM)
    package.write("statement-sections/english/legend.tex", r"Print \t{YES}.")
    package.write("statement-sections/english/input.tex", "Two numbers.")

    result, out = imported(folder, package)

    assert settings(out) == {"name": "A plus B", "time_limit": 1.5, "memory_limit": 512}
    assert names(out, "solutions") == ["a.py", "slow/b.py"]
    assert messages(result, "solution-left-out").count("not carried over") == 2
    assert out.read("statement.md") == "Print `YES`.\n\n## Input\n\nTwo numbers.\n"


def test_a_standard_polygon_package_gets_its_missing_tests_from_gen(folder):
    tests = '<test method="manual"/><test method="generated" cmd="pair 20 22"/><test cmd="lost"/>'
    generator = '<executable><source path="files/pair.py" type="python.3"/></executable>'
    package = polygon_package(
        folder,
        tests,
        f"<solutions>{solution('main', 'a.py')}</solutions>",
        f"<files><executables>{generator}</executables></files>",
    )
    package.write("solutions/a.py", SUM)
    package.write("files/pair.py", "import sys\nprint(*sys.argv[1:])")

    result, out = drafted(folder, package)
    out.write("problem.yaml", out.read("problem.yaml").replace("sandbox: true", ""))

    assert "test 03" in messages(result, "test-left-out")
    assert out.pctool("gen").exit_code == out.pctool("compare").exit_code == 0
    assert out.read("tests/generated/02.out") == "42\n"


def autotest_folder(folder, table):
    folder.write("lib/twice.hpp", "inline int twice(int n) { return 2 * n; }")
    folder.write("examples/sum/tests.txt", table)
    folder.write(
        "examples/sum/gen.cpp",
        r"""
        #include <cstdio>
        #include <cstdlib>
        #include <cstring>
        #include "../../lib/twice.hpp"
        int parameter(int argc, char **argv, const char *name) {
            for (int i = 1; i + 1 < argc; i++)
                if (!strncmp(argv[i], "-P", 2) && !strcmp(argv[i] + 2, name))
                    return atoi(argv[i + 1]);
            printf("TU_PARAM_REQ %s ((type int) (min 1) (max 1000))\n", name);
            fflush(stdout);
            int value;
            return scanf("%d", &value) == 1 ? value : 0;
        }
        int main(int argc, char **argv) {
            int a = parameter(argc, argv, "a"), b = parameter(argc, argv, "b");
            printf("%d %d\n", a, twice(b));
        }
        """,
    )
    folder.write(
        "examples/sum/sol.cpp",
        r"""
        #include <cstdio>
        int main() {
            int a, b;
            if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b), fprintf(stderr, "%d\n", a + b);
        }
        """,
    )
    return "examples/sum"


def test_an_autotest_table_becomes_a_plan_whose_goals_are_met(folder):
    source = autotest_folder(folder, b"\xef\xbb\xbf#\ta\tG0\r\n\r\nsmall 4 340\r\n")

    _, out = imported(folder, source)
    (folder.path / "lib/twice.hpp").unlink()

    assert settings(out)["generate"] == [
        {"name": "small", "generator": "gen", "params": {"a": 4}, "goals": {"G0": 340}}
    ]
    assert out.pctool("gen", "--optimize").exit_code == 0
    assert out.read("tests/generated/small.in") == "4 336\n"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a G0\nx 1", "not a table"),
        ("# a G0\nx 1", "tests.txt:2: the row has 1 values"),
        ("# a a\nx 1 2", "two columns"),
        ("# a G0\nx 1 many", "G0 on line 2"),
    ],
)
def test_a_bad_autotest_table_is_refused(folder, table, cause):
    assert cause in refused(folder, autotest_folder(folder, table))["message"]


def test_pcframework_becomes_a_contest_with_its_writers(folder):
    for name, content in {
        "dev/tests/problem3_sample.in": "1 2",
        "dev/tests/problem3_sample.out": "3",
        "dev/tests/problem3_corner.in": b"",
        "dev/tests/problem3_generated.in": "5 5",
        "FinalIO/problem3_generated.in": "5 5",
        "FinalIO/problem3_generated.out": "10",
        "dev/tests/problem12_generated.in": "// new\n6 6",
        "FinalIO/problem12_generated.in": "7 7",
        "FinalIO/problem12_generated.out": "14",
        "dev/alice/Problem3.py": SUM,
        "dev/bob/Problem3.py": SUM,
        "dev/bob/Problem12.java": "public class Problem12 {}",
        "dev/Generators/Problem12Generator.java": "public class Problem12Generator {}",
        "Templates/Problem3.py": "pass",
    }.items():
        folder.write(f"cup/Solutions/{name}", content)
    folder.write("cup/Questions/problem3.md", "Add them.")

    result, out = imported(folder, "cup")

    assert out.read("problems/03-problem-3/tests/corner/generated.ans") == "10\n"
    assert out.read("problems/03-problem-3/statement.md") == "Add them.\n"
    assert out.pctool("check", "--problem", "3", "--json").codes == ["constant-answer"]
    assert names(out, "problems/12-problem-12/tests") == ["corner/generated.in"]
    assert names(out, "problems/12-problem-12/solutions") == ["bob/Problem12.java"]
    assert "problem3_corner.in" in messages(result, "test-left-out")
    assert result.finding("test-has-comments")
    assert result.finding("generator-not-planned")
    assert "Solutions/Templates/" in result.finding("file-left-out")["detail"]
