"""The mutants of the writers' solutions, and the tests that fail them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from pctool.execution.instrument.mutants.hosts import Host, Mutant, build_hosts
from pctool.jury.workspace import Workspace
from pctool.rendering.starters.divider import editable_lines
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.running import Outcome, sweep
from pctool.workflows.harden.specimens import Clock, Specimen

SHORT_BYTES = 2_000
_SECONDS_PER_COMPILATION = 20  # of the budget, for each that serves a single mutant
_MOST_WRITERS = 4
_HOST_SLOWDOWN = 3  # a host is built for a quick compilation, and checks its indices
_INPUTS_PER_ROUND_ALONE = 2  # for a host that must be started anew for every trial


class MutantBoard:
    def __init__(self, workspace: Workspace, keeper: Keeper) -> None:
        self._workspace = workspace
        self._keeper = keeper
        self._hosts: list[Host] = []
        self._alive: dict[int, dict[int, Mutant]] = {}  # by the host's id, then by number
        self._passed: dict[Mutant, set[Specimen]] = defaultdict(set)
        self._unusable: set[tuple[int, Specimen]] = set()

    def build(self, clock: Clock) -> None:
        writers = self._workspace.problem.writers[:_MOST_WRITERS]
        programs = [(writer.program, editable_lines(writer.program.source)) for writer in writers]
        compiled = sum(program.language.family != "python" for program, _ in programs)
        apart = int(clock.budget / _SECONDS_PER_COMPILATION / max(compiled, 1) + 0.5)
        self._hosts = build_hosts(self._workspace.engine, programs, apart)
        self._alive = {id(h): {m.number: m for m in h.mutants} for h in self._hosts}

    @property
    def survivors(self) -> list[Mutant]:
        """Those that have passed a test. For any others there was no time, so they do not count."""
        alive = (m for mutants in self._alive.values() for m in mutants.values() if self._passed[m])
        return sorted(alive, key=lambda mutant: (mutant.solution, mutant.line, mutant.number))

    @property
    def total(self) -> int:
        built = sum(len(host.mutants) for host in self._hosts)
        return built - sum(map(len, self._alive.values())) + len(self.survivors)

    def untried(self, mutant: Mutant) -> int:
        """How many of the tests it has not been run on."""
        return len(set(self._keeper.tests.values()) - self._passed[mutant])

    def is_surveyed(self, specimen: Specimen) -> bool:
        return bool(self._hosts) and not any(self._pending(h, specimen) for h in self._hosts)

    def has_pending(self, largest: float = math.inf) -> bool:
        return any(self._due(host, largest) for host in self._hosts)

    def survey(self, clock: Clock) -> None:
        """Run survivors on tests that they have not met: short tests first, the hosts by turns."""
        for largest in (SHORT_BYTES, 50 * SHORT_BYTES, math.inf):
            for host in self._hosts.copy():
                if not clock.is_up and (due := self._due(host, largest)):
                    self._hosts.remove(host)
                    self._hosts.append(host)
                    for outcome in self._sweep(clock, [(host, due)]):
                        self._kill(outcome.host, outcome.number, outcome.specimen)

    def _due(self, host: Host, largest: float) -> list[Specimen]:
        """The longest first, as they fail the most."""
        tests = (s for s in self._keeper.tests.values() if s.input.size <= largest)
        return sorted((s for s in tests if self._pending(host, s)), key=lambda s: -s.input.size)

    def attack(
        self, clock: Clock, specimens: Sequence[Specimen], only_narrowed: bool = False
    ) -> None:
        """Keep the few of these inputs that fail the most survivors."""
        self._hosts = self._hosts[1:] + self._hosts[:1]  # when time is short, each leads in turn
        work = [
            (host, specimens if self._forks(host) else specimens[:_INPUTS_PER_ROUND_ALONE])
            for host in self._hosts
            if not (only_narrowed and host.has_original)
        ]
        kills: dict[Specimen, list[Outcome]] = defaultdict(list)
        for outcome in self._sweep(clock, work):
            kills[outcome.specimen].append(outcome)
        while kills:
            best = max(kills, key=lambda s: (len(kills[s]), -s.input.size))
            self._adopt(best, kills.pop(best))
            alive = {s: [o for o in kills[s] if o.number in self._alive[id(o.host)]] for s in kills}
            kills = {specimen: outcomes for specimen, outcomes in alive.items() if outcomes}

    def _forks(self, host: Host) -> bool:
        return host.forks and not self._workspace.problem.interactor

    def _pending(self, host: Host, specimen: Specimen) -> bool:
        return (id(host), specimen) not in self._unusable and any(
            specimen not in self._passed[mutant] for mutant in self._alive[id(host)].values()
        )

    def _sweep(
        self, clock: Clock, work: Sequence[tuple[Host, Sequence[Specimen]]]
    ) -> Iterator[Outcome]:
        """The failures of living mutants, on inputs where their host's original is right."""
        assignments = [(h, partial(self._numbers, h), specimens) for h, specimens in work]
        time = self._workspace.problem.limits.time * _HOST_SLOWDOWN
        for outcome in sweep(self._workspace, clock, assignments, time):
            place = (id(outcome.host), outcome.specimen)
            mutant = self._alive[id(outcome.host)].get(outcome.number)
            if outcome.number == 0 and outcome.failed:
                self._unusable.add(place)
            elif mutant and place not in self._unusable:
                if outcome.failed:
                    yield outcome
                elif outcome.specimen.test:
                    self._passed[mutant].add(outcome.specimen)

    def _numbers(self, host: Host) -> list[int]:
        return list(self._alive[id(host)])

    def _adopt(self, specimen: Specimen, outcomes: Sequence[Outcome]) -> None:
        first = self._alive[id(outcomes[0].host)][outcomes[0].number]
        others = f", and {len(outcomes) - 1} more" * (len(outcomes) > 1)
        reason = f"fails {first.solution} with line {first.line} as `{first.after}`{others}"
        title = f"{first.solution} {first.line}"
        if test := self._keeper.adopt(specimen, Merit.MUTANT, title, reason):
            for outcome in outcomes:
                self._kill(outcome.host, outcome.number, test)

    def _kill(self, host: Host, number: int, test: Specimen) -> None:
        if mutant := self._alive[id(host)].pop(number, None):
            self._keeper.credit(Merit.MUTANT, mutant, test)
