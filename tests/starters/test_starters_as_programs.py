"""Starters as contestants meet them: printing, recursion, names, comments and large inputs."""

import random
import re
import shlex
import subprocess

import pytest

from pctool.contest.stub import Returns, Stub
from pctool.rendering.starters.names import CPP_NAMING, function_name
from pctool.rendering.starters.render import render_starter
from pctool.spec.parse.parser import parse_spec
from support.random_specs import random_input
from support.starter_programs import (
    GXX,
    LANGUAGES,
    Batch,
    Task,
    echo_task,
    expected_echo,
    run,
)

ONE_NUMBER = parse_spec("n: int(0, 10**6)\n")
# The type, an answer in Python, Java and C++, and what it prints.
ANSWERS = [
    (
        Returns("int"),
        "-2**63 + 1",
        "-Long.MAX_VALUE",
        "-9223372036854775807",
        "-9223372036854775807\n",
    ),
    (Returns("str"), '"a b"', '"a b"', '"a b"', "a b\n"),
    (Returns("bool"), "n > 0", "n > 0", "n > 0", "YES\n"),
    (
        Returns("bool", 1),
        "[True, False]",
        "new boolean[] {true, false}",
        "{true, false}",
        "YES NO\n",
    ),
    (Returns("int", 1), "[]", "new long[0]", "{}", "\n"),
    (Returns("int", 1, one_per_line=True), "[1, 2]", "new long[] {1, 2}", "{1, 2}", "1\n2\n"),
    (
        Returns("int", 2),
        "[[1, 2], [], [3]]",
        "new long[][] {{1, 2}, {}, {3}}",
        "{{1, 2}, {}, {3}}",
        "1 2\n\n3\n",
    ),
    (
        Returns("float", 1),
        "[2 / 3, -1e-12, 1e15, 1 / 2048]",
        "new double[] {2.0 / 3, -1e-12, 1e15, 1.0 / 2048}",
        "{2.0 / 3, -1e-12, 1e15, 1.0 / 2048}",
        "0.6666666667 0.0000000000 1000000000000000.0000000000 0.0004882812\n",
    ),
]
AWKWARD_FIELDS = """
    class_ new y1 int long char this null true assert_ goto linux unix errno stdin EOF NULL M_PI I
    string vector std min max abs len list map sys islice print tokens lines rounds i j k buffer
    position input starter main run read_int readInt String Math Arrays java Value args self size_t
    a_1 a1 my_name myName __x _Y _1 größe размер echo_all index time timezone
"""
HOSTILE = 'a */ b """ \\u000a c \\é ≤ 😀 \u202e @deprecated {{ x }} DO NOT EDIT BELOW THIS LINE ??/'


def returning(returns, python, java, cpp):
    bodies = {
        "python": [f"return {python}"],
        "java": [f"if (n >= 0) return {java};"],
        "cpp": [f"if (n >= 0) return {cpp};"],
    }
    return Task(ONE_NUMBER, bodies, returns)


def awkward_task():
    names = AWKWARD_FIELDS.split()
    lines = [f"{name}: int(1, 99)" for name in names]
    lines += ["for _ in range(min(min, max) + len(sorted([abs, java]))):", '    s: word(1, 3, "a")']
    return echo_task(parse_spec("\n".join(lines) + "\n"), function="echo_all")


def named_task(function):
    return echo_task(parse_spec(f"{function}: int(0, 9)\n"), function=function)


def deep_task():
    bodies = {
        "python": ["return n and deep(n - 1) + 1"],
        "java": ["if (n > 0) return deep(n - 1) + 1;"],
        "cpp": ["volatile char frame[64] = {1};", "if (n > 0) return deep(n - 1) + frame[0];"],
    }
    return Task(ONE_NUMBER, bodies, Returns("int"), function="deep")


