"""A problem's starter programs, for the formats that attach them."""

from collections.abc import Iterator

from pctool.base.errors import UserError
from pctool.contest.problem import Problem
from pctool.rendering.starters.render import render_starter


def starters(problem: Problem) -> Iterator[tuple[str, str, bytes]]:
    """Each with its language and its file's name."""
    # Under a grader, the stubs are among the attachments.
    if problem.graders or not problem.config.starters:
        return
    # The spec then describes what the interactor reads, or only the first pass.
    if problem.spec is None or problem.has_interaction:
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
