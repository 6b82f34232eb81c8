"""What `audit` reports as an error, and what it must not."""

import zipfile
from pathlib import Path

import pytest

from support.audit_packages import (
    MODERN,
    READ,
    RIGHT,
    SPEC,
    VALIDATOR,
    audit,
    kattis,
    polygon,
    warnings,
    with_survivor,
)
from support.folders import Folder

slow = pytest.mark.slow
SAMPLE_ONLY = {"sample/1": [1, 5, 2]}
SHORT_LIMIT = MODERN.replace("2.0", "0.1")


def shown_numbers(finding):
    path = finding["detail"].rpartition("the input is in ")[2]
    return list(map(int, Path(path).read_text().split()))[1:]


def test_a_survivor_is_shown_with_a_test_and_nothing_is_changed(folder):
    package = with_survivor(kattis(folder))
    (package.path / "submissions/accepted/bob.py").unlink()
    before, paths = package.snapshot(), set(folder.path.rglob("*"))

    result = audit(package, trials=60)

    assert (result.exit_code, result.codes) == (1, ["survivor"])
    survivor = result.finding("survivor")
    assert survivor["file"] == "submissions/wrong_answer/zero.py"
    assert max(shown_numbers(survivor)) < 0
    assert (package.snapshot(), set(folder.path.rglob("*"))) == (before, paths)


@slow
@pytest.mark.parametrize("make", [lambda folder: with_survivor(kattis(folder)), polygon])
def test_after_write_the_package_passes_its_audit(folder, make):
    package = make(folder)
    assert audit(package, trials=60).json["problems"][0]["submissions"][-1]["new_test"]

    report = audit(package, "--write", trials=20).json["problems"][0]
    shown, written = report["submissions"][-1]["new_test"], report["new_tests"]
    again = audit(package, "--write", trials=20)

    assert next(test for test in written if test["name"] == shown)["written"]
    assert (again.exit_code, again.codes) == (0, [])
    files = package.snapshot("tests") | package.snapshot("data")
    inputs = [data for name, data in files.items() if not name.endswith((".a", ".ans"))]
    assert len(inputs) == len(set(inputs)) > 4
    for name, data in files.items():
        if not name.endswith((".a", ".ans")):
            answer = files.get(f"{name}.a") or files[name.replace(".in", ".ans")]
            assert int(answer) == max(map(int, data.split()[1:]))


@slow
def test_accepted_submissions_that_disagree_or_crash_get_a_short_valid_input(folder):
    package = kattis(folder)
    package.write("submissions/accepted/bob.py", READ + "print(max([0] + a))")
    package.write("submissions/accepted/carol.py", READ + "assert len(set(a)) == n\nprint(max(a))")

    result = audit(package, "--write")

    assert result.codes == ["disagreement", "solution-failed"]
    assert "accepted/bob.py: 0" in result.finding("disagreement")["detail"]
    assert max(shown_numbers(result.finding("disagreement"))) < 0
    assert result.finding("solution-failed")["solution"] == "accepted/carol.py"
    assert len(shown_numbers(result.finding("solution-failed"))) == 2
    for path in package.path.glob("data/secret/*.in"):
        n, *numbers = map(int, path.read_text().split())
        assert len(set(numbers)) == n and max(numbers) >= 0


@slow
def test_faults_on_the_present_tests_name_the_packages_own_files(folder):
    package = kattis(folder)
    package.write("data/secret/deep/bad.in", "1\n101")
    package.write("data/secret/deep/bad.ans", "101")
    package.write("data/secret/01-small.ans", "8")
    package.write("data/invalid_input/twice.in", "2\n4 4")
    package.write("submissions/accepted/carol.py", READ + "print(max(a[:5]))")
    package.write(
        "submissions/wrong_answer/first.py", READ + "print(min(max(a), 99 + a[0] // 99 * 2))"
    )

    result = audit(package, trials=10)

    found = {(f["code"], f["file"], f.get("test")) for f in result.errors}
    assert found == {
        ("invalid-input", "data/secret/deep/bad.in", "secret/deep/bad"),
        ("lenient-validator", "data/invalid_input/twice.in", None),
        ("wrong-answer", "data/secret/01-small.in", "secret/01-small"),
        ("wrong-answer", "submissions/accepted/carol.py", "secret/03-long"),
    }
    assert "corner/" not in result.stdout


