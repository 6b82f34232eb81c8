"""Judging many outputs at once. As with a resident program, a rejection is only a lead."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from pctool.execution.instrument.resident import CHECKER_FILES, batch_request, batch_runs
from pctool.execution.jobs import EMPTY, Check, Limits, Run, Verdict
from pctool.execution.judging.checkers import VERDICTS, arguments, as_icpc_checker
from pctool.execution.judging.comparisons import compare
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry
from pctool.fuzz.runners import Runner
from pctool.jury.workspace import Workspace

Output = tuple[Entry, bytes]

_CHECK_SECONDS, _BATCH_SECONDS = 2, 20


class OutputChecker:
    def __init__(self, workspace: Workspace, budget: Budget) -> None:
        self._workspace, self._budget = workspace, budget
        checker, self.runner = workspace.problem.checker, None
        self._protocol = "testlib" if checker.protocol == "testlib" else "icpc"
        # An exit status does not tell part points from full ones.
        is_plain = not (
            workspace.problem.config.groups or workspace.problem.config.checker.per_test
        )
        if checker.program and checker.program.language.family != "java" and is_plain:
            program = checker.program
            program = as_icpc_checker(program) if checker.protocol == "python" else program
            self.runner = Runner(
                program,
                (*arguments(self._protocol, "input", "output", "answer"), *checker.args),
                traces=False,
            )

    def rejected(self, outputs: Sequence[Output]) -> Mapping[Output, Verdict]:
        engine, checker = self._workspace.engine, self._workspace.problem.checker
        answers = {entry: engine.read(entry.answer or EMPTY) for entry, _ in outputs}
        doubtful = [pair for pair in dict.fromkeys(outputs) if pair[1] != answers[pair[0]]]
        if checker.program is None:
            checks = [compare(checker, BytesIO(out), BytesIO(answers[e])) for e, out in doubtful]
            verdicts = dict(zip(doubtful, (check.verdict for check in checks), strict=True))
        else:
            verdicts = self._resident_verdicts(doubtful, answers)
            rest = [pair for pair in doubtful if pair not in verdicts]
            started = self._budget.elapsed
            checks = engine.run(
                Check(checker, entry.input, engine.store(out), entry.answer or EMPTY, cache=False)
                for entry, out in rest
            )
            verdicts |= zip(rest, (check.verdict for check in checks), strict=True)
            if self.runner and len(rest) > 1:
                self.runner.plain_seconds += self._budget.elapsed - started
        return {pair: verdict for pair, verdict in verdicts.items() if verdict is not Verdict.AC}

    def _resident_verdicts(
        self, outputs: Sequence[Output], answers: Mapping[Entry, bytes]
    ) -> dict[Output, Verdict]:
        """Only those that it plainly accepts or rejects."""
        workspace, runner = self._workspace, self.runner
        host = runner.host(workspace, self._budget) if runner and len(outputs) > 1 else None
        if not (runner and host):
            return {}
        engine, meanings = workspace.engine, VERDICTS[self._protocol]
        parts = [p for e, out in outputs for p in (engine.read(e.input), answers[e], out, out)]
        request = batch_request(parts, _CHECK_SECONDS, _BATCH_SECONDS, files=len(CHECKER_FILES))
        result = engine.one(Run(host, engine.store(request), Limits(), runner.args, cache=False))
        runs = (run for run in batch_runs(engine.read(result.stdout)) if run.input < len(outputs))
        return {outputs[run.input]: meanings[run.status] for run in runs if run.status in meanings}
