"""What an entry of `generate:` can ask for."""

import pytest

from support import halving

LIST = """
    MAX_N = 40
    n: int(1, MAX_N)
    a: array(n, int(1, 9))
"""

# `k` depends on `n`, and `mode` has choices that are spelt like an end and like a constant.
ASKING = """
    import sys
    given = {k[2:]: v for k, v in zip(sys.argv[1::2], sys.argv[2::2])}
    def ask(name, kind):
        if name not in given:
            print(f"TU_PARAM_REQ {name} ({kind})", flush=True)
            given[name] = input()
        return given[name]
    n = int(ask("n", "(type int) (min 2) (max 30)"))
    k = int(ask("k", f"(type int) (min 1) (max {n})"))
    print(n, k, ask("mode", "(type choice) (choices (min max TOP))"))
"""


def plan(problem, spec, *entries, more=()):
    halving.configure(problem, "quorum: 1", *more, "generate:", *(f"  - {e}" for e in entries))
    problem.write("input.spec", spec)
    problem.write("solutions/alice.py", "print(len(open(0).read()))")


def tokens(problem, stem):
    return problem.read(f"tests/generated/{stem}.in").split()


def stems(problem):
    return {path.stem for path in problem.path.glob("tests/generated/*.in")}


@pytest.mark.slow
def test_default_keeps_the_stored_tests_beside_an_entry(case):
    problem = case("plan-entry-drops-defaults")
    problem.pctool("gen")
    before, settings = problem.snapshot("tests"), problem.read("problem.yaml")
    problem.write("problem.yaml", settings + "generate: [default, {name: mine, params: {n: 7}}]")

    assert problem.pctool("gen").exit_code == 0

    assert len(before) > 20
    assert before.items() < problem.snapshot("tests").items()
    assert tokens(problem, "mine")[0] == "7"

    problem.write("problem.yaml", settings + "generate: [{name: mine, params: {n: 7}}]")
    problem.pctool("gen")
    assert stems(problem) == {"mine"}


@pytest.mark.slow
def test_the_default_tests_can_be_mutated_and_an_entry_may_be_named_default(problem):
    plan(problem, halving.SPEC, "default", "{name: default, mutate: default, count: 2}")

    assert problem.pctool("gen", "--json").codes == []

    assert {"default-001", "default-002"} < stems(problem)
    assert "stale-test" not in problem.pctool("check", "--json").codes


def test_where_narrows_one_entry(problem):
    entry = "{name: even, count: 3, where: ['sum(a) == 2 * n', 'n >= 20']}"
    plan(problem, LIST, entry, "{name: free, params: {n: 1}}")

    assert problem.pctool("gen").exit_code == 0

    for index in (1, 2, 3):
        n, *a = map(int, tokens(problem, f"even-00{index}"))
        assert n >= 20
        assert sum(a) == 2 * n


@pytest.mark.slow
def test_a_setters_generator_is_run_until_it_meets_where(problem):
    entry = "{name: a, count: 3, generator: g.py, args: '{seed}', where: n % 3 == 0}"
    plan(problem, halving.SPEC, entry)
    problem.write("generators/g.py", "import sys\nprint(int(sys.argv[1]) % 1000)")

    assert problem.pctool("gen").exit_code == 0
    assert [int(tokens(problem, f"a-00{i}")[0]) % 3 for i in (1, 2, 3)] == [0, 0, 0]

    made = problem.snapshot()
    (problem.path / "tests/generated/a-002.in").unlink()
    problem.pctool("gen")
    assert problem.snapshot() == made


def test_params_take_ends_and_constants(problem):
    wanted = {"max": 40, "min": 1, "MAX_N": 40, "MAX_N // 2": 20, "[MAX_N, max]": 40, "[min, 1]": 1}
    wanted |= {"2 * 10**1": 20, "[2**5, 2**5]": 32}
    plan(problem, LIST, *(f"{{name: t{i}, params: {{n: {v}}}}}" for i, v in enumerate(wanted)))

    assert problem.pctool("gen", "--json").codes == []

    assert [int(tokens(problem, f"t{i}")[0]) for i in range(len(wanted))] == [*wanted.values()]


