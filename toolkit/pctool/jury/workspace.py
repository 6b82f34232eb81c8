"""A problem together with what runs its programs: all that a workflow needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, Severity
from pctool.base.progress import Progress
from pctool.base.text import clean_bytes, is_plain, read_bytes
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.suite.tests import Test
from pctool.contest.variants import variants
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Blob, Job, Judge
from pctool.execution.languages.programs import Program
from pctool.spec.validate.runtime.reader import MAX_INPUT_BYTES

if TYPE_CHECKING:
    from pctool.contest.suite.changes import Suite

R = TypeVar("R")

_READ_WHOLE_BYTES = 1 << 16  # A larger file is streamed, if it needs no cleaning.


@dataclass(frozen=True)
class Workspace:
    contest: Contest
    problem: Problem
    engine: Engine
    progress: Progress
    held_suite: "Suite | None" = None

    @property
    def suite(self) -> "Suite":
        assert self.held_suite is not None, "only inside `with workspace.editing()`"
        return self.held_suite

    @contextmanager
    def editing(self) -> Iterator["Workspace"]:
        """A workspace with `suite`. No other command changes the problem's tests meanwhile."""
        from pctool.contest.suite.changes import editing

        if self.held_suite is not None:
            yield self
            return
        with editing(self.problem.path, self.progress) as suite:
            yield replace(self, held_suite=suite)

    def run(
        self, title: str, jobs: Sequence[Job[R]], until: Callable[[R], bool] | None = None
    ) -> list[R]:
        if not jobs:
            return []
        with self.progress.task(f"{self.problem.slug}: {title}", len(jobs)) as task:
            return self.engine.run(jobs, lambda *_: task.advance(), until)

    def input(self, test: Test) -> Blob:
        size = test.input_path.stat().st_size
        if size > MAX_INPUT_BYTES:
            message = f"it is larger than the limit of {MAX_INPUT_BYTES >> 30} GiB"
            raise UserError(Location(test.input_path), message, "make it smaller", "too-large")
        if size > _READ_WHOLE_BYTES and is_plain(test.input_path):
            given = self.engine.store_file(test.input_path)
        else:
            given = self.engine.store(self.problem.input_bytes(test))
        is_named = self.problem.config.output_only or test.name in variants(self.problem)
        return given.as_variant(test.name) if is_named else given

    def answer(self, test: Test) -> Blob | None:
        """What the .ans or the .out holds, fresh or not."""
        path = test.answer_path()
        if path is None:
            return None
        if path.stat().st_size > _READ_WHOLE_BYTES and is_plain(path):
            return self.engine.store_file(path)
        return self.engine.store(clean_bytes(read_bytes(path), path))

    def cleaned(self, blob: Blob) -> Blob:
        """A program's output as it would be read back from a file; as it is, if it is not text."""
        if blob.inline is None and is_plain(self.path(blob)):
            return blob
        data = self.engine.read(blob)
        try:
            clean = clean_bytes(data, self.problem.path)
        except UserError:
            return blob
        return blob if clean == data else self.engine.store(clean)

    def is_text(self, blob: Blob) -> bool:
        if blob.inline is None and is_plain(self.path(blob)):
            return True
        data = self.engine.read(blob)
        return data.decode(errors="ignore").encode() == data

    def path(self, blob: Blob) -> Path:
        return self.engine.path(blob)

    def judge_job(self, program: Program, given: Blob, answer: Blob) -> Judge:
        problem = self.problem
        return Judge(program, given, answer, problem.limits, problem.checker, problem.interactor)

    def finding(
        self, code: str, message: str, remedy: str, test: Test | None = None, **more: Any
    ) -> Finding:
        """Lines of the message after its first become the detail."""
        first, _, rest = message.partition("\n")
        detail = "\n".join(filter(None, (rest, more.pop("detail", ""))))
        name = test.name if test else None
        return Finding(
            code, first, remedy, problem=self.problem.slug, test=name, detail=detail, **more
        )

    def warning(
        self, code: str, message: str, remedy: str, test: Test | None = None, **more: Any
    ) -> Finding:
        return self.finding(code, message, remedy, test, severity=Severity.WARNING, **more)
