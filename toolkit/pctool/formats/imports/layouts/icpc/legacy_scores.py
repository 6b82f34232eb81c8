"""The legacy format's tree of graders, as a flat list of groups with the same scores.

A folder that is rejected has no score, unless a folder above accepts it all the same. Only then
does it matter how far `on_reject: break` let the judging get.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.formats.imports.groups import ListedGroup
from pctool.formats.imports.layouts.icpc.data import Case, Data, Folder
from pctool.formats.imports.layouts.icpc.package import Package
from pctool.formats.imports.values import mapping, number, words

_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_OLD_POLICIES = {"first_error": "break", "grade": "continue"}


class ScoresDiffer(Exception):
    """With the folder, and what it does that pctool's groups cannot."""


@dataclass(frozen=True)
class _Part:
    groups: list[ListedGroup]  # their scores add up to the folder's
    gate: list[ListedGroup] | None  # it is accepted when these are passed; None if that is untrue


@dataclass(frozen=True)
class _Grader:
    package: Package
    folder: Folder

    def setting(self, key: str, default: object) -> object:
        """problem.yaml once held some of these, and then overrules the folders."""
        old = mapping(self.package.config.get("grading")).get(key)
        return self.folder.settings.get(key, default) if old is None else old

    @property
    def flags(self) -> list[str]:
        return words(self.folder.settings.get("grader_flags"))

    @property
    def mode(self) -> str:
        return next((flag for flag in reversed(self.flags) if flag in _MODES), "sum")

    @property
    def always_accepts(self) -> bool:
        """Of two modes, the last one counts."""
        return [flag for flag in self.flags if flag in _VERDICT_MODES][-1:] == ["always_accept"]

    @property
    def forgives(self) -> bool:
        return self.always_accepts or "accept_if_any_accepted" in self.flags

    @property
    def breaks(self) -> bool:
        """problem.yaml overrules the folders only with the two old names."""
        old = mapping(self.package.config.get("grading")).get("on_reject")
        own = self.folder.settings.get("on_reject", "break")
        return _OLD_POLICIES.get(str(old), own) == "break"

    @property
    def reads_scores(self) -> bool:
        """Whether the checker writes each test's score."""
        return "score" in self.package.kinds

    def differs(self, how: str) -> ScoresDiffer:
        return ScoresDiffer(self.folder.path, how)

    def test_points(self) -> float:
        path = self.folder.path
        if not self.reads_scores:
            return number(self.setting("accept_score", 1), "accept_score", path)
        limits = words(self.setting("range", ""))[1:]
        if (
            limits
            and "inf" not in limits[0]
            and ("range" in self.folder.own or not self._says_score)
        ):
            most = number(limits[0], "the range", path)
            return most / len(self.folder.items) if self.mode == "sum" else most
        if not self._says_score:
            raise self.differs("has no highest score")
        return number(self.setting("accept_score", 1), "accept_score", path)

    @property
    def _says_score(self) -> bool:
        return self.setting("accept_score", None) is not None


def legacy_groups(package: Package, data: Data) -> list[ListedGroup]:
    if mapping(package.config.get("grading")).get("objective") == "min":
        raise ScoresDiffer(package.path, "takes the lowest score for the best")
    _report_custom_graders(package, data.root)
    root, samples = _Grader(package, data.root), _Grader(package, data.sample)
    if data.sample.items and "ignore_sample" not in root.flags:
        is_meant = samples.setting("accept_score", None) is not None or root.mode != "sum"
        if is_meant and "score" not in package.kinds:
            groups = _flattened(root, False).groups
            if package.problem.settings.get("scoring") == "min" and samples.test_points():
                raise root.differs("adds the samples' score to the least of several")
            return groups
        package.problem.warn(
            "setting-left-out",
            "samples score nothing here; without `ignore_sample` the format adds their points",
            "add a group with `tests: [sample/*]` if they should",
        )
    _refuse_reject_score(root)
    groups = _flattened(_Grader(package, data.secret), root.forgives).groups
    if not root.breaks or not data.sample.items or samples.always_accepts:
        return groups
    if "accept_if_any_accepted" in samples.flags and len(data.sample.items) > 1:
        raise samples.differs("needs any one of its tests to be passed")
    gate = ListedGroup("sample", 0, data.sample.tests())
    for group in groups:
        if group.depends_on:
            continue
        if group.scoring == "sum":
            group.depends_on = [gate]
        else:
            group.tests = gate.tests + group.tests
    return [gate, *groups]


