import os

import pytest

from support import halving

OUT = "tests/corner/negative.out"


@pytest.fixture
def problem(problem):
    return halving.set_up(problem)


def test_an_agreed_answer_is_written_and_a_typed_one_is_not_touched(problem):
    result = problem.pctool("compare")

    assert result.exit_code == 0
    assert problem.read(OUT) == "-4\n"
    assert not (problem.path / "tests/sample/1.out").exists()
    assert "corner/negative  AC        AC      agreed" in result.stdout


def test_two_writers_do_not_outvote_a_third(problem):
    problem.pctool("compare")
    problem.write("solutions/carol.py", halving.TRUNCATE)

    result = problem.pctool("compare", "--json")

    assert (result.exit_code, result.codes) == (1, ["disagreement"])
    finding = result.finding("disagreement")
    assert finding["test"] == "corner/negative"
    assert "alice.py, bob.py: -4\ncarol.py: -3" in finding["detail"]
    assert not (problem.path / OUT).exists()


def test_leaving_out_a_dissenter_does_not_get_past_check(problem):
    problem.write("solutions/carol.py", halving.TRUNCATE)

    assert problem.pctool("compare", "alice", "bob").exit_code == 0
    assert "carol.py" in problem.pctool("check", "--json").finding("stale-answer")["message"]


def test_a_known_dispute_stays_unanswered_until_it_is_settled(problem):
    problem.write("solutions/carol.py", halving.TRUNCATE)
    problem.pctool("compare")

    assert problem.pctool("compare", "alice", "bob", "--json").finding("still-disputed")
    assert not (problem.path / OUT).exists()

    problem.write("solutions/carol.py", "print(divmod(int(input()), 2)[0])")
    assert problem.pctool("compare").exit_code == 0
    assert problem.read(OUT) == "-4\n"


def test_one_writer_alone_cannot_replace_what_others_agreed_on(problem):
    problem.pctool("compare")
    problem.write("solutions/carol.py", halving.TRUNCATE)

    assert problem.pctool("compare", "carol", "--json").codes == ["disagreement"]
    assert not (problem.path / OUT).exists()


def test_agreements_add_up_over_partial_comparisons(problem):
    problem.write("tests/corner/odd.in", "-21")
    problem.pctool("compare", "alice")
    problem.pctool("compare", "bob")

    assert problem.pctool("check", "--json").codes == []


def test_writers_are_held_to_a_typed_answer(problem):
    problem.write("tests/sample/1.ans", "5")

    result = problem.pctool("compare", "--json")

    assert result.finding("wrong-answer")["test"] == "sample/1"
    assert problem.read("tests/sample/1.ans") == "5\n"


@pytest.mark.parametrize("known", [False, True])
def test_an_out_that_pctool_did_not_write_is_left_alone(problem, known):
    if known:
        problem.pctool("compare")
    problem.write(OUT, "12")

    result = problem.pctool("compare", "--json")

    assert result.codes == ["edited-output" if known else "unknown-output"]
    assert problem.read(OUT) == "12\n"
    assert problem.pctool("check").exit_code == 1


def test_an_edited_input_gets_a_new_answer(problem):
    problem.pctool("compare")
    problem.write("tests/corner/negative.in", "-21")

    assert problem.pctool("check", "--json").codes == ["stale-answer"]
    assert problem.pctool("compare").exit_code == 0
    assert problem.read(OUT) == "-11\n"


def test_an_invalid_input_gets_no_answer(problem):
    problem.write("tests/corner/negative.in", "-7000")

    finding = problem.pctool("compare", "--json").finding("invalid-input")

    assert (finding["line"], finding["column"]) == (1, 1)
    assert "-1000" in finding["message"]
    assert not (problem.path / OUT).exists()


