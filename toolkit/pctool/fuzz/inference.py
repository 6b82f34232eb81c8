"""A spec for a problem that has none, from its tests and its validators."""

import math
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pctool.base.files import digest_values
from pctool.contest.problem import Validator
from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.jobs import Blob, Limits, Run, RunResult
from pctool.execution.languages.programs import Program
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry
from pctool.fuzz.runners import Batch, Runner, run_batches
from pctool.jury.workspace import Workspace
from pctool.spec.infer.draft import draft_spec
from pctool.spec.infer.learn.learner import learnt_spec
from pctool.spec.infer.learn.probing import Hints, OutOfTime

ACCEPTS = {"testlib": 0, "icpc": 42}

_MOST_BYTES = 8_000_000  # of tests, from the smallest up
_RESIDENT_BYTES = 20_000
_PROBE_SECONDS = 3
_BATCH, _AT_ONCE = 30, 4  # resident runs that are worth another worker, and ordinary ones
_VERDICTS_SHARE = 0.85  # of the time; the rest is kept for finding the counts' limits
_COMPLAINT_CHARS = 2000
_POWER = re.compile(
    rb"(?:\b(\d{1,4})\w{0,3}\s*\*\s*)?(?:\(\w[\w ]*\)\s*)?"
    rb"(?:pow\(\s*(\d{1,2})\s*,\s*(\d{1,3})\s*\)|\b(\d{1,2})\s*(?:\*\*|\^)\s*(\d{1,4})\b)"
)
_PRODUCT = re.compile(rb"\b\d{1,10}(?:[lL]*\s*\*\s*\d{1,10}\b)+")
_DIGIT_RANGE = re.compile(rb"\b\d-9\b")  # in a regular expression
_EXIT_CODE = re.compile(rb"\b(?:return|exit)[ (]+4[23]\b")
_STRING = re.compile(rb""""([^"\n]{1,200})"|'([^'\n]{1,200})'""")


def inferred_spec(workspace: Workspace, inputs: Sequence[Blob], seconds: float = 10) -> str | None:
    """The source of a spec for these valid inputs, or None if they show no layout.

    Validators are probed for at most `seconds`, from when they are compiled. Without any, the spec
    stays within what the inputs show.
    """
    blobs = shortest(inputs, _MOST_BYTES)
    validators, engine = workspace.problem.validators, workspace.engine

    def work_out() -> str | None:
        tests = [engine.read(blob) for blob in blobs]
        if not validators:
            return draft_spec(tests)
        oracle = _Validators(workspace, tests[0], seconds)
        source = learnt_spec(tests, oracle, _hints(workspace))
        if oracle.ran_out:
            raise _Unfinished(source)
        return source

    def finished_or_not() -> str | None:
        try:
            return engine.recall(key, work_out)
        except _Unfinished as unfinished:
            return unfinished.source

    programs = [(v.program.digest, v.config.protocol, *v.config.args) for v in validators]
    key = digest_values("inferred spec", programs, [blob.digest for blob in blobs])
    return engine.recall(f"{key} {seconds}", finished_or_not) if blobs else None


def shortest(inputs: Sequence[Blob], room: int) -> list[Blob]:
    """As many different ones as fit in so many bytes, and at least one."""
    blobs: list[Blob] = []
    for blob in sorted(set(inputs), key=lambda blob: (blob.size, blob.digest)):
        if (room := room - blob.size) > 0 or not blobs:
            blobs.append(blob)
    return blobs


@dataclass
class _Unfinished(Exception):
    """Keeps a spec that more time would improve from being recalled when there is more."""

    source: str | None


