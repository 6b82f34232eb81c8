"""An ICPC package's submissions, with what their folders and submissions.yaml expect."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from pctool.formats.imports.layouts.icpc.data import Data
from pctool.formats.imports.layouts.icpc.package import Package, programs_in
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, parsing
from pctool.formats.imports.solutions import ANY, Rule, add_solution, rule_of
from pctool.formats.imports.source import entries
from pctool.formats.imports.values import items, mapping, number, words

# The format has no MLE or OLE: they are its RTE and WA.
_VERDICTS = {"AC": {"AC"}, "WA": {"WA", "OLE"}, "TLE": {"TLE"}, "RTE": {"RTE", "MLE"}}
_FAILURES = "WA TLE MLE OLE RTE"
_FOLDERS = {
    "accepted": rule_of("AC"),
    "wrong_answer": rule_of("AC WA OLE", "WA OLE"),
    "time_limit_exceeded": rule_of("AC TLE MLE", "TLE"),
    "run_time_error": rule_of("AC RTE MLE", "RTE MLE"),
    "brute_force": rule_of("AC TLE MLE RTE", "TLE MLE RTE"),
    "rejected": rule_of("", _FAILURES),
    "partially_accepted": rule_of("", _FAILURES),
}
_LEGACY_FOLDERS = _FOLDERS | {"time_limit_exceeded": rule_of("AC WA OLE TLE MLE", "TLE")}
_DOMJUDGE_NAMES = {
    "correct": "accepted",
    "timelimit": "time_limit_exceeded",
    "run_error": "run_time_error",
    "no_output": "wrong_answer",
    "output_limit": "wrong_answer",
}
_EXPECTED = re.compile(rb"@EXPECTED_RESULTS@: *([\w, -]+)")
_UNCHECKED_KEYS = ("score", "message", "entrypoint", "language")
_KEYS = ("permitted", "required", "authors", "model_solution", "use_for_time_limit")


def add_submissions(package: Package, data: Data) -> None:
    root = package.path / "submissions"
    listed = root / "submissions.yaml"
    by_glob = {glob: mapping(values) for glob, values in package.yaml(listed).items()}
    for folder in filter(Path.is_dir, entries(root)):
        for path in programs_in(folder):
            rule, label = _usual_rule(package, path)
            with parsing(listed):
                rules = list(_rules(package, data, by_glob, path.relative_to(root), rule))
            if _earns_shares(package, data, rules):
                rules = list(map(_with_shares, rules))
            add_solution(package.problem, package.source, path, rules, label)
    nested = [mapping(inner) for values in by_glob.values() for inner in values.values()]
    used = {key for values in by_glob.values() for key in values if key != "score"}
    used.update(key for values in nested for key in values)  # A group's score is not read.
    if unchecked := [key for key in _UNCHECKED_KEYS if key in used]:
        message = f"what it says under {', '.join(unchecked)} is not read"
        package.problem.warn("setting-left-out", message, "compare it with `pctool test`", listed)


def _usual_rule(package: Package, path: Path) -> tuple[Rule, str]:
    """DOMjudge's comment cannot overrule a folder that names a verdict."""
    folders = _LEGACY_FOLDERS if package.is_legacy else _FOLDERS
    own, comment = _folder_name(path.parent.name), _expected_results(path)
    if own in folders:
        if comment and own not in map(_folder_name, comment):
            message = "its @EXPECTED_RESULTS@ is against its folder, which is followed"
            package.problem.warn("setting-left-out", message, "move it if it is misplaced", path)
        return folders[own], own
    rules = [folders.get(_folder_name(name), rule_of("")) for name in comment] or [rule_of("")]
    permitted = frozenset[str]().union(*(rule.permitted for rule in rules))
    required = frozenset[str]().union(*(rule.required & rule.permitted for rule in rules))
    return Rule(permitted, required, is_folders=True), ", ".join(comment) or own


def _folder_name(name: str) -> str:
    name = name.lower().replace("-", "_")
    return _DOMJUDGE_NAMES.get(name, name)


def _expected_results(path: Path) -> list[str]:
    if not path.is_file():
        return []
    with path.open("rb") as stream:
        comment = _EXPECTED.search(stream.read(MAX_PROGRAM_BYTES))
    return comment[1].decode().replace(",", " ").split() if comment else []


def _rules(
    package: Package,
    data: Data,
    by_glob: Mapping[str, Mapping[str, object]],
    path: Path,
    usual: Rule,
) -> Iterator[Rule]:
    """A folder's bare name replaces that folder's keys, and every other glob adds to them."""
    replacing = by_glob.get(path.parts[0], {})
    yield replace(
        usual,
        permitted=ANY if "permitted" in replacing else usual.permitted,
        required=ANY if "required" in replacing else usual.required,
    )
    for glob, values in by_glob.items():
        if not _matches(glob, path):
            continue
        yield _rule(values)
        if "score" in values and package.problem.settings.get("groups"):
            listed = package.path / "submissions/submissions.yaml"
            ends = [number(end, "score", listed) for end in items(values["score"])] or [
                0,
                _full(data),
            ]
            yield Rule(score=(ends[0], ends[-1]))
            if ends[-1] < _full(data):
                yield rule_of("", _FAILURES)
        for key, inner in values.items():
            if key not in (*_KEYS, *_UNCHECKED_KEYS):
                paths = ((c, c.input.relative_to(package.path / "data")) for c in data.root.cases())
                tests = [case.name for case, path in paths if _matches(key, path.with_suffix(""))]
                yield replace(_rule(mapping(inner)), tests=tests)


def _rule(values: Mapping[str, object]) -> Rule:
    permitted, required = (
        frozenset(own for name in words(values.get(key)) for own in _VERDICTS.get(name, ())) or ANY
        for key in ("permitted", "required")
    )
    return Rule(permitted, required)


def _full(data: Data) -> float:
    full = data.secret.own.get("max_score", 100)
    return full if isinstance(full, int | float) else 0


def _earns_shares(package: Package, data: Data, rules: Sequence[Rule]) -> bool:
    """Whether it must lose points, and may do so by outputs that the judge accepts."""
    settings = package.problem.settings
    has_program = any("program" in mapping(settings.get(key)) for key in ("checker", "interactor"))
    takes_shares = any(mapping(group).get("scoring") for group in items(settings.get("groups")))
    is_partial = any(rule.score and rule.score[1] < _full(data) for rule in rules)
    return has_program and takes_shares and is_partial


def _with_shares(rule: Rule) -> Rule:
    """An output that earns a share is AC in the format, and WA here."""
    permitted, required = (v | {"WA"} if "AC" in v else v for v in (rule.permitted, rule.required))
    return replace(rule, permitted=permitted, required=required)


def _matches(glob: str, path: Path) -> bool:
    """The path itself, or a folder above it."""
    name = PurePosixPath(path)
    return any(_pattern(glob).fullmatch(str(each)) for each in (name, *name.parents[:-1]))


@cache
def _pattern(glob: str) -> re.Pattern[str]:
    """A star stays within one name, and braces hold alternatives."""
    depth, parts = 0, []
    for letter in glob.rstrip("/"):
        opens, closes = letter == "{", letter == "}" and depth > 0
        depth += opens - closes
        special = "(?:" if opens else ")" if closes else "|" if letter == "," and depth else None
        parts.append(special or ("[^/]*" if letter == "*" else re.escape(letter)))
    return re.compile("".join(parts) + ")" * depth)
