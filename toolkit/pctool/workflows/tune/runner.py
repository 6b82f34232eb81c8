"""Running a batch of proposals on every input, and saving each trial as it ends."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pctool.base.parameters import Parameter, Restriction, Setting
from pctool.base.text import preview, read_bytes
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import EMPTY, Generate, GenerateResult, Job, Limits, Run, RunResult
from pctool.execution.process.requests import MARKER, BadRequest, parse_request
from pctool.search.goals import Number
from pctool.search.proposal import Proposal
from pctool.search.trials import Outcome
from pctool.workflows.tune.log import SavedTrial, SavedTrials
from pctool.workflows.tune.scores import find_score
from pctool.workflows.tune.subject import Subject

SCORE = "score"
MOST_PARAMETERS = 200
Result = RunResult | GenerateResult
Settings = Mapping[str, Setting]


class _Failed(Exception):
    """Why a trial has no score."""


class Runner:
    def __init__(self, subject: Subject, engine: Engine, log: SavedTrials, setup: str) -> None:
        self._subject, self._engine, self._log, self._setup = subject, engine, log, setup
        self._blobs = {path: engine.store(data) for path, data in subject.inputs.items()}
        # {input} names the person's own file, unless that needed cleaning.
        self._paths = {
            path: path if read_bytes(path) == subject.inputs[path] else engine.path(blob)
            for path, blob in self._blobs.items()
        }
        self._inputs: list[Path | None] = [*subject.inputs] or [None]
        self._declared = {parameter.name: parameter for parameter in subject.parameters}
        self._passed = dict(self._declared)  # on the command line, in every trial
        if subject.reads_stdin:
            for saved in (trial for trial in log.saved if trial.setup == setup):
                self._passed.update((parameter.name, parameter) for parameter in saved.asked)

    def evaluate(self, proposals: Sequence[Proposal]) -> list[Outcome[None]]:
        first = 1 + max((trial.trial for trial in self._log.saved), default=0)
        outcomes: dict[int, Outcome[None]] = {}
        while waiting := {
            first + k: p for k, p in enumerate(proposals) if first + k not in outcomes
        }:
            outcomes.update(self._attempt(waiting))
        return [outcomes[number] for number in sorted(outcomes)]

    def _attempt(self, proposals: Mapping[int, Proposal]) -> dict[int, Outcome[None]]:
        """With an input on stdin, no reply can be sent. A trial that asks is void instead: its
        parameter goes on the command line from now on, and it gets no outcome yet."""
        given = {
            number: {name: Setting(p, proposal.choose(p)) for name, p in self._passed.items()}
            for number, proposal in proposals.items()
        }
        runs = [(number, path) for number in proposals for path in self._inputs]
        jobs = [self._job(proposals[number], given[number], path) for number, path in runs]
        results: dict[int, dict[Path | None, Result]] = {number: {} for number in proposals}
        outcomes, requests = {}, {}
        for index, result in self._engine.as_finished(jobs):
            number, path = runs[index]
            results[number][path] = result
            if len(results[number]) == len(self._inputs):
                finished = results.pop(number)
                if request := self._new_request([finished[path] for path in self._inputs]):
                    requests[number] = request
                else:
                    outcomes[number] = self._save(number, given[number], finished)
        for _, request in sorted(requests.items()):
            self._passed.setdefault(request.name, request)
        return outcomes

    def _job(self, proposal: Proposal, given: Settings, path: Path | None) -> Job[Result]:
        subject = self._subject
        values = {name: setting.value for name, setting in given.items()}
        args = subject.template.fill(values, proposal.seed, str(self._paths[path]) if path else "")
        limits = Limits(time=subject.request.time_limit)
        if subject.template.uses_protocol:
            args += ("--interactive",)
        if subject.reads_stdin or not subject.template.uses_protocol:
            stdin = self._blobs[path] if path and subject.reads_stdin else EMPTY
            return Run(subject.program, stdin, limits, args, cache=False)
        # A program that asks for what it was given gets the same value.
        fixed = {name: Restriction(choices=(value,)) for name, value in values.items()}
        return Generate(subject.program, args, replace(proposal, restrictions=fixed).choose, limits)

    def _new_request(self, results: Sequence[Result]) -> Parameter | None:
        if self._subject.template.uses_protocol and len(self._passed) < MOST_PARAMETERS:
            for result in results:
                if isinstance(result, RunResult):
                    request = _first_request(self._engine.read(result.stdout))
                    if request and request.name not in self._passed:
                        return request
        return None

    def _save(
        self, number: int, given: Settings, results: Mapping[Path | None, Result]
    ) -> Outcome[None]:
        settings, scores, failure = dict(given), [], None
        for path in self._inputs:
            try:
                _merge_replies(settings, results[path])
                scores.append(self._score(results[path]))
            except _Failed as error:
                failure = failure or (f"on {path}: {error}" if path else str(error))
        saved = SavedTrial(
            setup=self._setup,
            trial=number,
            score=None if failure else sum(scores),
            failure=failure,
            params={name: setting.value for name, setting in settings.items()},
            scores=() if failure else tuple(scores),
            asked=tuple(s.parameter for name, s in settings.items() if name not in self._declared),
        )
        self._log.append(saved)
        return outcome_of(saved, tuple(settings.values()))

    def _score(self, result: Result) -> Number:
        if isinstance(result, GenerateResult):
            if result.failure:
                raise _Failed(result.failure)
            result = result.run
        stdout, metric = self._engine.read(result.stdout), self._subject.request.metric
        if MARKER in stdout:
            raise _Failed(
                "made a request that cannot be answered here\n"
                + preview(stdout[stdout.index(MARKER) :], lines=1)
                + "\nHave it read -P<name> <value>, or leave stdin free and --args without values."
            )
        if not result.ok:
            raise _Failed(result.message)
        score = find_score(stdout.decode(errors="replace"), result.stderr, metric)
        if score is None or abs(score) > 1e300:
            last = stdout.rstrip().rpartition(b"\n")[2]
            raise _Failed(
                f"printed no score; expected {metric or SCORE}=NUMBER"
                + ("" if metric else ", or a number alone on the last line")
                + (f"\nIts last line: {preview(last)}" if last else "")
            )
        return score


def outcome_of(saved: SavedTrial, settings: tuple[Setting, ...]) -> Outcome[None]:
    return Outcome(settings, {} if saved.score is None else {SCORE: saved.score}, saved.failure)


def _merge_replies(settings: dict[str, Setting], result: Result) -> None:
    for setting in result.settings if isinstance(result, GenerateResult) else ():
        name = setting.parameter.name
        if settings.setdefault(name, setting).value != setting.value:
            raise _Failed(f"asked for {name} with another range; give it one with --param")


def _first_request(stdout: bytes) -> Parameter | None:
    """Only the first counts: the program has taken some of its input for the reply."""
    _, marker, rest = stdout.partition(MARKER)
    try:
        return parse_request(rest.partition(b"\n")[0]) if marker else None
    except BadRequest:
        return None
