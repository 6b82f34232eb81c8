"""Changes to a problem's tests and lock, made so that they happen wholly or not at all.

New files are first written beside their places under hidden names. Saving the lock commits the
change, and the files are then renamed. After a crash, the next command renames those that the lock
vouches for, and deletes the others.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pctool.base.files import (
    PARTIAL_SUFFIX,
    digest,
    digest_file,
    locked,
    partial_path,
    partials_of,
    write_atomically,
)
from pctool.base.progress import Progress
from pctool.base.text import clean_bytes
from pctool.contest.suite.lock import (
    LOCK_NAME,
    Agreement,
    Dispute,
    Hardening,
    Lock,
    Origin,
    TestRecord,
    dump_lock,
    load_lock,
)
from pctool.contest.suite.tests import Test, named_test

FileState = Literal["missing", "unknown", "edited", "ours"]

_LARGE_BYTES = 1 << 20


class Suite:
    """The lock, with the changes so far. They reach the disk at `commit`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._saved = load_lock(folder / LOCK_NAME)
        self.seed = self._saved.seed
        self.records: dict[str, TestRecord] = dict(self._saved.tests)
        self.hardening: Hardening | None = self._saved.hardening
        self.left_out = dict(self._saved.left_out)
        self.doubts = self._saved.doubts
        self._staged: dict[Path, Path | None] = {}  # for each target, its new file or its deletion

    def origin(self, test: Test) -> Origin | None:
        record = self.records.get(test.name)
        return record.origin if record else None

    def input_state(self, test: Test) -> FileState:
        record = self.records.get(test.name)
        return file_state(test.input_path, record.origin.made if record and record.origin else None)

    def out_state(self, test: Test) -> FileState:
        record = self.records.get(test.name)
        agreement = record.agreement if record else None
        if test.out_path in self._staged:
            return "ours" if self._staged[test.out_path] else "missing"
        return file_state(test.out_path, agreement.output if agreement else None)

    def put_input(
        self, test: Test, source: Path, origin: Origin, source_digest: str | None = None
    ) -> None:
        """The caller has made sure that a file already there is pctool's own."""
        new_input = source_digest or digest_file(source)
        record = self.records.get(test.name)
        if record is None or record.input != new_input:
            self._drop_out(test)
            record = TestRecord(input=new_input)
        if file_state(test.input_path, new_input) != "ours":
            self._stage(test.input_path, source)
        origin = origin.model_copy(update={"made": new_input})
        self.records[test.name] = record.model_copy(update={"origin": origin})

    def set_recipe(self, test: Test, recipe: str) -> None:
        record = self.records[test.name]
        assert record.origin is not None
        origin = record.origin.model_copy(update={"recipe": recipe})
        self.records[test.name] = record.model_copy(update={"origin": origin})

    def put_verdict(
        self,
        test: Test,
        input_digest: str,
        verdict: Agreement | Dispute | None,
        output: Path | None = None,
    ) -> None:
        """Record how the writers stand on a test. Only an agreement leaves it an `.out`."""
        agreement = verdict if isinstance(verdict, Agreement) else None
        if agreement is None or agreement.output is None:
            self._drop_out(test)
        elif output is not None and file_state(test.out_path, agreement.output) != "ours":
            self._stage(test.out_path, output)
        origin = self.origin(test)
        if origin is None and verdict is None:
            self.records.pop(test.name, None)
            return
        self.records[test.name] = TestRecord(
            input=input_digest,
            origin=origin,
            agreement=agreement,
            dispute=verdict if isinstance(verdict, Dispute) else None,
        )

    def remove(self, test: Test) -> None:
        """Forget a test, and delete those of its files that are as pctool wrote them."""
        self._drop_out(test)
        if self.input_state(test) == "ours":
            self._staged[test.input_path] = None
        self.records.pop(test.name, None)

    def changes_input(self, test: Test) -> bool:
        """Whether `commit` will write or delete the test's input."""
        return test.input_path in self._staged

    def new_inputs(self) -> list[Path]:
        """Where the inputs that `commit` will write are meanwhile."""
        return [new for target, new in self._staged.items() if new and target.suffix == ".in"]

    def commit(self) -> None:
        # Only now, so that the disk could write the earlier files while the later were copied.
        for written in filter(None, self._staged.values()):
            with written.open("rb") as stream:
                os.fsync(stream.fileno())
        for target, partial in self._staged.items():
            if partial is None:
                target.unlink(missing_ok=True)
        lock = Lock(
            seed=self.seed,
            tests=dict(self.records),
            hardening=self.hardening,
            left_out=dict(sorted(self.left_out.items())),
            doubts=self.doubts,
        )
        if lock != self._saved:
            write_atomically(self.folder / LOCK_NAME, dump_lock(lock))
            self._saved = lock
        for target, partial in self._staged.items():
            if partial is not None:
                partial.replace(target)
        self._staged.clear()

    def _drop_out(self, test: Test) -> None:
        if self.out_state(test) == "ours":
            self._staged[test.out_path] = None

    def _stage(self, target: Path, source: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = partial_path(target)
        shutil.copyfile(source, partial)
        self._staged[target] = partial


def file_state(path: Path, recorded: str | None) -> FileState:
    if not path.exists():
        return "missing"
    if recorded is None:
        return "unknown"
    # Git may have given the file CRLF line ends.
    if _digest_of(path) == recorded or digest(clean_bytes(path.read_bytes(), path)) == recorded:
        return "ours"
    return "edited"


def _digest_of(path: Path) -> str:
    """A command asks about a file many times, so a large one is hashed again only if touched."""
    stat = path.stat()
    if stat.st_size < _LARGE_BYTES:
        return digest_file(path)
    return _digest_of_version(path, stat.st_ino, stat.st_size, stat.st_ctime_ns)


@lru_cache(maxsize=1024)
def _digest_of_version(path: Path, *version: int) -> str:
    return digest_file(path)


@contextmanager
def editing(folder: Path, progress: Progress) -> Iterator[Suite]:
    """The suite, for this process alone. What is not committed by the end is dropped."""
    # The folder itself is locked, as .pctool/ may be deleted at any time.
    with ExitStack() as held:
        try:
            held.enter_context(locked(folder, wait=False))
        except BlockingIOError:
            with progress.task(f"Waiting for another pctool in {folder.name}"):
                held.enter_context(locked(folder))
        _recover(folder)
        try:
            yield Suite(folder)
        finally:
            _recover(folder)


def _recover(folder: Path) -> None:
    for partial in partials_of(folder / LOCK_NAME):
        partial.unlink()
    partials = list(folder.glob(f"tests/*/.*{PARTIAL_SUFFIX}"))
    if not partials:
        return
    vouched: dict[Path, str | None] = {}
    for name, record in load_lock(folder / LOCK_NAME).tests.items():
        if test := named_test(folder, name):
            vouched[test.input_path] = record.origin.made if record.origin else None
            vouched[test.out_path] = record.agreement.output if record.agreement else None
    for partial in partials:
        target = partial.with_name(partial.name[1:].rsplit(".", 2)[0])
        if vouched.get(target) == digest_file(partial):
            partial.replace(target)
        else:
            partial.unlink()
