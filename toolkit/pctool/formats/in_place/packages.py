"""Finding the packages in a folder or a zip, and what an import leaves unsaid about each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, UserError, suggest
from pctool.base.findings import Finding, finding_from
from pctool.formats.imports.layouts.cms.layout import CMS
from pctool.formats.imports.layouts.collection import collection_of
from pctool.formats.imports.layouts.icpc.layout import ICPC
from pctool.formats.imports.layouts.polygon.layout import POLYGON
from pctool.formats.imports.model import ImportedProblem, Layout, slug_from
from pctool.formats.imports.recognition import recognise
from pctool.formats.imports.source import Scratch, Source, entries, is_zip, open_source
from pctool.formats.imports.values import mapping, number, yaml_values
from pctool.formats.in_place import bapctools

_LAYOUTS = (POLYGON, ICPC, CMS)
_LEGACY_MULTIPLIER, _MULTIPLIER = 5, 2


@dataclass(frozen=True)
class Package:
    imported: ImportedProblem
    source: Source  # of the whole contest, if it is in one
    is_polygon: bool
    is_legacy: bool  # then a submission's verdict is that of the first test that it fails
    multiplier: float  # from the slowest accepted run to the time limit
    resolution: float  # a derived time limit is a multiple of this
    is_in_contest: bool = False
    ungenerated: int = 0  # secret tests that generators.yaml lists and data/ lacks

    @property
    def path(self) -> Path:
        return self.imported.origin

    @property
    def is_zipped(self) -> bool:
        return self.path.is_relative_to(self.source.scratch.folder)

    def derived_limit(self, slowest: float) -> float:
        steps = math.ceil(slowest * self.multiplier / self.resolution)
        return max(steps, 1) * self.resolution

    def test_path(self, test: str) -> Path | None:
        """Of an imported test's input. None for one that is not the package's."""
        content = self.imported.files.get(f"tests/{test}.in")
        return content if isinstance(content, Path) else None

    def test_name(self, test: str) -> str:
        """As the package's own tools call it, like secret/03-large."""
        path = self.test_path(test)
        if path is None:
            return test
        inner = path.relative_to(self.path).as_posix()
        return inner if self.is_polygon else inner.removeprefix("data/").removesuffix(".in")


def read_packages(
    path: Path, scratch: Scratch, only: str | None, trust: bool
) -> Iterator[Package | Finding]:
    """One at a time. A Finding stands for one that cannot be read, or for a remark on the whole."""
    if trust and path.is_dir():  # Its links and includes may then lead anywhere.
        source = Source(path, path.name, scratch, Path(path.anchor))
    else:
        source = _opened(path, scratch)
    layout, source = recognise(source, (*_LAYOUTS, collection_of(_LAYOUTS, zipped=())))
    if only is not None:
        _require(source, layout, only)
        layout = layout if layout in _LAYOUTS else _narrowed(only)
    for problem in layout.read(source).problems:
        if isinstance(problem, ImportedProblem):
            is_zipped = problem.origin.is_relative_to(scratch.folder)
            own = replace(source, root=scratch.folder.resolve()) if is_zipped else source
            if only is None or layout in _LAYOUTS or _is_named(problem.origin, scratch, only):
                try:
                    yield replace(_package(problem, own), is_in_contest=layout not in _LAYOUTS)
                except UserError as error:
                    yield finding_from(error, problem.slug)
        elif only is None or problem.problem == slug_from(Path(only).name):
            yield problem


def _opened(path: Path, scratch: Scratch) -> Source:
    try:
        return open_source(path, scratch)
    except UserError as error:
        if "link leads out" not in error.message or not path.is_dir():
            raise
        remedy = "audit a folder that holds both ends of the link, or pass --trust"
        raise UserError(error.location, error.message, remedy, error.code) from None


def _stem(path: Path) -> str:
    return path.stem if is_zip(path) else path.name


def _is_named(origin: Path, scratch: Scratch, name: str) -> bool:
    archives = (zipped for top, zipped in scratch.archives.items() if origin.is_relative_to(top))
    return Path(name).name in (origin.name, *map(_stem, archives))


def _require(source: Source, layout: Layout, name: str) -> None:
    names = [source.name]
    if layout not in _LAYOUTS:
        paths = (*entries(source.path), *entries(source.path / "problems"))
        names = [_stem(p) for p in paths if is_zip(p) or any(e.recognises(p) for e in _LAYOUTS)]
    if Path(name).name not in names:
        message = f"there is no problem '{name}'"
        raise UserError(Location(source.path), message, suggest(name, names), "unknown-problem")


def _narrowed(name: str) -> Layout:
    """A contest in which only this folder is read, with the contest's own settings."""

    def only_it(layout: Layout) -> Layout:
        def recognises(path: Path) -> bool:
            return path.name == Path(name).name and layout.recognises(path)

        return replace(layout, recognises=recognises)

    return collection_of([only_it(layout) for layout in _LAYOUTS], zipped=_LAYOUTS)


def _package(problem: ImportedProblem, source: Source) -> Package:
    problem.drop_illustrations()
    is_polygon = POLYGON.recognises(problem.origin)
    if is_polygon or not ICPC.recognises(problem.origin):
        return Package(problem, source, is_polygon, False, _MULTIPLIER, 1)
    path = problem.origin / "problem.yaml"
    config = yaml_values(source, path)
    is_legacy = str(config.get("problem_format_version") or "legacy").startswith("legacy")
    limits = mapping(config.get("limits"))
    multiplier = (
        limits.get("time_multiplier")
        or mapping(limits.get("time_multipliers")).get("ac_to_time_limit")
        or (_LEGACY_MULTIPLIER if is_legacy else _MULTIPLIER)
    )
    return Package(
        problem,
        source,
        False,
        is_legacy,
        max(number(multiplier, "the time multiplier", path), 1),
        max(number(limits.get("time_resolution") or 1, "time_resolution", path), 0.001),
        ungenerated=bapctools.add_listed_tests(problem, source),
    )
