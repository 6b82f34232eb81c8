"""A small contest, and candidates for it."""

import json

import pytest

from support.folders import Folder

RIGHT = "print(sum(map(int, input().split())))"
ALSO_RIGHT = "a, b = map(int, input().split())\nprint(a + b, end=' ')"
UNSIGNED = "print(sum(abs(int(word)) for word in input().split()))"  # passes the sample
CONSTANT = "print(3)"  # passes the sample
WRONG = "print(0)"

SPEC = "a: int(-1000, 1000); b: int(-1000, 1000)"


def add_problem(contest, name, settings=""):
    """Adding two numbers, with a sample and a negative hidden test."""
    problem = Folder(contest.path / "problems" / name)
    problem.write("problem.yaml", f"name: {name[3:].title()}\ntime_limit: 5\n{settings}")
    problem.write("statement.md", "Print the sum of two integers.")
    problem.write("tests/sample/1.in", "1 2")
    problem.write("tests/sample/1.ans", "3")
    problem.write("tests/corner/negative.in", "-417 9")
    problem.write("tests/corner/negative.ans", "-408")
    return problem


@pytest.fixture
def contest(tmp_path):
    contest = Folder(tmp_path / "contest")
    contest.write("contest.yaml", "name: Sums")
    add_problem(contest, "01-sum", "difficulty: bronze")
    return contest


def line(name, source, problem="sum", language="python", **more):
    values = {"problem": problem, "id": name, "language": language, "source": source}
    return json.dumps(values | more, ensure_ascii=False)


def write_candidates(contest, *lines, **sources):
    """To c.jsonl: ready lines, then Python programs for `sum` by their ids."""
    every = [*lines, *(line(name, source) for name, source in sources.items())]
    return contest.write("c.jsonl", "".join(f"{each}\n" for each in every).encode())


def rows(path):
    return [json.loads(text) for text in path.read_text().splitlines()]


def verdicts(path):
    return {row["id"]: row["verdict"] for row in rows(path)}
