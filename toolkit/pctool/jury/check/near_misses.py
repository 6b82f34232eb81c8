"""Trying a checker program on near misses of the answer, which a careless one accepts.

Many outputs can be right, so a near miss is one that no problem has a use for, or else a set of
outputs that no problem accepts all of.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.base.text import plural, preview
from pctool.execution.jobs import Blob, Verdict
from pctool.jury.check.replays import output_job
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.precision import number_in
from pctool.jury.workspace import Workspace

_MOST_TESTS = 3  # of each: the smallest, those with a few tokens, and those with one
_LARGE_BYTES = 1 << 14  # a larger output is spoilt only if there is no other
_SHORT_BYTES = 16
_JUNK = b"pctool-junk ?! \x01\xff 1e999 -0x\n"
_JUNK_TOKEN = b"\x01?!"
_HUGE = b"987654321987654321987654321"
_TOKEN = re.compile(rb"\S+")
_OPPOSITES = {b"yes": b"no", b"possible": b"impossible", b"true": b"false"}
_OPPOSITES |= {no: yes for yes, no in _OPPOSITES.items()}


@dataclass(frozen=True)
class _Miss:
    what: str  # completes "the checker accepts"
    outputs: tuple[bytes, ...]  # it counts as accepted if all of these are
    always_wrong: bool = False  # else it may be right by chance, but hardly on every test
    malformed: bool = True  # so that a crash cannot be a protest at a better answer
    doubtful: bool = False  # some problems accept it on every test


def near_miss_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], writers: Sequence[Judged]
) -> Iterator[Finding]:
    problem = workspace.problem
    program = problem.interactor.program if problem.interactor else problem.checker.program
    if program is None:
        return
    role = problem.judge_role
    location = Location(problem.path / program.name)
    kinds: dict[str, list[tuple[CheckedTest, _Miss]]] = {}
    for each, right in _right_outputs(workspace, tests, writers).items():
        misses = _misses(workspace.engine.read(right), _numbers_at_the_ends(workspace, each))
        for miss in [_Miss("junk", (_JUNK,), True)] if problem.has_interaction else misses:
            kinds.setdefault(miss.what, []).append((each, miss))
    jobs = [
        output_job(workspace, each, workspace.engine.store(miss.outputs[0]))
        for trials in kinds.values()
        for each, miss in trials
    ]
    results = iter(workspace.run(f"trying the {role}", jobs))
    findings = []
    for what, trials in kinds.items():
        firsts = [(each, miss, next(results)) for each, miss in trials]
        crash = next((r for _, m, r in firsts if r.verdict is Verdict.JE and m.malformed), None)
        if crash and not problem.has_interaction:
            yield workspace.finding(
                "checker-failed",
                f"the checker fails on {what}: {crash.message}",
                "have it reject what it cannot read, as a wrong answer",
                location=location,
                severity=Severity.MACHINE,
            )
            return
        if crash:
            message = f"the {role} fails on {what}, which a judge calls its own error"
            remedy = "have it reject what it cannot read, as a wrong answer"
            yield workspace.warning(
                "interactor-crashed", f"{message}\n{crash.message}", remedy, location=location
            )
        accepted = [
            (each, miss)
            for each, miss, result in firsts
            if result.verdict is Verdict.AC
            and all(_accepts(workspace, each, output) for output in miss.outputs[1:])
        ]
        if accepted and (accepted[0][1].always_wrong or len(accepted) == len(trials)):
            each, miss = accepted[0]
            findings.append(
                (workspace.warning if miss.doubtful else workspace.finding)(
                    "lenient-checker",
                    f"the {role} accepts {what} on {len(accepted)} of {plural(len(trials), 'test')}"
                    f"\nfor {each.test.name}:\n{preview(miss.outputs[0]) or '(nothing)'}",
                    "have it read the whole output, and reject what is missing, wrong or left over",
                    location=location,
                )
            )
    # One slip lets many kinds through, and the plainest of them tell it best.
    yield from sorted(findings, key=lambda finding: -finding.severity)[:2]


def _right_outputs(
    workspace: Workspace, tests: Sequence[CheckedTest], writers: Sequence[Judged]
) -> dict[CheckedTest, Blob]:
    """For a few small tests, of every shape: a bare NO shows little, but can be turned round."""
    outputs = {}
    for each in sorted(tests, key=lambda each: each.input.size):
        # A writer's comes first, as an answer may be only a hint to the checker.
        results = (judged.results[each.test.name] for judged in writers)
        outputs[each] = next(
            (r.run.stdout for r in results if r.verdict is Verdict.AC), each.answer
        )
    largest = max(_LARGE_BYTES, min((right.size for right in outputs.values()), default=0))
    outputs = {each: right for each, right in outputs.items() if right.size <= largest}
    if workspace.problem.has_interaction or largest > _LARGE_BYTES:
        return dict(list(outputs.items())[:1])
    long: list[CheckedTest] = []
    short: dict[Blob, CheckedTest] = {}
    for each, right in outputs.items():
        if len(long) < _MOST_TESTS or right.size < _SHORT_BYTES:
            if len(workspace.engine.read(right).split(maxsplit=2)) > 2:
                long.append(each)
            else:
                short.setdefault(right, each)
    kinds = (list(outputs), long, list(short.values()))
    return {each: outputs[each] for kind in kinds for each in kind[:_MOST_TESTS]}


def _accepts(workspace: Workspace, each: CheckedTest, output: bytes) -> bool:
    job = output_job(workspace, each, workspace.engine.store(output))
    return workspace.engine.one(job).verdict is Verdict.AC


def _numbers_at_the_ends(workspace: Workspace, each: CheckedTest) -> list[bytes]:
    """Of the input. A problem that accepts nearly any number most likely refuses one of these."""
    given = workspace.engine.read(each.input)
    return [*given[:100].split()[:3], *given[-100:].split()[-2:]]


def _misses(right: bytes, ends: Sequence[bytes]) -> Iterator[_Miss]:
    yield _Miss("junk", (_JUNK,), always_wrong=True)
    spans = [match.span() for match in _TOKEN.finditer(right)]
    words = right.split()
    if not words:
        return

    def with_token(index: int, token: bytes) -> bytes:
        return right[: spans[index][0]] + token + right[spans[index][1] :]

    body = right.rstrip()
    yield _Miss("empty output", (b"",))
    yield _Miss("junk after the answer", (body + b"\n" + _JUNK,), always_wrong=True)
    surplus = (body + b" " + token + b"\n" for token in (_HUGE, b"-" + _HUGE, words[-1], b"0"))
    yield _Miss("any number after the answer", tuple(surplus), malformed=False)
    if len(words) > 1:
        # A part of a list may be right too, unless something announces the rest.
        counted = words[0] in (b"%d" % (len(words) - 1), b"%d" % body.count(b"\n"))
        what = "an output that is shorter than its count" if counted else "truncated output"
        yield _Miss(what, (with_token(-1, b"").rstrip() + b"\n",), doubtful=not counted)
    if opposite := _OPPOSITES.get(words[0].lower()):
        cases = (bytes.upper, bytes.lower, bytes.title)
        spelt = next((case for case in cases if case(words[0]) == words[0]), bytes.upper)(opposite)
        turned = f"{spelt.decode()} where the answer is {words[0].decode()}"
        yield _Miss(turned, (spelt + b"\n",), always_wrong=True, malformed=False)
        if len(words) > 1:
            yield _Miss(f"{words[0].decode()} without what follows it", (words[0] + b"\n",))
    places = {0: "first", len(words) // 2: "middle", len(words) - 1: "last"}
    for index, place in places.items():
        place = f"the {place} token" if len(words) > 1 else "the only token"
        yield _Miss(f"junk for {place}", (with_token(index, _JUNK_TOKEN),))
        if number_in(words[index]) is not None:
            yield _Miss(f"nan for {place}", (with_token(index, b"nan"),), malformed=False)
            others = (_HUGE, b"-" + _HUGE, b"0", b"1", words[index - 1], *ends)
            numbers = dict.fromkeys(other for other in others if number_in(other) is not None)
            changed = tuple(with_token(index, number) for number in numbers)
            yield _Miss(f"any number for {place}", changed, malformed=False)
