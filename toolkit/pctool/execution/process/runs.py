"""One run of a program within its limits, and what its ending means."""

import errno
import os
import shutil
import signal
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import MachineError
from pctool.base.machine import LoadWatch
from pctool.base.text import preview
from pctool.execution.cache.store import BlobWriter
from pctool.execution.jobs import EMPTY, MIB, Blob, Limits, Run, RunResult, Verdict
from pctool.execution.languages.programs import Program
from pctool.execution.process import reads
from pctool.execution.process.builds import Built, build
from pctool.execution.process.launcher import Command, Report
from pctool.execution.process.streams import Excerpt, Pump, open_input
from pctool.execution.process.workers import Slot, Worker

_BORDERLINE = 0.9  # A run that ends above this share of the time limit is measured again.
_SCRATCH_FILE_MIB = 64
# In wall limits: how long a program may be kept from a core, at first and when measured again.
_PATIENCE, _LAST_PATIENCE = 5, 30
_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP)
_MACHINE_ERRORS = (errno.EAGAIN, errno.ENOMEM, errno.EACCES, errno.EPERM, errno.ETXTBSY)


@dataclass
class Process:
    """A program in a slot, from before its start until its result."""

    worker: Worker
    slot: Slot
    job: Run
    built: Built
    stderr: Excerpt
    report: Report | None = None
    written: int = 0
    load: LoadWatch | None = None

    @property
    def time_limit(self) -> float:
        return self.job.limits.time * self.job.program.language.time_factor

    @property
    def wall_limit(self) -> float:
        return self.job.limits.wall_seconds * max(1, self.job.program.language.time_factor)

    @property
    def patience(self) -> int:
        return _LAST_PATIENCE if self.worker.is_alone else _PATIENCE

    def start(
        self, pump: Pump, stdin: int, stdout: int, on_end: Callable[[], None] | None = None
    ) -> None:
        def ended() -> None:
            self.report = self.slot.launcher.report()
            if on_end:
                on_end()

        # A run that someone watches is never remembered, and must start at once.
        if self.worker.is_alone and not self.job.listener:
            self.load = LoadWatch.start()
        stderr = pump.sink(self._take_stderr)
        self.slot.launcher.start(self._command(stdout in pump.sinks), (stdin, stdout, stderr))
        pump.close(stderr)
        pump.once(self.slot.launcher.fileno(), ended)

    def limited(self, sink: Callable[[bytes], None]) -> Callable[[bytes], None]:
        """The sink, up to the output limit, at which the program is stopped."""
        limit = self.job.limits.output * MIB

        def write(data: bytes) -> None:
            before, self.written = self.written, self.written + len(data)
            if self.written <= limit:
                sink(data)
            elif before <= limit:
                self.slot.launcher.stop()

        return write

    def result(self, output: BlobWriter | None = None) -> RunResult:
        report = self.report
        assert report, "the pump has run"
        stderr = self.stderr.text().replace(f"{self.built.view.folder}/", "")
        status, message = self._exceeded(report) or self._ending(report, stderr)
        unforeseen = reads.unforeseen_read(self.built.view.folder) if self.built.env else None
        code = report.exit_code if report.ending == "exited" else None
        if unforeseen and self.job.program.language.self_contained:
            # With its exit code, a checker's or a validator's verdict would still count.
            status, message, code = Verdict.RTE, reads.not_its_own(unforeseen), None
        if unforeseen or reads.has_changed(self.job.program):
            self.worker.doubts += 1
        if status is not Verdict.AC and self._is_doubtful(report, status, stderr):
            self.worker.doubts += 1
        was_loaded = self.load is not None and self.load.was_loaded()
        is_close = status is Verdict.TLE and report.ending == "exited"
        if was_loaded and is_close:
            message += "\nthe machine is busy, which may have slowed it"
        self.worker.doubts += was_loaded and (is_close or self.job.alone)
        stdout = EMPTY
        if output:
            endless = status in (Verdict.TLE, Verdict.OLE)
            stdout = self.worker.store.put(output.head) if endless else output.finish()
        usage = report.cpu, report.wall, report.memory
        return RunResult(status, *usage, stdout, stderr, message, code, was_loaded)

    def is_borderline(self) -> bool:
        """Whether other work on the machine may have decided between TLE and not."""
        assert self.report, "the pump has run"
        if self.worker.is_alone or self.job.program.workdir:
            return False
        close = self.report.ending == "exited" and self.report.cpu > _BORDERLINE * self.time_limit
        return close or self.report.ending in ("wall", "starved")

    def _take_stderr(self, data: bytes) -> None:
        self.stderr.write(data)
        if self.job.listener:
            self.job.listener("stderr", data)

    def _command(self, drained: bool) -> Command:
        job, shared, limits = self.job, self.worker.shared, self.job.limits
        view = self.built.view
        workdir = None if view.isolated else job.program.workdir
        environment = shared.user_environment(view) if workdir else shared.environment(view)
        return Command(
            (*self.built.argv(limits.memory), *job.args),
            {**environment, **self.built.env, **job.env},
            str(workdir or self.slot.folder),
            cpu=self.time_limit * limits.cutoff,
            wall=self.wall_limit,
            memory=limits.memory + job.program.language.memory_overhead,
            stack=min(limits.memory, 4096),
            file_size=1 << 30 if workdir else max(limits.output, _SCRATCH_FILE_MIB),
            drained=drained,
            patience=self.patience,
        )

    def _exceeded(self, report: Report) -> tuple[Verdict, str] | None:
        limits = self.job.limits
        if self.written > limits.output * MIB:
            return Verdict.OLE, f"printed more than the output limit of {limits.output} MiB"
        allowed = limits.memory + self.job.program.language.memory_overhead
        if report.ending == "memory" or report.memory > allowed:
            return Verdict.MLE, f"used more than the memory limit of {limits.memory} MiB"
        if report.ending == "cpu" or report.cpu > self.time_limit:
            return Verdict.TLE, f"used more than the time limit of {self.time_limit:g} s"
        if report.ending == "starved":
            return Verdict.TLE, (
                f"got only {report.cpu:.2f} s of CPU time in {report.wall:.0f} s: "
                "the machine is too busy to judge it"
            )
        if report.ending == "wall":
            return Verdict.TLE, (
                f"reached the wall-clock limit of {self.wall_limit:g} s with {report.cpu:.2f} s "
                "of CPU time used: it sleeps, or waits for input"
            )
        return None

    def _ending(self, report: Report, stderr: str) -> tuple[Verdict, str]:
        if report.exec_error in _MACHINE_ERRORS:
            raise MachineError(
                None,
                f"{self.job.program.name} cannot be started: {os.strerror(report.exec_error)}",
                "check the machine's memory, and that programs may be run from .pctool/",
            )
        if report.exec_error:
            return Verdict.RTE, f"cannot be started: {os.strerror(report.exec_error)}"
        if report.exit_code == 0:
            return Verdict.AC, ""
        if any(words in stderr for words in self.job.program.language.out_of_memory):
            return Verdict.MLE, f"ran out of memory; the limit is {self.job.limits.memory} MiB"
        if report.exit_code == -signal.SIGXFSZ:
            return Verdict.OLE, "wrote a file larger than the output limit"
        return Verdict.RTE, f"{_describe_exit(report.exit_code)}\n{last_words(stderr)}".strip()

    def _is_doubtful(self, report: Report, status: Verdict, stderr: str) -> bool:
        """Whether the machine may have caused this failure."""
        # Sharing a core costs CPU time too, though not enough to make a run hopeless.
        if status is Verdict.TLE and report.ending != "cpu" and report.was_delayed:
            return True
        if "ModuleNotFoundError" in stderr:  # It may yet be installed.
            return True
        if report.ending == "exited" and report.exit_code in _FROM_OUTSIDE:
            return True
        if report.ending == "starved" or report.exec_error:
            return True
        return report.dirty and shutil.disk_usage(self.worker.store.folder).free < MIB