def _report_custom_graders(package: Package, folder: Folder) -> None:
    """What a program computes can't be read. The default grader's groups are a start."""
    if folder.settings.get("grading") == "custom":
        message = "this folder is scored by a program of its own, and here as by the default grader"
        remedy = "compare `groups` with the program in graders/, and move any cap to the checker"
        package.problem.fail("score-differs", message, remedy, folder.path)
        return
    for inner in folder.folders():
        _report_custom_graders(package, inner)


def _refuse_reject_score(grader: _Grader) -> None:
    if number(grader.setting("reject_score", 0), "reject_score", grader.folder.path):
        raise grader.differs("gives points for a failed test")


def _flattened(grader: _Grader, is_forgiven: bool) -> _Part:
    _refuse_reject_score(grader)
    folder = grader.folder
    is_forgiven |= grader.forgives
    if grader.mode == "max" and len(folder.items) > 1:
        raise grader.differs("takes the highest of its scores")
    if grader.mode == "avg" and grader.breaks and is_forgiven and len(folder.items) > 1:
        raise grader.differs("takes the mean of only the tests that were run")
    part = _of_folders(grader, is_forgiven) if folder.folders() else _of_tests(grader, is_forgiven)
    if grader.always_accepts:
        return replace(part, gate=[])
    if "accept_if_any_accepted" in grader.flags and len(folder.items) > 1:
        return replace(part, gate=None)
    return part


def _of_tests(grader: _Grader, is_forgiven: bool) -> _Part:
    folder, each = grader.folder, grader.test_points()
    name, tests = _name(grader, folder.path), folder.tests()
    for case in folder.cases():
        case.max_score = each
    whole = ListedGroup(name, each * len(tests) if grader.mode == "sum" else each, tests)
    if grader.mode == "min" or len(tests) == 1 or not each:
        whole.scoring = "min" if grader.reads_scores and each else "all"
    elif grader.breaks and is_forgiven:
        return _combined(grader, [_of_test(grader, case) for case in folder.cases()])
    elif grader.reads_scores or not grader.breaks:
        whole.scoring = "sum"
    return _Part([whole], None if grader.reads_scores and each else [whole])


def _of_test(grader: _Grader, case: Case) -> _Part:
    case.max_score = grader.test_points()
    group = ListedGroup(_name(grader, case.input.with_suffix("")), case.max_score, [case.name])
    if grader.reads_scores:
        return _Part([replace(group, scoring="min")], None)
    return _Part([group], [group])


def _of_folders(grader: _Grader, is_forgiven: bool) -> _Part:
    parts = [
        _flattened(replace(grader, folder=item), is_forgiven)
        if isinstance(item, Folder)
        else _of_test(grader, item)
        for item in grader.folder.items
        if isinstance(item, Case) or item.items
    ]
    if grader.mode == "min" and len(parts) > 1:
        return _least(grader, parts, is_forgiven)
    return _combined(grader, parts, is_forgiven)


def _combined(grader: _Grader, parts: Sequence[_Part], is_forgiven: bool = True) -> _Part:
    """The sum or the mean. With `break`, each part depends on the one before."""
    before: list[ListedGroup] | None = []
    for part in parts:
        if before is None and is_forgiven:
            raise grader.differs("stops at a rejection, after a part that can be half passed")
        for group in part.groups:
            group.points /= len(parts) if grader.mode == "avg" else 1
            group.depends_on = group.depends_on or list(before or ())
        if grader.breaks and part.gate != []:
            before = part.gate
    groups = [group for part in parts for group in part.groups]
    if any(part.gate is None for part in parts):
        return _Part(groups, None)
    gate = [group for part in parts for group in part.gate or ()]
    return _Part(groups, before if grader.breaks else gate)


def _least(grader: _Grader, parts: Sequence[_Part], is_forgiven: bool) -> _Part:
    groups = [group for part in parts for group in part.groups]
    points = [group.points for group in groups]
    gate = None if any(part.gate != part.groups for part in parts) else groups
    kinds = {group.scoring for group in groups}
    if len(groups) == len(parts):
        are_alike = kinds == {"min"} and math.isclose(min(points), max(points))
        if kinds == {"all"} or are_alike:
            name, tests = _name(grader, grader.folder.path), grader.folder.tests()
            whole = ListedGroup(name, min(points), tests, groups[0].scoring)
            return _Part([whole], gate and [whole])
        is_top = grader.folder.path == grader.package.path / "data/secret"
        if is_top and all(points) and not (grader.breaks and is_forgiven):
            grader.package.problem.settings["scoring"] = "min"
            return _Part(groups, gate)
    raise grader.differs("takes the least of scores that are themselves sums")


def _name(grader: _Grader, path: Path) -> str:
    parts = path.relative_to(grader.package.path / "data").parts
    return "-".join(parts[1:] if parts[1:] and parts[0] == "secret" else parts) or "all"
