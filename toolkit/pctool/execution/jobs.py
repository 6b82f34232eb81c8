"""Work for an Engine, as plain picklable values, and the result that each kind gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Generic, Literal, TypeVar

from pctool.base.files import digest
from pctool.base.parameters import Chooser, Setting
from pctool.execution.languages.programs import Program

Result_co = TypeVar("Result_co", covariant=True)
Convention = Literal["testlib", "icpc"]
# A query goes to the jury's program, and a reply comes from it. "pass" marks the start of another.
Stream = Literal["stderr", "query", "reply", "pass"]
Listener = Callable[[Stream, bytes], None]  # called in a worker's thread, as the bytes come

MIB = 1 << 20


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"


@dataclass(frozen=True)
class Blob:
    """Content in an engine's store, there while the engine is open and this object is held.

    Small content travels in the object itself, and never touches the disk.
    """

    digest: str
    size: int
    inline: bytes | None = field(default=None, compare=False, repr=False)
    variant: str = ""  # a test's name, where its input does not say how to judge it
    held: "Blob | None" = field(default=None, compare=False, repr=False)  # the store's own object

    def as_variant(self, test: str) -> "Blob":
        return replace(self, variant=test, held=self) if test else self


EMPTY = Blob(digest(b""), 0, b"")
Feedback = tuple[tuple[str, Blob], ...]  # the files that a jury's program keeps between passes


@dataclass(frozen=True)
class Limits:
    """The defaults suit the jury's programs. The engine applies the language's time_factor."""

    time: float = 60.0  # CPU seconds
    memory: int = 2048  # MiB; also the stack's limit
    output: int = 512  # MiB
    wall: float | None = None  # seconds; by default twice the time, and one more
    # Times `time`, at which it is killed. Load alone does not slow a program by so much.
    cutoff: float = 1.5

    @property
    def wall_seconds(self) -> float:
        return self.wall or 2 * self.time + 1


@dataclass(frozen=True)
class InputSettings:
    """A checker's or an interactor's `args` and `max_score` for one input."""

    digest: str
    args: tuple[str, ...]
    max_score: float
    variant: str = ""  # as a Blob's


@dataclass(frozen=True)
class Checker:
    kind: Literal["tokens", "exact", "nocase", "trimmed", "float", "program"] = "tokens"
    absolute: float | None = None  # float: a number within either tolerance is right
    relative: float | None = None
    program: Program | None = None
    protocol: Literal["testlib", "icpc", "python"] = "icpc"
    args: tuple[str, ...] = ()  # follow the protocol's own arguments
    ignore_case: bool = False  # float: in the tokens that are not numbers
    max_score: float = 1.0  # what quitp or score.txt gives for a whole test; with 0 it is not read
    per_input: tuple[InputSettings, ...] = ()
    passes: int = 1  # the most that it may ask for


@dataclass(frozen=True)
class Interactor:
    program: Program
    protocol: Convention = "icpc"
    args: tuple[str, ...] = ()
    max_score: float = 1.0
    per_input: tuple[InputSettings, ...] = ()
    passes: int = 1


@dataclass(frozen=True)
class Stakes:
    """The groups in which each test counts, so that those which can earn nothing are not run."""

    groups: tuple[tuple[str, ...], ...]  # for each test
    summed: tuple[str, ...]  # the groups that still earn after a failure


@dataclass(frozen=True)
class NextPass:
    input: Blob
    feedback: Feedback = ()


@dataclass(frozen=True)
class BuildResult:
    ok: bool
    message: str = ""  # the compiler's words, warnings included


@dataclass(frozen=True)
class RunResult:
    status: Verdict  # AC when it exited with 0 within its limits; never WA or JE
    cpu: float = 0.0  # seconds
    wall: float = 0.0  # seconds
    memory: float = 0.0  # peak resident MiB
    stdout: Blob = EMPTY
    stderr: str = ""  # without its middle, when it is long
    message: str = ""  # why the status is not AC: one line, then any details
    exit_code: int | None = None  # minus the signal that ended it; None if a limit did
    was_loaded: bool = False  # others' work took the cores; known only of a run that was alone

    @property
    def ok(self) -> bool:
        return self.status is Verdict.AC


@dataclass(frozen=True)
class CheckResult:
    verdict: Verdict  # AC, WA or JE
    message: str = ""
    line: int | None = None  # of the first difference in the output; built-in checkers only
    answer_line: int | None = None  # the same place in the answer
    share: float = 0.0  # of the test's points, that an output which is not AC still earns
    next_pass: NextPass | None = None  # with AC, which is then not the last word


@dataclass(frozen=True)
class JudgeResult:
    verdict: Verdict
    message: str
    run: RunResult  # in an interaction, its stdout is the file that a testlib interactor wrote
    line: int | None = None
    transcript: str = ""  # of a failed interaction
    share: float = 0.0  # of the test's points, that an output which is not AC still earns
    next_pass: NextPass | None = None  # only between passes; the engine never returns one


@dataclass(frozen=True)
class JudgeAllResult:
    verdict: Verdict
    message: str
    passed: int  # tests before the first failure, so also that test's index
    cpu: float  # the largest of any test
    memory: float
    shares: tuple[float, ...] = ()  # of each test, if the job has stakes


@dataclass(frozen=True)
class ValidateResult:
    verdict: Verdict  # AC: valid; WA: invalid; JE: the validator failed
    message: str = ""


@dataclass(frozen=True)
class GenerateResult:
    output: Blob  # without the requests
    settings: tuple[Setting, ...]  # one for each request, in order
    replies: tuple[str, ...]  # as they were sent
    failure: str | None  # one line, then any details
    run: RunResult


@dataclass(frozen=True)
class HitsResult:
    counts: Mapping[tuple[str, int], int]  # by a name in Program.files and a line; no zeros
    run: RunResult  # unless it is ok, there are no counts

    @property
    def total(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Result_co]):
    cache: bool = True  # False: neither look up nor remember the result; builds always are
    alone: bool = False  # nothing else runs meanwhile
    attempt: int = 0  # jobs that differ only in this are each done, and remembered apart


@dataclass(frozen=True)
class Build(Job[BuildResult]):
    program: Program


@dataclass(frozen=True)
class Run(Job[RunResult]):
    program: Program
    input: Blob = EMPTY
    limits: Limits = Limits()
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    listener: Listener | None = None  # only on this machine, and with cache=False
    apart: bool = False  # in a sandbox that no other run has used or will use


@dataclass(frozen=True)
class Check(Job[CheckResult]):
    checker: Checker
    input: Blob
    output: Blob
    answer: Blob
    feedback: Feedback = ()  # from the pass before


@dataclass(frozen=True)
class Judge(Job[JudgeResult]):
    """A Run and a Check, sharing their cache entries, or an interaction; one for each pass."""

    program: Program
    input: Blob
    answer: Blob
    limits: Limits
    checker: Checker = Checker()
    interactor: Interactor | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    transcript: bool = True  # repeat a failed interaction, to record it
    listener: Listener | None = None  # as a Run's
    is_own_answer: bool = False  # the checker gets each output as the answer too
    tells_pass: bool = False  # in the variable PCTOOL_PASS; for replaying a transcript

    @property
    def passes(self) -> int:
        return (self.interactor or self.checker).passes

    @property
    def run(self) -> Run:
        """Its first step, unless it is an interaction."""
        return Run(
            self.program,
            self.input,
            self.limits,
            env=self.env,
            listener=self.listener,
            apart=self.passes > 1,
            cache=self.cache,
            alone=self.alone,
            attempt=self.attempt,
        )


@dataclass(frozen=True)
class JudgeAll(Job[JudgeAllResult]):
    """One program on many tests, keeping no output. Without stakes, up to its first failure."""

    program: Program
    tests: tuple[tuple[Blob, Blob], ...]  # each an input and its answer
    limits: Limits
    checker: Checker = Checker()
    interactor: Interactor | None = None
    stakes: Stakes | None = None


@dataclass(frozen=True)
class Validate(Job[ValidateResult]):
    program: Program
    protocol: Convention
    input: Blob
    args: tuple[str, ...] = ()
    limits: Limits = Limits()


@dataclass(frozen=True)
class Generate(Job[GenerateResult]):
    """Run a generator with exactly `args`, and answer its requests. It is never cached.

    Recorded `replies` answer first, then `choose`; with neither, a request is a failure.
    """

    program: Program
    args: tuple[str, ...] = ()
    choose: Chooser | None = None
    limits: Limits = Limits()
    replies: tuple[str, ...] = ()


@dataclass(frozen=True)
class CountHits(Job[HitsResult]):
    """Counting slows a program down, so the engine allows it a multiple of the time limit."""

    program: Program
    input: Blob
    limits: Limits = Limits()


@dataclass(frozen=True)
class Call(Job[Result_co]):
    """`function(*args)` in a worker process, which must be able to import the function.

    The function reaches Blobs through `read_blob` and `store_blob` of `engine.calls`. What it
    raises, the engine raises. The result is cached only under a `key`, which must cover the args.
    """

    function: Callable[..., Result_co]
    args: tuple[object, ...] = ()
    key: str | None = None
    seconds: float = 1800  # of wall time; a last resort, as each function has bounds of its own
