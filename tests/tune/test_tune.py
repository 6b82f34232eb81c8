import json
import signal
import subprocess
import time

import pytest

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter
from pctool.workflows.tune.arguments import parse_parameters
from pctool.workflows.tune.scores import find_score
from support.folders import PCTOOL

HILL = """
    import sys
    k, size = int(sys.argv[1]), int(sys.argv[2])
    print(k, size, file=open("runs", "a"))
    print(size - (k - 37) ** 2)
"""
HILL_FLAGS = ("--param", "k=1:100", "--param", "size=200,512,1000", "--args", "{k} {size}")
FOUR_POINTS = ("--param", "k=1:2", "--param", "size=200,512", "--args", "{k} {size}")


def tune(folder, *args):
    return folder.pctool("tune", *args, "--json")


def runs(folder):
    return folder.read("runs").splitlines()


def saved(folder, name="hill.tune.jsonl"):
    trials = [json.loads(line) for line in folder.read(name).splitlines()]
    return sorted(trials, key=lambda trial: trial["trial"])


def replay(folder, result):
    command = result.json["best"]["command"].replace("python3", PCTOOL[0], 1)
    return subprocess.check_output(command, shell=True, cwd=folder.path, text=True)


def test_typed_values_are_tuned_and_the_best_command_gives_the_best_score(folder):
    folder.write("hill.py", HILL)

    result = tune(folder, "hill.py", *HILL_FLAGS, "--trials", 50)

    assert (result.exit_code, result.json["findings"]) == (0, [])
    assert result.json["best"]["params"] == {"k": 37, "size": 1000}
    assert len(runs(folder)) == len(set(runs(folder))) == len(saved(folder)) == 50
    assert replay(folder, result) == "1000\n"


def test_a_space_of_four_points_is_run_once_and_the_search_stops(folder):
    folder.write("hill.py", HILL)

    result = folder.pctool("tune", "hill.py", *FOUR_POINTS, "--trials", 100, "--minimize")

    assert sorted(runs(folder)) == ["1 200", "1 512", "2 200", "2 512"]
    assert "every point has been tried" in result.stdout
    assert result.stdout.endswith("python3 hill.py 1 200\n")


def test_the_number_of_jobs_changes_no_trial(folder):
    folder.write("hill.py", HILL)
    for jobs in (1, 3):
        tune(folder, "hill.py", *HILL_FLAGS, "--trials", 14, "--jobs", jobs, "--log", f"log{jobs}")
    assert saved(folder, "log1") == saved(folder, "log3")


def test_an_interrupted_tune_loses_and_repeats_no_finished_trial(folder):
    """The second trial hangs, so the third ends while an earlier one is still running."""
    folder.write(
        "hill.py",
        """
        import os, sys, time
        if os.path.exists("hang") and open("hang").read() == sys.argv[1]:
            time.sleep(100)
        print(sys.argv[1], file=open("runs", "a"))
        print(sys.argv[1])
        """,
    )
    command = ("tune", "hill.py", "--param", "k=1:1000", "--args", "{k}", "--jobs", "2", "--json")
    folder.pctool(*command, "--trials", 2, "--log", "preview")
    folder.write("hang", str(saved(folder, "preview")[1]["params"]["k"]).encode())
    (folder.path / "runs").unlink()
    log = folder.path / "hill.tune.jsonl"
    with subprocess.Popen([*PCTOOL, *command], cwd=folder.path, stdout=subprocess.PIPE) as process:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and not (
            log.exists() and log.read_text().count("\n") > 1
        ):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        stopped = json.loads(process.communicate()[0])
    (folder.path / "hang").unlink()

    result = folder.pctool(*command, "--trials", 12)

    assert (process.returncode, stopped["trials"]) == (130, 2)
    assert (result.json["resumed"], result.json["trials"]) == (2, 12)
    assert len(runs(folder)) == len(set(runs(folder))) == 12


@pytest.mark.parametrize(
    ("damage", "resumed"),
    [
        (lambda data: data[:-20], 2),
        (lambda data: data[:-20] + "é".encode()[:1], 2),
        (lambda data: data[:-1], 3),
        (lambda data: data.replace(b"\n", b"\r\n").decode().encode("utf-16"), 3),
    ],
)
def test_a_log_cut_short_or_saved_by_an_editor_is_resumed(folder, damage, resumed):
    folder.write("hill.py", HILL)
    tune(folder, "hill.py", *FOUR_POINTS, "--trials", 3)
    folder.write("hill.tune.jsonl", damage((folder.path / "hill.tune.jsonl").read_bytes()))

    assert tune(folder, "hill.py", *FOUR_POINTS).json["resumed"] == resumed
    assert len(saved(folder)) == 4


def test_a_file_that_is_no_log_is_left_alone(folder):
    folder.write("hill.py", HILL)
    notes = folder.write("notes.txt", b"my notes")

    result = tune(folder, "hill.py", *FOUR_POINTS, "--log", "notes.txt")

    assert result.exit_code == 2
    assert "notes.txt:1: this line is not a saved trial" in result.stdout
    assert notes.read_bytes() == b"my notes"


def test_a_wider_range_keeps_saved_trials_and_an_edited_program_does_not(folder):
    folder.write("hill.py", HILL)
    tune(folder, "hill.py", *FOUR_POINTS)

    wider = tune(folder, "hill.py", "--param", "k=1:3", *FOUR_POINTS[2:])
    folder.write("hill.py", HILL.replace("37", "0"))
    edited = tune(folder, "hill.py", *FOUR_POINTS)

    assert (wider.json["resumed"], wider.json["trials"]) == (4, 6)
    assert (edited.json["resumed"], edited.json["best"]["score"]) == (0, 511)
    assert "6 trials" in edited.finding("trials-ignored")["message"]
    assert len(saved(folder)) == 10