def _describe_exit(code: int) -> str:
    if code > 0:
        return f"exited with status {code}"
    name = signal.Signals(-code).name if -code in set(signal.Signals) else f"signal {-code}"
    return f"was ended by {name} ({signal.strsignal(-code)})"


def last_words(stderr: str) -> str:
    """The lines that most likely name the cause: Java's trace has it first, others last."""
    lines = [line for line in stderr.splitlines() if not line.startswith("\tat ")]
    return preview("\n".join(lines[-8:]).encode(), width=200)


def compile_error(built: Built) -> RunResult:
    return RunResult(Verdict.CE, message=f"does not compile\n{built.message[:4000]}")


@contextmanager
def prepared(
    worker: Worker, job: Run, built: Built, files: Mapping[str, Blob] | None = None
) -> Iterator[Process]:
    """A process yet to be started. Given `files`, its folder holds them and can be read after."""
    original = built  # It owns the folder, so it must outlive its copy.
    if job.apart:
        built = replace(original, view=replace(original.view, isolated=True), env={})
    with worker.slot(built.view, reachable=files is not None, fresh=job.apart) as slot:
        for name, blob in (files or {}).items():
            worker.store.copy_to(blob, slot.folder / name)
        process = Process(worker, slot, job, built, Excerpt())
        yield process
        if files is None and not job.apart and process.report and process.report.dirty:
            worker.clean(slot)


def complete(process: Process) -> RunResult:
    """Run it on its job's input, keeping its output."""
    worker = process.worker
    with Pump() as pump, BlobWriter(worker.store) as output:
        stdin = pump.own(open_input(worker.store, process.job.input, copy=process.slot.isolated))
        stdout = pump.sink(process.limited(output.write))
        process.start(pump, stdin, stdout)
        pump.close(stdin, stdout)
        pump.run()
        return process.result(output)


def run(worker: Worker, job: Run) -> RunResult:
    built = build(worker, job.program)
    if not built.ok:
        return compile_error(built)
    doubts = worker.doubts
    with prepared(worker, job, built) as process:
        result = complete(process)
    if not process.is_borderline():
        return result
    worker.doubts = doubts  # Only the second measurement counts.
    with worker.alone():
        return run(worker, job)


def jury_run(program: Program, args: Sequence[str], stdin: Blob = EMPTY) -> Run:
    return Run(program, stdin, Limits(), tuple(args))


def left_file(process: Process, name: str) -> Path | None:
    """A plain file that the program left in its folder. A link could lead out of a sandbox."""
    path = process.slot.folder / name
    try:
        return path if stat.S_ISREG(path.lstat().st_mode) else None
    except OSError:
        return None
