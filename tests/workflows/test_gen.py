import json
import shutil

import pytest

from support import halving

# It speaks the protocol by hand, and `depth` is asked for only on one branch.
ASKING = """
    import random, sys
    given = {k[2:]: v for k, v in zip(sys.argv[1::2], sys.argv[2::2])}
    def ask(name, kind):
        if name not in given:
            print(f"TU_PARAM_REQ {name} ({kind})", flush=True)
            given[name] = input()
        return given[name]
    random.seed(" ".join(sys.argv[1:]))
    n = int(ask("base", "(type int) (min 0) (max 100)"))
    if ask("shape", "(type choice) (choices (flat deep))") == "deep":
        n += int(ask("depth", "(type int) (min 0) (max 800)"))
    print(n + random.randrange(2))
"""


def plan(problem, *entries):
    return halving.set_up(problem, "generate:", *(f"  - {entry}" for entry in entries))


def value(problem, stem):
    return int(problem.read(f"tests/generated/{stem}.in"))


def origin(problem, stem):
    return json.loads(problem.read("tests.lock"))["tests"][f"generated/{stem}"]["origin"]


def test_inputs_keep_to_their_params_and_get_answers(problem):
    plan(problem, "{name: small, count: 3, params: {n: [2, 8]}}", "{name: top, params: {n: 1000}}")

    assert problem.pctool("gen").exit_code == 0

    assert all(2 <= value(problem, f"small-00{i}") <= 8 for i in (1, 2, 3))
    assert problem.read("tests/generated/top.out") == "500\n"


def test_neither_jobs_nor_another_entry_changes_a_test(problem):
    plan(problem, "{name: a, count: 3}", "{name: near, goals: {answer: 123}}")
    problem.pctool("gen", "--optimize", "--jobs", "1")
    first = problem.snapshot("tests")
    shutil.rmtree(problem.path / "tests/generated")
    (problem.path / "tests.lock").unlink()
    (problem.path / "tests/corner/negative.out").unlink()

    plan(problem, "{name: b}", "{name: a, count: 4}", "{name: near, goals: {answer: 123}}")
    problem.pctool("gen", "--optimize", "--jobs", "3")

    assert first.items() < problem.snapshot("tests").items()


def test_the_seed_draws_other_tests_and_is_remembered(problem):
    plan(problem, "{name: a, count: 4}")
    problem.pctool("gen")
    first = problem.snapshot()

    problem.pctool("gen", "--seed", "7")
    second = problem.snapshot()
    problem.pctool("gen")

    assert first != second == problem.snapshot()


def test_a_conditional_parameter_is_found_tuned_and_replayed(problem):
    plan(problem, "{name: deep, generator: ask.py, params: {base: 10}, goals: {answer: 301}}")
    problem.write("generators/ask.py", ASKING)

    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert problem.read("tests/generated/deep.out") == "301\n"
    assert origin(problem, "deep")["args"][:2] == ["-Pbase", "10"]
    assert origin(problem, "deep")["replies"][0] == "deep"

    tuned = problem.snapshot()
    shutil.rmtree(problem.path / "tests/generated")
    assert problem.pctool("gen").exit_code == 0
    assert problem.snapshot() == tuned


def test_a_tuned_test_outlives_a_comment_in_its_generator(problem):
    plan(problem, "{name: deep, generator: ask.py, goals: {answer: [200, 220]}}")
    problem.write("generators/ask.py", ASKING)
    problem.pctool("gen", "--optimize")
    problem.write("generators/ask.py", ASKING + "    # a comment")

    assert problem.pctool("check", "--json").codes == ["stale-test"]
    assert problem.pctool("gen", "--json").json["tests"][0]["action"] == "kept"
    assert problem.pctool("check").exit_code == 0


def test_a_goal_is_untuned_until_the_search_runs(problem):
    plan(problem, "{name: near, goals: {answer: 123}}")

    assert problem.pctool("gen").exit_code == 0
    assert problem.pctool("check", "--json").codes == ["untuned-test"]
    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert problem.pctool("check").exit_code == 0


