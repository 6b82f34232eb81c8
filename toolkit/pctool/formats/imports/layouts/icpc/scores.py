"""A scoring problem's groups. The rules here are those of 2025-09 and its draft."""

from pctool.formats.imports.groups import ListedGroup, set_groups
from pctool.formats.imports.layouts.icpc.data import SETTINGS_FILES, Data, Folder, Settings
from pctool.formats.imports.layouts.icpc.legacy_scores import ScoresDiffer, legacy_groups
from pctool.formats.imports.layouts.icpc.package import Package
from pctool.formats.imports.values import mapping, number, words

_LEGACY_KEYS = {"accept_score", "range", "grader_flags", "on_reject"}
_DRAFT_KEYS = {"score": "max_score", "aggregation": "score_aggregation"}


def add_groups(package: Package, data: Data) -> None:
    """It also gives each case its `max_score`."""
    if "scoring" not in package.kinds or not data.secret.items:
        return
    # problemtools scores a package of the draft in the legacy way.
    has_legacy_keys = any(_LEGACY_KEYS & case.settings.keys() for case in data.secret.cases())
    is_legacy = package.is_legacy or (has_legacy_keys and package.version != "2025-09")
    try:
        groups = legacy_groups(package, data) if is_legacy else _groups(package, data)
    except ScoresDiffer as differ:
        path, how = differ.args
        message = f"this folder {how}, which pctool's groups cannot do"
        package.problem.fail("score-differs", message, "set `groups` in problem.yaml", path)
        folders = data.secret.folders()
        groups = [ListedGroup(folder.path.name, 0, folder.tests()) for folder in folders]
    for case in data.sample.cases():
        case.max_score = 0
    set_groups(package.problem, groups)


def _groups(package: Package, data: Data) -> list[ListedGroup]:
    secret, own = data.secret, _settings(data.secret)
    aggregation = str(own.get("score_aggregation", "sum"))
    most = _max_score(secret, own.get("max_score", 100))
    by_name = {"sample": ListedGroup("sample", 0, data.sample.tests())}
    needs = _required(secret, by_name)
    folders = [folder for folder in secret.folders() if _is_group(folder)]
    if folders and len(folders) < len(secret.items):
        raise ScoresDiffer(secret.path, "holds tests beside its groups")
    if not folders or aggregation == "pass-fail":
        return [*by_name.values(), _group(secret, aggregation, most, needs)]
    for folder in folders:
        if _holds_groups(folder):
            raise ScoresDiffer(folder.path, "holds groups of its own")
        own = _settings(folder)
        points = _max_score(folder, own.get("max_score", "unbounded"))
        kind = str(own.get("score_aggregation", "pass-fail"))
        group = _group(folder, kind, points, needs + _required(folder, by_name))
        by_name[f"secret/{folder.path.name}"] = group
    scores = [group.points for group in list(by_name.values())[1:]]
    if aggregation == "min":
        package.problem.settings["scoring"] = "min"
        if not all(scores):
            raise ScoresDiffer(secret.path, "takes the least of its groups, and one is worth 0")
    elif aggregation != "sum":
        raise ScoresDiffer(secret.path, f"is scored by '{aggregation[:40]}'")
    if (min(scores) if aggregation == "min" else sum(scores)) > most:
        raise ScoresDiffer(secret.path, f"holds groups that exceed its max_score of {most}")
    return list(by_name.values())


def _settings(folder: Folder) -> Settings:
    """No key of scoring is inherited. The draft has them under `scoring`."""
    draft = mapping(folder.own.get("scoring")).items()
    return {_DRAFT_KEYS.get(key, key.replace("-", "_")): v for key, v in draft} | dict(folder.own)


def _is_group(folder: Folder) -> bool:
    return any((folder.path / name).is_file() for name in SETTINGS_FILES)


def _holds_groups(folder: Folder) -> bool:
    return any(_is_group(inner) or _holds_groups(inner) for inner in folder.folders())


def _max_score(folder: Folder, value: object) -> float:
    if value == "unbounded":
        raise ScoresDiffer(folder.path, "has no highest score")
    return number(value, "max_score", folder.path)


def _required(folder: Folder, earlier: dict[str, ListedGroup]) -> list[ListedGroup]:
    needs = []
    for name in words(_settings(folder).get("require_pass")):
        if (group := earlier.get(name) or earlier.get(f"secret/{name}")) is None:
            raise ScoresDiffer(folder.path, f"requires '{name[:80]}', which is no earlier group")
        needs.append(group)
    return needs


def _group(folder: Folder, kind: str, points: float, needs: list[ListedGroup]) -> ListedGroup:
    group = ListedGroup(folder.path.name, points, folder.tests(), depends_on=needs)
    if kind not in ("pass-fail", "sum", "min"):
        raise ScoresDiffer(folder.path, f"is scored by '{kind[:40]}'")
    if kind != "pass-fail":
        group.scoring = "sum" if kind == "sum" else "min"
    for case in folder.cases():
        case.max_score = points / len(group.tests) if kind == "sum" else points
    return group
