"""Measuring inputs for a plan's goals. A built-in metric is added in `_BUILT_IN`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pctool.base.errors import Location, UserError, suggest
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, CountHits, HitsResult, Job, Run, RunResult, Verdict
from pctool.jury.plan.planned import Planned
from pctool.jury.workspace import Workspace
from pctool.search.goals import Number
from pctool.search.space import as_number

# A wrong or slow solution may run past the limit, so that the search can see it do so.
_FAULTY_TIME_FACTOR = 3


@dataclass(frozen=True)
class Measurement:
    metrics: Mapping[str, Number]
    failure: str | None = None


@dataclass(frozen=True)
class _Gauge:
    """How one metric is read: from the input alone, or from one job's result."""

    read: Callable[[Blob, Any], Mapping[str, Number]]
    solution: Solution | None = None
    counts_lines: bool = False


class Meter:
    """Runs only the solutions that these metrics need."""

    def __init__(self, workspace: Workspace, planned: Planned) -> None:
        self._workspace = workspace
        self._gauges: list[_Gauge] = []
        self._unplaced: dict[str, Location] = {}  # printed by a writer who is not known yet
        for name, config in planned.entry.goals.items():
            location = planned.location(workspace, "goals", name)
            call = re.fullmatch(r"(\w+)(?:\((.*)\))?", name.strip())
            make = _BUILT_IN.get(call[1]) if call else None
            if config.output is not None:
                metric = config.goal(name).metric
                self._gauges.append(_output(workspace, metric, config.output, location))
            elif call and make and (call[2] is None) == (call[1] in ("size", "answer")):
                self._gauges.append(make(workspace, name, (call[2] or "").strip(), location))
            else:
                self._unplaced[name] = location

    def measure(self, inputs: Sequence[Blob]) -> list[Measurement]:
        if self._unplaced and inputs and (failure := self._find_printers(inputs)):
            return [Measurement({}, failure)] * len(inputs)
        runs = {(g.solution.name, g.counts_lines): g for g in self._gauges if g.solution}
        jobs = [self._job(gauge, blob) for blob in inputs for gauge in runs.values()]
        results = iter(self._workspace.engine.run(jobs))
        return [self._read(blob, dict(zip(runs, results, strict=False))) for blob in inputs]

    def _job(self, gauge: _Gauge, blob: Blob) -> Job[RunResult | HitsResult]:
        assert gauge.solution is not None
        limits = self._workspace.problem.limits
        if gauge.solution.role != "writer":
            limits = replace(limits, time=limits.time * _FAULTY_TIME_FACTOR)
        return (CountHits if gauge.counts_lines else Run)(gauge.solution.program, blob, limits)

    def _read(
        self, blob: Blob, results: Mapping[tuple[str, bool], RunResult | HitsResult]
    ) -> Measurement:
        metrics: dict[str, Number] = {}
        for gauge in self._gauges:
            result = results[gauge.solution.name, gauge.counts_lines] if gauge.solution else None
            run = result.run if isinstance(result, HitsResult) else result
            if gauge.solution and run and not run.ok:
                at_limit = run.status in (Verdict.TLE, Verdict.MLE) and not gauge.counts_lines
                if gauge.solution.role == "writer" or not at_limit:
                    return Measurement({}, _failure(gauge.solution, run))
            metrics |= gauge.read(blob, result)
        return Measurement(metrics)

    def _find_printers(self, inputs: Sequence[Blob]) -> str | None:
        """Give each printed metric to the first writer who prints it. Or say why none could."""
        workspace, seen, failure = self._workspace, list(_BUILT_IN), None
        for solution in _measured(workspace, next(iter(self._unplaced.values()))):
            runs = workspace.engine.run(
                [Run(solution.program, b, workspace.problem.limits) for b in inputs]
            )
            printed = [name for run in runs if run.ok for name in printed_metrics(run.stderr)]
            if not any(run.ok for run in runs):
                failure = failure or _failure(solution, runs[0])
            if mine := self._unplaced.keys() & set(printed):
                self._gauges.append(_printed(solution, mine))
                self._unplaced = {n: at for n, at in self._unplaced.items() if n not in mine}
            if not self._unplaced:
                return None
            seen += printed
        if failure:
            return failure
        name, location = next(iter(self._unplaced.items()))
        raise UserError(
            location,
            f"no solution reports the metric '{name}'",
            f"print `{name}=NUMBER` last on a writer's stderr, or {suggest(name, seen)}",
            code="unknown-metric",
        )


