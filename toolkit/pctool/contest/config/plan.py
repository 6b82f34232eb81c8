"""The entries of `generate:`."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    GetJsonSchemaHandler,
    ModelWrapValidatorHandler,
    PlainValidator,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema

from pctool.base.parameters import Value
from pctool.contest.config.schema import Model, fault
from pctool.contest.config.shorthand import (
    InnerPath,
    Name,
    Shorthand,
    Text,
    Texts,
    as_number,
    ordered,
)
from pctool.search.goals import Goal, Target

DEFAULT = "default"
RANGE_OR_CHOICES = "write [low, high], or {choices: [...]} for a set of values"


def _as_value(value: object) -> Value:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not {"\n", "\0"} & set(value):
        return value
    return as_number(value)


def _pair(value: list[object], remedy: str) -> tuple[int | float, int | float]:
    if len(value) != 2 or any(isinstance(bound, str) for bound in value):
        raise fault("a list here is a range of two numbers", remedy)
    low, high = as_number(value[0]), as_number(value[1])
    ordered(low, high)
    return low, high


def _as_bound(value: object) -> Value:
    """A word is `min`, `max` or a constant, which only the spec can tell."""
    return _as_value(value) if isinstance(value, str) else as_number(value)


def _expand_param(value: object) -> object:
    if isinstance(value, list):
        if len(value) != 2:
            raise fault("a list here is a range of two numbers", RANGE_OR_CHOICES)
        return {"min": _as_bound(value[0]), "max": _as_bound(value[1])}
    return value if isinstance(value, dict) else {"choices": [_as_value(value)]}


def _as_target(value: object) -> Target:
    if isinstance(value, list):
        return _pair(value, "write [low, high]")
    if value == "max" or value == "min":
        return "max" if value == "max" else "min"
    if type(value) not in (int, float):
        raise fault(f"{value!r:.60} is not a target", "write a number, max, min or [low, high]")
    return as_number(value)


def _expand_goal(value: object) -> object:
    if isinstance(value, dict):
        return value
    _as_target(value)  # so that a fault is told under the metric's name
    return {"target": value}


def _expand_answer(value: object) -> object:
    """For `answer`, a word that is no target is the wanted output."""
    goal = value if isinstance(value, dict) else {"target": value}
    target = goal.get("target")
    if isinstance(target, str | bool) and target not in ("max", "min"):
        output = str(target).lower() if isinstance(target, bool) else target
        return {key: goal[key] for key in goal.keys() - {"target"}} | {"output": output}
    return value


Bound = Annotated[Value, PlainValidator(_as_bound, json_schema_input_type=float | str)]


class ParamConfig(Model):
    min: Bound | None = None
    max: Bound | None = None
    log: bool | None = Field(None, description="Search the range on a log scale.")
    choices: list[
        Annotated[Value, PlainValidator(_as_value, json_schema_input_type=float | str | bool)]
    ] = Field([], min_length=1)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.choices and (self.min is not None or self.max is not None):
            raise fault("it has both choices and a range", "keep one of the two")
        if isinstance(self.min, int | float) and isinstance(self.max, int | float):
            ordered(self.min, self.max)
        return self


class GoalConfig(Model):
    target: Annotated[
        Target | None,
        PlainValidator(
            _as_target, json_schema_input_type=float | Literal["max", "min"] | list[float]
        ),
    ] = None
    output: Text | None = Field(None, description="For `answer`: how the output must begin.")
    tolerance: float = Field(0, ge=0)
    weight: float = Field(1, gt=0)

    @model_validator(mode="after")
    def _wants_one_thing(self) -> Self:
        if (self.target is None) == (self.output is None):
            raise fault("it needs one target", "write `target:` with a number, max, min or a range")
        return self

    def goal(self, metric: str) -> Goal:
        if self.target is not None:
            return Goal(metric, self.target, self.tolerance, self.weight)
        output = " ".join((self.output or "").split()) or "empty"
        return Goal(f"{metric} is {output}", 1, weight=self.weight, output=output)


_SHORT_FORMS = {"type": ["number", "string", "boolean", "array"]}


class PlanEntry(Model):
    name: Name = Field(description="The test's name; with a count, NAME-001, NAME-002, ...")
    count: int | None = Field(None, ge=1, le=10_000)
    generator: InnerPath | None = Field(
        None, description="A program in generators/. Default: the one derived from input.spec."
    )
    args: Text | None = Field(None, description='Its own command line, like "{n} {seed}".')
    normalize: bool = Field(False, description="Remove trailing spaces from what it prints.")
    params: dict[str, Annotated[ParamConfig, Shorthand(_expand_param, _SHORT_FORMS)]] = Field(
        {}, description="A value, min, max or a constant fixes it; [low, high] narrows it."
    )
    where: Texts = Field([], description="Expressions over the spec that the input must meet.")
    goals: dict[str, Annotated[GoalConfig, Shorthand(_expand_goal, _SHORT_FORMS)]] = Field(
        {}, description="For each metric: a number, max, min or [low, high]; or the answer."
    )
    pull: float = Field(0, ge=0, description="Weight of an L2 pull toward each range's middle.")
    group: Name | None = Field(None, description="Keep the input within this group's constraints.")
    kill: InnerPath | None = Field(None, description="A solution that this test must fail.")
    mutate: Texts = Field([], description="Tests to mutate: a folder, a test or a plan entry.")
    pretest: bool = Field(False, description="Its tests are judged during the round.")

    @model_validator(mode="wrap")
    @classmethod
    def _may_be_default(cls, value: object, handler: ModelWrapValidatorHandler[Self]) -> Any:
        if value == DEFAULT:
            return DefaultPlan.model_construct(name=DEFAULT)
        if isinstance(value, str):
            remedy = f"write `- default` for the default plan, or `- name: {value:.60}`"
            raise fault(f"{value!r:.60} is not an entry", remedy)
        return handler(value)

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"anyOf": [{"const": DEFAULT}, handler(schema)]}

    @field_validator("goals", mode="before")
    @classmethod
    def _may_want_output(cls, goals: object) -> object:
        if isinstance(goals, dict) and "answer" in goals:
            return goals | {"answer": _expand_answer(goals["answer"])}
        return goals

    @model_validator(mode="after")
    def _has_one_purpose(self) -> Self:
        for metric, goal in self.goals.items():
            if goal.output is not None and metric != "answer":
                raise fault(f"{metric} is a number, and has no output", "give it a `target`")
        if self.mutate:
            for key in ("generator", "params", "goals", "kill"):
                if getattr(self, key):
                    raise fault(f"'{self.name}' has both mutate and {key}", "make two entries")
        if self.kill and self.goals:
            raise fault(f"'{self.name}' has both kill and goals", "make two entries")
        if self.args is not None and not self.generator:
            raise fault(f"'{self.name}' has args but no generator", "add `generator: FILE`")
        return self

    def stems(self) -> list[str]:
        if self.count is None:
            return [self.name]
        return [f"{self.name}-{index:03}" for index in range(1, self.count + 1)]

    def search_goals(self) -> list[Goal]:
        return [config.goal(metric) for metric, config in self.goals.items()]


class DefaultPlan(PlanEntry):
    """The entry `default`. Its tests take their names from the spec."""

    def stems(self) -> list[str]:
        return []
