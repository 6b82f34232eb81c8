"""`init` and `new`: a contest or a problem that builds at once. No file is ever replaced."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import partial_path, write_atomically
from pctool.contest.contest import Contest, find_contest, load_contest
from pctool.contest.root import CONTEST_NAME, PROBLEM_NAME
from pctool.rendering.scaffold import Kind, contest_files, problem_files

FIRST_SLUG = "rising-days"


@dataclass(frozen=True)
class Scaffolded:
    path: Path
    kept: tuple[Path, ...] = ()  # files that were there already


def init_contest(folder: Path) -> Scaffolded:
    for name in (CONTEST_NAME, PROBLEM_NAME):
        if (folder / name).exists():
            remedy = "name a new folder, or add a problem to a contest with `pctool new SLUG`"
            raise UserError(Location(folder), f"it has a {name} already", remedy)
    if folder.exists() and not folder.is_dir():
        raise UserError(Location(folder), "this is a file", "name a new or an empty folder")
    files = contest_files(_title(folder.resolve().name))
    kept = tuple(folder / name for name in files if (folder / name).exists())
    _write(folder, {name: text for name, text in files.items() if folder / name not in kept})
    if not load_contest(folder).folders:
        new_problem(folder, FIRST_SLUG)
    return Scaffolded(folder, kept)


def new_problem(here: Path, slug: str, kind: Kind = "problem") -> Scaffolded:
    """The contest's next problem; outside a contest, a problem that stands alone."""
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug) or slug.isdigit() or len(slug) > 60:
        nearest = "-".join(re.findall(r"[a-z][a-z0-9]*", slug.lower()))[:60] or "two-sums"
        remedy = f"use lowercase words joined by '-', like {nearest}"
        raise UserError(None, f"'{slug}' cannot be a problem's slug", remedy)
    contest = _contest_around(here)
    folder = here / slug
    if contest:
        number = max((each.number for each in contest.folders), default=0) + 1
        folder = contest.path / "problems" / f"{number:02}-{slug}"
        folder = next((each.path for each in contest.folders if each.slug == slug), folder)
    if folder.exists():
        raise UserError(Location(folder), "it exists already", "choose another slug")
    partial = partial_path(folder)
    _write(partial, problem_files(kind, slug, _title(slug), in_contest=contest is not None))
    for name in ("solutions/wrong", "tests/sample"):
        (partial / name).mkdir(parents=True, exist_ok=True)
    partial.rename(folder)
    return Scaffolded(folder)


def _contest_around(here: Path) -> Contest | None:
    try:
        contest = find_contest(here)
    except UserError as error:
        if error.code == "no-contest":
            return None
        raise
    if contest.file is None:
        remedy = "go out of it first, or start a contest with `pctool init DIR`"
        raise UserError(Location(contest.path), "this is a lone problem's folder", remedy)
    return contest


def _title(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[-_ ]+", name)) or "Contest"


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
