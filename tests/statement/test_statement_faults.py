"""Statements that once said something else than what was typed, or more."""

import re

import pytest

from pctool.base.errors import UserError
from pctool.rendering.statement import limits, pandoc
from pctool.rendering.statement.latex import as_latex, latex_images
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import statement_files
from support.statement_outputs import compiled_latex, html_text, loaded, pdf_text, sources

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="9"/></svg>'


def typed(problem, text):
    problem.write("statement.md", text)
    return loaded(problem)


def refusal(problem, text):
    with pytest.raises(UserError) as caught:
        as_latex(typed(problem, text).sections)
    return caught.value.code, caught.value.location.line


def test_an_ampersand_is_printed(case):
    assert pdf_text(loaded(case("bitwise-and-vanishes"))).count("&") == 2


def test_bars_in_a_cell_s_formula_stay_in_it(case):
    statement = loaded(case("bar-in-table"))

    assert "|s|≤5" in html_text(statement)
    assert r"1 & $|s| \le 5$ \\" in as_latex(statement.sections)
    assert re.search(r"\| 1 +\| \$\\vert s\\vert +\\le 5\$ +\|", as_markdown(statement))


def test_brackets_hold_maths(case):
    markdown = as_markdown(loaded(case("bracket-maths")))

    assert r"Print $$S = \sum_{i} a_i$$ where $a_i \le 9$." in markdown


def test_a_display_may_have_several_lines_and_a_title_a_formula(problem):
    statement = typed(problem, "# Is $a \\le b$?\n\n$$\nx = 1 \\\\\n\ny = 2\n$$")

    assert (statement.title, statement.findings) == ("Is a≤b?", ())
    assert r"$$\begin{gathered} x = 1 \\ y = 2 \end{gathered}$$" in as_markdown(statement)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[1]: Knuth", "statement-link"),
        ("[The tool](tool.py)", "statement-link"),
        ("<!-- 1 --> 2 -->", "statement-comment"),
        ("a\x0cb", "statement-character"),
    ],
)
def test_nothing_is_left_out_in_silence(problem, text, code):
    [finding] = typed(problem, f"A story.\n\n{text}").findings

    assert (finding.code, finding.location.line) == (code, 3)


def test_a_sample_that_is_cut_is_told(problem):
    problem.write("tests/sample/1.in", "1\n" * 201)
    problem.write("tests/sample/1.ans", "1")

    assert [finding.code for finding in typed(problem, "A story.").findings] == ["sample-cut"]


def test_escaped_brackets_and_money_are_no_maths(problem):
    statement = typed(problem, r"a\[i+1\] in \[1, n\] or \[$x$\] costs $5-$6, or $7")

    assert "a[i+1] in [1, n] or [x] costs $5-$6, or $7" in html_text(statement)


def test_signs_are_escaped_and_the_comment_is_gone(case):
    statement = loaded(case("statement-text"))

    assert r"$\text{50\% off}$, limit $\text{max\_val}$" in as_latex(statement.sections)
    assert r"1<span>\~</span>5" in as_markdown(statement, math_mark="~")
    assert not any(re.search("editorial|on the answer", text) for text in sources(statement))


@pytest.mark.parametrize(
    "text",
    [
        "Shown.\n\n    <!-- SECRET -->",
        "# Title <!-- SECRET -->\n\nShown.",
        "Shown.\n[//]: # (SECRET\nover (two) lines SECRET)",
        "Shown.\n[note]: <> (SECRET)",
        "Shown. <!\u2014 SECRET \u2014>",
        "Shown. $$\nx % SECRET words here\n% SECRET\n+ y$$",
        "A ` tick.\n<!-- SECRET ` -->\nShown.",
        "```\nnever closed\n\n<!-- SECRET -->\nShown.",
        "|a|\n|-|\n<!-- |SECRET| -->\n|Shown.|",
        "Shown. <!-- ![SECRET](missing.png) {{ SECRET }} --!>",
    ],
)
def test_no_comment_is_shown(problem, text):
    outputs = sources(typed(problem, text))

    assert all("Shown." in output and "SECRET" not in output for output in outputs)


def test_a_comment_in_a_remark_or_a_picture_is_not_shown(problem):
    problem.write("input.spec", "n: int(1, 9)  # the count <!-- SECRET -->")
    problem.write("a.svg", f"<!-- SECRET -->{PICTURE}")

    statement = typed(problem, "![](a.svg)")

    assert "the count." in html_text(statement) and "SECRET" not in html_text(statement)
    assert [data.strip() for data in statement.images.values()] == [PICTURE.encode()]


def test_code_shows_a_comment_s_marks(problem):
    text = html_text(typed(problem, "`<!-- a -->` and\n\n```\n<!-- b $|x|$\n```"))

    assert "<!-- a --> and" in text and "<!-- b $|x|$" in text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("<!-- SECRET", "open-comment"),
        ("$$a % b\n= c$$", "statement-formula"),
        ("|1|2|3|", "statement-table"),
        ("A snowman: \u2603", "statement-unprintable"),
        (r"$\cancel{x}$", "statement-unprintable"),
    ],
)
def test_what_cannot_be_shown_is_an_error_with_its_line(problem, text, code):
    assert refusal(problem, f"|a|b|\n|-|-|\n{text}") == (code, 3)


