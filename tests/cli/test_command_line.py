import os
import subprocess
import sys

import pytest
import typer.main

from pctool.cli.app import app_for
from pctool.cli.main import run
from support import halving

COMMANDS = sorted(typer.main.get_command(app_for()).commands)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example_and_json(folder, command):
    result = folder.pctool(command, "--help")

    assert result.exit_code == 0
    assert "Example" in result.stdout
    assert f" {command}" in result.stdout.partition("Example")[2]
    assert "--json" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["check", "--nonsense"], "usage"), (["chekc"], "usage"), (["check"], "no-contest")],
)
def test_errors_are_one_json_document_too(folder, arguments, code):
    result = folder.pctool(*arguments, "--json")

    assert (result.exit_code, result.json["format"], result.codes) == (2, 1, [code])
    assert result.errors[0]["remedy"]


def contest_of_two(folder):
    folder.write("contest.yaml", "name: Cup")
    folder.write("problems/01-broken/problem.yaml", "name: [")
    halving.set_up(type(folder)(folder.path / "problems/02-halving"))


def test_a_broken_problem_stops_no_other(folder):
    contest_of_two(folder)

    result = folder.pctool("compare", "--json")

    assert (result.exit_code, [f["problem"] for f in result.errors]) == (2, ["broken"])
    assert folder.read("problems/02-halving/tests/corner/negative.out") == "-4\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "-p", "2"],
        ["compare", "--problem", "halving"],
        ["-C", "problems/02-halving/tests", "compare"],
    ],
)
def test_a_problem_is_chosen_by_number_slug_or_place(folder, arguments):
    contest_of_two(folder)

    assert folder.pctool(*arguments).exit_code == 0


def test_a_misspelt_writer_is_refused_before_any_work(folder):
    contest_of_two(folder)

    result = folder.pctool("compare", "alice", "bbo")

    assert result.exit_code == 2
    assert "did you mean 'bob'" in result.stderr


def test_a_programs_output_cannot_steer_the_terminal(problem):
    halving.set_up(problem)
    problem.write("solutions/bob.py", r"print('\x1b[2J[red]x')")

    result = problem.pctool("compare")

    assert "\x1b" not in result.text
    assert r"\x1b[2J[red]x" in result.stdout


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_bars_and_colour_unless_told_not_to(problem, no_color):
    halving.set_up(problem)
    spawn = "import pty, sys; pty.spawn([sys.executable, '-m', 'pctool', 'compare'])"
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}

    shown = subprocess.run(
        [sys.executable, "-c", spawn],
        cwd=problem.path,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    ).stdout

    assert b"running the writers" in shown
    assert (b"\x1b[32mAC" in shown) == (not no_color)


def test_help_imports_nothing_heavy():
    listing = "import sys, pctool.cli.main; print(*sys.modules)"

    modules = subprocess.check_output([sys.executable, "-c", listing], text=True).split()

    assert not {"hyperopt", "yaml", "jinja2", "psutil", "pctool.contest"} & set(modules)


def test_the_shell_is_offered_completions(folder):
    asking = {"_PCTOOL_COMPLETE": "complete_bash", "COMP_WORDS": "pctool comp", "COMP_CWORD": "1"}

    assert folder.pctool_process(env=os.environ | asking).stdout.split() == ["compare"]


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [("test", "solutions/carol.py", "print(0)"), ("validate", "tests/corner/bad.in", "x")],
)
def test_a_file_of_a_revoked_problem_is_not_skipped(folder, command, name, content):
    contest_of_two(folder)
    folder.write("problems/02-halving/problem.yaml", "name: Halving\nstatus: revoked")

    assert (
        folder.pctool(command, folder.write(f"problems/02-halving/{name}", content)).exit_code == 1
    )


@pytest.mark.parametrize("command", ["gen", "build"])
def test_an_endless_budget_is_refused(folder, command):
    assert "--seconds cannot be inf" in folder.pctool(command, "--seconds", "inf").text


def test_a_fault_that_fails_many_tests_is_shown_once_and_hides_no_other(problem):
    entries = ["- {name: a, count: 6, params: {m: 1}}", "- {name: b, params: {k: 1}}"]
    halving.set_up(problem, "generate:", *entries)

    shown = problem.pctool("gen").stdout

    assert (shown.count("no parameter 'm'"), shown.count("no parameter 'k'")) == (1, 1)


def test_a_fault_in_pctool_on_one_problem_stops_no_other(folder, monkeypatch, capsys):
    contest_of_two(folder)
    folder.write("problems/01-broken/problem.yaml", "name: Broken")
    monkeypatch.setattr(
        "pctool.jury.compare._forget_deleted",
        lambda workspace: 1 / (workspace.problem.number - 1),
    )
    monkeypatch.chdir(folder.path)

    assert run(["compare"]) == 3
    assert "broken: pctool itself failed: ZeroDivisionError" in capsys.readouterr().out
    assert folder.read("problems/02-halving/tests/corner/negative.out") == "-4\n"
