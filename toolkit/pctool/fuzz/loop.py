"""One turn of the loop: run a batch, read its features, and keep the best input for each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pctool.execution.instrument.resident import TIMED_OUT, ResidentRun
from pctool.execution.jobs import EMPTY, JudgeResult, Limits, Run, RunResult, Verdict
from pctool.execution.languages.programs import Program
from pctool.fuzz.budget import Budget
from pctool.fuzz.corpus import ANSWER, TIME, WORK, Corpus
from pctool.fuzz.entries import Entry, Scale, note_groups
from pctool.fuzz.feedback.answers import answer_scores, class_words, varied_length
from pctool.fuzz.feedback.traces import work_of
from pctool.fuzz.inference import ACCEPTS
from pctool.fuzz.outputs import OutputChecker
from pctool.fuzz.runners import TIME_MARGIN, Batch, Runner, judge_job, run_batches
from pctool.jury.workspace import Workspace

_RESIDENT_SECONDS = {Scale.SMALL: 0.25, Scale.MEDIUM: 0.5, Scale.LARGE: 1.5}  # for one run
_VALIDATING_SECONDS = {Scale.SMALL: 1, Scale.MEDIUM: 1.5, Scale.LARGE: 5, Scale.FULL: 40}
_HASTE = 20
_BATCH_SECONDS = 1.0
_ORDINARY_AT_ONCE, _MOST_AT_ONCE, _CHUNK_SECONDS = 8, 54, 0.2
_CHECKING_SHARE = 0.05  # of the time, for seeing whether the validators accept what the spec does
_MOST_SEEN = 2_000_000
_TIME_STEP, _TIME_NOISE = 1.2, 0.006


@dataclass(frozen=True)
class Lead:
    """A sign that a program fails on an input."""

    runner: Runner
    entry: Entry
    verdict: Verdict
    is_resident: bool
    had_full_time: bool = False  # on short inputs, runs are cut off well before the limit
    confirmation: JudgeResult | None = None  # if it has had the run that decides


class Loop:
    def __init__(self, workspace: Workspace, budget: Budget) -> None:
        self.workspace, self.budget = workspace, budget
        self.corpus = Corpus()
        self.checker = OutputChecker(workspace, budget)
        problem = workspace.problem
        self._runners: dict[str, Runner] = {}
        self.writers = [self.runner(writer.program) for writer in problem.writers]
        # The likeliest to be quick gives the answers.
        order = {"c": 0, "python": 1}
        self.reference = min(
            self.writers,
            key=lambda r: (order.get(r.program.language.family, 2), len(r.program.source)),
        )
        self.words = class_words([runner.program for runner in self.writers])
        self._validators = [
            (Runner(v.program, tuple(v.config.args), not problem.spec), ACCEPTS[v.config.protocol])
            for v in problem.validators
        ]
        self._seen: set[int] = set()
        self._trusts_spec = problem.spec is not None  # until a validator refuses what it accepts
        self._checking_seconds = 0.0

    @property
    def runners(self) -> list[Runner]:
        """With the validators and the checker."""
        checkers = [self.checker.runner] if self.checker.runner else []
        return [*self._runners.values(), *(runner for runner, _ in self._validators), *checkers]

    def runner(self, program: Program) -> Runner:
        return self._runners.setdefault(program.name, Runner(program))

    def evaluate(self, made: Sequence[Entry], scale: Scale, others: Sequence[Runner]) -> list[Lead]:
        """Try new inputs, as far as the budget goes."""
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()
        keyed = {hash((entry.input.digest, scale is Scale.FULL)): entry for entry in made}
        keys = [key for key in keyed if key not in self._seen][: self.budget.trials_left]
        self._seen.update(keys)
        self.budget.tried += len(keys)
        return self.observe(self.valid([keyed[key] for key in keys], scale), scale, others)

    def valid(self, entries: Sequence[Entry], scale: Scale) -> list[Entry]:
        """Those that the validator programs accept; their makers have seen to the spec.

        Without a spec, a valid input that takes a validator somewhere new is kept too, as in Zest.
        """
        workspace, kept = self.workspace, list(entries)
        for runner, accepts in () if self._is_spec_enough(kept, scale) else self._validators:
            host = runner.host(workspace, self.budget) if scale is not Scale.FULL else None
            if host is None:
                kept = self._accepted(runner, accepts, kept, scale)
                continue
            each = self._validating_seconds(runner, scale)
            batch = Batch(host, kept, each, 10 * _BATCH_SECONDS, args=runner.args)
            [runs] = run_batches(workspace, self.budget, [batch])
            runner.has_hung |= any(run.status == TIMED_OUT for _, run in runs)
            traced = [(entry, run.slots) for entry, run in runs if run.status == accepts]
            self.corpus.add_traces(scale, runner.name, [pair for pair in traced if pair[1]])
            kept = [entry for entry, _ in traced]
        note_groups(workspace, kept)
        return kept

    def _is_spec_enough(self, entries: Sequence[Entry], scale: Scale) -> bool:
        """By spot checks. Whatever is saved or reported meets the validators in any case."""
        budget = self.budget
        is_due = not budget.is_timed or self._checking_seconds <= _CHECKING_SHARE * budget.elapsed
        if self._trusts_spec and is_due and scale < Scale.LARGE:
            started, spots = budget.elapsed, list(entries[-2:])
            for runner, accepts in self._validators:
                self._trusts_spec &= self._accepted(runner, accepts, spots, Scale.FULL) == spots
            self._checking_seconds += budget.elapsed - started
        return self._trusts_spec

    def _accepted(
        self, runner: Runner, accepts: int, entries: Sequence[Entry], scale: Scale
    ) -> list[Entry]:
        kept = []
        for chunk in self._chunks(runner, entries, scale):
            limits = Limits(self._validating_seconds(runner, scale))
            jobs = [Run(runner.program, e.input, limits, runner.args, cache=False) for e in chunk]
            runs = list(zip(chunk, self.workspace.engine.run(jobs), strict=True))
            runner.has_hung |= any(run.status is Verdict.TLE for _, run in runs)
            kept += [entry for entry, run in runs if run.exit_code == accepts]
        return kept

    def _validating_seconds(self, runner: Runner, scale: Scale) -> float:
        """Some validators loop for ever on an invalid input, and so on many that are tried."""
        is_hasty = runner.has_hung and self.budget.is_timed
        is_hasty &= runner.program.language.family != "java"  # It is slow to start.
        return _VALIDATING_SECONDS[scale] / (_HASTE if is_hasty else 1)

    def observe(
        self, entries: Sequence[Entry], scale: Scale, others: Sequence[Runner]
    ) -> list[Lead]:
        """Run the reference and the others. Entries get answers, and leads come shortest first."""
        workspace, budget = self.workspace, self.budget
        entries = sorted(entries, key=lambda entry: entry.input.size)
        runners = list(dict.fromkeys([self.reference, *others]))
        is_resident = bool(entries) and scale is not Scale.FULL
        is_resident &= not workspace.problem.has_interaction
        hosts = {r: host for r in runners if is_resident and (host := r.host(workspace, budget))}
        each = min(_RESIDENT_SECONDS.get(scale, 0), 3 * workspace.problem.limits.time)
        total = _BATCH_SECONDS if budget.is_timed else 20 * _BATCH_SECONDS
        batches = [Batch(host, entries, each, total) for host in hosts.values()]
        runs = dict(zip(hosts, run_batches(workspace, budget, batches), strict=True))
        leads: list[Lead] = []
        if self.reference in runs:
            for entry, run in runs[self.reference]:
                if run.status == 0:
                    entry.answer = entry.answer or workspace.engine.store(run.output)
                    entry.cpu = run.cpu
        else:
            leads += self._answer(entries, scale)
            self.note_times(self.reference, [(e, e.cpu) for e in entries if e.answer], scale)
        answered = [entry for entry in entries if entry.answer]
        for runner in runners:
            if runner in runs:
                leads += self._read(runner, runs[runner], scale)
            elif runner is not self.reference:
                judge = self._sift if is_resident else self._judge
                leads += judge(runner, answered, scale)
        self.note_answers(answered, scale)
        self.corpus.add_recent(scale, answered)
        return leads

    def answered(self, entries: Sequence[Entry]) -> list[Entry]:
        """Those that the reference answers in an ordinary run. They do not enter the corpus."""
        self._answer(entries, Scale.SMALL)
        return [entry for entry in entries if entry.answer]

    def scores_of(self, entry: Entry) -> dict[str, float]:
        read = self.workspace.engine.read
        entry.length = entry.length or varied_length(read(entry.input))
        return answer_scores(read(entry.answer or EMPTY), entry.length, self.words)

    def operands_of(self, entry: Entry) -> bytes:
        """Of the reference's comparisons on an input of any size, if it can be traced in time."""
        host = self.reference.host(self.workspace, self.budget)
        if host is None or self.workspace.problem.has_interaction:
            return b""
        batch = Batch(host, [entry], _BATCH_SECONDS, _BATCH_SECONDS)
        [runs] = run_batches(self.workspace, self.budget, [batch])
        return b"".join(run.operands for _, run in runs)

    def note_answers(self, entries: Sequence[Entry], scale: Scale) -> None:
        scored = [
            (e, (ANSWER, t), score) for e in entries for t, score in self.scores_of(e).items()
        ]
        self.corpus.add_scores(scale, scored)

    def _read(
        self, runner: Runner, runs: Sequence[tuple[Entry, ResidentRun]], scale: Scale
    ) -> Iterator[Lead]:
        usable = [(entry, run) for entry, run in runs if entry.answer]
        traced = [(entry, run.slots) for entry, run in usable if run.slots]
        for entry, run in usable:
            entry.slots[runner.name], entry.operands[runner.name] = run.slots, run.operands
        self.corpus.add_traces(scale, runner.name, traced)
        if scale is not Scale.SMALL:
            work = [(entry, (WORK, runner.name), float(work_of(slots))) for entry, slots in traced]
            self.corpus.add_scores(scale, work)
        self._note_cost(runner, [(entry, run.cpu) for entry, run in usable], scale)
        outputs = [(entry, run.output) for entry, run in usable if not run.status]
        is_own_answer = runner is self.reference
        wrong = {} if is_own_answer else self.checker.rejected(outputs)
        for entry, run in runs if is_own_answer else usable:
            if run.status:
                verdict = Verdict.TLE if run.status == TIMED_OUT else Verdict.RTE
                yield Lead(runner, entry, verdict, is_resident=True)
            elif wrong and (entry, run.output) in wrong:
                yield Lead(runner, entry, wrong[entry, run.output], is_resident=True)

    def note_times(self, runner: Runner, times: list[tuple[Entry, float]], scale: Scale) -> None:
        """Counts miss the work inside a library. The steps keep noise from passing for progress."""
        if self.budget.is_timed:
            self.corpus.add_scores(
                scale,
                [
                    (entry, (TIME, runner.name), int(math.log(cpu / _TIME_NOISE, _TIME_STEP)))
                    for entry, cpu in times
                    if cpu > _TIME_NOISE
                ],
            )

    def _chunks(
        self, runner: Runner, entries: Sequence[Entry], scale: Scale
    ) -> Iterator[Sequence[Entry]]:
        """For ordinary runs: longer while they are quick. What there is no time for is left out."""
        budget, size, at = self.budget, 2, 0
        deadline = budget.elapsed + _BATCH_SECONDS
        while at < len(entries):
            budget.check()
            started = budget.elapsed
            if budget.is_timed and started > deadline and scale is not Scale.FULL:
                return
            yield entries[at : at + size]
            at, seconds = at + size, budget.elapsed - started
            runner.plain_seconds += seconds * (scale is not Scale.FULL)
            if not budget.is_timed:
                size = _ORDINARY_AT_ONCE if scale is Scale.SMALL else 2
            elif scale is not Scale.FULL:
                size = min(size * 3, _MOST_AT_ONCE) if seconds < _CHUNK_SECONDS else 2

    def _answer(self, entries: Sequence[Entry], scale: Scale) -> list[Lead]:
        workspace, program, leads = self.workspace, self.reference.program, []
        for chunk in self._chunks(self.reference, [e for e in entries if not e.answer], scale):
            if workspace.problem.interactor:
                judged = workspace.engine.run(judge_job(workspace, program, e) for e in chunk)
                results = [(result.verdict, EMPTY, result.run.cpu) for result in judged]
            elif workspace.problem.has_interaction:
                passes = (judge_job(workspace, program, e) for e in chunk)
                judged = workspace.engine.run(replace(job, is_own_answer=True) for job in passes)
                results = [(each.verdict, each.run.stdout, each.run.cpu) for each in judged]
            else:
                jobs = [Run(program, e.input, workspace.problem.limits, cache=False) for e in chunk]
                results = [(run.status, run.stdout, run.cpu) for run in workspace.engine.run(jobs)]
            for entry, (verdict, output, cpu) in zip(chunk, results, strict=True):
                if verdict is Verdict.AC:
                    entry.answer, entry.cpu = output, cpu
                else:
                    leads.append(Lead(self.reference, entry, verdict, False, had_full_time=True))
        return leads

    def _sift(self, runner: Runner, entries: Sequence[Entry], scale: Scale) -> Iterator[Lead]:
        """Ordinary runs in place of resident ones: cut short, and with outputs judged together."""
        engine, limits = self.workspace.engine, self.workspace.problem.limits
        limits = replace(limits, time=min(_RESIDENT_SECONDS[scale], limits.time))
        runs: list[tuple[Entry, RunResult]] = []
        for chunk in self._chunks(runner, entries, scale):
            jobs = [Run(runner.program, entry.input, limits, cache=False) for entry in chunk]
            runs += zip(chunk, engine.run(jobs), strict=True)
            if any(run.status is Verdict.TLE for _, run in runs[-len(chunk) :]):
                break
        self._note_cost(runner, [(entry, run.cpu) for entry, run in runs], scale)
        outputs = [(entry, engine.read(run.stdout)) for entry, run in runs if run.ok]
        verdicts = {
            entry: verdict for (entry, _), verdict in self.checker.rejected(outputs).items()
        }
        for entry, run in runs:
            if (verdict := verdicts.get(entry, run.status)) is not Verdict.AC:
                yield Lead(runner, entry, verdict, is_resident=False)

    def _judge(self, runner: Runner, entries: Sequence[Entry], scale: Scale) -> Iterator[Lead]:
        workspace, factor = self.workspace, 1 if runner in self.writers else TIME_MARGIN
        for chunk in self._chunks(runner, entries, scale):
            jobs = [judge_job(workspace, runner.program, entry, factor) for entry in chunk]
            results = list(zip(chunk, workspace.engine.run(jobs), strict=True))
            self._note_cost(runner, [(entry, result.run.cpu) for entry, result in results], scale)
            for entry, result in results:
                if result.verdict is not Verdict.AC:
                    yield Lead(runner, entry, result.verdict, False, True, result)
            if any(result.verdict is Verdict.TLE for _, result in results):
                return

    def _note_cost(self, runner: Runner, times: list[tuple[Entry, float]], scale: Scale) -> None:
        runner.seconds += sum(cpu for _, cpu in times) if self.budget.is_timed else len(times)
        self.note_times(runner, times, scale)