@pytest.mark.parametrize(
    ("entry", "remedy"),
    [
        ("params: {n: MAXN}", "'MAX_N'"),
        ("params: {n: 1-8}", "[1, 8]"),
        ("where: ['n > 40']", "`where`"),
    ],
)
def test_an_entry_that_cannot_be_met_is_blamed_and_not_the_spec(problem, entry, remedy):
    plan(problem, LIST, f"{{name: a, {entry}}}")

    [error] = problem.pctool("gen", "--json").errors

    assert "problem.yaml" in str(error) and "input.spec" not in str(error)
    assert remedy in error["remedy"]


def test_a_token_that_is_spelt_like_an_end_or_a_constant_stays_a_token(problem):
    spec = 'TOP = 5\nop: oneof("max", "TOP", "sum")'
    plan(problem, spec, "{name: a, params: {op: max}}", "{name: b, params: {op: TOP}}")

    problem.pctool("gen")

    assert tokens(problem, "a") + tokens(problem, "b") == ["max", "TOP"]


@pytest.mark.slow
def test_a_setters_generator_gets_the_ends_of_its_own_ranges(problem):
    plan(
        problem,
        'TOP = 20\nn: int(1, 99); k: int(1, n); mode: word(3, 3, "a-zA-Z")',
        "{name: a, generator: ask.py, params: {n: max, k: max, mode: max}}",
        "{name: b, generator: ask.py, params: {n: TOP, k: max, mode: TOP}}",
        "{name: c, generator: echo.py, args: '{n} {k} {m}', params: {n: max, k: TOP, m: max}}",
    )
    problem.write("generators/ask.py", ASKING)
    problem.write("generators/echo.py", "import sys\nprint(*sys.argv[1:])")

    assert problem.pctool("gen", "--json").codes == []

    assert [" ".join(tokens(problem, s)) for s in "abc"] == ["30 30 max", "20 20 TOP", "99 20 max"]


@pytest.mark.slow
def test_a_test_follows_a_constant_that_only_params_use(problem):
    plan(problem, "SOME = 5\n" + halving.SPEC, "{name: a, params: {n: SOME}}")
    problem.pctool("gen")
    problem.write("input.spec", "SOME = 6\n" + halving.SPEC)

    problem.pctool("gen")

    assert tokens(problem, "a") == ["6"]


def test_a_goal_asks_for_an_output(problem):
    wanted = {'"YES"': "YES", "NO": "NO", "'none 0'": "none 0", "True": "True", "-1": "-1"}
    entries = (f"{{name: t{i}, goals: {{answer: {goal}}}}}" for i, goal in enumerate(wanted))
    plan(problem, "n: int(0, 4)", *entries, "{name: never, goals: {answer: maybe}}")
    problem.write("solutions/alice.py", f"print({[*wanted.values()]}[int(input())])")

    result = problem.pctool("gen", "--optimize", "--trials", "25", "--json")

    outputs = [problem.read(f"tests/generated/t{i}.out").strip() for i in range(len(wanted))]
    assert outputs == [*wanted.values()]
    assert [(f["test"], f["message"]) for f in result.errors] == [
        ("generated/never", "at best, the answer is not maybe")
    ]


@pytest.mark.slow
def test_skip_leaves_a_test_out_until_it_is_taken_back(problem):
    entries = ("default", "{name: a, count: 2}")
    plan(problem, halving.SPEC, *entries)
    problem.pctool("gen")
    whole, planned = problem.snapshot(), stems(problem)
    default = max(planned)
    plan(problem, halving.SPEC, *entries, more=[f"skip: [generated/{default}, a-001]"])

    for _ in range(2):
        assert problem.pctool("gen", "--json").codes == []
        assert stems(problem) == planned - {default, "a-001"}
    assert "missing-test" not in problem.pctool("check", "--json").codes

    plan(problem, halving.SPEC, *entries)
    problem.pctool("gen")
    assert problem.snapshot() == whole


