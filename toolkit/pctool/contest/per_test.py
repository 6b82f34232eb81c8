"""What `per_test` gives a checker or an interactor, by the content of each input.

By content, so that whatever judges an input needs no name for it.
"""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from pctool.base.errors import Location, UserError
from pctool.base.files import digest
from pctool.contest.config.keys import CheckerConfig, InteractorConfig
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import InputSettings


def is_named(test: Test, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(test.name, pattern) for pattern in patterns)


def input_settings(
    config: CheckerConfig | InteractorConfig,
    tests: Sequence[Test],
    read: Callable[[Test], bytes],
    location: Location,
) -> tuple[InputSettings, ...]:
    """For the inputs whose settings are not the program's own."""
    usual = tuple(config.args), config.max_score
    firsts: dict[str, tuple[Test, InputSettings]] = {}
    for test in tests:
        args, max_score = usual
        if entry := next((each for each in config.per_test if is_named(test, each.tests)), None):
            args = args if entry.args is None else tuple(entry.args)
            max_score = max_score if entry.max_score is None else entry.max_score
        own = InputSettings(digest(read(test)), args, max_score)
        first, settings = firsts.setdefault(own.digest, (test, own))
        if settings != own:
            message = f"{first.name} and {test.name} have one input, but different settings"
            raise UserError(location, message, "give both the same, or delete one of them")
    return tuple(own for _, own in firsts.values() if (own.args, own.max_score) != usual)
