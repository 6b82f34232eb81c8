"""The mutants of the writers' solutions, which stand in for contestants' mistakes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pctool.base.files import digest_values
from pctool.execution.instrument.mutants.hosts import Host, Mutant, build_hosts
from pctool.execution.instrument.resident import SWITCH
from pctool.execution.jobs import EMPTY, Verdict
from pctool.fuzz.entries import Entry
from pctool.fuzz.loop import Loop
from pctool.fuzz.runners import Batch, judge_job, run_batches
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.rendering.starters.divider import editable_lines

SHORT_BYTES = 3_000
KILLERS_WANTED = 3  # a mutant that fewer inputs fail is a hard one

_MOST_WRITERS = 4
_SECONDS_PER_WEAVE, _SECONDS_PER_COMPILATION = 40, 20  # of the budget, for each compilation
_HOST_SLOWDOWN = 3  # a host is built for a quick compilation, and checks its indices
_STEP_SECONDS = 1.0
_TESTS_AT_ONCE = 6
_TALKS_AT_ONCE, _TALK_SECONDS = 7, 0.3


@dataclass(eq=False)
class Standing:
    mutant: Mutant
    key: str  # covers all that its verdict on an input depends on
    met: dict[str, bool] = field(default_factory=dict)  # by test: whether it failed
    killers: list[Entry] = field(default_factory=list)

    @property
    def passes_typed(self) -> bool:
        return not any(map(_is_typed, self.killers))

    @property
    def is_failed(self) -> bool:
        return any(entry.test for entry in self.killers)


class Mutants:
    def __init__(self, loop: Loop, found: FoundTests) -> None:
        self._workspace, self._budget, self._found = loop.workspace, loop.budget, found
        self._checker = loop.checker
        self.is_built = False
        self.grades_typed = False  # then a mutant that a found test fails still meets those
        self.verdicts: dict[str, dict[str, bool]] = {}  # each standing's `met`, kept between runs
        self._hosts: list[tuple[Host, dict[int, Standing]]] = []
        self._unusable: set[tuple[int, Entry]] = set()  # the host's original fails there

    def build(self) -> None:
        problem, seconds = self._workspace.problem, self._budget.nominal_seconds
        python = [w.program for w in problem.writers if w.program.language.family == "python"]
        compiled = [w.program for w in problem.writers if w.program not in python]
        compiled = compiled[: 1 + int(seconds / _SECONDS_PER_WEAVE)]
        programs = [*compiled, *python][:_MOST_WRITERS]
        apart = round(seconds / _SECONDS_PER_COMPILATION / max(len(compiled), 1))
        lines = [(program, editable_lines(program.source)) for program in programs]
        hosts, verdicts = [], dict[str, dict[str, bool]]()
        for host in build_hosts(self._workspace.engine, lines, apart):
            keys = [
                digest_values(host.program.digest, problem.judging_digest, mutant.number)[:16]
                for mutant in host.mutants
            ]
            verdicts |= {key: self.verdicts.get(key, {}) for key in keys}
            pairs = zip(host.mutants, keys, strict=True)
            hosts.append((host, {m.number: Standing(m, key, verdicts[key]) for m, key in pairs}))
        self._hosts, self.verdicts, self.is_built = hosts, verdicts, True
        for test in self._found.entries():
            for standing in self.standings:
                if standing.met.get(_name(test)):
                    self._credit(standing, test)

    @property
    def standings(self) -> list[Standing]:
        return [standing for _, by_number in self._hosts for standing in by_number.values()]

    @property
    def survivors(self) -> list[Standing]:
        """Those that have passed a test. For any others there was no time, so they do not count."""
        alive = (each for each in self.standings if each.met and not each.is_failed)
        return sorted(alive, key=lambda s: (s.mutant.solution, s.mutant.line, s.mutant.number))

    @property
    def total(self) -> int:
        return sum(bool(each.met or each.is_failed) for each in self.standings)

    def untried(self, standing: Standing, only_typed: bool = False) -> int:
        tests = (test for test in self._found.entries() if _is_typed(test) or not only_typed)
        return sum(_name(test) not in standing.met for test in tests)

    def is_surveyed(self, test: Entry) -> bool:
        return self.is_built and not any(self._due(at, test) for at in range(len(self._hosts)))

    def has_pending(self, largest: float = math.inf) -> bool:
        return next(self._pending(largest), None) is not None

    def survey(self) -> None:
        """Put some mutants to some tests that they have not met, short tests first."""
        pending = [*self._pending(SHORT_BYTES)] or [*self._pending(math.inf)]
        if pending:
            at, tests = min(pending, key=lambda each: each[1][0].input.size)
            is_short = tests[0].input.size <= SHORT_BYTES
            tests = (
                tests[-_TESTS_AT_ONCE:]
                if is_short and not self._workspace.problem.has_interaction
                else tests[:1]
            )
            due = {standing: None for test in tests for standing in self._due(at, test)}
            met = sum(len(standing.met) for standing in due)
            for standing, test, failed in self._run(at, list(due), tests):
                standing.met[_name(test)] = failed
                if failed:
                    self._credit(standing, test)
            if met == sum(len(standing.met) for standing in due):
                self._unusable.update((at, test) for test in tests)

    def attack(self, entries: Sequence[Entry], only_narrowed: bool = False) -> None:
        """Save the few of these inputs that fail the most survivors; note other rare killers."""
        kills: dict[Entry, list[Standing]] = {}
        for at, (host, standings) in enumerate(self._hosts):
            hard = [each for each in standings.values() if len(each.killers) < KILLERS_WANTED]
            if hard and not (only_narrowed and host.has_original):
                for standing, entry, failed in self._run(at, hard, entries):
                    if failed:
                        kills.setdefault(entry, []).append(standing)
        while kills:
            news = {entry: [s for s in each if not s.is_failed] for entry, each in kills.items()}
            best = max(kills, key=lambda entry: (len(news[entry]), -entry.input.size))
            killer = (self._adopt(best, news[best]) if news[best] else best) or best
            for standing in kills.pop(best):
                self._credit(standing, killer)

    def _pending(self, largest: float) -> Iterator[tuple[int, list[Entry]]]:
        tests = [test for test in self._found.entries() if test.input.size <= largest]
        tests.sort(key=lambda test: test.input.size)
        for at in range(len(self._hosts)):
            if due := [test for test in tests if self._due(at, test)]:
                yield at, due

    def _due(self, at: int, test: Entry) -> list[Standing]:
        wanted, name = KILLERS_WANTED if test.input.size <= SHORT_BYTES else 1, _name(test)
        standings = () if (at, test) in self._unusable else self._hosts[at][1].values()
        is_graded = self.grades_typed and _is_typed(test)
        unmet = (s for s in standings if name not in s.met)
        return [s for s in unmet if len(s.killers) < wanted or (is_graded and s.passes_typed)]

    def _run(
        self, at: int, standings: Sequence[Standing], entries: Sequence[Entry]
    ) -> Iterator[tuple[Standing, Entry, bool]]:
        """Whether each fails each input, of those on which its host's original is right."""
        workspace, (host, by_number) = self._workspace, self._hosts[at]
        versions = [0] * host.has_original + [standing.mutant.number for standing in standings]
        if workspace.problem.has_interaction:
            verdicts = self._interactions(host, versions[:_TALKS_AT_ONCE], entries[:1])
        else:
            each = workspace.problem.limits.time * _HOST_SLOWDOWN
            total = _STEP_SECONDS + 4 * entries[0].cpu if self._budget.is_timed else 100 * each
            [runs] = run_batches(
                workspace, self._budget, [Batch(host.program, entries, each, total, versions)]
            )
            wrong = self._checker.rejected([(e, run.output) for e, run in runs if not run.status])
            verdicts = [
                (e, run.version, bool(run.status) or (e, run.output) in wrong) for e, run in runs
            ]
        for entry, version, failed in verdicts:
            if version == 0 and failed:
                self._unusable.add((at, entry))
            elif version in by_number and (at, entry) not in self._unusable:
                yield by_number[version], entry, failed

    def _interactions(
        self, host: Host, versions: Sequence[int], entries: Sequence[Entry]
    ) -> list[tuple[Entry, int, bool]]:
        """A mutant often leaves both sides waiting, so it gets far less than the usual limits."""
        workspace, pairs = self._workspace, [(e, version) for e in entries for version in versions]
        usual = workspace.problem.limits
        limits = replace(usual, wall=_TALK_SECONDS + 10 * max(entry.cpu for entry in entries))
        results = workspace.engine.run(
            replace(
                judge_job(workspace, host.program, entry),
                limits=limits if version else usual,
                env={SWITCH: str(version)},
                transcript=False,
            )
            for entry, version in pairs
        )
        return [(*p, r.verdict is not Verdict.AC) for p, r in zip(pairs, results, strict=True)]

    def _adopt(self, entry: Entry, standings: Sequence[Standing]) -> Entry | None:
        first = standings[0].mutant
        others = f", and {len(standings) - 1} more" * (len(standings) > 1)
        reason = f"fails {first.solution} with line {first.line} as `{first.after}`{others}"
        return self._found.adopt(entry, Merit.MUTANT, f"{first.solution} {first.line}", reason)

    def _credit(self, standing: Standing, killer: Entry) -> None:
        if killer not in standing.killers:
            standing.killers.append(killer)
        if killer.test:
            standing.met[_name(killer)] = True
            self._found.credit(Merit.MUTANT, standing.key, killer)


def _is_typed(entry: Entry) -> bool:
    return entry.test is not None and entry.test.is_typed


def _name(test: Entry) -> str:
    return test.input.digest[:10] + (test.answer or EMPTY).digest[:6]
