"""Problems whose inputs are public, and for which files are judged."""

import zipfile

import pytest
import yaml

from support.export_problems import adding, exported
from support.folders import Folder

SETTINGS = """
    output_only: true
    groups:
      - {name: first, points: 40, tests: [sample/*, corner/2]}
      - {name: second, points: 60, tests: [corner/10]}
"""


@pytest.fixture
def task(problem):
    return adding(problem, SETTINGS)


def score(result):
    return result.json["scores"][0]["groups"]


def test_a_folder_of_outputs_is_judged_and_samples_need_no_file(task):
    task.write("mine/corner-2.out", "-1")
    task.write("mine/README.md", "The other was too hard.")

    result = task.pctool("test", "mine", "--json")

    assert score(result) == {"first": 40, "second": 0}
    assert "no output file" in result.finding("wrong-answer")["message"]


def test_files_are_not_held_to_the_limits_of_programs(task):
    task.write("problem.yaml", task.read("problem.yaml") + "memory_limit: 4")
    task.write("mine/corner-2.out", "-1")

    assert score(task.pctool("test", "mine", "--json")) == {"first": 40, "second": 0}


@pytest.mark.slow
def test_a_writers_files_are_not_held_to_them_either(task):
    task.write("problem.yaml", task.read("problem.yaml") + "memory_limit: 4")
    for path in task.path.glob("solutions/**/*.*"):
        path.unlink()
    for name, answer in {"2": "-1", "10": "1001"}.items():
        (task.path / f"tests/corner/{name}.ans").unlink(missing_ok=True)
        task.write(f"solutions/mine/corner-{name}.out", answer)

    result = task.pctool("compare")

    assert result.exit_code == 0, result.text
    assert task.read("tests/corner/10.out") == "1001\n"


def test_a_zip_is_judged(task):
    with zipfile.ZipFile(task.path / "mine.zip", "w") as archive:
        archive.writestr("out/corner/10.txt", "1001")
        archive.writestr("out/2.out", "5")

    assert score(task.pctool("test", "mine.zip", "--json")) == {"first": 0, "second": 60}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["mine/other.out"], "no file here is named after a test"),
        (["mine/2.out", "mine/corner-2.out"], "are both for corner/2"),
        (["mine.zip"], "no readable zip"),
    ],
)
def test_files_that_cannot_be_judged_are_refused(task, files, words):
    for name in files:
        task.write(name, "1")

    result = task.pctool("test", files[0].partition("/")[0])

    assert result.exit_code == 2
    assert words in result.text


def repeated(task):
    task.write("problem.yaml", task.read("problem.yaml").replace("/10]", "/10, corner/again]"))
    task.write("tests/corner/again.in", "-5 4")
    task.write("tests/corner/again.ans", "-1")


@pytest.mark.parametrize(
    ("files", "first", "second"),
    [({"2": "-1"}, 40, 0), ({"2": "-1", "again": "5"}, 40, 0), ({"2": "5", "again": "-1"}, 0, 60)],
)
def test_two_tests_with_one_input_each_have_their_own_file(task, files, first, second):
    repeated(task)
    for name, output in {"10": "1001", **files}.items():
        task.write(f"mine/{name}.out", output)

    assert score(task.pctool("test", "mine", "--json")) == {"first": first, "second": second}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kattis-2025-09", "cms"])
def test_the_proof_tells_them_apart_too(task, tmp_path, name):
    repeated(task)
    task.write("solutions/wrong/half/10.out", "1001")
    task.write("solutions/wrong/half/2.out", "-1")
    task.write("problem.yaml", task.read("problem.yaml") + "solutions: {wrong/half: {score: 40}}")

    exported(task, name, tmp_path / "sum")


def test_harden_adds_no_test(task):
    before = task.snapshot()

    assert task.pctool("harden", "--json").finding("not-hardened")
    assert task.snapshot() == before


@pytest.mark.parametrize("name", ["kattis-legacy", "domjudge", "polygon", "dmoj", "codecontests"])
def test_a_format_that_takes_only_programs_refuses_it_by_name(task, name):
    result = task.pctool("export", "--format", name, "--json")

    assert "output-only" in result.finding("not-representable")["message"]


@pytest.mark.slow
def test_contestants_get_the_inputs_and_no_secret_answer(task, tmp_path):
    exported(task, "contestants", tmp_path / "out")

    files = Folder(tmp_path / "out").snapshot("attachments")

    assert files == {
        "attachments/inputs/corner-10.in": b"600 401\n",
        "attachments/inputs/corner-2.in": b"-5 4\n",
    }


@pytest.mark.slow
def test_outputs_among_the_solutions_are_checked_and_proved(task, tmp_path):
    task.write("solutions/wrong/half/corner-10.out", "1001")
    task.write("problem.yaml", task.read("problem.yaml") + "solutions: {wrong/half: {score: 60}}")

    result = exported(task, "kattis-2025-09", tmp_path / "sum")
    task.pctool("import", tmp_path / "sum", "--out", tmp_path / "back")

    assert "wrong/half" in result.finding("solution-left-out")["message"]
    assert "submit-answer" in yaml.safe_load((tmp_path / "sum/problem.yaml").read_text())["type"]
    assert yaml.safe_load((tmp_path / "back/problem.yaml").read_text())["output_only"]
    assert not (tmp_path / "back/attachments/inputs").exists()


@pytest.mark.slow
@pytest.mark.parametrize("settings", [SETTINGS, "output_only: true"], ids=["groups", "none"])
def test_cms_asks_for_no_output_of_a_sample(problem, tmp_path, settings):
    exported(adding(problem, settings), "cms", tmp_path / "out")

    inputs = Folder(tmp_path / "out").snapshot("input")

    assert sorted(inputs.values()) == [b"-5 4\n", b"600 401\n"]


@pytest.mark.slow
def test_cms_refuses_points_for_samples_alone(problem):
    adding(problem, SETTINGS.replace("sample/*, corner/2", "sample/*").replace("r/10", "r/*"))

    result = problem.pctool("export", "--format", "cms", "--json")

    assert "points for the samples" in result.finding("not-representable")["message"]