@slow
def test_undefined_behaviour_on_a_new_input_is_shrunk(folder):
    package = kattis(folder)
    package.write(
        "submissions/accepted/bob.c",
        """
        #include <stdio.h>
        int main(void) {
            int n, x, best = -100;
            volatile int scaled;
            scanf("%d", &n);
            while (scanf("%d", &x) == 1) if (x > best) best = x;
            scaled = 1 << (best < 0 ? best : 0);
            printf("%d\\n", best);
        }
        """,
    )

    result = audit(with_survivor(package))

    finding = result.finding("undefined-behaviour")
    assert finding["severity"] == "error" and "bob.c:7" in finding["detail"]
    assert max(numbers := shown_numbers(finding)) < 0 and len(numbers) < 4


@slow
def test_what_cannot_run_here_is_a_warning_and_the_audit_goes_on(folder):
    package = with_survivor(kattis(folder))
    package.write("submissions/accepted/hask.hs", "main = return ()")
    package.write("submissions/accepted/old.py", "print max(map(int, raw_input().split()))")
    package.write("submissions/accepted/quiet.py", READ + "print(max(a) * 2 / 2)")
    package.write("submissions/accepted/needy.py", "import no_such_module\n" + RIGHT)
    package.write("submissions/accepted/broken.c", "int main(void) { return x; }")
    package.write("submissions/wrong_answer/five.py", READ + "print(max(a[:5]))")

    result = audit(package, trials=60)

    assert result.codes == ["survivor"]
    lines = result.finding("solution-left-out")["detail"].splitlines()
    names = {Path(line.partition(":")[0]).stem for line in lines}
    assert names == {"hask", "old", "quiet", "needy", "broken"}
    assert result.finding("single-test")["detail"].endswith("five.py fails only secret/03-long")


@slow
@pytest.mark.parametrize("viva", [False, True])
def test_inputs_that_nothing_vouches_for_cause_no_error_and_are_not_written(folder, viva):
    package = kattis(folder)
    package.write("submissions/accepted/bob.py", READ + "print(max([0] + a))")
    if viva:
        package.write("input_validators/rules.viva", "<n>")
    else:
        (package.path / "input_validators/validate.py").unlink()
    before = package.snapshot()

    result = audit(package, "--write", "--save-spec", folder.path / "saved.spec")

    assert result.exit_code == 0
    assert {"no-validator", "disagreement"} <= warnings(result)
    assert package.snapshot() == before
    for test in result.json["problems"][0]["new_tests"]:
        n, *numbers = map(int, Path(test["input"]).read_text().split())
        assert 2 <= n == len(numbers) <= 8 and max(map(abs, numbers)) <= 100
    vouched = audit(package, "--spec", folder.path / "saved.spec", trials=10)
    assert vouched.codes == ["disagreement"]


@slow
def test_a_spec_shows_a_loose_validator_and_the_bounds_that_no_test_reaches(folder):
    package = kattis(folder)
    package.write("input_validators/validate.py", VALIDATOR.replace("x <= 100", "x <= 1000"))

    result = audit(package, "--spec", folder.write("largest.spec", SPEC), trials=40)

    assert result.codes == ["lenient-validator"]
    assert 101 in shown_numbers(result.finding("lenient-validator"))
    lines = result.finding("bound-not-reached")["detail"].splitlines()
    assert [line.partition(",")[0] for line in lines] == ["n = 1", "n = 20"]


@slow
def test_a_validator_that_misses_the_end_lets_no_malformed_test_in(folder):
    package = with_survivor(kattis(folder))
    rules = "assert n == len(a) <= 20 and all(abs(x) <= 100 for x in a)\nexit(42)"
    package.write("input_validators/validate.py", READ + rules)

    result = audit(package, "--write")

    assert "junk after the end" in result.finding("lenient-validator")["message"]
    written = list(package.path.glob("data/secret/pctool-*.in"))
    assert written and all(path.read_text().count("\n") == 2 for path in written)


