"""Contestants get what is meant for them, and nothing else."""

import io
import os
import zipfile
from dataclasses import replace

import pytest

from pctool.formats.export.registry import FORMATS
from support.export_problems import adding, exported
from support.folders import Folder

slow = pytest.mark.slow


def public(problem, format_name):
    """The content of each file on the list, by its name."""
    listed = exported(problem, format_name, "out").json["public"]
    return {each["file"]: (problem.path / "out" / each["file"]).read_bytes() for each in listed}


@slow
@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_ships_the_attachments_and_lists_the_samples(problem, format_name):
    adding(problem).write("attachments/tool.py", "#!/usr/bin/env python3\nprint('tester')")
    problem.write("attachments/.tool.py.swp", "litter")

    listed = exported(problem, format_name, "out").json["public"]

    [tool] = [each["file"] for each in listed if each["kind"] == "attachment"]
    assert tool.endswith("/tool.py") and os.access(problem.path / "out" / tool, os.X_OK)
    assert {each["test"] for each in listed if each["kind"] == "sample"} == {"sample/1"}


@slow
def test_an_interactive_problem_s_testing_tool_is_shipped_and_printed(case):
    problem = case("attachments-dropped")
    assert problem.pctool("compare").exit_code == 0

    result = problem.pctool("export", "--format", "kattis-legacy", "--out", "out")

    assert problem.read("out/attachments/testing_tool.py") == 'print("local tester")\n'
    assert "attachments/testing_tool.py" in result.stdout and "sample/1" in result.stdout


def test_a_legacy_package_gets_a_folder_as_a_zip_and_only_names_that_it_allows(problem):
    adding(problem).write("attachments/big inputs/1.in", "1 1")
    problem.write("attachments/read mé.txt", "hello")

    files = public(problem, "kattis-legacy")

    assert files["attachments/read_m_.txt"] == b"hello\n"
    assert zipfile.ZipFile(io.BytesIO(files["attachments/big_inputs.zip"])).namelist() == ["1.in"]


@slow
@pytest.mark.parametrize("has_transcript", [True, False])
@pytest.mark.parametrize(
    "format_name", ["kattis-legacy", "kattis-2025-09", "polygon", "contestants"]
)
def test_an_interactor_s_input_is_withheld(case, format_name, has_transcript):
    problem = case("interactive-sample-download")
    if not has_transcript:
        (problem.path / "tests/sample/1.interaction").unlink()
    assert problem.pctool("compare").exit_code == 0

    files = public(problem, format_name)

    assert not any(b"2 adaptive" in data for data in files.values())
    samples = Folder(problem.path / "out").snapshot("data/sample")
    if format_name == "kattis-2025-09" and has_transcript:
        assert samples["data/sample/1.in.download"] == b"no\nyes\n"
    assert has_transcript or not samples


@slow
def test_notes_beside_the_statement_are_no_translations(case):
    files = public(case("statement-note-ships"), "contestants")

    assert sorted(files) == ["samples/1.ans", "samples/1.in", "statement.html", "statement.pdf"]
    assert b"SECRET" not in files["statement.html"]


@pytest.mark.parametrize(
    ("name", "target", "link"),
    [
        ("attachments/hint.txt", "tests/corner/2.ans", os.symlink),
        ("attachments/deep/more", "solutions", os.symlink),
        ("attachments", "tests/corner", os.symlink),
        ("attachments/lost", "nothing", os.symlink),
        ("attachments/helper.py", "solutions/alice.py", os.link),
        ("statement.de.md", "editorial.md", os.symlink),
        ("statement.de.md", "statement.sol.md", os.symlink),
        ("statement.de.md", "solutions/statement.md", os.symlink),
        ("statement.de.md", "tests/corner/2.in", os.link),
    ],
)
def test_a_link_to_a_secret_is_refused(problem, name, target, link):
    adding(problem).write("editorial.md", "Add them.")
    problem.write("solutions/statement.md", "Add them.")
    problem.write("statement.sol.md", "Add them.")
    (problem.path / name).parent.mkdir(parents=True, exist_ok=True)
    link(problem.path / target, problem.path / name)

    result = problem.pctool("export", "--format", "contestants", "--json")

    assert result.codes == ["secret-file"] and result.errors[0]["file"] == name


def test_a_file_that_the_judge_would_show_must_be_on_the_list(problem, monkeypatch):
    target = FORMATS["hackerrank"]

    def build(checked):
        package = target.build(checked)
        package.files["starters/extra.in"] = checked.tests[-1].input
        return package

    monkeypatch.setitem(FORMATS, "hackerrank", replace(target, build=build))

    assert adding(problem).pctool("export", "-f", "hackerrank", "--json").codes == ["secret-file"]
