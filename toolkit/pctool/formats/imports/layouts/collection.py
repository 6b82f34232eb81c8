"""A contest: a folder of packages, each a folder or a zip, and perhaps a list of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, Severity, finding_from
from pctool.base.text import read_text
from pctool.contest.config.yaml_file import parse_yaml
from pctool.contest.folders import natural_key
from pctool.formats.imports.layouts.polygon.package import load_xml
from pctool.formats.imports.leftovers import leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout, slug_from
from pctool.formats.imports.programs import build_with
from pctool.formats.imports.recognition import recognise
from pctool.formats.imports.source import Source, entries, is_zip
from pctool.formats.imports.values import items, mapping, number, text, words, yaml_values

Listing = Mapping[str, Mapping[str, object]]  # what the contest says of each problem, in order

_CONTEST_FILES = ("contest.yaml", "problems.yaml", "problemset.yaml", "contest.xml")
_SAFE_FLAG = re.compile(r"-std=(c|gnu)(\+\+)?[0-9][0-9a-z]|-[DU]\w+(=\w+)?", re.ASCII)
_READ_KEYS = (
    "name",
    "formal_name",
    "title",
    "start_time",
    "start-time",
    "duration",
    "tasks",
    "description",
)


def collection_of(packages: Sequence[Layout], zipped: Sequence[Layout]) -> Layout:
    """Its folders are in one of the layouts `packages`; its zips may also be in `zipped`."""

    def members(folder: Path) -> list[Path]:
        return [
            path
            for path in (*entries(folder), *entries(folder / "problems"))
            if is_zip(path) or (path.is_dir() and any(each.recognises(path) for each in packages))
        ]

    def recognises(folder: Path) -> bool:
        found = members(folder)
        if any(map(Path.is_dir, found)):
            return True
        # Zips beside loose tests are more likely a backup than a contest.
        return bool(found) and not any(each.recognises(folder) for each in zipped)

    def read(source: Source) -> Imported:
        found = members(source.path)
        problems = _problems(source, found, [*packages, *zipped])
        if len(found) == 1 and not any((source.path / name).exists() for name in _CONTEST_FILES):
            return Imported(problems)
        return Imported(problems, _contest(source))

    return Layout("contest", "a folder or a zip for each problem", recognises, read)


def _contest(source: Source) -> dict[str, object]:
    values = yaml_values(source, source.path / "contest.yaml")
    names = [text(values.get(key)) for key in ("name", "formal_name", "title")]
    if "tasks" in values:  # To CMS, the name is an id.
        names.insert(0, text(values.get("description")))
    if source.holds(xml := source.path / "contest.xml"):
        titles = load_xml(xml).findall("names/name")
        names += [
            t.get("value") for t in sorted(titles, key=lambda t: t.get("language") != "english")
        ]
    return {
        "name": next(filter(None, names), source.name),
        "start": text(values.get("start_time") or values.get("start-time")),
        "duration": text(values.get("duration")),
    }


def _listing(source: Source) -> Listing:
    rows: list[Mapping[str, object]] = []
    for path in filter(source.holds, (source.path / name for name in _CONTEST_FILES)):
        if path.suffix == ".xml":
            problems = load_xml(path).findall("problems/problem")
            rows += [
                {"id": each.get("url", "").rstrip("/").split("/")[-1], "label": each.get("index")}
                for each in problems
            ]
            continue
        # The reader wants a mapping, and problems.yaml is a list.
        content = re.sub(r"(?m)^---.*", "", read_text(path))
        is_list = re.match(r"(?:\s|#.*)*+[-\[]", content)
        values = parse_yaml(
            "problems:\n " + content.replace("\n", "\n ") if is_list else content, path
        )
        rows += map(mapping, items(values.values.get("problems")))
        rows += ({"id": task} for task in items(values.values.get("tasks")))
    if all(row.get("label") is not None for row in rows):
        rows.sort(key=lambda row: _label_key(str(row["label"])))
    return {slug_from(str(row.get("id") or row.get("short-name"))): row for row in rows}


def _label_key(label: str) -> tuple[int, list[str | int]]:
    """C1 comes before D, and Z before AA."""
    parts = natural_key(label.upper())
    return len(str(parts[0])), parts


def _problems(
    source: Source, members: Sequence[Path], layouts: Sequence[Layout]
) -> Iterator[ImportedProblem | Finding]:
    listing = _listing(source)
    places = {slug: place for place, slug in enumerate(listing)}
    slugs = {path: slug_from(path.stem if is_zip(path) else path.name) for path in members}
    for path in sorted(members, key=lambda path: places.get(slugs[path], len(places))):
        try:
            yield from _member(source, path, layouts, listing.get(slugs[path], {}))
        except UserError as error:
            if error.code == "unsafe-source":
                raise
            finding = finding_from(error, slugs[path])
            yield replace(finding, message=f"the problem is left out: {finding.message}")
    for slug in listing:
        if slug not in slugs.values():
            yield _remark(
                source.path, "problem-left-out", f"the listed problem {slug} is not there"
            )
    values = yaml_values(source, source.path / "contest.yaml")
    if unread := [key for key, value in values.items() if value and key not in _READ_KEYS]:
        message = f"pctool has no key for the contest's {', '.join(unread)}"
        yield _remark(source.path / "contest.yaml", "setting-left-out", message)
    yield from leftovers(source.path, {*members, *(source.path / name for name in _CONTEST_FILES)})


def _member(
    source: Source, path: Path, layouts: Sequence[Layout], listed: Mapping[str, object]
) -> Iterator[ImportedProblem | Finding]:
    try:
        layout, inner = recognise(source.inner(path), layouts)
    except UserError as error:
        if error.code != "unknown-layout":
            raise
        yield _remark(path, "file-left-out", "it holds no problem, and was not carried over")
        return
    for problem in layout.read(inner).problems:
        if isinstance(problem, ImportedProblem):
            settings, seconds = (
                problem.settings,
                listed.get("time_limit") or listed.get("timelimit"),
            )
            if layout.name == "icpc":
                _take_flags(source, problem)
            settings["name"] = settings.get("name") or text(listed.get("name"))
            problem.label = text(listed.get("label")) or problem.label
            if seconds and not settings.get("time_limit"):
                settings["time_limit"] = number(seconds, "the time limit", source.path)
        yield problem


def _take_flags(source: Source, problem: ImportedProblem) -> None:
    """From BAPCtools' languages.yaml. A stranger's command is never taken whole."""
    for name in ("c", "cpp"):
        language = mapping(yaml_values(source, source.path / "languages.yaml").get(name))
        if command := words(language.get("compile")):
            build_with(problem, name, list(filter(_SAFE_FLAG.fullmatch, command)))


def _remark(path: Path, code: str, message: str) -> Finding:
    remedy = "add by hand what you need"
    return Finding(code, message, remedy, Severity.WARNING, location=Location(path))
