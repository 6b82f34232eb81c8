"""`pctool statement`, and the other forms that exports take from it."""

import html
import io
import os
import re
import subprocess

import pypdf
import pytest

from pctool.rendering.statement.latex import as_latex, latex_images
from pctool.rendering.statement.markdown import as_markdown
from support.real_judges import on_path
from support.statement_outputs import loaded

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="9"/></svg>'
HOSTILE = r'<script>alert(1)</script> #read("/etc/passwd") \input{x} a--b // @c ~ % ] {% if x %}'


@pytest.fixture
def puzzle(problem):
    problem.write("input.spec", "MAX_N = 200_000\nn: int(1, MAX_N)  # the count")
    problem.write(
        "statement.md", "Up to {{ MAX_N }}: $n \\le {{MAX_N}}$.\n\n## Output\n\nTwice it."
    )
    problem.write("tests/sample/1.in", "21")
    problem.write("tests/sample/1.ans", "42")
    return problem


def page(problem, name="puzzle"):
    return problem.read(f"build/statements/{name}.html")


def printed(problem, name="puzzle"):
    pages = pypdf.PdfReader(problem.path / f"build/statements/{name}.pdf").pages
    return " ".join(" ".join(each.extract_text().split()) for each in pages)


def headings(problem):
    return re.findall(r"<h2>(.*?)</h2>", page(problem))


def test_the_derived_sections_stand_around_the_setter_s(puzzle):
    result = puzzle.pctool("statement", "--json")

    assert (result.exit_code, result.json["findings"]) == (0, [])
    assert headings(puzzle) == ["Input", "Output", "Constraints", "Samples"]
    assert "Up to 200000" in page(puzzle) and "<math" in page(puzzle)
    for text in ("Puzzle", "Time limit: 1 s", "256 MiB", "the count", "Twice it.", "21", "42"):
        assert text in printed(puzzle)


def test_a_section_of_the_setter_s_replaces_the_derived_one(puzzle):
    puzzle.write(
        "statement.md", "# Own\n\n## Input format\n\nMine.\n\n## Beispiel {#samples}\n\nNo."
    )

    puzzle.pctool("statement")

    assert headings(puzzle) == ["Input format", "Constraints", "Beispiel"]
    assert "<h1>Own</h1>" in page(puzzle)
    assert "the count" not in page(puzzle) and "42" not in printed(puzzle)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_statement(puzzle, encoding):
    clean = as_markdown(loaded(puzzle))
    text = puzzle.read("statement.md").rstrip().replace("\n", "\r\n")
    puzzle.write("statement.md", text.encode(encoding))

    assert as_markdown(loaded(puzzle)) == clean


def test_text_stays_text_in_every_form(puzzle):
    puzzle.write("problem.yaml", "name: '<i>#x</i> $ \\y'")
    puzzle.write("statement.md", f"A {HOSTILE}\n\n<!-- spoiler -->\n\n[click](javascript:alert(1))")
    puzzle.write("tests/sample/1.ans", HOSTILE)

    assert puzzle.pctool("statement").exit_code == 0

    assert not re.search("<script|<i>|javascript|spoiler", page(puzzle))
    assert html.unescape(page(puzzle)).count(HOSTILE) == 2
    assert HOSTILE in printed(puzzle) and r"<i>#x</i> $ \y" in printed(puzzle)
    assert r"\textbackslash input\{x\}" in as_latex(loaded(puzzle).sections)


@pytest.mark.parametrize(
    "source",
    [
        r"$\input{x}$",
        r"$\text{^^5cinput{x}}$",
        r"$\label{\input x} y$",
        "```\n\\end{verbatim}\\input{x}\n```",
    ],
)
def test_latex_runs_no_command_of_the_setter_s(puzzle, source):
    puzzle.write("statement.md", source)

    latex = as_latex(loaded(puzzle).sections)

    outside = re.sub(r"\\begin\{verbatim\}.*?\\end\{verbatim\}", "", latex, flags=re.DOTALL)
    assert "\\input" not in outside and "^^" not in outside


def test_a_formula_that_is_not_understood_is_told_with_its_line(puzzle):
    puzzle.write("statement.md", "Fine $x^{{n}}$.\n\nNot $\\nosuch{x}$.")

    finding = puzzle.pctool("statement", "--json").finding("statement-formula")

    assert finding["line"] == 3
    assert r"$\nosuch{x}$" in printed(puzzle)


def test_braces_hold_a_constant_and_nothing_else(puzzle):
    puzzle.write("statement.md", "{{ ''.__class__ }}")
    assert puzzle.pctool("statement", "--json").finding("statement-braces")
    assert "<class" not in html.unescape(page(puzzle))

    puzzle.write("statement.md", "One.\n\n{{ MAX_M }}")
    result = puzzle.pctool("statement", "--json")

    assert result.exit_code == 2
    assert result.finding("unknown-constant")["line"] == 3
    assert "MAX_N" in result.finding("unknown-constant")["remedy"]


