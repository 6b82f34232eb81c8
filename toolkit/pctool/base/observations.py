"""What a command saw outside the contest's folder, so that the next can tell if it is still so."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class Observation(NamedTuple):
    module: str
    function: str
    args: tuple[Any, ...]
    keywords: dict[str, Any]
    result: object

    def still_holds(self) -> bool:
        function = getattr(import_module(self.module), self.function)
        return bool(function(*self.args, **self.keywords) == self.result)


class Observations:
    def __init__(self) -> None:
        self.made: list[Observation] = []
        self.is_repeatable = True  # with the same files and observations, the result is the same


_current: list[Observations] = []  # not a ContextVar, which the workers' threads would not see


@contextmanager
def observing() -> Iterator[Observations]:
    _current.append(Observations())
    try:
        yield _current[-1]
    finally:
        _current.pop()


def is_observing() -> bool:
    return bool(_current)


def mark_unrepeatable() -> None:
    for observations in _current:
        observations.is_repeatable = False


def observed(function: Callable[P, R]) -> Callable[P, R]:
    """For a module's function that looks at the machine. Its arguments and result must pickle."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **keywords: P.kwargs) -> R:
        try:
            result = function(*args, **keywords)
        except Exception:
            mark_unrepeatable()
            raise
        observation = Observation(function.__module__, function.__name__, args, keywords, result)
        for observations in _current:
            if observation not in observations.made:
                observations.made.append(observation)
        return result

    return wrapper