FUNCTIONS = ["abs", "y1", "count", "main", "wait", "run", "peek", "new", "list", "timezone"]
TASKS = {
    **{f"answer {i}": returning(*answer[:4]) for i, answer in enumerate(ANSWERS)},
    **{f"function {name}": named_task(name) for name in FUNCTIONS},
    "awkward": awkward_task(),
    "deep": deep_task(),
    "comments": echo_task(
        parse_spec(f'n: int(0, 9)  # {HOSTILE}\nm: int(0, 9)  # ends "\\\n'), title='"x" \\'
    ),
    "long": echo_task(parse_spec('s: word(1, 10**6, "a")\na: array(50000, int(-999, 0))\n')),
    "crash": Task(
        ONE_NUMBER,
        {"python": ["[][n]"], "java": ["(new int[0])[n]++;"], "cpp": ["abort();"]},
    ),
    "text": echo_task(
        parse_spec('for _ in cases(max=9):\n    n: int(0, 9); s: text(1, 9, " a")\n')
    ),
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return Batch(tmp_path_factory.mktemp("starters"), list(TASKS.values()))


def outputs(batch, task, data):
    """What every language printed, which must be the same."""
    printed = batch.outputs(list(TASKS).index(task), data)
    assert printed == dict.fromkeys(LANGUAGES, printed["python"])
    return printed["python"]


@pytest.mark.parametrize("number", range(len(ANSWERS)))
def test_answers_print_alike(batch, number):
    assert outputs(batch, f"answer {number}", b"1\n") == ANSWERS[number][-1]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_may_have_a_taken_name_and_share_it_with_a_field(batch, name):
    assert outputs(batch, f"function {name}", b"7\n") == "7\n"


def test_fields_may_be_named_like_keywords_macros_builtins_and_helpers(batch):
    spec = TASKS["awkward"].spec
    data = random_input(spec, random.Random(0))
    assert outputs(batch, "awkward", data) == expected_echo(spec, data)


def test_a_setters_text_stays_inside_its_comment(batch):
    assert outputs(batch, "comments", b"1\n2\n") == "1\n2\n"
    for language in LANGUAGES:
        stub = Stub("f", Returns("int", about=HOSTILE), HOSTILE, "p", "P")
        assert render_starter(TASKS["comments"].spec, stub, language).text.count("DO NOT EDIT") == 1


def test_tokens_may_straddle_the_buffer(batch):
    data = b"a" * 200_000 + b"\n" + b" ".join([b"-123"] * 50_000) + b"\n"
    assert outputs(batch, "long", data) == expected_echo(TASKS["long"].spec, data)


@pytest.mark.parametrize("data", [b"1  a\r\n2 a \r\n", b"1  a\n2 a ", b"1  a\n2 a \n\n\n"])
def test_input_typed_by_a_contestant_reads_like_the_clean_file(batch, data):
    assert outputs(batch, "text", data) == "1\n a\n2\na \n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_recursion_a_million_deep_on_a_default_stack(batch, language):
    command = shlex.join(batch.command(list(TASKS).index("deep"), language))
    limited = ["sh", "-c", f"ulimit -s 8192 && exec {command}"]
    assert run(limited, batch.folder, b"1000000\n") == "1000000\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_crash_in_the_stub_fails_the_program(batch, language):
    command = batch.command(list(TASKS).index("crash"), language)
    assert subprocess.run(command, cwd=batch.folder, input=b"1\n", capture_output=True).returncode


@pytest.mark.slow
def test_untouched_starters_of_every_return_type_run(tmp_path):
    kinds = [(s, d) for s in ("int", "float", "str", "bool") for d in range(3)]
    returns = [Returns(None), *(Returns(s, d) for s, d in kinds)]
    returns += [Returns(s, 1, one_per_line=True) for s, d in kinds if d == 1]
    built = Batch(tmp_path, [Task(ONE_NUMBER, {}, r) for r in returns], cpp_flags=["-O2"])
    for number in range(len(returns)):
        assert len(set(built.outputs(number, b"1\n").values())) == 1


@pytest.mark.slow
def test_no_name_in_the_cpp_headers_breaks_a_starter(tmp_path):
    starter = render_starter(ONE_NUMBER, Stub("f", Returns("int"), "T", "t", "T"), "cpp").text
    headers = "".join(re.findall(r"#include.*\n", starter))
    source = run(["g++", "-xc++", "-E", "-P", "-dD", "-"], tmp_path, headers.encode())
    words = sorted(set(re.findall(r"\b[A-Za-z]\w*", source)))
    variables = {w + "_" * CPP_NAMING.reserved(w) for w in words if "__" not in w}
    functions = {function_name(word, CPP_NAMING) for word in words}
    lines = [
        f"int variable{i}(int {name}) {{ return {name}; }}" for i, name in enumerate(variables)
    ]
    lines += [f"Answer {name}(int); Answer {name}(double);" for name in functions]
    text = f"{headers}using namespace std;\nstruct Answer;\n" + "\n".join(lines)
    run([*GXX, "-std=gnu++17", "-fsyntax-only", "-xc++", "-"], tmp_path, text.encode())