def test_an_image_is_inside_the_page_and_a_png_for_latex(puzzle):
    puzzle.write("my pictures/tree.svg", PICTURE)
    puzzle.write("statement.md", "![A tree](my%20pictures/tree.svg){width=40%}")

    assert puzzle.pctool("statement").exit_code == 0

    assert re.findall(r'(?:src|href)="([^,]*)', page(puzzle)) == ["data:image/svg+xml;base64"]
    [(name, data)] = latex_images(loaded(puzzle)).items()
    assert data.startswith(b"\x89PNG")
    assert f"[width=0.4\\textwidth]{{{name}}}" in as_latex(loaded(puzzle).sections)


@pytest.mark.parametrize(
    "name", ["../outside.svg", "link.svg", "{outside}", "https://a.test/x.png"]
)
def test_an_image_outside_the_problem_is_refused(puzzle, folder, name):
    outside = folder.write("outside.svg", PICTURE)
    (puzzle.path / "link.svg").symlink_to(outside)
    puzzle.write("statement.md", f"![]({name.format(outside=outside)})")

    result = puzzle.pctool("statement", "--json")

    assert (result.exit_code, result.codes) == (2, ["outside-image"])


def test_a_damaged_image_is_an_error_and_no_traceback(puzzle):
    puzzle.write("tree.png", b"not a picture")
    puzzle.write("statement.md", "![](tree.png)")

    assert puzzle.pctool("statement", "--json").codes == ["statement-unprintable"]


def test_a_translation_has_its_own_files_and_words(puzzle):
    puzzle.write("statement.ru.md", "# Ёж\n\nÇa ira, Ελλάδα.\n\n## Входные данные\n\n42")

    result = puzzle.pctool("statement", "--json")

    assert result.json["findings"] == []
    assert 'lang="ru"' in page(puzzle, "puzzle.ru")
    for text in ("Ёж", "Ça ira, Ελλάδα.", "Ограничения", "Примеры"):
        assert text in printed(puzzle, "puzzle.ru")


def test_a_character_with_no_font_is_an_error(puzzle):
    puzzle.write("statement.md", "Rare: \U00031300")

    result = puzzle.pctool("statement", "--json")

    assert "U+31300" in result.finding("missing-font")["message"]
    assert (result.exit_code, result.finding("missing-font")["line"]) == (2, 1)


def test_an_interaction_is_shown_and_the_interactor_s_input_is_not(puzzle):
    puzzle.write("problem.yaml", "name: Puzzle\ninteractor: {program: ask.py, protocol: icpc}")
    puzzle.write("ask.py", "exit(42)")
    assert puzzle.pctool("statement", "--json").finding("sample-not-shown")

    puzzle.write("tests/sample/1.interaction", "> ? 7\n< higher")
    puzzle.pctool("statement")

    assert "? 7 higher" in printed(puzzle) and "21" not in printed(puzzle)
    assert "Input" not in headings(puzzle)


def test_the_booklet_has_the_accepted_problems_and_the_same_bytes_each_time(folder, puzzle):
    puzzle.pctool("statement")
    folder.write("contest.yaml", "name: Spring Cup")
    folder.write("problems/1-first/problem.yaml", "name: First")
    folder.write(
        "problems/1-first/statement.pdf", (puzzle.path / "build/statements/puzzle.pdf").read_bytes()
    )
    folder.write("problems/2-unfinished/problem.yaml", "name: Unfinished\nstatus: draft")
    folder.write("problems/3-third/problem.yaml", "name: Third\ngroups: [{name: all, points: 100}]")

    for out in ("one", "two"):
        assert folder.pctool("statement", "--out", out).exit_code == 0

    booklet = (folder.path / "one/contest-booklet.pdf").read_bytes()
    assert booklet == (folder.path / "two/contest-booklet.pdf").read_bytes()
    cover, first, third = pypdf.PdfReader(io.BytesIO(booklet)).pages
    assert re.findall("Spring|First|Unfinished|Third", cover.extract_text()) == [
        "Spring",
        "First",
        "Third",
    ]
    assert len(first.images) == 1
    assert "No further constraints" in third.extract_text()


@pytest.mark.slow
def test_chromium_lays_out_the_formulas_and_the_image_within_a_phone_s_width(puzzle, tmp_path):
    puzzle.write("tree.svg", PICTURE)
    puzzle.write("statement.md", f"$\\frac{{a}}{{b}}$ ![](tree.svg) {HOSTILE}")
    puzzle.write("tests/sample/1.ans", "7" * 500)
    puzzle.pctool("statement")
    # The page itself allows no script, so a second page measures it.
    probe = puzzle.write(
        "build/statements/probe.html",
        """
        <iframe src="puzzle.html" width="360" onload="
          const page = this.contentDocument;
          const box = (tag) => page.querySelector(tag).getBoundingClientRect();
          document.title = [box('mfrac > :first-child').bottom <= box('mfrac > :last-child').top,
            page.images[0].naturalWidth, page.scripts.length,
            page.documentElement.scrollWidth <= 360]
        "></iframe>
        """,
    )
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update", "--dump-dom"]
    flags += ["--allow-file-access-from-files"] + ["--no-sandbox"] * (os.geteuid() == 0)
    command = [
        on_path("chromium"),
        *flags,
        f"--user-data-dir={tmp_path / 'profile'}",
        probe.as_uri(),
    ]

    shown = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout

    assert "<title>true,40,0,true</title>" in shown
