"""A statement in LaTeX, Markdown or PDF as pctool's statement file, with its images."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from pctool.base.errors import PctoolError
from pctool.execution.languages.sources import clean_source
from pctool.formats.imports.limits import MAX_STATEMENT_BYTES, parsing, read_at_most, too_large
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import Source
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.reading.images import IMAGE_TYPES
from pctool.rendering.statement.vocabulary import in_language, vocabulary

LATEX, MARKDOWN = "latex+raw_tex", f"{pandoc.MARKDOWN}+footnotes"

_MAX_FAILURES = 3  # in one problem, as each may take pandoc's whole time
_IMAGE_SUFFIXES = (*IMAGE_TYPES, ".jpeg", ".pdf")
# A statement may not show a file with such a name, but the package's statement does show it.
_JURY_NAME = re.compile("editorial|solution|tutorial|statement", re.IGNORECASE)
_MACROS = r"""
\newcommand{\problemname}[1]{}
\newcommand{\illustration}[3]{

\includegraphics[width=#1\textwidth]{#2}

#3

}
"""
# Of beamer's slides, on which BAPCtools' editorials are written.
_SLIDE_MACROS = r"""
\newcommand{\pause}{}
\newcommand{\solvestats}{}
\newcommand{\problemtitle}{}
\newcommand{\only}[1]{#1}
\newenvironment{block}[1]{

\textbf{#1}

}{}
"""
_OVERLAY = re.compile(r"(\\(?:item|only|begin\{\w+\}))\[?<[-+.,()\d ]+>\]?")
_SLIDE = re.compile(r"\\(begin|end)\{frame\}(\[[^]]*\])?|\\frametitle\{\\problemtitle\}")
_SECTION_ENVIRONMENT = re.compile(r"\\(begin|end)\{(Input|Output|Interaction)\}")
_WRAPPED_FIGURE = re.compile(r"\\begin\{wrapfigure\}(?:\[\w*\])?\{\w*\}(?:\[[^]]*\])?\{[^}]*\}")
_INPUT = re.compile(r"(?<!\\)%.*|\\(?:input|include)\s*\{([^}\0]*)\}")  # or a comment
# The branch for the web is the one that needs no TeX.
_WEB_BRANCH = re.compile(r"\\ifplastex\b(.*?)(?:\\else\b.*?)?\\fi\b", re.DOTALL)
_ONLY_LAYOUT = re.compile(
    r"\\((re)?newcommand|providecommand|def|(re)?newenvironment|noindent|centering|label|par"
    r"|(small|med|big)skip|[hv](space|fill)|(new|clear)page|pagebreak|nextsample|remainingsamples"
    r"|small|footnotesize|large|normalsize|setlength|medbreak|relax|[be]group)(?![a-zA-Z])"
)


def read_leniently(path: Path) -> str:
    """Old statements are often in Latin-1."""
    data = clean_source(read_at_most(path, MAX_STATEMENT_BYTES))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def plain(latex: str | None) -> str | None:
    """A name that may hold LaTeX's accents and escapes."""
    if not latex or "\\" not in latex:
        return latex
    try:
        return pandoc.plain_text(pandoc.read(latex, "latex")) or None
    except PctoolError:
        return latex


def leave_out_statement(problem: ImportedProblem, path: Path, error: Exception | str) -> None:
    message = f"this statement could not be converted: {' '.join(str(error).split())[:300]}"
    problem.warn("statement-left-out", message, "write it in Markdown", path)


def statement_name(language: str, suffix: str) -> str:
    return in_language("statement", language) + suffix


def add_editorial(
    problem: ImportedProblem,
    source: Source,
    path: Path,
    language: str,
    markup: str,
    prepare: Callable[[str], str],
) -> bool:
    """Whether it could be converted."""
    try:
        text = prepare(read_leniently(path))
    except PctoolError as error:
        leave_out_statement(problem, path, error)
        return False
    if markup == LATEX:
        text = _SLIDE_MACROS + _SLIDE.sub("\n\n", _OVERLAY.sub(r"\1", text))
    return Converter(problem, source, path, language, stem="editorial").add(text, markup, None)


def heading(section: str, language: str) -> str:
    return f"\n\n\\section*{{{vocabulary(language)[section]}}}\n\n"


@dataclass
class Converter:
    problem: ImportedProblem
    source: Source
    path: Path  # of the statement; its images lie beside it
    language: str
    lost: list[str] = field(default_factory=list)
    included_bytes: int = 0
    stem: str = "statement"  # of the file to write

    def add(self, text: str, markup: str, title: str | None) -> bool:
        """Whether it could be converted."""
        if sum(f.code == "statement-left-out" for f in self.problem.findings) >= _MAX_FAILURES:
            leave_out_statement(self.problem, self.path, "too many of the others failed")
            return False
        try:
            with parsing(self.path):
                text = self._prepared(text) if markup == LATEX else text
            blocks = pandoc.read(text, markup)
            blocks = pandoc.rewritten(blocks, self._simplified)
            if title and title != self.problem.settings.get("name"):
                blocks.insert(0, node("Header", 1, NO_ATTRIBUTES, pandoc.words(title)))
            markdown = pandoc.write(blocks, f"{pandoc.MARKDOWN}-raw_html")
        except (PctoolError, RecursionError) as error:
            leave_out_statement(self.problem, self.path, error)
            return False
        name = f"{in_language(self.stem, self.language)}.md"
        if markdown.strip() or self.stem == "statement":
            self.problem.files[name] = markdown.encode()
        self.problem.handled.add(self.path)
        if lost := dict.fromkeys(self.lost + ["a table"] * ("[TABLE]" in markdown)):
            message = f"these parts did not convert to Markdown: {', '.join(lost)}"
            self.problem.warn("statement-incomplete", message, f"add them to {name}", self.path)
        return True

    def _prepared(self, latex: str) -> str:
        def as_heading(match: re.Match[str]) -> str:
            return heading(match[2].lower(), self.language) if match[1] == "begin" else "\n\n"

        latex = _INPUT.sub(self._included, latex)
        latex = _WEB_BRANCH.sub(r"\1", _SECTION_ENVIRONMENT.sub(as_heading, latex))
        latex = _WRAPPED_FIGURE.sub(r"\\begin{figure}", latex)
        return _MACROS + latex.replace(r"\end{wrapfigure}", r"\end{figure}")

    def _included(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        for path in (self.path.parent / f"{match[1]}{suffix}" for suffix in (".tex", "")):
            if self.source.holds(path):
                self.problem.handled.add(path)
                self.included_bytes += path.stat().st_size
                if self.included_bytes > MAX_STATEMENT_BYTES:
                    raise too_large(self.path, MAX_STATEMENT_BYTES)
                return read_leniently(path)
        self.lost.append(f"the file {match[1][:80]}")
        return ""

    def _simplified(self, item: Node) -> list[Node] | None:
        """Leaves only what pctool's Markdown has."""
        content = item.get("c", [])
        match item["t"]:
            case "RawInline" | "RawBlock":
                if not _ONLY_LAYOUT.match(content[1]) and not content[1].startswith("<!--"):
                    command = re.match(r"\\begin\{[^}]*\}|\\?[^\s{\[]{1,30}|", content[1])
                    self.lost.append(command[0] if command else "")
                return []
            case "Header":
                return [node("Header", max(2, content[0]), NO_ATTRIBUTES, content[2])]
            case "Div" | "Span":
                return list(content[1])
            case "Figure":
                return [*content[2], *content[1][1]] if content[1][1] else list(content[2])
            case "Plain":
                return (
                    [node("Para", content)] if pandoc.is_lone_image(node("Para", content)) else None
                )
            case "Note":
                return [{"t": "Space"}, *pandoc.words(f"({pandoc.plain_text(content)})")]
            case "Image":
                return self._image(item)
        return None

    def _image(self, image: Node) -> list[Node]:
        name = unquote(image["c"][2][0]).replace("\0", "")
        paths = (self.path.parent / f"{name}{suffix}" for suffix in ("", *_IMAGE_SUFFIXES))
        usable = (p for p in paths if p.suffix.lower() in _IMAGE_SUFFIXES and self.source.holds(p))
        if (path := next(usable, None)) is None:
            self.lost.append(f"the image {name[:80]}")
            return []
        copies = (copy for copy, original in self.problem.files.items() if original == path)
        stem = f"figure-{path.stem}" if _JURY_NAME.match(path.stem) else path.stem
        if self.stem == "editorial":  # No statement may show a file with such a name.
            stem = f"editorial-{path.stem.removeprefix('editorial-')}"
        copy = next(copies, None) or self.problem.free_path("images/", stem, path.suffix)
        self.problem.files[copy] = path
        shown = [node("Image", NO_ATTRIBUTES, image["c"][1], [copy, ""])]
        width = re.match(r"(\d*\.?\d+)(%|\\(?:text|line)width)", pandoc.image_width(image) or "")
        if width and 1 <= (share := round(float(width[1]) * (1 if width[2] == "%" else 100))) < 100:
            shown.append(node("Str", f"{{width={share}%}}"))
        return shown
