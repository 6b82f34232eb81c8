"""One statement in one language: the setter's sections, and the derived ones in their places."""

import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, Severity
from pctool.base.text import read_bytes, read_text
from pctool.contest.folders import visible_entries
from pctool.contest.problem import Problem
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.derived.sections import derived_sections
from pctool.rendering.statement.pandoc import Node, node
from pctool.rendering.statement.reading.images import refuse_jury_file
from pctool.rendering.statement.reading.place import Typed
from pctool.rendering.statement.reading.tex import shown_signs
from pctool.rendering.statement.samples import CUT, Sample, load_sample
from pctool.rendering.statement.source import Reader
from pctool.rendering.statement.typst.compiler import as_png
from pctool.rendering.statement.vocabulary import (
    ENGLISH,
    LANGUAGE_TAG,
    SECTIONS,
    section_named,
    vocabulary,
)

_FILE = re.compile(rf"statement(?:\.({LANGUAGE_TAG}))?\.(md|pdf)")
_LOOKALIKE = re.compile("[\xa0\xad\u200b\u2010-\u2015\u2018\u2019\u201c\u201d\u2212\uff0d]")
_FALSE_MINUS = re.compile(r"(?<!\w)[\u2010-\u2013\u2212\uff0d]\d")


@dataclass(frozen=True)
class Section:
    kind: str | None  # one of SECTIONS; None for the story and any other heading
    heading: list[Node]  # empty for the story
    blocks: list[Node]
    typed: Typed  # the whole file
    samples: tuple[Sample, ...] = ()


@dataclass(frozen=True)
class Statement:
    problem: Problem
    path: Path
    language: str
    title: str
    sections: tuple[Section, ...]
    images: Mapping[str, bytes]
    findings: tuple[Finding, ...]
    ready_pdf: bytes | None = None  # the setter's own; the only section then shows its pages
    is_editorial: bool = False

    @property
    def words(self) -> dict[str, str]:
        return vocabulary(self.language)

    @property
    def label(self) -> str:
        label = f"{self.words['problem']} {self.problem.label}"
        return f"{label} · {self.words['editorial']}" if self.is_editorial else label

    @property
    def limits(self) -> list[tuple[str, str]]:
        config, words = self.problem.config, self.words
        if config.output_only:
            return [(words["time"], "-"), (words["memory"], "-")]
        others = [
            f"{name.capitalize()}: {config.time_limit * language.time_factor:g} {words['seconds']}"
            for name, language in self.problem.languages.items()
            if language.time_factor != 1
        ]
        time = f"{config.time_limit:g} {words['seconds']}"
        return [
            (words["time"], f"{time} ({', '.join(others)})" if others else time),
            (words["memory"], f"{config.memory_limit} MiB"),
        ]


def statement_files(problem: Problem) -> dict[str, Path]:
    """By language, English first. Markdown goes before a PDF."""
    files: dict[str, Path] = {}
    named = [(path, _FILE.fullmatch(path.name)) for path in visible_entries(problem.path)]
    for suffix in ("md", "pdf"):
        for path, name in named:
            if name is None or name[2] != suffix:
                continue
            other = files.setdefault(name[1] or ENGLISH, path)
            if other != path and other.suffix == path.suffix:
                message = f"it is in English, and so is {other.name}"
                raise UserError(
                    Location(path), message, "name each after its language, or keep one"
                )
    ordered = sorted(files.items(), key=lambda item: (item[0] != ENGLISH, item[0]))
    return dict(ordered) or {ENGLISH: problem.path / "statement.md"}


def load_statements(problem: Problem) -> list[Statement]:
    """At least one: a problem with no statement file has only the derived sections."""
    first, *others = (_load(problem, *entry) for entry in statement_files(problem).items())
    return [replace(first, findings=(*first.findings, *_left_out(problem))), *others]


def _left_out(problem: Problem) -> Iterator[Finding]:
    for path in visible_entries(problem.path):
        tag = re.fullmatch(r"statement\.(.+)\.(md|pdf)", path.name)
        if tag and not _FILE.fullmatch(path.name):
            yield Finding(
                "not-a-translation",
                f"'{tag[1]}' is no language tag, so contestants don't get this file",
                "name a translation like statement.sv.md; give notes another name",
                Severity.WARNING,
                problem.slug,
                location=Location(path),
            )


def _load(problem: Problem, language: str, path: Path) -> Statement:
    if path.resolve().name != path.name:
        refuse_jury_file(problem.path, path, Location(path))
    if path.suffix == ".pdf":
        return _from_pdf(Reader(problem, Typed(path)), language)
    reader = Reader(problem, Typed(path, read_text(path) if path.exists() else ""))
    if not path.exists():
        reader.warn("no-statement", "the problem has no story", "write it in this file")
    title, sections = split_sections(reader.read(), reader.typed)
    for section in _derived(reader, language, {section.kind for section in sections}):
        later = SECTIONS[SECTIONS.index(section.kind) :]
        places = (index for index, other in enumerate(sections) if other.kind in later)
        sections.insert(next(places, len(sections)), section)
    _warn_of_lookalikes(reader, sections)
    name = title or " ".join(problem.config.name.split())
    findings = tuple(dict.fromkeys(reader.findings))
    return Statement(problem, path, language, name, tuple(sections), reader.images, findings)