def test_a_missed_goal_keeps_its_best_and_says_how_close(problem):
    plan(problem, "{name: far, goals: {answer: 600}}")

    result = problem.pctool("gen", "--optimize", "--trials", "12", "--json")

    assert result.exit_code == 1
    assert "answer = 500 (wanted 600: 100 under)" in result.finding("missed-goal")["message"]
    checked = problem.pctool("check", "--json")
    assert (checked.exit_code, checked.finding("missed-goal")["severity"]) == (0, "warning")

    best = problem.snapshot()
    problem.pctool("gen", "--optimize", "--trials", "4")
    assert problem.snapshot() == best

    problem.write("problem.yaml", problem.read("problem.yaml") + "\nwaive: [missed-goal]")
    assert problem.pctool("gen", "--optimize", "--trials", "4").exit_code == 0


@pytest.mark.parametrize(
    ("printed", "goals"),
    [("f'twice={2 * n} rest={n % 2}'", "{twice: 246, rest: 1}"), ("7, n", "{G1: 123}")],
)
def test_metrics_come_from_the_first_writer_who_prints_them(problem, printed, goals):
    plan(problem, f"{{name: near, goals: {goals}}}")
    source = f"import sys\nn = int(input())\nprint(n // 2)\nprint({printed}, file=sys.stderr)"
    problem.write("solutions/bob.py", source)

    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert value(problem, "near") == 123


def test_a_hot_line_is_found_by_its_marker(problem):
    plan(problem, "{name: hot, goals: {'hits(bob.py:@hot)': 77}}")
    source = "n = int(input())\nfor _ in range(n):\n    n += 0  # @hot\nprint(n // 2)"
    problem.write("solutions/bob.py", source)

    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert value(problem, "hot") == 77


def test_a_goal_that_nobody_reports_is_an_error(problem):
    plan(problem, "{name: near, goals: {anwser: 3}}")

    result = problem.pctool("gen", "--optimize", "--json")

    assert result.exit_code == 2
    finding = result.finding("unknown-metric")
    assert finding["line"] == 3
    assert "did you mean 'answer'" in finding["remedy"]


@pytest.mark.parametrize(
    ("source", "why"), [("raise ValueError('no luck')", "no luck"), ("print(5000)", "invalid")]
)
def test_when_every_trial_fails_the_message_says_why(problem, source, why):
    plan(problem, "{name: near, generator: bad.py, goals: {answer: 3}}")
    problem.write("generators/bad.py", source)

    result = problem.pctool("gen", "--optimize", "--trials", "3", "--json")

    assert why in result.finding("all-trials-failed")["detail"]
    assert not list(problem.path.glob("tests/generated/*"))


def test_a_failure_is_not_remembered_as_a_success(problem):
    plan(problem, "{name: a, generator: bad.py}")
    problem.write("generators/bad.py", "raise SystemExit(1)")

    assert [problem.pctool("gen", "--json").codes for _ in range(2)] == [["generator-failed"]] * 2


def test_an_unseeded_generator_is_named(problem):
    plan(problem, "{name: a, generator: wild.py}")
    problem.write("input.spec", "n: int(0, 10**18)")
    problem.write("generators/wild.py", "import random\nprint(random.getrandbits(50))")

    assert "wild.py" in problem.pctool("gen", "--json").finding("unrepeatable-generator")["message"]


def test_a_generator_with_its_own_command_line(problem):
    plan(
        problem,
        "{name: a, generator: own.py, args: '--n={n} {seed}',"
        " normalize: true, params: {n: [30, 40]}}",
    )
    problem.write("generators/own.py", "import sys\nint(sys.argv[2])\nprint(sys.argv[1][4:], '')")

    assert problem.pctool("gen").exit_code == 0
    assert 30 <= value(problem, "a") <= 40


def test_a_generator_that_never_asks_is_given_its_narrowed_parameters(problem):
    plan(problem, "{name: a, generator: mute.py, params: {n: [30, 40]}}")
    problem.write("generators/mute.py", "import sys\nprint(sys.argv[sys.argv.index('-Pn') + 1])")

    assert problem.pctool("gen").exit_code == 0
    assert 30 <= value(problem, "a") <= 40


