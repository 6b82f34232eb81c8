"""Graders in exports and imports."""

import os

import pytest

from support import real_judges
from support.export_problems import exported
from support.folders import Folder
from support.graded_problems import SECRET, TOTAL, derived, with_files


def holders_of_secret(out):
    files = (path for path in out.rglob("*") if path.is_file())
    return {p.relative_to(out).as_posix() for p in files if SECRET.encode() in p.read_bytes()}


@pytest.mark.parametrize(
    "name", ["domjudge", "hackerrank", "usaco", "codecontests", "dmoj", "polygon"]
)
def test_a_format_that_cannot_carry_the_grader_says_so(problem, name):
    result = with_files(problem, "py").pctool("export", "--format", name, "--json")

    assert result.exit_code == 1
    assert "cannot represent a grader" in result.finding("not-representable")["message"]


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("place", ["graders/sample", "attachments"])
def test_a_link_to_the_real_grader_is_refused(problem, link, place):
    public = with_files(problem, "py").write(f"{place}/grader.py", "")
    public.unlink()
    link(problem.path / "graders/grader.py", public)

    result = problem.pctool("export", "--format", "contestants", "--json")

    assert result.exit_code != 0
    assert "secret-file" in result.codes


@pytest.mark.slow
def test_only_the_judge_gets_the_real_grader(problem, tmp_path):
    with_files(problem, "py", "cpp")
    places = {
        "contestants": set(),
        "kattis-legacy": {"include/cpp/grader.cpp", "include/cpp/key.h", "include/python3/main.py"},
        "kattis-2025-09": {
            "include/cpp/grader.cpp",
            "include/cpp/key.h",
            "include/python3/__main__.py",
        },
        "polygon": {"files/grader.cpp", "files/key.h"},
        "dmoj": {"grader.cpp"},
    }
    for name, secret in places.items():
        out = tmp_path / name.replace("-", "")
        public = {each["file"] for each in exported(problem, name, out).json["public"]}

        assert holders_of_secret(out) == secret
        assert not secret & public
        assert {f"attachments/{n}" for n in ("grader.cpp", "puzzle.h", "run_cpp.sh")} <= public
        assert ("attachments/grader.py" in public) == (name not in ("polygon", "dmoj"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "suffix"),
    [("kattis-legacy", "java"), ("kattis-2025-09", "py"), ("polygon", "cpp")],
)
def test_an_import_brings_the_graders_back(problem, folder, name, suffix):
    exported(with_files(problem, suffix), name, folder.path / "package")

    assert folder.pctool("import", "package", "--out", "back", "--trust").exit_code == 0

    back = Folder(folder.path / "back")
    assert "grader: files" in back.read("problem.yaml")
    result = back.pctool("check", "--json")
    assert result.exit_code == 0, result.text


@pytest.mark.judges
def test_verifyproblem_builds_solutions_with_the_included_graders(problem, tmp_path):
    derived(problem, "py", "cpp", "java")
    problem.write("solutions/dave/dave.py", "from parts import add\ntotal = lambda n, a: add(a)")
    problem.write("solutions/dave/parts.py", "add = sum")
    exported(problem, "kattis-legacy", tmp_path / "package")

    printed = real_judges.verifyproblem(tmp_path / "package", tmp_path)

    assert "0 errors, 0 warnings" in printed
    assert printed.count("OK: AC") == 4


@pytest.mark.judges
def test_dmoj_builds_solutions_with_the_signature_grader(problem, tmp_path):
    with_files(problem, "cpp").write("solutions/wrong/one.cpp", TOTAL["cpp"].replace("a[i]", "1"))
    exported(problem, "dmoj", tmp_path / "package")

    printed = real_judges.dmoj(tmp_path / "package", tmp_path)

    assert "solutions/carol.cpp: Success" in printed
    assert "solutions/one.cpp: Success" in printed
    assert "Skipped" not in printed.replace("Skipped self-tests", "")
