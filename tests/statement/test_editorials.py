"""editorial.md: written on request, carried where a format has a place, and never given away."""

import pytest

from pctool.formats.export.registry import FORMATS
from support.export_problems import adding, exported
from support.import_packages import icpc_package, imported

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>SPOILER</title></svg>'
)
PLACES = {
    "kattis-2025-09": "solution/solution.en.md",
    "polygon": "statement-sections/english/tutorial.tex",
    "dmoj": "editorial/editorial.md",
    "hackerrank": "editorial/editorial.md",
    "hackerrank-flat": "editorial/editorial.md",
    "usaco": "contest_dict.json",
}


def with_editorial(problem):
    adding(problem, "starters: false").write("editorial-idea.svg", PICTURE)
    problem.write("editorial.md", "SPOILER: print $a + b$.\n\n![](editorial-idea.svg)")
    return problem


@pytest.mark.slow
def test_it_is_written_apart_from_the_statements(problem):
    with_editorial(problem).write("editorial.sv.md", "Addera.")
    problem.pctool("statement")

    files = problem.pctool("statement", "--editorial", "--json").json["files"]

    ends = ("html", "pdf", "sv.html", "sv.pdf")
    assert files == [f"build/editorials/puzzle.editorial.{end}" for end in ends]
    page = problem.read(files[0])
    assert "SPOILER" in page and "Problem 1 · Editorial" in page and "Constraints" not in page
    assert "SPOILER" not in problem.read("build/statements/puzzle.html")


def test_a_missing_one_is_told(problem):
    result = problem.pctool("statement", "--editorial", "--json")

    assert (result.finding("no-editorial")["file"], result.json["files"]) == ("editorial.md", [])


@pytest.mark.slow
def test_each_format_keeps_it_in_its_place_or_nowhere(problem, tmp_path):
    with_editorial(problem)
    for name in FORMATS.keys() - {"codecontests-parquet"}:
        out = tmp_path / name / "sum"
        public = {each["file"] for each in exported(problem, name, out).json["public"]}

        files = {str(p.relative_to(out)): p.read_bytes() for p in out.rglob("*") if p.is_file()}
        spoilt = {file for file, data in files.items() if b"SPOILER" in data}
        assert PLACES[name] in spoilt if name in PLACES else not spoilt, name
        assert name == "usaco" or not spoilt & public  # Its one file holds the solution too.


@pytest.mark.slow
def test_a_faulty_one_stops_no_export(problem, tmp_path):
    adding(problem, "starters: false").write("editorial.md", "![](gone.png)")

    result = exported(problem, "dmoj", tmp_path / "sum")

    assert result.finding("editorial-left-out")["file"] == "editorial.md"


def test_slides_are_imported_as_one(folder):
    package = icpc_package(folder)
    package.write(
        "problem_statement/solution.fr.tex",
        r"""
        \begin{frame}\frametitle{\problemtitle}
        \begin{block}{Idée} Court.\end{block}
        \begin{itemize}\item<+-> Trier en $O(n)$.\end{itemize}\pause\solvestats
        \end{frame}
        """,
    )

    result, problem = imported(folder, package)

    assert problem.read("editorial.fr.md").split() == [
        "**Idée**",
        "Court.",
        "-",
        "Trier",
        "en",
        "$O(n)$.",
    ]
    assert "statement-incomplete" not in result.stdout