@pytest.mark.parametrize(
    ("read", "flags"), [("input()", ()), ("open(sys.argv[1]).read()", ("--args", "{input}"))]
)
def test_the_protocol_works_beside_many_inputs(folder, read, flags):
    folder.write(
        "solver.py",
        f"""
        import sys
        from pcgen.generator import Generator
        g = Generator()
        k = g.integer("k", 1, 3) if g.choice("mode", ["off", "on"]) == "on" else 0
        print("Score =", 100 - (k - int({read})) ** 2)
        """,
    )
    folder.write("inputs/a.in", b"\xef\xbb\xbf1\r\n")
    folder.write("inputs/b.in", "3")
    folder.write("inputs/b.ans", "not an input")

    result = tune(folder, "solver.py", "inputs", *flags)

    assert result.json["best"]["params"] == {"mode": "on", "k": 2}
    assert (result.json["best"]["score"], result.json["exhausted"]) == (198, True)
    assert tune(folder, "solver.py", "inputs", *flags).json["trials"] == result.json["trials"]


def test_a_compiled_program_reads_stdin_and_reports_on_stderr(folder):
    folder.write(
        "near.c",
        r"""
        #include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
            double x, t = atof(argv[argc - 1]);
            if (scanf("%lf", &x) != 1 || t < 0.5) return 3;
            printf("%.9f\n", t);
            fprintf(stderr, "cost=%.9f steps=3\n", (t - x) * (t - x));
        }
        """,
    )
    folder.write("my input.txt", "2.5")
    flags = ("--param", "t=0.0:10.0", "--args", "--t {t}", "--metric", "cost", "--minimize")

    result = tune(folder, "near.c", "my input.txt", *flags, "--trials", 24)

    assert float(replay(folder, result)) == pytest.approx(2.5, abs=0.02)
    assert result.exit_code == 0


def test_an_executable_that_always_fails_says_why(folder):
    folder.write("run", "#!/bin/sh\necho no licence file >&2\nexit 3").chmod(0o755)

    result = tune(folder, "run", "--param", "k=1:3")

    assert (result.exit_code, result.json["best"]) == (1, None)
    assert "no licence file" in result.finding("all-trials-failed")["detail"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("hill.py", "--param", "k=9:1"), "the range is empty"),
        (("hill.py", "--param", "k=1..9"), "two numbers with a colon"),
        (("hill.py", "--param", "k"), "expected NAME=VALUES"),
        (("hill.py", "--param", "k=0:9:log"), "above 0"),
        (("hill.py", "--param", "k=1", "--param", "k=2"), "declared twice"),
        (("hill.py", "--param", "k=1:9", "--args", "{kk}"), "did you mean 'k'"),
        (("hill.py", *FOUR_POINTS[:4], "--args", "{k}"), "no place for size"),
        (("hill.py", "--args", "{input}"), "there is no input file"),
        (("hill.py", "--args", "'"), "check its quotes"),
        (("hill.py", "--seconds", "nan"), "not a length of time"),
        (("hill.py", "missing.in"), "missing.in: cannot be read"),
        (("missing.py",), "missing.py"),
        (("python3 hill.py",), "python3 --args hill.py"),
        (("broken.py",), "does not compile"),
    ],
)
def test_a_bad_request_is_explained_before_any_trial(folder, args, message):
    folder.write("hill.py", HILL)
    folder.write("broken.py", "def")

    result = tune(folder, *args)

    assert result.exit_code == 2
    assert message in result.stdout
    assert not list(folder.path.glob("*.jsonl"))


def test_parameter_flags():
    assert parse_parameters(["a=-5:1e3", "b=0:1.0", "c=1e-6:1:log", "d=x,007,2", "e=7"]) == (
        Parameter("a", "int", -5, 1000),
        Parameter("b", "float", 0, 1),
        Parameter("c", "float", 1e-6, 1, log=True),
        Parameter("d", "choice", choices=("x", "007", 2)),
        Parameter("e", "choice", choices=(7,)),
    )
    with pytest.raises(UserError, match="two numbers"):
        parse_parameters(["a=0:inf"])


@pytest.mark.parametrize(
    ("stdout", "stderr", "score"),
    [
        ("log\r\n-1.5e3\r\n\r\n", "", -1500),
        ("7\n", "Score = 1\nScore = 12345678901234567891\n", 12345678901234567891),
        ('{"score": 4, "highscore": 9}', "", 4),
        ("1 2 3\n", "8\n", 8),
        ("nan\n", "8\n", None),
        ("5\n", "score=nan\n", None),
        ("done\n", "", None),
    ],
)
def test_finding_the_score(stdout, stderr, score):
    assert find_score(stdout, stderr, None) == score


def test_the_best_command_builds_and_runs_a_folder_that_has_its_own_scripts(folder):
    folder.write("solver/build", "#!/bin/sh\necho 7 > bonus").chmod(0o755)
    folder.write("solver/run", '#!/bin/sh\necho $(($1 + $(cat "${0%/*}/bonus")))').chmod(0o755)

    result = tune(folder, "solver", "--param", "k=1:2", "--args", "{k}")

    assert result.json["best"]["score"] == 9
    assert replay(folder, result) == "9\n"