@pytest.mark.parametrize(("params", "words"), [("{bsae: 3}", "'base'"), ("{base: 101}", "0..100")])
def test_params_that_the_generator_does_not_take_are_errors(problem, params, words):
    plan(problem, f"{{name: a, generator: ask.py, params: {params}}}")
    problem.write("generators/ask.py", ASKING)

    result = problem.pctool("gen")

    assert result.exit_code == 2
    assert "problem.yaml:3" in result.text
    assert words in result.text


def test_only_files_that_pctool_wrote_are_replaced_or_deleted(problem):
    plan(problem, "{name: a, count: 2}", "{name: b}")
    problem.pctool("gen")
    for stem in ("a-001", "b", "c", "mine"):
        problem.write(f"tests/generated/{stem}.in", "444")
    plan(problem, "{name: b, params: {n: 1}}", "{name: c, params: {n: 2}}")

    result = problem.pctool("gen", "--json")

    assert {f["test"] for f in result.errors} == {f"generated/{s}" for s in ("a-001", "b", "c")}
    assert [value(problem, stem) for stem in ("a-001", "b", "c", "mine")] == [444] * 4
    assert not list(problem.path.glob("tests/generated/a-002*"))


def test_a_checkout_with_crlf_is_not_stale(problem):
    plan(problem, "{name: a, generator: ask.py}")
    problem.write("generators/ask.py", ASKING)
    problem.pctool("gen")
    for name, data in problem.snapshot().items():
        problem.write(name, data.replace(b"\n", b"\r\n"))

    assert problem.pctool("check", "--json").codes == []


def test_mutations_are_new_valid_and_follow_their_sources(problem):
    plan(problem, "{name: near, mutate: sample, count: 5}")

    assert problem.pctool("gen").exit_code == 0
    assert len({value(problem, f"near-00{i}") for i in range(1, 6)} - {9, -7}) == 5

    made = problem.snapshot()
    (problem.path / "tests/generated/near-004.in").unlink()
    problem.pctool("gen")
    assert problem.snapshot() == made

    problem.write("tests/sample/1.in", "8")
    assert problem.pctool("check", "--json").codes == ["stale-test"]


def test_a_kill_entry_finds_an_input_that_fails_its_solution(problem):
    plan(problem, "{name: anti, kill: wrong/truncate.py}")
    problem.write("solutions/wrong/truncate.py", halving.TRUNCATE)

    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert value(problem, "anti") < 0
    assert value(problem, "anti") % 2 == 1

    found = problem.snapshot()
    shutil.rmtree(problem.path / "tests/generated")
    problem.pctool("build")
    assert problem.pctool("check").exit_code == 0
    assert problem.snapshot("tests").keys() == {k for k in found if k.startswith("tests/")}


def test_with_no_plan_the_default_one_reaches_the_bounds_and_then_stays(problem):
    halving.set_up(problem, "quorum: 2")

    assert problem.pctool("gen").exit_code == 0

    made = problem.snapshot()
    assert {b"-1000\n", b"1000\n"} <= set(problem.snapshot("tests/generated").values())
    next(problem.path.glob("tests/generated/*.in")).unlink()
    problem.pctool("gen")
    assert problem.snapshot() == made


def test_a_range_that_depends_on_another_parameter_fails_only_some_trials(problem):
    plan(problem, "{name: a, generator: dep.py, params: {low: 80}, goals: {answer: 5}}")
    asking = ASKING.partition("    random.seed")[0]
    problem.write(
        "generators/dep.py",
        asking
        + """
    top = int(ask("top", "(type int) (min 0) (max 100)"))
    print(top - int(ask("low", f"(type int) (min 0) (max {top})")))
""",
    )

    assert problem.pctool("gen", "--optimize").exit_code == 0
    assert problem.read("tests/generated/a.out") == "5\n"


