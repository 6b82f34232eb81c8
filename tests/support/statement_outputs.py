"""The text that a reader sees in each output of a statement."""

import html
import io
import os
import re
import subprocess
import unicodedata

import pypdf
from markdown_it import MarkdownIt

from pctool.contest.contest import find_contest
from pctool.rendering.statement.html import as_html
from pctool.rendering.statement.latex import as_latex
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import load_statements
from pctool.rendering.statement.pdf import problem_pdf
from support.real_judges import on_path

PREAMBLE = r"""\documentclass{article}\usepackage[T1]{fontenc}\usepackage[utf8]{inputenc}
\usepackage{amsmath,amssymb,graphicx,hyperref}\pagestyle{empty}\hyphenpenalty=10000
"""


def loaded(problem):
    contest = find_contest(problem.path)
    return load_statements(contest.load(contest.folders[0]))[0]


def plain(text):
    """With the letters of formulas as ordinary ones."""
    return unicodedata.normalize("NFKC", text).replace("\u2061", "")


def without_tags(page):
    hidden = r"<head>.*</head>|<annotation.*?</annotation>|<[^>]*>"
    return plain(html.unescape(re.sub(hidden, "", page, flags=re.DOTALL)))


def html_text(statement):
    return without_tags(as_html(statement, None))


def pdf_text(statement):
    pages = pypdf.PdfReader(io.BytesIO(problem_pdf(statement, None))).pages
    return plain("\n".join(page.extract_text() for page in pages))


def markdown_text(statement, math_mark="$"):
    """By another parser than pandoc's. Formulas are read as if they were text."""
    markdown = as_markdown(statement, math_mark=math_mark)
    return without_tags(MarkdownIt("commonmark").enable("table").render(markdown))


def sources(statement):
    """Each text format as it is written, with what a reader doesn't see."""
    return [as_html(statement, None), as_latex(statement.sections), as_markdown(statement)]


def compiled_latex(latex, folder):
    """What pdfLaTeX prints. It must have no complaint, and keep within the page."""
    (folder / "main.tex").write_text(f"{PREAMBLE}\\begin{{document}}\n{latex}\n\\end{{document}}")
    command = [on_path("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    environment = {**os.environ, "TEXMFVAR": str(folder.parent / "tex-fonts")}
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=300)
    log = (folder / "main.log").read_text(errors="replace")
    assert run.returncode == 0 and "Missing character" not in log, log[-1500:]
    assert not re.search(r"Overfull \\hbox \(\d{3,}", log), log[-1500:]
    command = [on_path("pdftotext"), "-raw", "main.pdf", "-"]
    return plain(subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout)
