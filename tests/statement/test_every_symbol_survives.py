"""Each symbol and sample line of a statement is found in each output, and no comment in any."""

import re
import string
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pctool.rendering.statement.latex import as_latex
from pctool.rendering.statement.latex_signs import known_commands
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.reading.tex import as_mathml
from support.folders import Folder
from support.statement_outputs import (
    compiled_latex,
    html_text,
    loaded,
    markdown_text,
    pdf_text,
    plain,
    sources,
    without_tags,
)

MINUS = "\u2212"
# What is typed in a formula, and what it shows.
ATOMS = {
    **{sign: sign for sign in "x7+=<>|/!,;()[]@"},
    **{f"\\{sign}": sign for sign in "&#%$_{}"},
    "&": "&",
    "#": "#",
    "-": MINUS,
    MINUS: MINUS,
    "≤": "≤",
    r"\lt": "<",
    r"\cap": "∩",
    r"\otimes": "⊗",
    r"\mathbin{\&}": "&",
    r"\frac{p,q}{r}": "p,qr",
    r"y_{i;j}": "yi;j",
    r"\text{5% a_b & #c}": "5%a_b&#c",
    r"\texttt{--\^{}\~{}}": "--^~",
}
WORDS = ["1~5", "-1", "a--b", "2*3*4", "'*'", "'\\'", "<b>", "a<<b", "f[i](x)", "a&b", "é", "x²"]
WORDS += [f"{MINUS}1", "≥", "a_i", "...", ",,", "//", "@c", '"q"', "50%", "a^b", "{k}"]
COMMENTS = ["SECRET", "a\n\nSECRET", "$ ` | SECRET", "<!-- a --> SECRET", "\n# SECRET\n```\n"]


@dataclass(frozen=True)
class Piece:
    typed: str
    shown: str
    is_formula: bool = False


def formula(atoms, marks):
    return Piece(marks % " ".join(["z", *atoms, "z"]), "".join(map(ATOMS.get, atoms)), True)


def escaped(text):
    return Piece("w" + re.sub(r"([^\w()\[\]]|_)", r"\\\1", text).replace("[", "&#91;"), text)


signs = st.text(string.punctuation + "a1", min_size=1, max_size=6)
pieces = st.one_of(
    st.builds(
        formula,
        st.lists(st.sampled_from(list(ATOMS)), max_size=4),
        st.sampled_from(["$%s$", "$%s$", r"\(%s\)", r"\(%s <!-- $ SECRET -->\)"]),
    ),
    st.sampled_from(WORDS).map(lambda word: Piece(word, word)),
    signs.map(escaped),
    signs.filter(lambda text: not re.search(r"`|\\\|", text)).map(lambda t: Piece(f"`{t}`", t)),
    st.sampled_from(COMMENTS).map(lambda text: Piece(f"<!-- {text} -->", "")),
)
PLACES = ["Say %s so", "- Say %s so", "> Say %s so", "### Say %s so", "|a|b|\n|-|-|\n|Say %s so|c|"]
blocks = st.tuples(st.sampled_from(PLACES), st.lists(pieces, min_size=2, max_size=5))
statements = st.lists(blocks, min_size=8, max_size=10)
lines = st.text(string.punctuation + "ab12 ", min_size=1, max_size=30).map(lambda line: f"x{line}x")
sample_lines = st.lists(lines | lines.map(lambda line: line * 9), min_size=1, max_size=5)


def squeezed(text):
    return re.sub(r"\s|↩", "", plain(text))


def written(tmp_path_factory, statement, sample=("1",)):
    problem = Folder(tmp_path_factory.mktemp("puzzle"))
    problem.write("problem.yaml", "name: Puzzle")
    typed = (place % " ".join(piece.typed for piece in parts) for place, parts in statement)
    problem.write("statement.md", "\n\n".join(typed))
    problem.write("tests/sample/1.in", "\n".join(sample))
    problem.write("tests/sample/1.ans", "1")
    return problem


def missing(shown, text):
    return Counter(squeezed("".join(shown))) - Counter(squeezed(text))


def check_outputs(tmp_path_factory, statement, sample):
    problem = written(tmp_path_factory, statement, sample)
    result = loaded(problem)
    every = [piece for _, parts in statement for piece in parts]
    page, pdf = html_text(result), pdf_text(result)
    markdowns = [markdown_text(result), markdown_text(result, "~")]

    assert {finding.code for finding in result.findings} <= {"statement-braces"}
    assert not any("SECRET" in text for text in (*sources(result), pdf))
    assert all(squeezed(piece.shown) in squeezed(page) for piece in every)
    assert not missing([*(piece.shown for piece in every), *sample], pdf)
    for text in (page, pdf, *markdowns):
        for words in (*(piece.shown for piece in every if not piece.is_formula), *sample):
            assert squeezed(words) in squeezed(text)
    assert all(line in text for line in sample for text in (page, *markdowns))
    # The Markdown's formulas, read again, show the same.
    problem.write("statement.md", as_markdown(result))
    again = squeezed(html_text(loaded(problem)))
    assert all(squeezed(piece.shown) in again for piece in every if piece.is_formula)


@settings(max_examples=3, phases=[Phase.generate])
@given(statements, sample_lines)
def test_a_few_random_statements(tmp_path_factory, statement, sample):
    check_outputs(tmp_path_factory, statement, sample)


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(statements, sample_lines)
def test_many_random_statements(tmp_path_factory, statement, sample):
    check_outputs(tmp_path_factory, statement, sample)


@pytest.mark.judges
@settings(max_examples=12, phases=[Phase.generate])
@given(statements)
def test_pdflatex_prints_random_statements(tmp_path_factory, statement):
    problem = written(tmp_path_factory, statement)

    printed = compiled_latex(as_latex(loaded(problem).sections), problem.path)

    shown = [piece.shown for _, parts in statement for piece in parts]
    # Only ASCII can be read back from TeX's bitmap fonts.
    assert [sign for sign in missing(shown, printed) if sign.isascii()] == []


@pytest.mark.judges
def test_every_known_command_is_set_by_typst_and_pdflatex(problem):
    uses = [r"\%s{x}{y}", r"\sum\%s_a", r"\%s( x"]
    typed = [use % name for name in known_commands() for use in uses]
    understood = dict(zip(typed, as_mathml([(tex, False) for tex in typed]), strict=True))
    chosen = [
        next((use % name for use in uses["limits" in name :] if understood[use % name]), "x")
        for name in known_commands()
        if name != "left"
    ]
    problem.write("statement.md", "\n\n".join(f"${tex}$" for tex in chosen))
    statement = loaded(problem)

    compiled_latex(as_latex(statement.sections), problem.path)

    # Accents and dotless letters have other characters in a PDF's text.
    forms = (understood.get(tex) for tex in chosen if "math{x}{y}" not in tex)
    shown = [without_tags(form) for form in forms if form and "accent" not in form]
    assert len(shown) > 500
    assert not missing(shown, pdf_text(statement))