def printed_metrics(stderr: str) -> dict[str, Number]:
    """From the last line: `diameter=17 leaves=3`, or bare numbers, which become G0, G1, ..."""
    words = re.sub(r"\s*=\s*", "=", stderr.rstrip().rpartition("\n")[2]).split()
    bare = [word for word in words if "=" not in word and as_number(word) is not None]
    pairs = [(f"G{index}", word) for index, word in enumerate(bare)]
    pairs += [(word.partition("=")[0], word.partition("=")[2]) for word in words if "=" in word]
    numbers = ((name, as_number(text.rstrip(",;"))) for name, text in pairs)
    return {name: number for name, number in numbers if number is not None}


def _printed(solution: Solution, names: set[str]) -> _Gauge:
    """Only these names, as it may also print one that is built in, or is another writer's."""

    def read(_: Blob, run: RunResult) -> dict[str, Number]:
        return {name: value for name, value in printed_metrics(run.stderr).items() if name in names}

    return _Gauge(read, solution)


def _failure(solution: Solution, run: RunResult) -> str:
    return f"{solution.name} gets {run.status}: {run.message}"


def _measured(workspace: Workspace, location: Location) -> Sequence[Solution]:
    problem = workspace.problem
    if problem.config.metrics_from:
        return [_runnable(workspace, problem.config.metrics_from, problem.locate("metrics_from"))]
    if not problem.writers:
        raise UserError(location, "this goal needs a solution to measure", "add one to solutions/")
    return [_runnable(workspace, writer.name, location) for writer in problem.writers]


def _runnable(workspace: Workspace, name: str, location: Location) -> Solution:
    if workspace.problem.has_interaction:
        kind = "an interactive" if workspace.problem.interactor else "a multi-pass"
        message = f"in {kind} problem, a solution cannot be measured on an input alone"
        raise UserError(location, message, "use a goal on `size`, or `kill`")
    return workspace.problem.solution(name, location)


def _size(workspace: Workspace, name: str, argument: str, location: Location) -> _Gauge:
    return _Gauge(lambda blob, _: {name: blob.size})


def _answer(workspace: Workspace, name: str, argument: str, location: Location) -> _Gauge:
    def read(_: Blob, run: RunResult) -> dict[str, Number]:
        with workspace.path(run.stdout).open("rb") as stream:
            tokens = stream.read(4096).split()
        number = as_number(tokens[0].decode(errors="replace")) if tokens else None
        return {} if number is None else {name: number}

    return _Gauge(read, _measured(workspace, location)[0])


def _output(workspace: Workspace, metric: str, wanted: str, location: Location) -> _Gauge:
    """1 if the output begins with these tokens, in any case; with none, if it is empty."""
    tokens = wanted.casefold().split()

    def read(_: Blob, run: RunResult) -> dict[str, Number]:
        with workspace.path(run.stdout).open("rb") as stream:
            start = stream.read(4096 + 4 * len(wanted)).decode(errors="replace")
        return {metric: int(start.casefold().split()[: len(tokens) or 1] == tokens)}

    return _Gauge(read, _measured(workspace, location)[0])


def _time(workspace: Workspace, name: str, argument: str, location: Location) -> _Gauge:
    return _Gauge(
        lambda _, run: {name: round(run.cpu, 4)}, _runnable(workspace, argument, location)
    )


def _memory(workspace: Workspace, name: str, argument: str, location: Location) -> _Gauge:
    return _Gauge(
        lambda _, run: {name: round(run.memory, 1)}, _runnable(workspace, argument, location)
    )


def _hits(workspace: Workspace, name: str, argument: str, location: Location) -> _Gauge:
    file, _, place = argument.rpartition(":")
    if not file or not re.fullmatch(r"[0-9]{1,9}|@\S+", place):
        remedy = "write hits(alice.cpp:42), or hits(alice.cpp:@marker)"
        raise UserError(location, f"{name} does not name a file and a line", remedy)
    solution = _runnable(workspace, file, location)
    rows = solution.program.source.splitlines()
    if place.startswith("@"):
        comment = re.compile(rf"(#|//|/\*)(.*@|\s*){re.escape(place[1:])}(?![\w-])")
        lines = [number for number, row in enumerate(rows, 1) if comment.search(row)]
        if len(lines) != 1:
            message = f"{len(lines)} lines of {file} have the comment {place}"
            raise UserError(location, message, "put that comment at the end of exactly one line")
    else:
        lines = [int(place)]
        if not 1 <= lines[0] <= len(rows):
            raise UserError(location, f"{file} has no line {place}", f"use 1 to {len(rows)}")
    key = (solution.program.entry, lines[0])
    return _Gauge(lambda _, hits: {name: hits.counts.get(key, 0)}, solution, counts_lines=True)


_BUILT_IN: Mapping[str, Callable[[Workspace, str, str, Location], _Gauge]] = {
    "size": _size,
    "answer": _answer,
    "time": _time,
    "memory": _memory,
    "hits": _hits,
}