@pytest.mark.parametrize(
    ("entry", "more", "words"),
    [
        ("{name: small}", ["skip: [generated/smal]"], "did you mean 'generated/small'?"),
        ("{name: a}", ["skip: [corner/a]"], "delete it"),
        ("defualt", [], "write `- default`"),
        ("default\n  - default", [], "comes twice"),
        ("{name: a, params: {n: [1, MAXN]}}", [], "did you mean 'MAX_N'?"),
        ("{name: a, params: {n: [MAX_N, 2]}}", [], "[2, MAX_N]"),
        ("{name: a, params: {n: [max, 2]}}", [], "wrong end"),
        ("{name: a, where: m > 1}", [], "problem.yaml:4"),
        ("{name: a, goals: {size: {output: x}}}", [], "has no output"),
    ],
)
def test_a_faulty_plan_is_an_error_with_a_remedy(problem, entry, more, words):
    plan(problem, LIST, entry, more=more)

    result = problem.pctool("gen")

    assert result.exit_code == 2
    assert words in result.text
    assert not stems(problem)


@pytest.mark.slow
def test_check_fails_a_plan_that_was_mostly_dropped_until_the_validator_is_mended(problem):
    plan(problem, halving.SPEC, "default", more=["validator: {program: v.py, protocol: testlib}"])
    problem.write("v.py", "import sys\nsys.exit(0 if int(input()) == 1000 else 3)")

    assert "test-left-out" in problem.pctool("gen", "--json").stdout
    assert "plan-dropped" in problem.pctool("check", "--json").codes

    problem.write("v.py", "input()")
    problem.pctool("gen")
    assert "plan-dropped" not in problem.pctool("check", "--json").codes
    assert len(stems(problem)) > 2


@pytest.mark.slow
def test_a_writer_who_keeps_timing_out_is_not_run_on_every_input(problem):
    entries = ("{name: a, count: 30}", "{name: v, mutate: a, count: 30}")
    plan(problem, halving.SPEC, *entries, more=["time_limit: 0.1"])
    problem.write("solutions/alice.py", "while True: pass")

    result = problem.pctool("gen", "--json", "--jobs", "1")

    assert "mutations in a row" in result.finding("mutation-failed")["message"]
    assert "must wait" in result.stdout
    assert len([f for f in result.errors if f["code"] == "solution-failed"]) < 10


@pytest.mark.slow
def test_a_generator_that_never_flushes_is_given_up_on(problem):
    plan(problem, halving.SPEC, "{name: a, count: 20, generator: g.py}")
    request = "TU_PARAM_REQ n ((type int) (min 1) (max 9))"
    problem.write("generators/g.py", f"import os\nprint('{request}')\nos.read(0, 9)")

    errors = problem.pctool("gen", "--json", "--jobs", "3").errors

    assert ["flush" in each["detail"] for each in errors] == [True] * 3 + [False] * 17


def test_the_tests_of_an_entry_that_asks_for_an_output_differ(problem):
    plan(problem, "n: int(0, 3)", "{name: a, count: 3, goals: {answer: YES}}")
    problem.write("solutions/alice.py", "print('YES' if int(input()) else 'NO')")

    problem.pctool("gen", "--optimize")

    assert sorted(tokens(problem, f"a-00{i}") for i in (1, 2, 3)) == [["1"], ["2"], ["3"]]


@pytest.mark.parametrize(
    "entries",
    ["", *(f"generate: [{{name: a, count: 9, params: {{n: {n}}}}}]" for n in ("1e9", "max"))],
)
def test_inputs_that_would_be_too_large_are_refused_once(case, entries):
    problem = case("billion-array-gen")
    problem.write("problem.yaml", problem.read("problem.yaml") + entries)

    result = problem.pctool("gen", "--json")

    assert [finding["code"] for finding in result.errors] == ["too-large"]
    assert not stems(problem)