@slow
def test_a_checktestdata_validator_and_one_sample_are_enough(folder):
    package = with_survivor(kattis(folder, tests=SAMPLE_ONLY))
    (package.path / "input_validators/validate.py").unlink()
    rules = "INT(1, 20, n) NEWLINE REP(n, SPACE) INT(-100, 100) END NEWLINE"
    package.write("input_validators/rules.ctd", rules)

    result = audit(package, "--write", trials=400)

    assert result.codes == ["survivor"]
    assert (package.path / "data/secret/pctool-001-kill-zero.ans").read_text().startswith("-")


@slow
def test_a_checker_that_reads_only_the_first_token_is_an_error(folder):
    package = kattis(folder, config=MODERN)
    package.write(
        "output_validator/check.py",
        """
        import sys
        answer = open(sys.argv[2], "rb").read().split()
        sys.exit(42 if sys.stdin.buffer.read().split()[:1] == answer else 43)
        """,
    )

    result = audit(package, trials=10)

    assert result.codes == ["lenient-checker"]
    assert result.errors[0]["file"] == "output_validator"


@slow
def test_an_answer_file_that_is_no_output_stops_the_search(folder):
    package = with_survivor(kattis(folder, config=MODERN))
    for path in package.path.glob("data/*/*.ans"):
        path.write_text(f"best {path.read_text()}")
    package.write(
        "output_validator/check.py",
        """
        import sys
        answer = open(sys.argv[2], "rb").read().split()
        sys.exit(42 if sys.stdin.buffer.read().split() == answer[1:] else 43)
        """,
    )
    before = package.snapshot()

    result = audit(package, "--write")

    assert result.codes == ["survivor"] and "not-searched" in warnings(result)
    assert package.snapshot() == before


@slow
def test_answers_on_both_sides_of_the_truth_are_no_error(folder):
    package = kattis(folder, config="validator_flags: float_absolute_tolerance 0.01")
    package.write("submissions/accepted/alice.py", READ + "print(max(a) + 0.008 * (n == 1))")
    package.write("submissions/accepted/bob.py", READ + "print(max(a) - 0.008 * (n == 1))")

    result = audit(package)

    assert result.exit_code == 0 and "disagreement" in warnings(result)


@slow
def test_an_interactive_survivor_gets_a_test_with_an_empty_answer(folder):
    package = with_survivor(kattis(folder, config=MODERN + "type: interactive"))
    (package.path / "submissions/accepted/bob.py").unlink()
    for path in package.path.glob("data/*/*.ans"):
        path.write_text("")
    package.write(
        "output_validator/talk.py",
        """
        import sys
        text = open(sys.argv[1]).read()
        print(text, end="", flush=True)
        said = sys.stdin.buffer.read().split()
        sys.exit(42 if said == [b"%d" % max(map(int, text.split()[1:]))] else 43)
        """,
    )

    result = audit(package, "--write", trials=40)

    assert result.codes == ["survivor"]
    assert package.read("data/secret/pctool-001-kill-zero.ans") == ""


@slow
@pytest.mark.parametrize(("config", "codes"), [(SHORT_LIMIT, ["solution-failed"]), ("name: L", [])])
def test_a_timeout_is_an_error_only_under_a_limit_that_the_package_gives(folder, config, codes):
    package = kattis(folder, config=config)
    package.write(
        "submissions/accepted/bob.c",
        """
        #include <stdio.h>
        int main(void) {
            volatile int n, spin = 1;
            int x, best = -100;
            scanf("%d", &n);
            while (scanf("%d", &x) == 1) if (x > best) best = x;
            while (n == 3 && spin) {}
            printf("%d\\n", best);
        }
        """,
    )

    result = audit(package, *["--time-limit", 0.1] * bool(codes), trials=10)

    assert result.codes == codes
    assert result.json["problems"][0]["time_limit_derived"] == (not codes)
    assert codes or "thin-margin" in warnings(result)


@slow
def test_with_data_that_was_never_generated_a_survivor_is_only_a_warning(folder):
    package = with_survivor(kattis(folder, config=MODERN, tests=SAMPLE_ONLY))
    plan = "data:\n  secret:\n    data:\n      - random: gen.py {seed}"
    package.write("generators/generators.yaml", plan)

    result = audit(package, trials=20)

    assert result.exit_code == 0
    assert {"not-generated", "survivor"} <= warnings(result)
    assert result.json["problems"][0]["inputs_tried"]


