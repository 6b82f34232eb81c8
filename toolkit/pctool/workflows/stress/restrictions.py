"""The problem as `stress` sees it: with two solutions, and its inputs narrowed by -P."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Restriction, Value
from pctool.contest.config.plan import PlanEntry
from pctool.contest.config.schema import load_model
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Source
from pctool.inputs.generate import check_restrictions, parameter_names
from pctool.jury.plan.params import restrictions_of, with_spec_bounds
from pctool.spec.parse.parser import with_constraints
from pctool.spec.syntax.tree import Float, Int, Spec

_PLACE = Location(Path("-P"))


def restrictions_from(words: Sequence[str], spec: Spec | None) -> dict[str, Restriction]:
    """Each word is NAME=VALUE or NAME=LOW..HIGH, with the values that a plan's `params` takes."""
    params: dict[str, object] = {}
    for word in words:
        name, _, text = word.partition("=")
        ends = [_value(end) for end in text.split("..")]
        if not name or "" in ends or len(ends) > 2:
            remedy = "write a value or a range, like -P n=5 or -P n=1..8"
            raise UserError(None, f"-P {word} is not understood", remedy, code="usage")
        params[name] = ends if len(ends) == 2 else ends[0]
    entry = load_model(PlanEntry, {"name": "stress", "params": params}, lambda *_: _PLACE)
    return restrictions_of(entry, spec, _PLACE)


def _value(text: str) -> Value:
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(text)
    return text


def narrowed_spec(
    spec: Spec | None, restrictions: Mapping[str, Restriction]
) -> tuple[Spec | None, bool]:
    """The spec within the restrictions, and whether it could express them all."""
    is_whole = True
    for name, restriction in restrictions.items():
        stricter = spec and _stricter(spec, name, with_spec_bounds(name, restriction, spec))
        if spec and stricter and _can_draw(spec) and not _can_draw(stricter):
            message = f"no valid input has {name} as it is given here"
            raise UserError(_PLACE, message, "keep within the bounds of input.spec")
        spec, is_whole = stricter or spec, is_whole and bool(stricter)
    return spec, is_whole


def _can_draw(spec: Spec) -> bool:
    try:
        parameter_names(spec)
    except UserError:
        return False
    return True


def _stricter(spec: Spec, name: str, restriction: Restriction) -> Spec | None:
    """None for a name that is no field, such as a knob, and for an end with no fixed value."""
    if "/" in name or restriction.end:
        return None
    is_number = any(isinstance(field.type, Int | Float) for field in spec.declarations(name))
    if is_number and isinstance(restriction.fixed, str):
        message = f"{name}: '{restriction.fixed}' is no number, and no constant of the spec"
        raise UserError(_PLACE, message, f"write a value or a range, like -P {name}=1..8")
    limits = ((">=", restriction.low), ("<=", restriction.high), ("==", restriction.fixed))
    tests = [f"{sign} {value!r}" for sign, value in limits if value is not None]
    for form in ("{name} {test}", "all(each_one {test} for each_one in {name})"):
        with suppress(UserError):
            return with_constraints(spec, [form.format(name=name, test=t) for t in tests], _PLACE)
    return None


def narrowed_problem(problem: Problem, spec: Spec | None, solutions: Sequence[Solution]) -> Problem:
    config = problem.config
    if spec is not problem.spec:  # A subtask's constraints may leave no input within it.
        plan = [entry.model_copy(update={"group": None}) for entry in config.generate or ()]
        config = config.model_copy(update={"groups": [], "generate": plan})
    narrowed = replace(problem, config=config)
    # Both are cached properties, which would otherwise be read from the folder.
    vars(narrowed).update(spec=spec, solutions=tuple(solutions))
    return narrowed


def restrict_sources(maker: Maker, restrictions: Mapping[str, Restriction]) -> None:
    """Only the generators that have every parameter are kept."""
    kept, refusals = {}, []
    for name, source in maker.sources.items():
        try:
            _require_parameters(source, restrictions)
        except UserError as error:
            refusals.append(error)
            continue
        own = {**source.generator.restrictions, **restrictions}
        kept[name] = replace(source, generator=replace(source.generator, restrictions=own))
    if not kept:
        remedy = "write input.spec, or add a generator"
        raise refusals[0] if refusals else UserError(_PLACE, "there is no generator", remedy)
    maker.sources = kept


def _require_parameters(source: Source, restrictions: Mapping[str, Restriction]) -> None:
    generator = source.generator
    if generator.program is None:
        assert generator.spec is not None
        check_restrictions(generator.spec, restrictions)
        return
    # A program asks for its parameters only as it runs, so its source is all there is to go by.
    texts = [*generator.program.files.values(), " ".join(generator.template or ()).encode()]
    for name in restrictions:
        if not any(name.partition("/")[0].encode() in text for text in texts):
            message = f"{generator.program.name} has no parameter '{name}'"
            raise UserError(_PLACE, message, "check the name", code="unknown-parameter")