def test_a_writer_who_times_out_is_named_with_the_test(problem):
    halving.configure(problem, "time_limit: 0.2")
    problem.write("solutions/bob.py", "n = int(input())\nwhile n < 0: pass\nprint(n // 2)")

    finding = problem.pctool("compare", "--json").finding("solution-failed")

    assert "bob.py gets TLE on corner/negative" in finding["message"]
    assert not (problem.path / OUT).exists()


def test_a_compile_error_costs_no_answer(problem):
    problem.pctool("compare")
    problem.write("solutions/bob.py", "print(")

    assert problem.pctool("compare", "--json").codes == ["compile-error"]
    assert problem.read(OUT) == "-4\n"


@pytest.mark.parametrize(
    "saved", [b"-7\r\n", b"\xef\xbb\xbf-7", "-7\n".encode("utf-16"), b"-7  \n\n\n"]
)
def test_programs_get_a_typed_test_clean_and_the_file_stays(problem, saved):
    problem.write("tests/corner/negative.in", saved)
    strict = "import sys\ndata = sys.stdin.buffer.read()\nassert data in (b'-7\\n', b'9\\n')"
    problem.write("solutions/bob.py", strict + "\nprint(int(data) // 2)")

    assert problem.pctool("compare").exit_code == 0
    assert (problem.path / "tests/corner/negative.in").read_bytes() == saved


@pytest.mark.parametrize("extra", ["", "; print('and a second line')"])
def test_the_differing_case_is_found_among_a_thousand(problem, extra):
    problem.write("input.spec", "for _ in cases(max=1000):\n    n: int(-1000, 1000)")
    loop = "import sys\nfor n in map(int, sys.stdin): print({})" + extra
    problem.write("solutions/alice.py", loop.format("n // 2"))
    problem.write("solutions/bob.py", loop.format("int(n / 2)"))
    numbers = [*range(736), -77, *range(263)]
    problem.write("tests/corner/negative.in", "\n".join(map(str, numbers)))

    detail = problem.pctool("compare", "--json").finding("disagreement")["detail"]

    assert "case 737 of 1000: -77\nalice.py: -39\nbob.py: -38" in detail


def test_a_large_disputed_input_is_shown_shrunk(problem):
    problem.write("input.spec", "n: int(1, 500)\na: array(n, int(-99, 99))")
    problem.write("solutions/alice.py", "input()\nprint(sum(map(int, input().split())))")
    problem.write("solutions/bob.py", "input()\nprint(sum(abs(int(x)) for x in input().split()))")
    problem.write("tests/corner/negative.in", "201\n" + "51 " * 100 + "-42" + " 17" * 100)

    detail = problem.pctool("compare", "--json").finding("disagreement")["detail"]

    assert "shrunk input:\n  1\n  -1\nalice.py: -1\nbob.py: 1" in detail


def test_with_a_tolerance_one_writers_output_is_kept(problem):
    halving.configure(problem, "checker: {float: 1e-3}", "generate: []")
    problem.write("solutions/bob.py", "print(int(input()) // 2 + 0.0001)")
    problem.pctool("compare")
    problem.write("solutions/aaron.py", "print(int(input()) // 2 - 0.0001)")

    assert problem.pctool("compare").exit_code == 0
    assert problem.read(OUT) == "-4\n"


def test_a_better_output_than_the_reference_is_a_disagreement(problem):
    halving.configure(problem, "checker: {program: check.py, protocol: icpc}")
    at_least = "import sys\nsys.exit(42 if int(input()) >= int(open(sys.argv[2]).read()) else 43)"
    problem.write("check.py", at_least)
    problem.write("solutions/bob.py", halving.TRUNCATE)

    assert problem.pctool("compare", "--json").codes == ["disagreement"]


def test_a_checker_that_crashes_is_the_machines_failure(problem):
    halving.configure(problem, "checker: {program: check.py, protocol: icpc}")
    problem.write("check.py", "raise SystemExit(5)")

    result = problem.pctool("compare", "--json")

    assert (result.exit_code, result.codes) == (3, ["checker-failed"])
    assert not (problem.path / OUT).exists()


