"""A contest's folder, or a problem that stands alone, and finding either from where one is."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pctool.base.errors import Location, UserError, suggest
from pctool.contest.config.keys import ContestConfig, ProblemConfig
from pctool.contest.config.references import check_references
from pctool.contest.config.schema import check_format, load_model
from pctool.contest.config.yaml_file import YamlFile, load_yaml
from pctool.contest.folders import visible_entries
from pctool.contest.labels import Labelled, labels_of, unique_label
from pctool.contest.problem import Problem
from pctool.contest.root import CACHE_FOLDER, CONTEST_NAME, PROBLEMS_FOLDER, contest_root
from pctool.contest.root import PROBLEM_NAME as PROBLEM_NAME


@dataclass(frozen=True)
class ProblemFolder:
    """A problem that is not loaded yet, so that a broken one stops no other."""

    path: Path
    number: int
    slug: str


@dataclass(frozen=True)
class Contest:
    path: Path  # of a lone problem: its own folder
    config: ContestConfig
    file: YamlFile | None  # None for a lone problem
    folders: tuple[ProblemFolder, ...]

    @property
    def cache_path(self) -> Path:
        return self.path / CACHE_FOLDER

    @property
    def build_path(self) -> Path:
        return self.path / "build"

    def select(self, wanted: str | None, here: Path) -> tuple[ProblemFolder, ...]:
        """The problem with this number, slug or label; else the one that `here` is in; else all."""
        if wanted is not None:
            return (self.folder(wanted),)
        places = (here.resolve(), *here.resolve().parents)
        return tuple(f for f in self.folders if f.path.resolve() in places) or self.folders

    def folder(self, wanted: str) -> ProblemFolder:
        name = Path(wanted).name
        number = int(name) if re.fullmatch(r"[0-9]{1,9}", name) else None
        for folder in self.folders:
            if folder.number == number:
                return folder
        for folder in self.folders:
            if name in (folder.slug, folder.path.name):
                return folder
        labels = labels_of(self._labelled, self.config.labels == "letters")
        labelled = [f for f in self.folders if labels[f.number].upper() == name.upper()]
        if len(labelled) == 1:
            return labelled[0]
        names = [f"{f.number} ({f.slug})" if number is not None else f.slug for f in self.folders]
        remedy = suggest(name, names) if names else "add one with `pctool new SLUG`"
        raise UserError(None, f"there is no problem '{wanted}'", remedy, code="unknown-problem")

    def load(self, folder: ProblemFolder) -> Problem:
        path = folder.path / PROBLEM_NAME
        if not path.is_file():
            raise UserError(
                Location(folder.path),
                f"this problem has no {PROBLEM_NAME}",
                "add one with the line `name: ...`, or move the folder out of problems/",
            )
        own = load_yaml(path)
        check_format(own.values, own.locate)
        defaults = self._defaults()

        def locate(*keys: str | int) -> Location:
            depth = 2 if keys[:1] == ("languages",) else 1
            if self.file and keys and keys[0] in defaults and keys[:depth] not in own.places:
                return self.file.locate(*keys)
            return own.locate(*keys)

        config = load_model(ProblemConfig, _merged(defaults, own.values), locate)
        check_references(config, locate)

        def label() -> str:
            return unique_label(self._labelled, self.config.labels == "letters", folder.number)

        return Problem(folder.path, folder.number, folder.slug, config, locate, label)

    @cached_property
    def _labelled(self) -> list[Labelled]:
        """From the two keys alone, so that a fault elsewhere in a file moves no letter."""
        problems = []
        for folder in self.folders:
            try:
                file = load_yaml(folder.path / PROBLEM_NAME)
            except UserError:  # It is reported where that problem is loaded.
                file = YamlFile(folder.path / PROBLEM_NAME, {}, {})
            ships = file.values.get("status", self.config.status) == "accepted"
            own = None if file.values.get("label") is None else str(file.values["label"])
            problems.append(Labelled(folder.number, folder.slug, ships, own, file.locate("label")))
        return problems

    def _defaults(self) -> dict[str, object]:
        values = self.file.values if self.file else {}
        shared = ProblemConfig.model_fields.keys() - {"name"}
        return {key: value for key, value in values.items() if key in shared}


def _merged(defaults: dict[str, object], own: dict[str, object]) -> dict[str, object]:
    """A problem's key replaces the contest's, but its languages add to the contest's."""
    merged = defaults | own
    shared, added = defaults.get("languages"), own.get("languages")
    if isinstance(shared, dict) and isinstance(added, dict):
        merged["languages"] = shared | {
            name: shared.get(name, {}) | keys if isinstance(keys, dict) else keys
            for name, keys in added.items()
        }
    return merged


def find_contest(start: Path) -> Contest:
    root = contest_root(start)
    if (root / CONTEST_NAME).is_file():
        return load_contest(root)
    number, slug = _number_and_slug(root.name)
    lone = ProblemFolder(root, 1 if number is None else number, slug)
    return Contest(root, ContestConfig.model_construct(name=slug), None, (lone,))


def load_contest(path: Path) -> Contest:
    file = load_yaml(path / CONTEST_NAME)
    check_format(file.values, file.locate)
    config = load_model(ContestConfig, file.values, file.locate)
    return Contest(path, config, file, _problem_folders(path / PROBLEMS_FOLDER))


def _problem_folders(parent: Path) -> tuple[ProblemFolder, ...]:
    folders: list[ProblemFolder] = []
    for path in filter(Path.is_dir, visible_entries(parent)):
        number, slug = _number_and_slug(path.name)
        if number is None and not (path / PROBLEM_NAME).exists():
            continue
        if number is None:
            free = max((folder.number for folder in folders), default=0) + 1
            remedy = f"rename it to {free:02}-{slug}"
            raise UserError(Location(path), "a problem's folder starts with its number", remedy)
        for other in folders:
            if other.number == number or other.slug == slug:
                shared = "number" if other.number == number else "slug"
                message = f"it has the same {shared} as {other.path.name}"
                raise UserError(Location(path), message, "rename one of the two folders")
        folders.append(ProblemFolder(path, number, slug))
    return tuple(folders)


def _number_and_slug(name: str) -> tuple[int | None, str]:
    numbered = re.fullmatch(r"([0-9]{1,9})[-_](.+)", name)
    return (int(numbered[1]), numbered[2]) if numbered else (None, name)
