"""Turning a proposal into a valid input, with the setter's generator or the derived one."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Chooser, Parameter, Restriction, Setting, Value
from pctool.contest.config.plan import PlanEntry
from pctool.contest.suite.lock import Origin
from pctool.execution.engine.calls import store_blob
from pctool.execution.jobs import EMPTY, Blob, Build, Call, Generate, GenerateResult, Job, Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.plan.params import restrictions_of, with_spec_bounds
from pctool.jury.plan.planned import program_of, spec_of
from pctool.jury.validation import Invalidity, invalidities
from pctool.jury.workspace import Workspace
from pctool.search.proposal import Proposal, draw
from pctool.search.space import as_number, narrow
from pctool.spec.syntax.tree import Spec

_PLACEHOLDER = re.compile(r"\{([\w/.-]+)\}")
_MOST_PROBES = 8


@dataclass(frozen=True)
class Generator:
    restrictions: Mapping[str, Restriction]
    spec: Spec | None  # the problem's, or a group's
    program: Program | None = None  # None: the one derived from the spec
    template: tuple[str, ...] | None = None  # its own command line, in place of the protocol
    unasked: tuple[Parameter, ...] = ()  # what it is given without asking
    normalize: bool = False


@dataclass(frozen=True)
class Draft:
    """One run of a generator. Without a failure, its input is valid."""

    seed: int
    input: Blob = EMPTY
    settings: tuple[Setting, ...] = ()
    args: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()
    failure: str | None = None
    error: UserError | None = None  # when the failure is the plan's or the spec's
    is_invalid: bool = False  # when it ran well, but the spec or a validator refuses the input
    timed_out: bool = False

    @property
    def params(self) -> dict[str, Value]:
        return {setting.parameter.name: setting.value for setting in self.settings}

    def invalid(self, fault: Invalidity) -> "Draft":
        return replace(self, failure=f"its input is invalid: {fault}", is_invalid=True)


def generator_for(workspace: Workspace, entry: PlanEntry, location: Location) -> Generator:
    program = program_of(workspace, entry, location)
    spec = spec_of(workspace, entry, location)
    restrictions = restrictions_of(entry, spec, location)
    generator = Generator(restrictions, spec, program, normalize=entry.normalize)
    if program is None:
        return generator
    [build] = workspace.run(program.name, [Build(program)])
    if not build.ok:
        message = f"the generator {program.name} does not compile\n{build.message}"
        raise UserError(location, message, "correct it", code="compile-error")
    if entry.args is not None:
        return _with_template(generator, entry.args, location)
    return _with_unasked(workspace, generator, program, entry, location)


def make(
    workspace: Workspace, orders: Sequence[tuple[Generator, Proposal]], title: str = ""
) -> list[Draft]:
    """One draft for each order, made in parallel. A title brings a progress bar."""
    started = [_start(generator, proposal) for generator, proposal in orders]
    return _finish(workspace, [generator for generator, _ in orders], started, title)


def replay(
    workspace: Workspace, orders: Sequence[tuple[Generator, Origin]], title: str = ""
) -> list[Draft]:
    """Run each generator again, exactly as the lock says that it ran."""
    started: list[tuple[Draft, Job[Draft | GenerateResult]]] = []
    for generator, origin in orders:
        if generator.program is None:
            chooser = _Recorded(origin.params, draw(origin.seed, generator.restrictions))
            job = Call(derive, (generator, chooser.choose, origin.seed))
            started.append((Draft(origin.seed), job))
        else:
            given = tuple(
                Setting(parameter, origin.params[parameter.name])
                for parameter in generator.unasked
                if parameter.name in origin.params
            )
            run = Generate(generator.program, origin.args, replies=origin.replies)
            started.append((Draft(origin.seed, settings=given, args=origin.args), run))
    return _finish(workspace, [generator for generator, _ in orders], started, title)


@dataclass(frozen=True)
class _Recorded:
    values: Mapping[str, Value]
    otherwise: Proposal

    def choose(self, parameter: Parameter) -> Value:
        if parameter.name not in self.values:
            return self.otherwise.choose(parameter)
        kept = {parameter.name: Setting(parameter, self.values[parameter.name])}
        return replace(self.otherwise, kept=kept).choose(parameter)


def _with_template(generator: Generator, args: str, location: Location) -> Generator:
    try:
        words = tuple(shlex.split(args))
    except ValueError as error:
        raise UserError(location, f"args: {error}", "close the quote") from None
    names = [name for name in dict.fromkeys(_PLACEHOLDER.findall(args)) if name != "seed"]
    for name in generator.restrictions.keys() - set(names):
        message = f"params has '{name}', which args does not use"
        raise UserError(location, message, f"add {{{name}}} to args, or delete it from params")
    restrictions = {
        name: with_spec_bounds(name, restriction, generator.spec)
        for name, restriction in generator.restrictions.items()
    }
    parameters = []
    for name in names:
        parameter = _parameter_from(name, restrictions.get(name))
        if parameter is None:
            message = f"args uses {{{name}}}, which has no value or range"
            raise UserError(location, message, f"add `{name}: [low, high]` under params")
        parameters.append(parameter)
    return replace(generator, restrictions=restrictions, template=words, unasked=tuple(parameters))


def _with_unasked(
    workspace: Workspace,
    generator: Generator,
    program: Program,
    entry: PlanEntry,
    location: Location,
) -> Generator:
    """Fixed parameters go on the command line, and so do those that a first run never asks for.

    The others are left to be asked for, since a request gives the true type and range.
    """
    if not generator.restrictions:
        return generator
    asked = _requests(workspace, program, generator.restrictions)
    words = {name for name, parameter in asked.items() if _is_word(parameter)}
    restrictions = {
        name: restriction if name in asked else with_spec_bounds(name, restriction, generator.spec)
        for name, restriction in restrictions_of(entry, generator.spec, location, words).items()
    }
    unasked = []
    for name, restriction in restrictions.items():
        if name in asked and restriction.end and name not in words:
            continue  # only the request tells where its range ends in that run
        if name in asked and restriction.fixed is not None:
            # One that is out of range is left to be asked for, as its range may depend on others.
            with suppress(UserError):
                unasked.append(narrow(asked[name], restriction))
        elif name not in asked:
            _refuse_misspelling(name, program, asked.keys() - restrictions.keys(), location)
            if parameter := _parameter_from(name, restriction):
                unasked.append(parameter)
    return replace(generator, restrictions=restrictions, unasked=tuple(unasked))


def _requests(
    workspace: Workspace, program: Program, restrictions: Mapping[str, Restriction]
) -> dict[str, Parameter]:
    """What a first run asks for. Further runs look for a conditional one that is `min` or `max`."""
    ends = {name for name, restriction in restrictions.items() if restriction.end}
    asked: dict[str, Parameter] = {}
    for seed in range(1, _MOST_PROBES + 1):
        choose = partial(_reply, draw(seed, restrictions).choose)
        probe = Generate(program, ("-Pseed", str(seed), "--interactive"), choose)
        [result] = workspace.engine.run([probe])
        asked |= {setting.parameter.name: setting.parameter for setting in result.settings}
        if result.failure or not asked or ends <= asked.keys():
            break
    return asked


def _is_word(parameter: Parameter) -> bool:
    return any(as_number(choice) is None for choice in parameter.choices)


def _refuse_misspelling(name: str, program: Program, free: set[str], location: Location) -> None:
    """A parameter may be conditional, so only a name that its source lacks is surely wrong."""
    leaf = name.rpartition("/")[2].encode()
    known = any(leaf in source for source in program.files.values())
    if not known and (nearest := get_close_matches(name, sorted(free), n=1)):
        message = f"{program.name} has no parameter '{name}'"
        raise UserError(location, message, f"did you mean '{nearest[0]}'?")


def _parameter_from(name: str, restriction: Restriction | None) -> Parameter | None:
    if restriction is None:
        return None
    if restriction.choices:
        return Parameter(name, "choice", choices=restriction.choices)
    low, high = restriction.low, restriction.high
    if low is None or high is None:
        return None
    whole = isinstance(low, int) and isinstance(high, int)
    return Parameter(name, "int" if whole else "float", low, high, log=bool(restriction.log))


def _start(generator: Generator, proposal: Proposal) -> tuple[Draft, Job[Draft | GenerateResult]]:
    seed = proposal.seed
    if generator.program is None:
        return Draft(seed), Call(derive, (generator, proposal.choose, seed))
    given = tuple(Setting(parameter, proposal.choose(parameter)) for parameter in generator.unasked)
    values = {setting.parameter.name: str(setting.value) for setting in given} | {"seed": str(seed)}
    if generator.template is not None:
        args = tuple(_PLACEHOLDER.sub(lambda m: values[m[1]], word) for word in generator.template)
    else:
        args = (*(word for name in values for word in (f"-P{name}", values[name])), "--interactive")
    return Draft(seed, settings=given, args=args), Generate(
        generator.program, args, partial(_reply, proposal.choose)
    )


def _reply(choose: Chooser, parameter: Parameter) -> Value:
    """A request that the plan cannot meet still gets a reply; it fails only its own draft."""
    try:
        return choose(parameter)
    except UserError:
        return parameter.choices[0] if parameter.choices else parameter.low


def derive(generator: Generator, choose: Chooser, seed: int) -> Draft:
    from pctool.inputs.generate import generate

    assert generator.spec is not None
    settings: list[Setting] = []

    def noting(parameter: Parameter) -> Value:
        settings.append(Setting(parameter, choose(parameter)))
        return settings[-1].value

    try:
        data = generate(generator.spec, generator.restrictions, noting, seed)
    except UserError as error:
        return Draft(seed, settings=tuple(settings), failure=str(error), error=error)
    return Draft(seed, store_blob(data), tuple(settings))


def _finish(
    workspace: Workspace,
    generators: Sequence[Generator],
    started: Sequence[tuple[Draft, Job[Draft | GenerateResult]]],
    title: str,
) -> list[Draft]:
    jobs = [job for _, job in started]
    results = workspace.run(title, jobs) if title else workspace.engine.run(jobs)
    drafts = [
        result if isinstance(result, Draft) else _from_program(workspace, generator, draft, result)
        for generator, (draft, _), result in zip(generators, started, results, strict=True)
    ]
    for spec in {generator.spec for generator in generators}:
        made = [i for i, g in enumerate(generators) if g.spec == spec and not drafts[i].failure]
        faults = invalidities(workspace, [drafts[index].input for index in made], spec)
        for index, fault in zip(made, faults, strict=True):
            if fault:
                drafts[index] = drafts[index].invalid(fault)
    return drafts


def _from_program(
    workspace: Workspace, generator: Generator, draft: Draft, result: GenerateResult
) -> Draft:
    output = workspace.cleaned(result.output)
    if generator.normalize:
        rows = workspace.engine.read(output).split(b"\n")
        output = workspace.engine.store(b"\n".join(row.rstrip(b" \t") for row in rows))
    failure = result.failure
    if failure is None and not workspace.is_text(output):
        failure = "it printed bytes that are not UTF-8 text"
    settings = draft.settings + result.settings
    draft = replace(draft, input=output, settings=settings, replies=result.replies, failure=failure)
    draft = replace(draft, timed_out=result.run.status is Verdict.TLE)
    try:
        for setting in result.settings:
            narrow(setting.parameter, generator.restrictions.get(setting.parameter.name))
    except UserError as error:
        return replace(draft, failure=error.message, error=error)
    return draft