@slow
def test_a_contest_is_audited_past_a_problem_that_is_refused(folder):
    contest = Folder(folder.path / "contest")
    contest.write(
        "problems.yaml", "- {id: odd, label: A}\n- {id: largest, label: B, time_limit: 3}"
    )
    kattis(contest)
    kattis(contest, "odd", "validation: custom").write(
        "output_validators/c/check.rs", "fn main(){}"
    )

    whole, one = audit(contest, trials=5), audit(contest, "-p", "largest", trials=5)

    assert whole.exit_code == 0 and "not-audited" in warnings(whole)
    assert [(p["problem"], p["audited"]) for p in whole.json["problems"]] == [
        ("odd", False),
        ("largest", True),
    ]
    assert [(p["problem"], p["time_limit"]) for p in one.json["problems"]] == [("largest", 3)]
    assert audit(contest, "-p", "odd").exit_code == 2
    assert "did you mean 'largest'" in audit(contest, "-p", "larges").stdout
    assert "whole contest" in audit(contest, "--spec", folder.write("a.spec", SPEC)).stdout


@slow
def test_a_cms_task_is_judged_under_its_own_names(folder):
    task = Folder(folder.path / "task")
    task.write(
        "task.yaml", "name: top\ntitle: Top\ninfile: ''\noutfile: ''\ntime_limit: 2\nn_input: 2"
    )
    for number, (given, answer) in enumerate([("2\n1 2", "2"), ("1\n5", "6")]):
        task.write(f"input/input{number}.txt", given)
        task.write(f"output/output{number}.txt", answer)
    task.write("sol/solution.py", RIGHT)

    wrong = audit(task, trials=5).finding("wrong-answer")

    assert (wrong["solution"], wrong["test"]) == ("sol/solution.py", "input/input1.txt")


@slow
def test_a_zip_is_audited_under_its_own_name_but_not_written_to(folder):
    package = with_survivor(kattis(folder))
    with zipfile.ZipFile(folder.path / "p.zip", "w") as archive:
        for name, data in package.snapshot().items():
            archive.writestr(name, data)

    survivor = audit(folder, "p.zip", trials=5).finding("survivor")

    assert survivor["file"] == "p.zip/submissions/wrong_answer/zero.py"
    assert audit(folder, "p.zip", "--write").exit_code == 2


@slow
def test_programs_run_in_the_sandbox_unless_trusted(folder):
    package, mark = kattis(folder, tests=SAMPLE_ONLY), folder.path / "mark"
    writes = f"import os\nif os.path.isdir('{folder.path}'): open('{mark}', 'w')\n"
    package.write("submissions/accepted/bob.py", writes + RIGHT)

    assert package.pctool("audit", "--trials", 5).exit_code == 0
    assert not mark.exists()
    audit(package, trials=5)
    assert mark.exists()


def test_without_bubblewrap_the_refusal_names_both_remedies(folder):
    result = kattis(folder).pctool_process(
        "audit", env={"XDG_CACHE_HOME": str(folder.path / "c"), "PATH": ""}
    )

    assert result.exit_code == 3
    assert "apt install bubblewrap" in result.text and "pass --trust" in result.text


@slow
def test_a_link_out_of_the_package_is_followed_only_with_trust(folder):
    package = kattis(folder, tests=SAMPLE_ONLY)
    (package.path / "submissions/accepted/carol.py").symlink_to(folder.write("shared.py", RIGHT))

    refused = package.pctool("audit", "--trials", 5)
    [problem] = audit(package, trials=5).json["problems"]

    assert refused.exit_code == 2 and "--trust" in refused.text
    assert "accepted/carol.py" in [each["name"] for each in problem["submissions"]]


@slow
def test_the_page_keeps_a_packages_text_as_text(folder):
    package = kattis(folder)
    package.write("submissions/accepted/<img src=x>.py", "print('<script>alert(1)</script>')")
    package.write("problem.yaml", MODERN)

    audit(package, "--report", folder.path / "audit.html", trials=5)

    page = folder.read("audit.html")
    assert "&lt;script&gt;alert(1)" in page and "&lt;img src=x&gt;.py" in page
    assert "<script" not in page and "<img" not in page