def split_sections(blocks: list[Node], typed: Typed) -> tuple[str | None, list[Section]]:
    """A first `# Heading` is the title. Deeper headings stay inside their section."""
    title, sections = None, [Section(None, [], [], typed)]
    for position, block in enumerate(blocks):
        if block["t"] != "Header":
            sections[-1].blocks.append(block)
            continue
        level, _, heading = block["c"]
        text = pandoc.plain_text(heading)
        kind = section_named(text)
        if (tag := re.search(r" \{#(\w+)\}$", text)) and tag[1] in SECTIONS:
            kind, heading = tag[1], heading[:-2]
        if position == 0 and level == 1 and kind is None and _is_text(heading):
            title = pandoc.plain_text(pandoc.rewritten(heading, _formula_as_text))
        elif level <= 2 or (kind and not any(section.kind == kind for section in sections)):
            sections.append(Section(kind, heading, [], typed))
        else:
            sections[-1].blocks.append(node("Header", 3, pandoc.NO_ATTRIBUTES, heading))
    return title, [section for section in sections if section.heading or section.blocks]


def _derived(reader: Reader, language: str, written: set[str | None]) -> list[Section]:
    words = vocabulary(language)
    texts = {k: v for k, v in derived_sections(reader.problem, words).items() if k not in written}
    markdown = "\n\n".join(f"## {kind}\n\n{text}" for kind, text in texts.items())
    _, sections = split_sections(_read_derived(reader, markdown), reader.typed)
    for section in sections:
        prose = [item["c"] for item in pandoc.nodes(section.blocks) if item["t"] == "Str"]
        in_english = section.kind != "subtasks" and any(map(str.isalpha, "".join(prose)))
        if in_english and language.partition("-")[0] != ENGLISH:
            heading = f"{words[str(section.kind)]} {{#{section.kind}}}"
            remedy = f"translate it under the heading `## {heading}`"
            reader.warn("untranslated", f"the derived {section.kind} section is in English", remedy)
    if "samples" not in written and (samples := _samples(reader)):
        sections.append(Section("samples", [], [], reader.typed, samples))
    return [replace(s, heading=pandoc.words(words[str(s.kind)])) for s in sections]


def _read_derived(reader: Reader, markdown: str) -> list[Node]:
    """What is wrong in it comes from a remark in the spec or problem.yaml, so it has no line."""
    derived, whole = Reader(reader.problem, Typed(reader.path, markdown)), reader.problem.path
    try:
        blocks = derived.read()
    except UserError as error:
        message = f"in a remark that the statement shows, {error.message}"
        raise UserError(Location(whole), message, error.remedy, error.code) from None
    formulas = (finding for finding in derived.findings if finding.code == "statement-formula")
    reader.findings += [replace(finding, location=Location(whole)) for finding in formulas]
    return blocks


def _warn_of_lookalikes(reader: Reader, sections: list[Section]) -> None:
    """Contestants copy literal output, and their compilers and the checker want ASCII."""
    for section in sections:
        for item in pandoc.nodes(section.blocks):
            if item["t"] in ("Code", "CodeBlock"):
                found = _LOOKALIKE.search(item["c"][1])
            elif item["t"] == "Str" and section.kind in ("output", "interaction"):
                found = _FALSE_MINUS.search(item["c"])
            else:
                continue
            if found:
                name = f"U+{ord(found[0][0]):04X} {unicodedata.name(found[0][0]).lower()}"
                message = f"{name} only looks like ASCII, so a program that copies it is wrong"
                remedy = "type the ASCII character, such as - for a minus"
                reader.warn("statement-lookalike", message, remedy, found.string)


def _formula_as_text(item: Node) -> list[Node] | None:
    """A title is plain text. A formula that is more than a row of signs stays as it was typed."""
    if item["t"] != "Math":
        return None
    is_row = not re.search("<m(?!ath|row|[ino]\\b|text|space)", item["mathml"])
    return [node("Str", shown_signs(item["mathml"]) if is_row else item["typed"])]


def _is_text(inlines: list[Node]) -> bool:
    return not any(item["t"] == "Image" for item in pandoc.nodes(inlines))


def _samples(reader: Reader) -> tuple[Sample, ...]:
    samples = []
    for test in reader.problem.tests():
        if test.kind != "sample":
            continue
        if sample := load_sample(reader.problem, test):
            samples.append(sample)
            if sample.input.endswith(CUT) or sample.output.endswith(CUT):
                remedy = "shorten it, or say that contestants should download it"
                reader.warn("sample-cut", f"{test.name} is too long to show whole", remedy)
        elif reader.problem.has_interaction:
            remedy = f"type one in {test.interaction_path.name}, each line starting with < or >"
            reader.warn("sample-not-shown", f"{test.name} has no interaction to show", remedy)
        else:
            remedy = f"type it in {test.ans_path.name}, or run `pctool compare`"
            reader.warn("sample-not-shown", f"{test.name} has no answer to show", remedy)
    return tuple(samples)


def _from_pdf(reader: Reader, language: str) -> Statement:
    import pypdf

    data, location, problem = read_bytes(reader.path), Location(reader.path), reader.problem
    try:
        count = len(pypdf.PdfReader(io.BytesIO(data)).pages)
    except pypdf.errors.PyPdfError as error:
        raise UserError(location, f"it is not a readable PDF: {error}", "replace it") from None
    names = [reader.add_image(as_png(data, ".pdf", location, n + 1), ".png") for n in range(count)]
    width = ["", [], [["width", "100%"]]]
    pictures = [node("Para", [node("Image", width, [], [name, ""])]) for name in names]
    pages = Section(None, [], pictures, reader.typed)
    title = " ".join(problem.config.name.split())
    return Statement(problem, reader.path, language, title, (pages,), reader.images, (), data)
