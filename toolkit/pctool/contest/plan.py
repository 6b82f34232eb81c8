"""The entries of `generate:`."""

from typing import Annotated, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from pctool.base.parameters import Restriction, Value
from pctool.contest.schema import Model, fault
from pctool.contest.shorthand import (
    InnerPath,
    Name,
    Number,
    Shorthand,
    Text,
    Texts,
    as_number,
    ordered,
)
from pctool.search.goals import Goal, Target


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


def _expand_param(value: object) -> object:
    if isinstance(value, list):
        low, high = _pair(value, "write [low, high], or {choices: [...]} for a set of values")
        return {"min": low, "max": high}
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


class ParamConfig(Model):
    min: Number | None = None
    max: Number | None = None
    log: bool | None = Field(None, description="Search the range on a log scale.")
    choices: list[
        Annotated[Value, PlainValidator(_as_value, json_schema_input_type=float | str | bool)]
    ] = Field([], min_length=1)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.choices and (self.min is not None or self.max is not None):
            raise fault("it has both choices and a range", "keep one of the two")
        if self.min is not None and self.max is not None:
            ordered(self.min, self.max)
        return self

    def restriction(self) -> Restriction:
        return Restriction(self.min, self.max, tuple(self.choices), self.log)


class GoalConfig(Model):
    target: Annotated[
        Target,
        PlainValidator(
            _as_target, json_schema_input_type=float | Literal["max", "min"] | list[float]
        ),
    ]
    tolerance: float = Field(0, ge=0)
    weight: float = Field(1, gt=0)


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
        {}, description="A value fixes a parameter, and [low, high] narrows it."
    )
    goals: dict[str, Annotated[GoalConfig, Shorthand(_expand_goal, _SHORT_FORMS)]] = Field(
        {}, description="For each metric: a number, max, min or [low, high]."
    )
    pull: float = Field(0, ge=0, description="Weight of an L2 pull toward each range's middle.")
    group: Name | None = Field(None, description="Keep the input within this group's constraints.")
    kill: InnerPath | None = Field(None, description="A solution that this test must fail.")
    mutate: Texts = Field([], description="Tests to mutate: a folder, a test or a plan entry.")

    @model_validator(mode="after")
    def _has_one_purpose(self) -> Self:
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
        return [Goal(name, g.target, g.tolerance, g.weight) for name, g in self.goals.items()]

    def restrictions(self) -> dict[str, Restriction]:
        return {name: param.restriction() for name, param in self.params.items()}