def test_a_solution_in_an_unknown_language_is_not_passed_over(problem):
    problem.write("solutions/carol.rs", "fn main() {}")

    result = problem.pctool("compare")

    assert result.exit_code == 2
    assert "carol.rs" in result.text


def test_test_gives_each_verdict_for_any_file(problem):
    problem.pctool("compare")
    problem.write("try.py", halving.TRUNCATE)

    result = problem.pctool("test", "try.py", "--json")

    assert result.exit_code == 1
    rows = result.json["results"]
    assert [(r["test"], r["verdict"]) for r in rows] == [
        ("sample/1", "AC"),
        ("corner/negative", "WA"),
    ]
    assert all(r["cpu_seconds"] > 0 and 1 < r["memory_mib"] < 100 for r in rows)


def test_validate_takes_loose_files(problem):
    problem.write("good.txt", b"5\r\n")
    problem.write("bad.txt", "5 6")

    result = problem.pctool("validate", "good.txt", "bad.txt", "--json")

    assert [(f["file"], f["column"]) for f in result.errors] == [("bad.txt", 2)]


def test_a_validator_program_runs_as_well_as_the_spec(problem):
    halving.configure(problem, "validator: {program: positive.py, protocol: icpc}")
    problem.write("positive.py", "raise SystemExit(42 if int(input()) > 0 else 43)")

    assert [f["test"] for f in problem.pctool("validate", "--json").errors] == ["corner/negative"]


def test_nobody_is_told_to_rename_an_out_over_a_typed_answer(problem):
    problem.write("tests/sample/1.out", "5")

    assert "rename" not in problem.pctool("compare", "--json").finding("unknown-output")["remedy"]


def test_writers_whom_the_checker_rejects_alike_are_not_said_to_disagree(problem):
    halving.configure(problem, "checker: exact")
    for writer in ("alice", "bob"):
        problem.write(f"solutions/{writer}.py", "print(int(input()) // 2, end='')")

    errors = problem.pctool("compare", "--json").errors

    [message] = [error["message"] for error in errors if error["test"] == "corner/negative"]
    assert message.startswith("the checker rejects the output of alice.py, bob.py")
    assert not (problem.path / OUT).exists()


@pytest.mark.parametrize(
    ("name", "target", "words"),
    [
        ("tests/corner/big.in", "gone", "broken link"),
        ("tests/corner/negative.ans", "gone", "broken link"),
        (os.fsdecode(b"tests/corner/caf\xe9.in"), "negative.in", "not UTF-8"),
        ("solutions/carol.py.txt", "alice.py", "rename it to carol.py"),
    ],
)
def test_a_file_that_cannot_count_is_not_passed_over(problem, name, target, words):
    (problem.path / name).symlink_to(target)

    result = problem.pctool("compare")

    assert (result.exit_code, words in result.text) == (2, True)


def test_each_split_is_shown_once_with_its_shrunk_input_first(problem):
    problem.write("input.spec", "n: int(1, 99)\na: array(n, int(-999, 999))")
    for name, total in (("alice", "sum(a)"), ("bob", "sum(a[::-1])"), ("carol", "sum({*a})")):
        problem.write(
            f"solutions/{name}.py", f"input(); a = [*map(int, input().split())]\nprint({total})"
        )
    for n in range(20, 28):
        problem.write(f"tests/corner/{n}.in", f"{n}\n{' '.join(['777'] * n)}")

    shown = problem.pctool("compare")

    assert (shown.exit_code, shown.text.count("the writers disagree")) == (1, 1)
    assert "carol.py\n    shrunk input:\n      2\n" in shown.text
    assert "and 2 more" in shown.text
    assert shown.text.count("777") <= 4
    assert [f["code"] for f in problem.pctool("compare", "--json").errors].count(
        "disagreement"
    ) == 8
