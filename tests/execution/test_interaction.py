import pytest

from pctool.execution.jobs import EMPTY, Checker, Interactor, Judge, Limits, Verdict
from support.running import python

DOUBLING = """
    import sys
    for n in range(int(open(sys.argv[1]).read())):
        print(n, flush=True)
        if sys.stdin.readline() != f"{2 * n}\\n":
            print("not double", file=open(sys.argv[3] + "judgemessage.txt", "w"))
            sys.exit(43)
    sys.exit(42)
"""
RIGHT = "import sys\nfor line in sys.stdin: print(2 * int(line), flush=True)"


def judged(engine, solution, interactor=DOUBLING, rounds=3, repeats=1, **options):
    jury = Interactor(python(interactor), options.pop("protocol", "icpc"))
    given, limits = engine.store(b"%d" % rounds), Limits(5, output=1, wall=1)
    job = Judge(python(solution), given, EMPTY, limits, interactor=jury, cache=False, **options)
    results = engine.run([job] * repeats)
    assert len({result.verdict for result in results}) == 1
    return results[0]


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        (RIGHT, Verdict.AC),
        ("while True: input(); print(7, flush=True)", Verdict.WA),
        ("print(7, flush=True); 1 / 0", Verdict.WA),
        ("1 / 0", Verdict.RTE),
        ("pass", Verdict.WA),
        (RIGHT + "\n1 / 0", Verdict.RTE),
    ],
    ids=["right", "rejected, then EOF", "wrong, then crash", "crash", "silent", "late crash"],
)
def test_the_verdict_is_the_same_on_every_repeat(engine, solution, verdict):
    assert judged(engine, solution, repeats=4, transcript=False).verdict is verdict


def test_a_deadlock_is_the_solutions_timeout(engine):
    result = judged(engine, "input(); input()", transcript=False)
    assert result.verdict is Verdict.TLE and "wall-clock" in result.message


def test_an_interactor_may_go_on_writing_to_a_solution_that_has_gone(engine):
    talkative = (
        "import sys; print('x' * 10**6, flush=True); sys.exit(42 if sys.stdin.read() else 43)"
    )
    assert judged(engine, "exit(1)", talkative).verdict is Verdict.RTE
    assert judged(engine, "exit(0)", talkative).verdict is Verdict.WA


def test_endless_output_after_the_end_is_stopped(engine):
    assert judged(engine, RIGHT + "\nwhile True: print('x' * 9999)").verdict is Verdict.OLE


def test_a_crashed_interactor_is_a_judge_error(engine):
    result = judged(engine, "input()", "1 / 0")
    assert result.verdict is Verdict.JE and "ZeroDivisionError" in result.message


def test_a_failure_has_a_bounded_transcript(engine):
    result = judged(engine, "while True: print(int(input()) % 999 * 2, flush=True)", rounds=2000)
    assert (result.verdict, result.message) == (Verdict.WA, "not double")
    assert result.transcript.startswith("< 0\n> 0\n< 1\n> 2\n")
    assert result.transcript.endswith("< 999\n> 0") and len(result.transcript) < 2100


@pytest.mark.parametrize(("word", "verdict"), [("good", Verdict.AC), ("bad", Verdict.WA)])
def test_a_testlib_interactors_file_goes_to_the_checker(engine, word, verdict):
    interactor = "import sys; open(sys.argv[2], 'w').write(input())"
    program = python("import sys; sys.exit(open(sys.argv[2]).read() != 'good')")
    checker = Checker("program", program=program, protocol="testlib")
    result = judged(engine, f"print('{word}')", interactor, protocol="testlib", checker=checker)
    assert result.verdict is verdict
    jury = Interactor(python(interactor), "testlib")
    by_tokens = Judge(
        python(f"print('{word}')"), EMPTY, engine.store(b"good"), Limits(), interactor=jury
    )
    assert engine.one(by_tokens).verdict is verdict


def test_a_wall_time_tle_in_an_interaction_is_measured_again(engine, tmp_path):
    slow_once = python(f"""
        import os, time
        if not os.path.exists('{tmp_path}/seen'):
            os.mkdir('{tmp_path}/seen')
            time.sleep(600)
        print(1)""")
    listener = Interactor(python("input(); exit(42)"))
    job = Judge(slow_once, EMPTY, EMPTY, Limits(5, wall=0.5), interactor=listener)
    assert engine.one(job).verdict is Verdict.AC
