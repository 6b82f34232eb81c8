"""Recognising the recipes of release 1, which hashed the spec's text and not its meaning.

After an edit to a comment, only the earlier text can show that the meaning is the same. So that
text is looked for: in a copy that pctool keeps, under the added comments, and in Git's history.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import digest_values, write_atomically
from pctool.base.text import decode, read_text
from pctool.contest.groups import load_groups
from pctool.contest.problem import Problem
from pctool.execution.languages.outside import Surroundings
from pctool.execution.languages.programs import load_program
from pctool.jury.plan.planned import Planned
from pctool.jury.workspace import Workspace
from pctool.spec.parse.parser import parse_spec, with_constraints
from pctool.spec.syntax.tree import Spec

_MOST_TEXTS = 100  # of each kind
_GIT_SECONDS = 5


def with_older_recipes(
    workspace: Workspace, planned: Sequence[Planned], sources: Sequence[str] = ()
) -> list[Planned]:
    """The tests of one entry, or of the default plan. `sources` are the hashes of those mutated."""
    stored = {
        each.test: origin.recipe
        for each in planned
        if (origin := workspace.suite.origin(each.test))
        and origin.recipe.count("-") == 1
        and each.asks_the_same(origin)
    }
    for spec in _wordings(workspace) if stored else ():
        makers = digest_values(*_makers(workspace, planned[0], spec), *sources)[:16]
        matching = {test: recipe for test, recipe in stored.items() if recipe.endswith(makers)}
        if matching:
            reworded = spec is not workspace.problem.spec
            if spec and not reworded:
                _keep_copy(workspace, spec)
            return [
                replace(each, older_recipe=matching[each.test], spec_reworded=reworded)
                if each.test in matching
                else each
                for each in planned
            ]
    return list(planned)


def _makers(workspace: Workspace, planned: Planned, spec: Spec | None) -> list[str | None]:
    problem, entry = workspace.problem, planned.entry
    groups = {
        group.name: (
            group.spec
            if spec is problem.spec
            else with_constraints(spec, group.config.constraints, Location(spec.path))
        ).digest
        for group in load_groups(problem)
        if spec and group.spec
    }
    whole = spec.digest if spec else None
    if planned.index is None:
        return [whole, *groups.values()]
    sources = _sources_digest(problem, entry.generator) if entry.generator else None
    return [sources, groups.get(entry.group or "", whole)]


@lru_cache(maxsize=16)
def _sources_digest(problem: Problem, generator: str) -> str:
    """Release 1 saw neither the data that a generator reads, nor headers from elsewhere."""
    path = problem.path / "generators" / generator.removeprefix("generators/")
    return replace(load_program(path, problem.languages), surroundings=Surroundings()).digest


def _wordings(workspace: Workspace) -> Iterator[Spec | None]:
    """The spec, then other texts of the same meaning that it may once have had."""
    spec = workspace.problem.spec
    yield spec
    if spec is None:
        return
    copy = _copy_path(workspace)
    kept = [read_text(copy)] if copy.is_file() else []
    stripped = islice(_with_fewer_comments(spec.source), _MOST_TEXTS)
    for text in chain(kept, stripped, _committed(spec.path)):
        try:
            earlier = parse_spec(text, spec.path)
        except UserError:
            continue
        if earlier.meaning == spec.meaning:
            yield earlier


def _copy_path(workspace: Workspace) -> Path:
    return workspace.contest.cache_path / f"{workspace.problem.slug}.release-1.spec"


def _keep_copy(workspace: Workspace, spec: Spec) -> None:
    copy, data = _copy_path(workspace), spec.source.encode()
    with suppress(OSError):  # a read-only checkout does without it
        if not copy.is_file() or copy.read_bytes() != data:
            write_atomically(copy, data)


def _with_fewer_comments(text: str) -> Iterator[str]:
    """Without any comment, without one at the end of a line, or without one run of lines."""
    lines = text.split("\n")
    code = [line.partition("#")[0] for line in lines]
    yield "\n".join(
        bare for bare, line in zip(code, lines, strict=True) if bare.strip() or bare == line
    )
    for start, line in enumerate(lines):
        if code[start].strip() and "#" in line:
            yield "\n".join([*lines[:start], line.rpartition("#")[0], *lines[start + 1 :]])
        for end in range(start, len(lines)):
            if code[end].strip():
                break
            yield "\n".join(lines[:start] + lines[end + 1 :])


def _committed(path: Path) -> Iterator[str]:
    def git(*args: str) -> bytes:
        command = ["git", "-C", str(path.parent), *args]
        return subprocess.run(command, capture_output=True, timeout=_GIT_SECONDS, check=True).stdout

    with suppress(OSError, subprocess.SubprocessError, UserError):
        for commit in git("rev-list", f"-{_MOST_TEXTS}", "HEAD", "--", path.name).split():
            yield decode(git("cat-file", "blob", f"{commit.decode()}:./{path.name}"), path)
