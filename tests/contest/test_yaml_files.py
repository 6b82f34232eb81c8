import json

import pytest

from pctool.base.errors import UserError
from pctool.base.resources import TEMPLATES
from pctool.contest.config.editor_schemas import editor_schemas
from pctool.contest.contest import find_contest


def load(folder):
    contest = find_contest(folder.path)
    return contest.load(contest.folders[0])


def error_of(folder):
    with pytest.raises(UserError) as raised:
        load(folder).languages  # noqa: B018
    return raised.value


def test_scalars_read_as_in_yaml_1_2(problem):
    problem.write(
        "problem.yaml",
        """
        name: no
        memory_limit: 010
        checker: {float: 1e-6}
        generate:
          - {name: 007, params: {n: 1e18, shape: {choices: [on, 2]}, p: [0.5, 1e5]}}
        """,
    )

    config = load(problem).config

    assert (config.name, config.memory_limit, config.checker.float) == ("no", 10, 1e-6)
    params = config.generate[0].params
    assert repr(params["n"].choices) == repr([10**18])
    assert params["shape"].choices == ["on", 2]
    assert (params["p"].min, params["p"].max) == (0.5, 100_000)


CLEAN = "name: Café\ntime_limit: 2\ngenerate:\n  - name: a\n    params: {n: [1, 2]}\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.rstrip().encode(),
        CLEAN.replace("\n", "  \n\n").encode(),
        CLEAN.replace(": ", ":\t").replace("\n", "\t\n").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(problem, saved):
    problem.write("problem.yaml", CLEAN.encode())
    clean = load(problem).config

    problem.write("problem.yaml", saved)

    assert load(problem).config == clean


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("name: A\ntime_limt: 2", 2, "did you mean 'time_limit'"),
        ("nam: A", 1, "did you mean 'name'"),
        ("time_limit: 2", 1, "'name' is missing"),
        ("name: A\nquorum: 2\nquorum: 3", 3, "first on line 2"),
        ("name: A\ntime_limit: 2s", 2, "no unit"),
        ("name: A\ntime_limit: -1", 2, "greater than 0"),
        ("name: A\ntime_limit: .nan", 2, "expected a number"),
        ("name: A\nquorum: true", 2, "whole number"),
        ("name: A\nstatus: acepted", 2, "did you mean 'accepted'"),
        ("name: A\nchecker: token", 2, "did you mean 'tokens'"),
        ("name: A\nchecker: {flaot: 1}", 2, "did you mean 'float'"),
        ("name: A\nchecker: {program: a.cpp}", 2, "protocol"),
        ("name: A\nchecker: {program: ../a.cpp, protocol: icpc}", 2, "leaves the problem"),
        ("name: A\nreturns: list[integer]", 2, "list[int]"),
        ("name: A\nformat: 2\nfuture: 1", 2, "format 2 is newer"),
        ("name: A\ngenerate:\n- name: a\n  cuont: 3", 4, "did you mean 'count'"),
        ("name: A\ngenerate:\n- name: a\n  params:\n    n: [8, 2]", 5, "[2, 8]"),
        ("name: A\ngenerate:\n- name: a\n  params:\n    n: [1, 2, 3]", 5, "choices"),
        ("name: A\ngenerate:\n- name: a\n  goals: {d: most}", 4, "max, min"),
        ("name: A\ngenerate:\n- name: ../a", 3, "cannot be a file's name"),
        ("name: A\ngenerate:\n- {name: a, count: 2}\n- name: A-002", 4, "A-002.in"),
        ("name: A\ngenerate:\n- {name: a, group: g}", 3, "no group 'g'"),
        ("name: A\ngroups:\n- {name: a, depends_on: [b]}\n- name: b", 3, "no earlier group"),
        ("name: A\nlanguages:\n  python: {}\n  rust: {run: x}", 4, "suffixes"),
        ("name: A\ngenerate:\n\t- name: a", 3, "spaces"),
        ("name: A\ngenerate:\n- {name: a, params: {n:5}}", 3, "a space after the colon"),
        ("name: A\nquorum:\xa02\nstatus: draft", 2, "no-break space"),
        ("name:\xa0A\nquorum: 2", 1, "no-break space"),
        ("name: A\ngenerate: [\n", 3, "not valid YAML"),
        ("name: A\n<<<<<<< HEAD\nquorum: 1", 2, "merge conflict"),
        ("name: A\nauthor: \x07", 2, "control character"),
        ("- name: A", 1, "keys and their values"),
        ("name: A\nloop: &a [*a]", 2, "aliases"),
    ],
)
def test_an_error_names_the_line_the_cause_and_the_remedy(problem, text, line, words):
    problem.write("problem.yaml", (text + "\n" * (not text.endswith("\n"))).encode())

    error = error_of(problem)

    assert (error.location.path.name, error.location.line) == ("problem.yaml", line)
    assert words in f"{error.message} {error.remedy}"
    assert error.remedy


def test_a_file_in_another_encoding_is_named_as_such(problem):
    problem.write("problem.yaml", "quorum: 1\nname: Café\n".encode("cp1252"))

    error = error_of(problem)

    assert (error.location.line, error.remedy) == (2, "save the file as UTF-8")


def test_aliases_that_multiply_are_refused(problem):
    levels = [f"l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 10)}]" for i in range(1, 12)]
    problem.write("problem.yaml", "\n".join(["name: A", "l0: &l0 x", *levels]))

    assert "expands to over" in error_of(problem).message


def test_a_problem_takes_the_contests_defaults_and_adds_to_its_languages(folder):
    folder.write(
        "contest.yaml",
        "name: Cup\nquorum: 3\ntime_limit: 4\nlanguages: {python: {time_factor: 3}}",
    )
    folder.write(
        "problems/07-two-sums/problem.yaml",
        "name: Sums\ntime_limit: 2\nlanguages: {java: {time_factor: 2}}",
    )

    problem = load(folder)

    assert (problem.number, problem.slug, problem.stub.function) == (7, "two-sums", "two_sums")
    assert (problem.config.quorum, problem.config.time_limit) == (3, 2)
    assert [problem.languages[name].time_factor for name in ("python", "java")] == [3, 2]


def test_an_error_in_a_default_points_into_the_contests_file(folder):
    folder.write("contest.yaml", "name: Cup\n\nmetrics_from: nobody\nlanguages: {go: {run: x}}")
    folder.write("problems/01-a/problem.yaml", "name: A")

    location = error_of(folder).location

    assert (location.path.name, location.line) == ("contest.yaml", 4)


def test_two_problems_cannot_share_a_number(folder):
    folder.write("contest.yaml", "name: Cup")
    folder.write("problems/01-a/problem.yaml", "name: A")
    folder.write("problems/1-b/problem.yaml", "name: B")

    assert "same number" in error_of(folder).message


def test_the_shipped_schemas_are_those_of_the_models():
    for name, text in editor_schemas().items():
        assert json.loads((TEMPLATES / "schemas" / name).read_text()) == json.loads(text)