def test_another_alphabet_stays_in_latex_and_its_symbols_are_respelt(problem):
    latex = as_latex(typed(problem, "Выведите \u03b1 \u2264 5").sections)

    assert latex == "Выведите $\\alpha$ $\\le$ 5\n"


def test_a_false_minus_in_literal_output_is_told(case):
    [finding] = loaded(case("unicode-minus")).findings

    assert (finding.code, finding.location.line) == ("statement-lookalike", 5)


@pytest.mark.judges
@pytest.mark.parametrize("name", ["unicode-minus", "statement-text", "bracket-maths"])
def test_pdflatex_compiles_the_case(case, name):
    problem = case(name)

    assert "Constraints" in compiled_latex(as_latex(loaded(problem).sections), problem.path)


@pytest.mark.judges
def test_pdflatex_keeps_long_cells_and_lines_on_the_page(problem):
    text = f"|a|b|\n|-|-|\n|$$\\sum_i$$|{'word ' * 60}end|\n\n```\n{'12 ' * 60}\u2264 last\n```\n\n"
    text += r"\begin{align*} a &= \bm{b} \coloneqq é \\ c &\gt 1° \end{align*}"

    printed = compiled_latex(as_latex(typed(problem, text).sections), problem.path)

    assert (printed.count("word"), printed.count("12")) == (60, 60)


def test_a_wrapped_sample_line_is_marked(case):
    problem = case("wide-sample-wraps")
    problem.write("tests/sample/1.ans", "1")

    text = pdf_text(loaded(problem))

    assert problem.read("tests/sample/1.in") in re.sub(" *↩\n", "", text.replace(" ↩\n", " "))
    assert "marks a line that goes on below" in text


def test_a_huge_bound_is_a_power(case):
    assert r"0 \le a \le 10^{5000}" in as_markdown(loaded(case("huge-bound-statement")))


def test_a_constant_is_shown_exactly(problem):
    problem.write("input.spec", "A = 3 * 10**5000 + 7\nB = 1 / 3\nC = 7**6000\nn: int(1, C)")

    markdown = as_markdown(typed(problem, "${{ A }}$ and {{ B }}"))

    assert r"(3 \cdot 10^{5000} + 7)" in markdown and "and 1/3" in markdown
    assert len(re.sub(r"\D", "", markdown)) > 5000


def test_only_real_language_tags_are_translations(case):
    problem = case("statement-note-ships")
    for tag in ("pt-BR", "zh-Hans", "fil", "en-old", "xx", "bak", "sv-sol"):
        problem.write(f"statement.{tag}.md", "Text")

    statement = loaded(problem)

    assert list(statement_files(statement.problem)) == ["en", "fil", "pt-BR", "zh-Hans"]
    assert [finding.code for finding in statement.findings] == ["not-a-translation"] * 6


def test_a_stale_sample_reaches_no_statement_and_no_booklet(case, folder):
    problem = case("stale-sample-statement")
    folder.write("cup/contest.yaml", "name: Cup")
    folder.write("cup/problems/1-good/problem.yaml", "name: Good")
    problem.path.rename(folder.path / "cup/problems/2-stale")

    result = type(folder)(folder.path / "cup").pctool("statement", "--json")

    assert result.exit_code == 2 and "stale-answer" in result.codes
    assert [path.name for path in folder.path.rglob("*.pdf")] == ["good.pdf"]


@pytest.mark.parametrize(
    "name", ["tests/corner/1.svg", "solutions/idea.svg", "editorial.svg", "statement.sol.pdf"]
)
@pytest.mark.parametrize("linked", [False, True])
def test_a_jury_s_file_is_no_image(problem, name, linked):
    (problem.path / "figure.svg").symlink_to(problem.write(name, PICTURE))

    assert refusal(problem, f"![]({'figure.svg' if linked else name})")[0] == "secret-in-statement"


def test_a_translation_is_no_link_to_the_editorial(problem):
    (problem.path / "statement.sv.md").symlink_to(problem.write("editorial.md", "SECRET"))

    assert refusal(problem, "Text")[0] == "secret-in-statement"


def test_a_picture_pulls_in_no_other_file(problem):
    inner = PICTURE.replace('<circle r="9"/>', '<text y="15">SECRET</text>')
    secret = problem.write("solutions/idea.svg", inner)
    link = f'<image href="{secret}" width="40" height="20"/>'
    problem.write("a.svg", PICTURE.replace('<circle r="9"/>', link))
    problem.write("statement.md", "![](a.svg)")

    assert problem.pctool("statement", "--json").codes == ["statement-unprintable"]


def test_pandoc_is_stopped_at_its_limit(monkeypatch):
    monkeypatch.setitem(limits.CPU_SECONDS, "pandoc", 1)

    with pytest.raises(UserError, match="pandoc needs more than 1 s"):
        pandoc.read(r"\renewcommand{\emph}[1]{\textbf{\emph{#1}}} \emph{x}", "latex")


def test_typst_is_stopped_at_its_limit(problem):
    problem.write("a.svg", PICTURE.replace('"40"', '"40000"').replace('"20"', '"40000"'))

    with pytest.raises(UserError, match="Typst needs more than"):
        latex_images(typed(problem, "![](a.svg)"))
