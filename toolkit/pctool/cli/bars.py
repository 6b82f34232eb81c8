"""Progress bars, on stderr and only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pctool.base.progress import Progress, Task
from pctool.base.text import escape

if TYPE_CHECKING:
    import rich.progress


def progress_bars() -> Progress:
    return _Bars() if sys.stderr.isatty() else Progress()


@dataclass
class _Bar(Task):
    display: "rich.progress.Progress"
    task_id: "rich.progress.TaskID"
    is_shown = True

    def advance(self, steps: float = 1, note: str | None = None) -> None:
        if note is not None:
            self.display.update(self.task_id, note=escape(note))
        self.display.advance(self.task_id, steps)


class _Bars(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[note]}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    @contextmanager
    def task(self, title: str, total: float | None = None) -> Iterator[Task]:
        task_id = self._display.add_task(escape(title), total=total, note="")
        self._display.start()
        try:
            yield _Bar(self._display, task_id)
        finally:
            self._display.remove_task(task_id)
            if not self._display.tasks:
                self._display.stop()
