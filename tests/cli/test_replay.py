"""`compare` and `check` repeat their last words only while nothing behind them has changed."""

import os
import shutil
import subprocess
import time

import pytest

from pctool.base.stamps import stamp_trees
from support.folders import PCTOOL, Folder
from support.running import eventually


def attempt(folder, *args, **variables):
    """The outcome, and whether it was replayed. Any other command opens a session."""
    eventually(lambda: stamp_trees([folder.path], [".pctool"]).is_settled)
    sessions = folder.path / ".pctool/sessions"
    shutil.rmtree(sessions, ignore_errors=True)
    outcome = folder.pctool_process(*args or ["compare"], env=os.environ | variables)
    return outcome, not sessions.exists()


def recorded(folder, *args, **variables):
    (first, _), (again, is_replayed) = (attempt(folder, *args, **variables) for _ in range(2))
    assert first.exit_code == 0 and is_replayed and again == first, first.text


def fails(folder, *args, **variables):
    return attempt(folder, *args, **variables)[0].exit_code != 0


@pytest.fixture
def problem(problem):
    problem.write("problem.yaml", "name: Echo\nquorum: 1")
    problem.write("solutions/alice.py", "print(input())")
    for name, number in (("sample/1", 1), ("corner/a", 2), ("corner/b", 3)):
        problem.write(f"tests/{name}.in", str(number))
        problem.write(f"tests/{name}.ans", str(number))
    return problem


def test_an_edit_shows_even_with_the_same_size_and_date(problem):
    recorded(problem, "check", "--json")
    answer = problem.path / "tests/corner/a.ans"
    before = answer.stat()
    answer.write_text("7\n")
    os.utime(answer, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert fails(problem, "check", "--json") and fails(problem, "check", "--json")


@pytest.mark.slow
def test_a_contests_settings_and_linked_problems_count(problem, tmp_path):
    contest = Folder(tmp_path / "cup")
    contest.write("contest.yaml", "name: Cup")
    (contest.path / "problems").mkdir()
    (contest.path / "problems/01-echo").symlink_to(problem.path)
    command = ("-C", "problems", "compare")
    recorded(contest, *command)
    wrong = problem.write("solutions/bob.py", "print(0)")
    assert fails(contest, *command)
    wrong.unlink()
    contest.pctool("compare")  # It takes the dispute out of the lock.
    recorded(contest, *command)
    contest.write("contest.yaml", "name: Cup\ntime_limit: soon")
    assert contest.pctool_process(*command).exit_code == 2


def test_a_module_that_appears_outside_the_problem_counts(problem, folder):
    folder.write("second/offset.py", "K = 0")
    (folder.path / "first").mkdir()
    adding = f"import sys; sys.path += ['{folder.path}/first', '{folder.path}/second']"
    problem.write("solutions/alice.py", f"{adding}\nimport offset\nprint(int(input()) + offset.K)")
    recorded(problem)
    folder.write("first/offset.py", "K = 1")

    assert fails(problem)


@pytest.mark.slow
def test_a_graders_outside_header_counts(problem, folder):
    folder.write("lib/k.h", "#define K 0")
    problem.write("problem.yaml", "name: Echo\ngrader: files")
    (problem.path / "solutions/alice.py").unlink()
    problem.write("solutions/alice.cpp", "int echo(int n) { return n; }")
    main = 'int main() { int n; scanf("%d", &n); printf("%d\\n", echo(n) + K); }'
    includes = f'#include <cstdio>\n#include "{folder.path}/lib/k.h"'
    problem.write("graders/grader.cpp", f"{includes}\nint echo(int);\n{main}")
    recorded(problem)
    folder.write("lib/k.h", "#define K 1")

    assert fails(problem)


@pytest.mark.slow
def test_another_tool_on_the_path_counts(problem, folder):
    problem.write("problem.yaml", "name: Echo\nlanguages: {python: {run: 'runner {source}'}}")
    folder.write("second/runner", "#!/bin/sh\ncat").chmod(0o755)
    search = f"{folder.path}/first:{folder.path}/second:{os.environ['PATH']}"
    recorded(problem, PATH=search)
    folder.write("first/runner", "#!/bin/sh\necho 0").chmod(0o755)

    assert fails(problem, PATH=search)


def test_a_result_that_is_not_remembered_is_not_replayed(problem, folder):
    hidden = bytes(folder.write("offset", "0")).hex()
    offset = f"int(open(bytes.fromhex('{hidden}').decode()).read())"
    problem.write("solutions/alice.py", f"print(int(input()) + {offset})")
    assert not fails(problem)
    folder.write("offset", "1")

    assert fails(problem)


def test_a_lucky_pass_that_another_command_replaced_is_not_replayed(problem, folder):
    coin = f"__import__('os').path.exists('{folder.path}/heads')"
    problem.write("solutions/alice.py", f"print(int(input()) + {coin})")
    recorded(problem)
    folder.write("heads", "")
    assert problem.pctool("test", "alice", "--no-cache").exit_code == 1

    assert fails(problem)


@pytest.mark.slow
def test_an_edit_during_the_command_counts(problem, folder):
    started, edited = folder.path / "started", folder.path / "edited"
    waiting = f"""
        import os, time
        os.makedirs(bytes.fromhex('{bytes(started).hex()}'), exist_ok=True)
        while not os.path.exists('{edited}'): time.sleep(0.01)
        print(input())"""
    problem.write("solutions/alice.py", waiting)
    problem.write("problem.yaml", "name: Echo\ntime_limit: 60")
    with subprocess.Popen([*PCTOOL, "compare"], cwd=problem.path, env=dict(os.environ)) as pctool:
        eventually(started.exists)
        problem.write("solutions/bob.py", "print(0)")
        edited.touch()

    assert pctool.returncode == 0 and fails(problem)


@pytest.mark.slow
def test_a_damaged_or_a_copied_record_is_not_read(problem, tmp_path):
    recorded(problem)
    [record] = (problem.path / ".pctool/replays").iterdir()
    record.write_bytes(record.read_bytes().replace(b"agreed on 3", b"agreed on 9"))
    outcome, is_replayed = attempt(problem)
    assert "agreed on 3" in outcome.stdout and not is_replayed

    shutil.copytree(problem.path.rename(tmp_path / "original"), problem.path)
    assert not attempt(problem)[1]


def test_a_date_that_may_hide_another_edit_is_not_trusted(folder):
    path = folder.write("a.in", "1")
    eventually(lambda: stamp_trees([folder.path]).is_settled)
    coming_second = int(time.time()) + 60
    os.utime(path, (coming_second, coming_second))

    assert not stamp_trees([folder.path]).is_settled


def test_a_loop_of_links_ends(folder):
    (folder.path / "again").symlink_to(folder.path)
    before = stamp_trees([folder.path])
    folder.write("a.in", "1")

    assert before.digest and stamp_trees([folder.path]).digest != before.digest