def test_a_range_typed_with_points_gives_reals_where_nothing_else_tells_the_type(problem):
    own = 'generator: scale.py, args: "{share} {n}", params: {share: [0.0, 1.0], n: [9e2, 1e3]}'
    plan(
        problem,
        f"{{name: own, {own}}}",
        "{name: a, params: {n: [5.0, 5.0]}}",
        "{name: b, params: {n: 6.0}}",
    )
    scale = "import sys\nprint(int(float(sys.argv[1]) * int(sys.argv[2])))"
    problem.write("generators/scale.py", scale)

    assert problem.pctool("gen").exit_code == 0

    assert 0 < origin(problem, "own")["params"]["share"] < 1
    assert (value(problem, "a"), value(problem, "b")) == (5, 6)


def test_an_input_never_changes_under_a_typed_answer(problem):
    plan(problem, "{name: a, params: {n: 5}}")
    problem.pctool("gen")
    problem.write("tests/generated/a.ans", "2")
    plan(problem, "{name: a, params: {n: 50}}")

    assert problem.pctool("gen", "--json").codes == ["edited-test"]
    assert value(problem, "a") == 5

    (problem.path / "tests/generated/a.ans").unlink()
    assert problem.pctool("gen").exit_code == 0
    assert problem.read("tests/generated/a.out") == "25\n"


@pytest.mark.parametrize("entries", [[], ["generate: [{name: top, goals: {answer: max}}]"]])
def test_gen_gets_past_a_validator_that_comes_after_the_tests(problem, entries):
    halving.set_up(problem, "quorum: 2", *entries)
    problem.write("input.spec", "n: int(7, 10)")
    problem.write("tests/corner/negative.in", "7")
    problem.pctool("gen", "--optimize", "--trials", "8")
    assert b"10\n" in problem.snapshot("tests/generated").values()
    problem.write("below.py", "import sys\nsys.exit(3 if int(input()) == 10 else 0)")
    halving.configure(problem, "validator: {program: below.py, protocol: testlib}", *entries)

    assert problem.pctool("gen", "--optimize", "--trials", "8", "--json").codes == []

    assert b"10\n" not in problem.snapshot("tests/generated").values()


def test_a_later_writer_does_not_override_a_metric(problem):
    plan(problem, "{name: a, params: {n: 8}, goals: {first: 1, second: 2, answer: 4}}")
    prints = "import sys\nprint('{}', file=sys.stderr)\n" + halving.FLOOR
    problem.write("solutions/alice.py", prints.format("first=1"))
    problem.write("solutions/bob.py", prints.format("first=9 second=2 answer=9"))

    result = problem.pctool("gen", "--optimize", "--trials", "2", "--json")

    assert result.json["tests"][0]["metrics"] == {"first": 1, "second": 2, "answer": 4}


def test_missing_mutations_come_back_the_same_after_a_solution_changes(problem):
    plan(problem, "{name: v, mutate: sample, count: 20}")
    problem.write("solutions/bob.py", halving.SHIFT + "\nUNUSED = 77, 333")
    problem.pctool("gen")
    first = problem.snapshot("tests")
    shutil.rmtree(problem.path / "tests/generated")
    problem.write("solutions/wrong/odd.py", "print(int(input()) in (77, 333, 612, 905))")

    problem.pctool("gen")

    assert problem.snapshot("tests") == first


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        ("print(", "mutation-failed", "bob.py does not compile"),
        ("print({9: 4, -7: -4}[int(input())])", "solution-failed", "RTE"),
    ],
)
def test_a_writer_who_costs_a_mutation_is_named(problem, source, code, words):
    plan(problem, "{name: v, mutate: sample}")
    problem.write("input.spec", "n: int(8, 9)")
    problem.write("solutions/bob.py", source)

    assert words in problem.pctool("gen", "--json").finding(code)["message"]


def test_a_test_that_can_no_longer_be_made_does_not_show_its_old_goal_as_met(problem):
    plan(problem, "{name: a, params: {n: 8}, goals: {answer: 4}}")
    assert " met " in problem.pctool("gen", "--optimize").stdout
    problem.write("input.spec", "m: int(-1000, 1000)")

    assert " met " not in problem.pctool("gen").stdout
