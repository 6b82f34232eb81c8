"""Putting an import on disk: whole or not at all, and over no file."""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from pctool.base.errors import Location, UserError
from pctool.base.files import locked, partial_path, partials_of
from pctool.formats.imports.model import Files
from pctool.formats.yaml_dumper import Dumper

_NEW_FOLDER = "name a new folder with --out"


def as_yaml(settings: Mapping[str, object]) -> bytes:
    """Keys with no value are left out, at any depth."""
    lines = (
        yaml.dump(
            {key: value},
            Dumper=Dumper,
            default_flow_style=None if isinstance(value, list | dict) else False,
            sort_keys=False,
            allow_unicode=True,
            width=100,
        )
        for key, value in _pruned_mapping(settings).items()
    )
    return "".join(lines).encode()


def _pruned_mapping(values: Mapping[str, object]) -> dict[str, object]:
    return {key: _pruned(value) for key, value in values.items() if value not in (None, [], {})}


def _pruned(value: object) -> object:
    if isinstance(value, dict):
        return _pruned_mapping(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return [_pruned(item) for item in value] if isinstance(value, list | tuple) else value


def refuse_occupied(out: Path, source: Path) -> None:
    if out.is_relative_to(source.resolve()):
        message = "it is inside the source, which an import never changes"
        raise UserError(Location(out), message, "name a folder outside it", "occupied")
    blocker = next(path for path in (out, *out.parents) if os.path.lexists(path))
    if not blocker.is_dir():
        raise UserError(Location(blocker), "it is not a folder", _NEW_FOLDER, "occupied")
    if blocker == out and any(out.iterdir()):
        raise _not_empty(out)
    if out == Path.cwd():
        message = "an import takes the place of its folder, and this is the working directory"
        raise UserError(Location(out), message, _NEW_FOLDER, "occupied")


def _not_empty(out: Path) -> UserError:
    return UserError(Location(out), "it is not empty", _NEW_FOLDER, "occupied")


@contextmanager
def workshop(out: Path) -> Iterator[Path]:
    """A hidden folder beside `out`. It is locked while in use, so a killed run's can be told."""
    out.parent.mkdir(parents=True, exist_ok=True)
    for leftover in partials_of(out):
        with suppress(OSError), locked(leftover, wait=False):
            shutil.rmtree(leftover)
    folder = partial_path(out)
    folder.mkdir()
    with locked(folder, wait=False):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            shutil.copyfile(content, path)
        if path.name in ("build", "run"):
            path.chmod(0o755)


def publish(finished: Path, out: Path) -> None:
    """One rename, which the system refuses if a file has appeared in `out` meanwhile."""
    try:
        finished.rename(out)
    except OSError as error:
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
            raise _not_empty(out) from None
        raise
