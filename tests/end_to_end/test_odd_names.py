"""Names that a shell or a path would obey stay names, from `gen` to the judge's scripts."""

import subprocess

import pytest

from pctool.formats.export.registry import FORMATS
from support import halving

ODD = "-é $(touch obeyed) `touch obeyed` '\"; touch obeyed"
ASKS = """
    import sys
    if "-P../;>obeyed" not in sys.argv:
        print("TU_PARAM_REQ ../;>obeyed ((type int) (min 1) (max 9))", flush=True)
    print(input())
"""


@pytest.fixture
def problem(problem):
    halving.set_up(
        problem,
        "validator: {program: valid.py, protocol: icpc, args: ['$(touch obeyed)']}",
        "generate: [{name: own, generator: asks.py, goals: {answer: max}}]",
    )
    problem.write("valid.py", "import sys\nsys.exit(42 + (sys.argv[1] != '$(touch obeyed)'))")
    problem.write("generators/asks.py", ASKS)
    problem.write("statement.md", "Halve it.")
    problem.write(f"solutions/{ODD}.py", "print(divmod(int(input()), 2)[0])")
    problem.write(f"tests/corner/{ODD}.in", "11")
    made = problem.pctool("gen", "--optimize", "--trials", 3)
    assert made.exit_code == 0, made.text
    return problem


def test_they_are_tested_under_their_own_names(problem, tmp_path):
    results = problem.pctool("test", "--json", "--", ODD).json["results"]

    assert (f"corner/{ODD}", "AC") in [(each["test"], each["verdict"]) for each in results]
    assert problem.read(f"tests/corner/{ODD}.out") == "5\n"
    assert not list(tmp_path.rglob("obeyed"))


@pytest.mark.slow
def test_every_export_stays_in_its_folder_and_its_scripts_quote_them(problem, tmp_path):
    for name in FORMATS:
        assert problem.pctool("export", "--format", name, "--out", f"../out/{name}").exit_code == 0
    [script] = (tmp_path / "out/kattis-legacy/input_validators").glob("valid*/run")
    if (build := script.with_name("build")).exists():
        subprocess.run([build], cwd=script.parent, check=True)

    assert subprocess.run([script], input=b"11\n", cwd=tmp_path).returncode == 42
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "puzzle"]
    assert not list(tmp_path.rglob("obeyed"))