class _Validators:
    """The problem's validators, as the learner's oracle."""

    def __init__(self, workspace: Workspace, test: bytes, seconds: float) -> None:
        self._workspace, self._budget = workspace, Budget()
        self._started, self._seconds = time.monotonic(), math.inf
        self.ran_out = False
        self._verdicts: dict[bytes, bool] = {}
        self._complaints: dict[bytes, str] = {}
        # C is traced only so that the fuzzer can use the same build.
        runners = {
            v.config.program: Runner(
                v.program, tuple(v.config.args), v.program.language.family == "c"
            )
            for v in workspace.problem.validators
        }
        self._hosts = {name: r.host(workspace, self._budget) for name, r in runners.items()}
        # The strictest about layout goes first: another may read past the end and say anything.
        broken = (test[: len(test) // 2], test + b"\n", test[:-1], b" " + test, b"")
        self._validators = sorted(
            workspace.problem.validators, key=lambda v: sum(self._accepted(v, broken))
        )
        self._started, self._seconds = time.monotonic(), seconds

    def accepts(self, inputs: Sequence[bytes]) -> list[bool]:
        alive = [data for data in dict.fromkeys(inputs) if data not in self._verdicts]
        self._check_time(alive)
        verdicts = dict.fromkeys(alive, False)
        for validator in self._validators:
            passed = zip(alive, self._accepted(validator, alive), strict=True)
            alive = [data for data, is_valid in passed if is_valid]
        self._verdicts |= verdicts | dict.fromkeys(alive, True)
        return [self._verdicts[data] for data in inputs]

    def complaint(self, data: bytes) -> str:
        if data not in self._complaints:
            self._check_time([data], 1)
            [run] = self._ordinary(self._validators[0], [data])
            said = self._workspace.engine.read(run.stdout)[:_COMPLAINT_CHARS].decode("latin-1")
            self._complaints[data] = f"{run.status} {run.stderr} {said}"
        return self._complaints[data]

    def _check_time(self, work: Sequence[bytes], share: float = _VERDICTS_SHARE) -> None:
        if work and time.monotonic() - self._started > share * self._seconds:
            self.ran_out = True
            raise OutOfTime

    def _accepted(self, validator: Validator, inputs: Sequence[bytes]) -> list[bool]:
        statuses: dict[bytes, int | None] = {}
        small = [data for data in inputs if len(data) <= _RESIDENT_BYTES]
        if host := self._hosts[validator.config.program]:
            statuses |= self._resident(host, tuple(validator.config.args), small)
        rest = [data for data in inputs if data not in statuses]
        for chunk in (rest[k : k + _AT_ONCE] for k in range(0, len(rest), _AT_ONCE)):
            self._check_time(chunk)
            results = self._ordinary(validator, chunk)
            statuses |= {data: run.exit_code for data, run in zip(chunk, results, strict=True)}
        return [statuses[data] == ACCEPTS[validator.config.protocol] for data in inputs]

    def _resident(
        self, host: Program, args: tuple[str, ...], inputs: Sequence[bytes]
    ) -> dict[bytes, int]:
        """A batch gives up after two runs that take too long, so some may be missing."""
        engine = self._workspace.engine
        entries = {Entry(engine.store(data)): data for data in inputs}
        count = min(engine.jobs, 1 + len(entries) // _BATCH)
        shares = ([*entries][k::count] for k in range(count))
        batches = [
            Batch(host, share, _PROBE_SECONDS / 10, _PROBE_SECONDS, args=args) for share in shares
        ]
        results = run_batches(self._workspace, self._budget, batches)
        return {entries[entry]: run.status for runs in results for entry, run in runs}

    def _ordinary(self, validator: Validator, inputs: Sequence[bytes]) -> list[RunResult]:
        engine, args = self._workspace.engine, tuple(validator.config.args)
        limits = Limits(_PROBE_SECONDS)
        return engine.run(
            Run(validator.program, engine.store(data), limits, args, cache=False) for data in inputs
        )


def _hints(workspace: Workspace) -> Hints:
    numbers: set[int] = set()
    words: dict[str, None] = {}
    for validator in workspace.problem.validators:
        source = validator.program.files[validator.program.entry]
        # An imported checktestdata script lies beside its translation, which is mostly a library.
        with suppress(OSError):
            source = (
                (workspace.problem.path / validator.config.program).with_suffix(".ctd").read_bytes()
            )
        source = _EXIT_CODE.sub(b"", source)
        numbers |= constants_in(_PRODUCT.sub(_product, _DIGIT_RANGE.sub(b"", source)))
        numbers |= set(map(_power, _POWER.finditer(source)))
        strings = b" ".join(a or b for a, b in _STRING.findall(source)).decode("latin-1")
        words |= dict.fromkeys(re.findall(r"[^\s|()^$\\]{2,20}", strings, re.ASCII))
    return Hints(frozenset(n for n in numbers if n < 10**1100), tuple(words))


def _power(found: re.Match[bytes]) -> int:
    base, exponent = int(found[2] or found[4]), int(found[3] or found[5])
    return int(found[1] or 1) * int(base**exponent)


def _product(found: re.Match[bytes]) -> bytes:
    return b"%d" % math.prod(map(int, re.findall(rb"\d+", found[0])))
