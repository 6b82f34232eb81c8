"""The generator protocol and the bytes that come out, in Python and in C++."""

import hashlib
import subprocess
import sys
from pathlib import Path

import pytest

import pcgen

HERE = Path(__file__).parent
PYTHON = [sys.executable, HERE / "everything.py"]
SMALL = ["-Pseeds", "0", "-Plargest", "9"]


@pytest.fixture(scope="module")
def cpp(tmp_path_factory):
    binary = tmp_path_factory.mktemp("pcgen") / "everything"
    include = Path(pcgen.__file__).parent / "include"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-D_GLIBCXX_ASSERTIONS"]
    subprocess.run(
        ["g++", *flags, "-I", include, HERE / "everything.cpp", "-o", binary], check=True
    )
    return [binary]


@pytest.fixture(params=["python", "cpp"])
def program(request):
    return PYTHON if request.param == "python" else request.getfixturevalue("cpp")


def run(command):
    return subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=300)


def output(command):
    result = run(command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def converse(command):
    """Answer each request with its upper bound or its last choice."""
    requests, replies, lines = [], [], []
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "--interactive"], stdin=pipe, stdout=pipe, text=True) as child:
        for line in child.stdout:
            if not line.startswith("TU_PARAM_REQ"):
                lines.append(line)
                continue
            requests.append(line.strip())
            words = line.replace("(log true)", "").replace(")", " ").split()
            replies += [f"-P{words[1]}", words[-1]]
            print(words[-1], file=child.stdin, flush=True)
    assert child.returncode == 0
    return requests, replies, "".join(lines)


@pytest.mark.parametrize(
    ("seeds", "largest"),
    [
        (60, 6),
        (60, 50),
        *(pytest.param(*s, marks=pytest.mark.slow) for s in [(500, 25), (3, 9000)]),
    ],
)
def test_the_header_prints_the_same_bytes_as_python(cpp, seeds, largest):
    arguments = ["-Pseeds", str(seeds), "-Plargest", str(largest), "-Pseed", str(2**64 - 1)]
    assert output([*cpp, *arguments]).splitlines() == output([*PYTHON, *arguments]).splitlines()


def test_a_seed_gives_the_same_bytes_everywhere_and_always():
    text = output([*PYTHON, "-Pseeds", "20", "-Plargest", "30"])
    assert hashlib.sha256(text.encode()).hexdigest().startswith("662ccab102b73c11")


def test_each_parameter_is_requested_once_and_replays_from_the_command_line(program):
    requests, replies, text = converse([*program, *SMALL])
    assert {
        "TU_PARAM_REQ i ((type int) (min -5) (max 1000000000000000000) (log true))",
        "TU_PARAM_REQ y ((type float) (min -1) (max 2.5))",
        "TU_PARAM_REQ k ((type choice) (choices (2 7)))",
        "TU_PARAM_REQ tree/depth ((type float) (min 0) (max 1))",
    } <= set(requests)
    names = [request.split()[1] for request in requests]
    assert len(set(names)) == len(names) and not {"seeds", "pinned/depth"} & set(names)
    assert output([*program, *SMALL, *replies, "--interactive"]) == text


def test_both_languages_make_the_same_requests(cpp):
    assert converse([*cpp, *SMALL]) == converse([*PYTHON, *SMALL])


def test_setting_a_branchs_knob_selects_the_branch(program):
    requests, _, _ = converse([*program, *SMALL, "-Ppermutation/order", "0"])
    names = {request.split()[1] for request in requests}
    assert "permutation/jumps" in names and "permutation/layout" not in names


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-Pi", "-6"], "i: -6 is not an integer in -5..1000000000000000000"),
        (["-Pi", "2.5"], "i: 2.5 is not an integer"),
        (["-Pi", "inf"], "i: inf is not an integer"),
        (["-Pi", ""], "i:  is not an integer"),
        (["-Py", "nan"], "y: nan is not a number in -1..2.5"),
        (["-Pword", "c"], "word: c is not one of a, b"),
        (["-Pseed", "x"], "seed: x is not an integer"),
        (["-Pi"], "-Pi needs a value"),
        (["--interactive"], "i: no value came on stdin"),
    ],
)
def test_a_bad_value_is_refused_by_name(program, arguments, message):
    result = run([*program, *SMALL, *arguments])
    assert result.returncode != 0 and message in result.stderr


def test_numbers_may_be_spelled_as_floats(program):
    text = output([*program, *SMALL, "-Pi", "1e5", "-Pk", "7.0", "-Pword", "a"])
    assert text.startswith("100000 a 7\n")


def test_a_generator_runs_with_no_arguments_and_imports_little():
    source = "import pcgen, sys; print(pcgen.Generator().integer('n', 2, 9), *sys.modules)"
    path = str(Path(pcgen.__file__).parent.parent)
    n, *modules = subprocess.check_output(
        [sys.executable, "-S", "-B", "-c", source], env={"PYTHONPATH": path}, text=True
    ).split()
    assert 2 <= int(n) <= 9 and not {"typing", "dataclasses", "re", "pctool"} & set(modules)


def test_a_callback_answers_once_and_choices_keep_their_type():
    asked = []

    def ask(request):
        asked.append((request.name, request.kind, request.low, request.high, request.log))
        return "512"

    g = pcgen.Generator(1, ask)
    assert g.choice("size", [200, 512, 1000]) == 512
    assert g.integer("n", 1, 1000, log=True) == 512
    assert g.integer("n", 1, 10) == 10
    assert asked == [("size", "choice", 0, 0, False), ("n", "int", 1, 1000, True)]
