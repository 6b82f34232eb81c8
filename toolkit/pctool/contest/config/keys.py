"""The keys of problem.yaml and contest.yaml."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from pctool.base.errors import suggest
from pctool.contest.config.plan import PlanEntry
from pctool.contest.config.schema import Model, fault
from pctool.contest.config.shorthand import InnerPath, Name, Number, Shorthand, Text, Texts, ordered
from pctool.contest.stub import Returns, Scalar

MAX_OUTPUT_MIB = 1 << 12
LABEL = r"[A-Za-z0-9][A-Za-z0-9_-]{0,15}"

Difficulty = Literal["easy", "medium", "hard", "bronze", "silver", "gold", "platinum"]
Status = Literal["draft", "accepted", "revoked"]
Comparison = Literal["tokens", "exact", "nocase", "trimmed"]
Tolerance = Annotated[float, Field(ge=0)]
TestVerdict = Literal["AC", "WA", "TLE", "MLE", "OLE", "RTE"]
MaxScore = Annotated[
    float,
    Field(
        ge=0,
        allow_inf_nan=False,
        description="What quitp or score.txt gives for a whole test. With 0, no score is read.",
    ),
]

_RETURN_TYPES: dict[str, tuple[Scalar | None, int]] = {"none": (None, 0)} | {
    "list[" * depth + scalar + "]" * depth: (scalar, depth)
    for depth in range(3)
    for scalar in get_args(Scalar)
}


class PerTestArgs(Model):
    tests: Texts = Field(description="Tests named like this, such as corner/small-*.")
    args: Texts = Field([], description="In place of the program's own `args`.")


class PerTestJudging(Model):
    tests: Texts = Field(description="Tests named like this, such as corner/small-*.")
    args: Texts | None = Field(None, description="In place of the program's own `args`.")
    max_score: MaxScore | None = None


class ProgramConfig(Model):
    program: InnerPath = Field(description="A file or folder beside problem.yaml.")
    protocol: Literal["testlib", "icpc"]
    args: Texts = []


class ValidatorConfig(ProgramConfig):
    per_test: list[PerTestArgs] = Field([], description="A test must pass each that names it.")


class InteractorConfig(ProgramConfig):
    max_score: MaxScore = 1
    per_test: list[PerTestJudging] = Field([], description="The first that names a test applies.")


class CheckerConfig(Model):
    compare: Comparison = "tokens"
    float: Tolerance | None = Field(None, description="Both an absolute and a relative tolerance.")
    abs: Tolerance | None = None
    rel: Tolerance | None = None
    program: InnerPath | None = None
    protocol: Literal["testlib", "icpc", "python"] | None = None
    args: Texts = []
    max_score: MaxScore = 1
    per_test: list[PerTestJudging] = Field([], description="The first that names a test applies.")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.float is not None and (self.abs is not None or self.rel is not None):
            raise fault("float stands for both abs and rel", "keep float, or keep abs and rel")
        tolerant = any(value is not None for value in (self.float, self.abs, self.rel))
        compares = self.compare not in (("tokens", "nocase") if tolerant else ("tokens",))
        if sum((tolerant, self.program is not None, compares)) > 1:
            raise fault("it is of two kinds", "keep a comparison, a tolerance or a program")
        if self.program and not self.protocol:
            raise fault("a program needs a protocol", "add protocol: testlib, icpc or python")
        if not self.program and (
            self.protocol or self.args or self.per_test or self.max_score != 1
        ):
            raise fault("the program is missing", "add `program: FILE`")
        return self


def _expand_checker(value: object) -> object:
    if isinstance(value, dict):
        return value
    if value not in get_args(Comparison):
        remedy = suggest(str(value), get_args(Comparison))
        raise fault(
            f"{value!r:.60} is not a built-in checker",
            f"{remedy} (or write {{float: 1e-6}}, or {{program: FILE, protocol: testlib}})",
        )
    return {"compare": value}


class ReturnsConfig(Model):
    type: str = Field("none", json_schema_extra={"enum": list(_RETURN_TYPES)})
    about: Text = ""
    one_per_line: bool = False

    @field_validator("type")
    @classmethod
    def _is_known(cls, typed: str) -> str:
        name = typed.replace(" ", "").lower()
        if name not in _RETURN_TYPES:
            raise fault(f"a stub cannot return '{typed}'", suggest(name, _RETURN_TYPES))
        return name

    def returns(self) -> Returns:
        return Returns(*_RETURN_TYPES[self.type], self.about, self.one_per_line)


class GroupConfig(Model):
    name: Name
    points: Number = 0
    constraints: Texts = Field([], description="Expressions that a test of this group meets.")
    depends_on: Texts = Field([], description="Earlier groups that must be passed too.")
    scoring: Literal["all", "min", "sum"] = Field(
        "all", description="How the tests' shares give the group's points."
    )
    tests: Texts = Field([], description="Only tests named like this, such as corner/small-*.")


class VerdictsConfig(Model):
    permitted: list[TestVerdict] | None = Field(None, description="Every test gets one of these.")
    required: list[TestVerdict] | None = Field(None, description="Some test gets one of these.")


class PerTestVerdicts(VerdictsConfig):
    tests: Texts = Field(description="Tests named like this, such as corner/small-*.")


class SolutionConfig(VerdictsConfig):
    score: Annotated[
        list[Number] | None,
        Shorthand(
            lambda value: value if value is None or isinstance(value, list) else [value, value],
            {"type": "number"},
        ),
    ] = Field(None, description="The score that it must get, or [lo, hi].")
    groups: Texts = Field([], description="The groups that it passes; it must fail the others.")
    per_test: list[PerTestVerdicts] = Field([], description="The same, for some of the tests.")

    @field_validator("score")
    @classmethod
    def _is_range(cls, score: list[float] | None) -> list[float] | None:
        if score is not None:
            if len(score) != 2 or not all(end >= 0 for end in score):
                raise fault(f"{score} is not a score", "write points, like 50, or [40, 60]")
            ordered(*score)
        return score

    @property
    def score_range(self) -> tuple[float, float] | None:
        return (self.score[0], self.score[1]) if self.score else None

    @property
    def declares_groups(self) -> bool:
        """An empty entry says that it passes no group."""
        return "groups" in self.model_fields_set or not self.model_fields_set


class LanguageConfig(Model):
    """What to change in a built-in language, or all of a new one."""

    # The execution layer reads these, as a line of words or as a list.
    suffixes: Any = Field(None, description="Like [.rs].")
    compile: Any = Field(None, description="Like rustc -O -o {binary} {source}.")
    flags: Any = Field(None, description="Added to the compile command, like -DONLINE_JUDGE.")
    run: Any = Field(None, description="Like pypy3 {source}.")
    time_factor: float | None = Field(None, gt=0, description="Multiplies the time limit.")
    memory_overhead: int | None = Field(None, ge=0, description="MiB beyond the memory limit.")
    probe: str | None = Field(None, description="A program that adds two numbers, for doctor.")


class TargetConfig(Model):
    problems: int | None = Field(None, ge=1, description="How many problems the contest needs.")
    mix: dict[Difficulty, int] = Field({}, description="How many of each difficulty.")


class Settings(Model):
    """The keys that a problem sets, or takes from its contest."""

    format: Literal[1] = 1
    name: Text
    status: Status = Field("accepted", description="Only accepted problems ship with the contest.")
    difficulty: Difficulty | None = None
    author: Text | None = None
    source: Text | None = Field(None, description="Where the problem first appeared.")
    license: Text | None = None
    time_limit: float = Field(1.0, gt=0, le=3600, description="CPU seconds.")
    memory_limit: int = Field(256, ge=1, le=1 << 20, description="MiB.")
    output_limit: int = Field(64, ge=1, le=MAX_OUTPUT_MIB, description="MiB.")
    languages: dict[Name, LanguageConfig] = {}
    quorum: int = Field(2, ge=1, description="Writers who must agree before export.")
    function: str | None = Field(None, description="The stub's name. Default: from the slug.")
    java_class: str | None = Field(None, description="Default: Problem<N>.")
    returns: Annotated[
        ReturnsConfig,
        Shorthand(
            lambda value: value if isinstance(value, dict) else {"type": value or "none"},
            {"enum": list(_RETURN_TYPES)},
        ),
    ] = Field(default_factory=ReturnsConfig)
    checker: Annotated[
        CheckerConfig, Shorthand(_expand_checker, {"enum": list(get_args(Comparison))})
    ] = Field(default_factory=CheckerConfig)
    validator: Annotated[
        list[ValidatorConfig],
        Shorthand(lambda value: value if isinstance(value, list) else [value], {"type": "object"}),
    ] = Field([], description="One program or several; they run as well as input.spec.")
    interactor: InteractorConfig | None = None
    passes: int = Field(1, ge=1, le=1000, description="How often a solution may be run on a test.")
    output_only: bool = Field(False, description="Contestants get the inputs, and hand in outputs.")
    grader: Literal["derived", "files"] | None = Field(
        None, description="Solutions are only a function. Its caller is derived, or in graders/."
    )
    metrics_from: Text | None = Field(None, description="The solution that prints the metrics.")
    groups: list[GroupConfig] = Field([], description="Subtasks.")
    scoring: Literal["sum", "min"] = Field("sum", description="How the groups' points combine.")
    solutions: dict[InnerPath, SolutionConfig] = Field(
        {}, description="What is expected of a solution, by a name like slow/quadratic.py."
    )
    generate: list[PlanEntry] | None = Field(None, description="Default: a plan from input.spec.")
    skip: Texts = Field([], description="Planned tests to leave out, like generated/random-003.")
    order: Texts = Field([], description="The secret tests' order, like [corner/*, found/*].")
    pretests: Texts = Field([], description="Tests judged during the round, like corner/*.")
    starters: bool = Field(True, description="With false, no package has starter code.")
    waive: Texts = Field([], description="Findings that you have considered, by their codes.")
    sandbox: bool = Field(False, description="Run its programs in isolation.")

    @field_validator("function", "java_class")
    @classmethod
    def _is_identifier(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            raise fault(f"'{name}' cannot be a name in code", "use letters a-z, digits and '_'")
        return name


class ProblemConfig(Settings):
    """problem.yaml"""

    label: Text | None = Field(None, description="What contestants call it, like A or C1.")

    @field_validator("label")
    @classmethod
    def _is_label(cls, label: str | None) -> str | None:
        if label is not None and not re.fullmatch(LABEL, label):
            remedy = "use up to 16 letters a-z, digits, '-' and '_', as in A or C1"
            raise fault(f"{label!r:.60} cannot be a label", remedy)
        return label


class ContestConfig(Settings):
    """contest.yaml: its name, and defaults for any other key of problem.yaml."""

    labels: Literal["numbers", "letters"] = Field(
        "numbers", description="What the problems with no `label` are called."
    )
    target: TargetConfig = Field(default_factory=TargetConfig)
    start: str | None = Field(None, description="For DOMjudge, like 2027-03-01T10:00:00+01:00.")
    duration: str | None = Field(None, description="For DOMjudge, like 5:00:00.")
