"""A problem's starter programs, for the formats that attach them."""

from collections.abc import Iterator

from pctool.base.errors import UserError
from pctool.contest.problem import Problem
from pctool.rendering.starters.render import render_starter


def starters(problem: Problem) -> Iterator[tuple[str, str, bytes]]:
    """Each with its language and its file's name."""
    # An interactive problem's spec describes what the interactor reads.
    if problem.spec is None or problem.interactor is not None:
        return
    for language in problem.languages.values():
        if not language.starter:
            continue
        try:
            starter = render_starter(problem.spec, problem.stub, language)
        except UserError as error:
            if error.code != "no-starter":  # of which `check` has warned
                raise
        else:
            yield language.name, starter.filename, starter.text.encode()
