"""How long work tells the command line where it stands."""

from collections.abc import Iterator
from contextlib import contextmanager


class Task:
    """One bar. This base class shows nothing."""

    is_shown = False

    def advance(self, steps: float = 1, note: str | None = None) -> None:
        """Count finished steps. A note, such as the best so far, replaces the last one."""


class Progress:
    """A source of bars. This base class shows nothing."""

    @contextmanager
    def task(self, title: str, total: float | None = None) -> Iterator[Task]:
        yield Task()
