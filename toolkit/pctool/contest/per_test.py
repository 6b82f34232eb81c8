"""What `per_test` gives a checker or an interactor, by the content of each input.

By content, so that whatever judges an input needs no name for it. Only a test that repeats an
input with other settings is known by its name, as a variant.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from pctool.base.files import digest
from pctool.contest.config.keys import CheckerConfig, InteractorConfig, ValidatorConfig
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import InputSettings


def is_named(test: Test, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(test.name, pattern) for pattern in patterns)


def validator_arguments(config: ValidatorConfig, test: str | None) -> list[tuple[str, ...]]:
    """For each run that the test with this name must pass."""
    entries = (e for e in config.per_test if test and any(fnmatchcase(test, p) for p in e.tests))
    return [tuple(entry.args) for entry in entries] or [tuple(config.args)]


def input_settings(
    config: CheckerConfig | InteractorConfig,
    tests: Sequence[Test],
    read: Callable[[Test], bytes],
) -> tuple[InputSettings, ...]:
    """For the inputs whose settings are not the program's own."""
    usual = tuple(config.args), config.max_score
    firsts: dict[str, InputSettings] = {}
    variants = []
    for test in tests:
        args, max_score = usual
        if entry := next((each for each in config.per_test if is_named(test, each.tests)), None):
            args = args if entry.args is None else tuple(entry.args)
            max_score = max_score if entry.max_score is None else entry.max_score
        own = InputSettings(digest(read(test)), args, max_score)
        if firsts.setdefault(own.digest, own) != own:
            variants.append(replace(own, variant=test.name))
    return (*(own for own in firsts.values() if (own.args, own.max_score) != usual), *variants)
