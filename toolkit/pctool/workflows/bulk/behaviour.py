"""What programs do on inputs that have no answers. Outputs that the checker takes for each other
count as the same."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pctool.base.files import digest
from pctool.execution.jobs import EMPTY, Blob, Check, Run, Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace

_FAILED = "failed"  # it crashed, passed a limit, or printed what the checker never accepts
_TO_SPACES = bytes.maketrans(b"\t\n\v\f\r", b"     ")


@dataclass(frozen=True)
class Behaviour:
    marks: tuple[str, ...]  # one for each input

    @property
    def failures(self) -> int:
        return self.marks.count(_FAILED)


def behaviours(
    workspace: Workspace, programs: Sequence[Program], inputs: Sequence[Blob]
) -> list[Behaviour]:
    if not inputs:
        return [Behaviour(())] * len(programs)
    title = f"{workspace.problem.slug}: clustering"
    marks, width = [], len(inputs)
    # Distinct outputs by digest, for each input; kept only where a checker has to compare them.
    outputs: list[dict[str, Blob]] = [{} for _ in inputs]
    with workspace.progress.task(title, len(programs) * width) as task:
        for index, output in enumerate(_outputs(workspace, programs, inputs)):
            mark = _FAILED if output is None else _canonical(workspace, output)
            if output is not None and mark is None:
                outputs[index % width].setdefault(output.digest, output)
                mark = output.digest
            marks.append(mark or _FAILED)
            task.advance()
    merged = [_classes(workspace, *pair) for pair in zip(inputs, outputs, strict=True)]
    marks = [merged[index % width].get(mark, mark) for index, mark in enumerate(marks)]
    return [Behaviour(tuple(marks[at : at + width])) for at in range(0, len(marks), width)]


def _outputs(
    workspace: Workspace, programs: Sequence[Program], inputs: Sequence[Blob]
) -> Iterable[Blob | None]:
    """Program by program, so that one sandbox serves many runs. None stands for a failure."""
    problem = workspace.problem
    pairs = ((program, given) for program in programs for given in inputs)
    if not problem.has_interaction:
        runs = workspace.engine.stream(Run(*pair, problem.limits) for pair in pairs)
        return (run.stdout if run.ok else None for run in runs)
    jobs = (replace(workspace.judge_job(*pair, EMPTY), transcript=False) for pair in pairs)
    if problem.interactor is None:  # The last pass's output stands for them all.
        passes = workspace.engine.stream(replace(job, is_own_answer=True) for job in jobs)
        return (last.run.stdout if last.verdict is Verdict.AC else None for last in passes)
    talks = workspace.engine.stream(jobs)
    return (EMPTY if talk.verdict is Verdict.AC else None for talk in talks)


def _canonical(workspace: Workspace, output: Blob) -> str | None:
    """A hash that equal outputs share, where the checker is plain enough to have one."""
    kind = workspace.problem.checker.kind
    if kind == "exact" or workspace.problem.interactor:
        return output.digest
    if kind in ("float", "program") and not workspace.problem.has_interaction:
        return None
    data = workspace.engine.read(output).strip()
    if kind != "trimmed":
        data = data.translate(_TO_SPACES)
        while b"  " in data:  # split() would take many times the output's size
            data = data.replace(b"  ", b" ")
    return digest(data.lower() if kind == "nocase" else data)


def _classes(workspace: Workspace, given: Blob, outputs: dict[str, Blob]) -> dict[str, str]:
    """Each output's class. Two share one when each passes with the other as the answer."""

    def accepted(pairs: Iterable[tuple[Blob, Blob]]) -> list[bool]:
        checks = [Check(workspace.problem.checker, given, *pair) for pair in pairs]
        return [result.verdict is Verdict.AC for result in workspace.engine.run(checks)]

    def those(blobs: Sequence[Blob], verdicts: Sequence[bool]) -> list[Blob]:
        return [blob for blob, passes in zip(blobs, verdicts, strict=True) if passes]

    classes = dict.fromkeys(outputs, _FAILED)
    left = list(outputs.values())
    left = those(left, accepted((blob, blob) for blob in left))
    while left:
        first, *rest = left
        near = those(rest, accepted((blob, first) for blob in rest))
        alike = {first, *those(near, accepted((first, blob) for blob in near))}
        classes |= {blob.digest: first.digest for blob in alike}
        left = [blob for blob in rest if blob not in alike]
    return classes
