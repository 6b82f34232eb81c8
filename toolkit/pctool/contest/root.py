"""Finding a contest's folder, without the cost of importing what reads it."""

from pathlib import Path

from pctool.base.errors import UserError

CONTEST_NAME = "contest.yaml"
PROBLEM_NAME = "problem.yaml"
PROBLEMS_FOLDER = "problems"
CACHE_FOLDER = ".pctool"


def contest_root(start: Path) -> Path:
    """The folder of the contest, or of the lone problem, that `start` is in."""
    for folder in (start.absolute(), *start.absolute().parents):
        is_lone = (folder / PROBLEM_NAME).is_file() and not _is_in_contest(folder)
        if is_lone or (folder / CONTEST_NAME).is_file():
            return folder
    raise UserError(
        None,
        f"there is no {CONTEST_NAME} or {PROBLEM_NAME} in {start.absolute()} or above it",
        "go to a contest, name one with -C DIR, or start one with `pctool init DIR`",
        code="no-contest",
    )


def problem_trees(root: Path) -> list[Path]:
    """Where all settings, specs, locks and tests lie. Programs may also use files elsewhere."""
    is_lone = not (root / CONTEST_NAME).is_file()
    return [root] if is_lone else [root / CONTEST_NAME, root / PROBLEMS_FOLDER]


def _is_in_contest(folder: Path) -> bool:
    parent = folder.parent
    return parent.name == PROBLEMS_FOLDER and (parent.parent / CONTEST_NAME).is_file()
