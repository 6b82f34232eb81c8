"""Checks between the keys of a problem.yaml: names that must be unique, or must exist."""

from collections.abc import Sequence

from pctool.base.errors import Location, UserError, suggest
from pctool.contest.config.keys import ProblemConfig
from pctool.contest.config.plan import DefaultPlan
from pctool.contest.config.schema import Locator


def check_references(config: ProblemConfig, locate: Locator) -> None:
    _check_kind(config, locate)
    groups: list[str] = []
    for index, group in enumerate(config.groups):
        if group.name in groups:
            location = locate("groups", index, "name")
            raise UserError(location, f"two groups are named '{group.name}'", "rename one")
        for name in group.depends_on:
            _need_group(name, groups, locate("groups", index, "depends_on"), "earlier group")
        groups.append(group.name)
    for solution, expected in config.solutions.items():
        for name in expected.groups:
            _need_group(name, groups, locate("solutions", solution, "groups"), "group")
    defaults = [i for i, e in enumerate(config.generate or ()) if isinstance(e, DefaultPlan)]
    if len(defaults) > 1:
        raise UserError(locate("generate", defaults[1]), "`default` comes twice", "delete one")
    stems: set[str] = set()
    for index, entry in enumerate(config.generate or ()):
        if entry.group is not None:
            _need_group(entry.group, groups, locate("generate", index, "group"), "group")
        for stem in entry.stems():
            # Some file systems take Big and big for one name.
            if stem.casefold() in stems:
                location = locate("generate", index, "name")
                raise UserError(location, f"two entries would write {stem}.in", "rename one")
            stems.add(stem.casefold())


def _check_kind(config: ProblemConfig, locate: Locator) -> None:
    if config.passes > 1 and not (config.interactor or config.checker.program):
        message = "only a checker program or an interactor can ask for another pass"
        remedy = "add `checker: {program: check.py, protocol: python}`, and call next_pass(text)"
        raise UserError(locate("passes"), message, remedy)
    if config.grader and config.output_only:
        message = "contestants hand in no code that a grader could call"
        raise UserError(locate("grader"), message, "take out `output_only` or `grader`")
    if config.grader == "derived" and (config.interactor or config.passes > 1):
        message = "a derived grader reads one whole input, and cannot take turns with the jury"
        raise UserError(locate("grader"), message, "write your own, and use `grader: files`")
    if config.output_only and (config.interactor or config.passes > 1):
        other = "interactor" if config.interactor else "passes"
        message = f"with `{other}`, a solution must be a program"
        raise UserError(locate("output_only"), message, f"take out `output_only` or `{other}`")


def _need_group(name: str, known: Sequence[str], location: Location, what: str) -> None:
    if name not in known:
        remedy = suggest(name, known) if known else "define it first, under `groups`"
        raise UserError(location, f"there is no {what} '{name}'", remedy)
