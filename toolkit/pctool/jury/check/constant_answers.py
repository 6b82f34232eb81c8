"""Whether a program that never reads its input would get points."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from pctool.base.findings import Finding
from pctool.base.text import plural, preview
from pctool.contest.groups import load_groups
from pctool.contest.suite.samples import read_transcript
from pctool.execution.jobs import EMPTY, Blob, Verdict
from pctool.jury.check.replays import output_job
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.precision import number_in, tolerance
from pctool.jury.waivers import FindingAbout
from pctool.jury.workspace import Workspace

_MOST_CANDIDATES = 8  # of each: the commonest outputs, the shortest, and the longest
_LARGEST_BYTES = 1 << 18  # of an answer whose numbers are read
_GUESSES = (b"", b"0\n", b"1\n", b"-1\n")


def constant_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    """For the whole problem, or else for each group that has points and several tests."""
    secret = [each for each in tests if each.test.kind != "sample"]
    if secret and (output := _fixed_output(workspace, secret, tests, solutions)) is not None:
        yield _finding(workspace, output, len(secret), "")
        return
    for group in load_groups(workspace.problem):
        if not group.config.points or sum(group.name in each.groups for each in secret) < 2:
            continue
        needed = [each for each in secret if group.needs.intersection(each.groups)]
        if needed == secret:
            continue
        if (output := _fixed_output(workspace, needed, tests, solutions)) is not None:
            yield _finding(workspace, output, len(needed), group.name)


def _finding(workspace: Workspace, output: bytes, count: int, group: str) -> Finding:
    what = "the only secret test" if count == 1 else f"all {plural(count, 'secret test')}"
    waiver = f"constant-answer {group}".strip()
    return FindingAbout(
        "constant-answer",
        f"one fixed output passes {what}{f' of group {group}' if group else ''}",
        f"add a test that needs another output; if there is none, `waive: [{waiver}]`",
        problem=workspace.problem.slug,
        detail=preview(output, lines=3) if output.strip() else "(nothing)",
        subject=group,
    )


def _fixed_output(
    workspace: Workspace,
    tests: Sequence[CheckedTest],
    every: Sequence[CheckedTest],
    solutions: Sequence[Judged],
) -> bytes | None:
    waiting = sorted(tests, key=lambda each: (each.answer.size, each.input.size))
    store, checker = workspace.engine.store, workspace.problem.checker
    if workspace.problem.has_interaction:
        passing = [EMPTY, *map(store, _sides_of_transcripts(every))]
    elif checker.program:
        passing = _likely_outputs(waiting, solutions)
        passing += map(store, (*_GUESSES, *_midway(workspace, waiting)))
    else:
        waiting = list({each.answer: each for each in waiting}.values())
        passing = [waiting[0].answer]
        passing += map(store, _midway(workspace, waiting) if checker.kind == "float" else ())
    passing = list(dict.fromkeys(passing))
    # Most fall at one of the first tests, and the one in the middle is a typical one.
    middle = len(waiting) // 2
    for each in (*waiting[middle::-1], *waiting[middle + 1 :]):
        results = workspace.engine.run([output_job(workspace, each, output) for output in passing])
        passing = [o for o, r in zip(passing, results, strict=True) if r.verdict is Verdict.AC]
        if not passing:
            return None
    return workspace.engine.read(passing[0])


def _sides_of_transcripts(tests: Sequence[CheckedTest]) -> Iterator[bytes]:
    for path in (each.test.interaction_path for each in tests):
        if path.is_file():
            own = [line.text for line in read_transcript(path) if not line.is_judges]
            yield from ("\n".join([*lines, ""]).encode() for lines in (own, own[-1:]))


def _likely_outputs(tests: Sequence[CheckedTest], solutions: Sequence[Judged]) -> list[Blob]:
    """An output that suits every test is most likely what some program prints for one of them."""
    counts = Counter[Blob](each.answer for each in tests)
    for judged in solutions:
        results = (judged.results.get(each.test.name) for each in tests)
        counts.update(r.run.stdout for r in results if r and r.verdict is Verdict.AC)
    outputs = [output for output, _ in counts.most_common()]
    by_size = sorted(outputs, key=lambda output: output.size)
    by_input = sorted(tests, key=lambda each: each.input.size)
    some = (*outputs[:_MOST_CANDIDATES], *by_size[:_MOST_CANDIDATES], *by_size[-_MOST_CANDIDATES:])
    return [*some, by_input[0].answer, by_input[-1].answer]


def _midway(workspace: Workspace, tests: Sequence[CheckedTest]) -> list[bytes]:
    """Numbers that lie within the tolerance of every answer need not be any test's own."""
    if tests[-1].answer.size > _LARGEST_BYTES:
        return []
    checker = workspace.problem.checker
    answers: list[list[bytes]] = []
    for each in tests:
        answers.append(workspace.engine.read(each.answer).split())
        if len(answers[-1]) != len(answers[0]):
            return []
    words = []
    for tokens in zip(*answers, strict=True):
        values = [value for token in tokens if (value := number_in(token)) is not None]
        if len(values) < len(tokens) or len(set(values)) == 1:
            words.append(tokens[0])
            continue
        low = max(value - tolerance(checker, value) for value in values)
        high = min(value + tolerance(checker, value) for value in values)
        if (low > high and checker.kind == "float") or not math.isfinite(low + high):
            return []
        words.append(b"%.17f" % ((low + high) / 2))
    return [b" ".join(words) + b"\n"]
