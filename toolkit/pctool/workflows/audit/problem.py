"""The order of one problem's audit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pctool.base.errors import PctoolError, UserError, shown_path
from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.execution.jobs import EMPTY, Check, Verdict
from pctool.formats.in_place.changes import Addition
from pctool.formats.in_place.writing import add_tests, has_plan
from pctool.fuzz.budget import Budget
from pctool.fuzz.inference import inferred_spec
from pctool.fuzz.loop import Loop
from pctool.fuzz.runners import Runner
from pctool.fuzz.session import Fate, Hardened, harden
from pctool.fuzz.suite.disagreements import is_oracle
from pctool.fuzz.suite.found import MOST_TESTS
from pctool.jury.answers import hint_answers
from pctool.jury.check.results import Judged
from pctool.spec.syntax.tree import Spec
from pctool.workflows.audit import accepted, new_tests, weaknesses
from pctool.workflows.audit.habits import Habits, habits_of
from pctool.workflows.audit.new_tests import Vetting
from pctool.workflows.audit.omissions import missing_tests, unrun_submissions
from pctool.workflows.audit.present_tests import (
    Judging,
    judge_present_tests,
    peak,
    secret_failures,
)
from pctool.workflows.audit.results import Audited, NewTest, Options, Submission
from pctool.workflows.audit.sanitizing import sanitize
from pctool.workflows.audit.shrinking import Shrinker
from pctool.workflows.audit.validators import establish_validity
from pctool.workflows.audit.work_copy import WorkCopy

_ROOM = 20  # for new tests, in a package that has many already
_LEAST_SHRINKING_SECONDS, _SHRINKING_SHARE = 2, 0.05


@dataclass(frozen=True)
class _Search:
    copy: WorkCopy  # with the submissions that took part
    hardened: Hardened
    findings: tuple[Finding, ...] = ()
    has_run: bool = False


def audit_problem(copy: WorkCopy, options: Options, spec: Spec | None) -> Audited:
    package, workspace = copy.package, copy.workspace
    inputs = {t: workspace.input(t) for t in copy.problem.tests() if t.kind != "found"}
    validity = establish_validity(copy, inputs, spec)
    limit = copy.problem.config.time_limit if package.imported.settings.get("time_limit") else None
    judging = judge_present_tests(
        validity.copy, inputs, validity.invalid, options.time_limit or limit
    )
    missing, is_vouched = missing_tests(copy), validity.is_vouched
    findings = [*missing, *validity.findings, *unrun_submissions(copy, judging.unrun)]
    has_all_validators = len(judging.copy.problem.validators) == len(copy.problem.validators)
    findings += [
        *weaknesses.checker_findings(judging),
        *weaknesses.unit_test_findings(judging, has_all_validators),
        *weaknesses.fragile_findings(judging),
    ]
    search = _search(judging, options)
    hardened = search.hardened
    shrinker = _shrinker(judging, search, options, is_vouched, has_spec=spec is not None)
    fates = _kills(judging, hardened)
    needed = [fate.test for fate in fates if fate.test]
    vetting = new_tests.vet(judging, search.copy, needed) if search.has_run else Vetting([], [])
    unusual = new_tests.hold_to_the_habits(shrinker.habits, vetting, needed)
    faults = _accepted_findings(judging, search, shrinker, vetting)
    mutants = weaknesses.passing_mutants(hardened)
    if not hardened.interrupted:
        sanitized = sanitize(judging, shrinker, vetting.tests, vetting.writers)
        faults += sanitized.findings
        why = "every accepted submission has undefined behaviour on it"
        vetting.withheld |= dict.fromkeys(sanitized.unsound, why)
    findings += [*search.findings, *faults]
    if spec is None:
        new_tests.hold_while_in_doubt(faults, vetting, needed)
    if not is_vouched:
        vetting.withheld = {each.test.name: "nothing has validated it" for each in vetting.tests}
    elif not missing and not hardened.interrupted:
        usual = [each for each in vetting.tests if each.test.stem not in unusual]
        caught = [each for each in mutants if each.new_test not in unusual]
        findings += weaknesses.mutant_findings(judging, caught)
        if guide := spec or hardened.guide:
            findings += weaknesses.bound_findings(judging, guide, usual, spec is not None)
    writes = options.write and not hardened.interrupted
    if writes:
        new_tests.hold_to_the_verdicts(judging, vetting, needed)
    tests = _new_tests(search.copy, vetting)
    if not hardened.interrupted:
        tests = _written(judging, vetting, tests, needed, findings, is_trial=not writes)
    by_name = {f"found/{test.name}": test for test in tests}
    kills = {f.solution: (f, by_name[f.test]) for f in fates if f.test and f.test in by_name}
    is_complete = not missing and not judging.unanswered
    findings += [
        *vetting.findings,
        *weaknesses.survivor_findings(judging, kills, is_complete, is_vouched, shrinker.habits),
    ]
    return Audited(
        copy.problem.slug,
        package.path,
        tuple(findings),
        tests=len(inputs),
        time_limit=judging.limit,
        is_limit_derived=judging.is_derived,
        submissions=tuple(
            _submission(copy, each, kills) for each in (*judging.accepted, *judging.must_fail)
        ),
        new_tests=tuple(tests),
        mutants=hardened.mutants,
        passing_mutants=mutants,
        inputs_tried=hardened.inputs_tried,
        spec=_spec_text(judging, hardened) if options.wants_spec else None,
        needs_generating=has_plan(package) and any(test.written for test in tests),
        interrupted=hardened.interrupted,
    )


def _search(judging: Judging, options: Options) -> _Search:
    """A submission that two tests fail needs no more, unless it can check the accepted ones."""
    problem = judging.copy.problem
    hunted = [
        each.solution
        for each in judging.must_fail
        if len(secret_failures(each)) < 2 or is_oracle(problem, each.solution)
    ]
    copy = judging.copy.with_solutions([*(each.solution for each in judging.writers), *hunted])
    nothing = Hardened(problem.slug, ())
    if not (problem.spec or problem.validators):
        return _Search(copy, nothing)
    cause = _obstacle(judging)
    if cause is None:
        for each in judging.misanswered:
            each.test.ans_path.unlink(missing_ok=True)
        most = max(MOST_TESTS, len(copy.package.imported.tests) + _ROOM)
        try:
            new_tests.answer_anew(copy)
            _build_residents(copy)
            request = replace(options.search, most_tests=most, grades_typed=True)
            hardened = harden(copy.workspace, request)
            return _Search(copy, hardened, tuple(_idle_findings(copy, hardened)), has_run=True)
        except PctoolError as error:
            cause = "it has no test to start from" if error.code == "no-spec" else error.message
    remedy = "the present tests were audited all the same"
    warning = copy.finding("not-searched", f"no new input is tried: {cause}", remedy)
    return _Search(copy, nothing, (warning,))


def _shrinker(
    judging: Judging, search: _Search, options: Options, is_vouched: bool, has_spec: bool
) -> Shrinker:
    workspace, guide = judging.copy.workspace, search.hardened.guide
    if search.hardened.interrupted or not search.has_run:
        # Smaller inputs may then get no right answer.
        return Shrinker(workspace, guide, is_vouched, Habits(judging.copy), seconds=0)
    # A given spec is the jury's own word on what is valid.
    habits = habits_of(judging) if is_vouched and not has_spec else Habits(judging.copy)
    seconds = max(_LEAST_SHRINKING_SECONDS, (options.search.seconds or math.inf) * _SHRINKING_SHARE)
    return Shrinker(workspace, guide, is_vouched, habits, seconds)


def _build_residents(copy: WorkCopy) -> None:
    """Before the clock starts: the search can try no input until these are compiled."""
    problem, unlimited = copy.problem, Budget()
    runners = [Runner(each.program, traces=not problem.spec) for each in problem.validators]
    if not problem.has_interaction:
        runners.append(Loop(copy.workspace, unlimited).reference)
    for runner in runners:
        runner.host(copy.workspace, unlimited)


def _idle_findings(copy: WorkCopy, hardened: Hardened) -> Iterator[Finding]:
    if not hardened.inputs_tried and not hardened.interrupted:
        message = "the search ended before it had tried a new input"
        remedy = "audit it again, which goes on from here, or raise --seconds"
        yield copy.finding("not-searched", message, remedy)


def _obstacle(judging: Judging) -> str | None:
    """Why new inputs could get no right answer."""
    if not judging.writers:
        return "no accepted submission passes the tests here"
    workspace, writer = judging.copy.workspace, judging.writers[0]
    problem = workspace.problem
    # The judging of a submission that is over the limit has ended early.
    tests = [each for each in judging.tests if each.test.name in writer.results]
    special = "the output validator needs an answer file that is not a submission's output"
    if problem.has_interaction:
        program, is_own_answer = writer.solution.program, problem.interactor is None
        talks = [
            replace(workspace.judge_job(program, each.input, EMPTY), is_own_answer=is_own_answer)
            for each in tests
            if each.answer.size
        ]
        is_sound = all(result.verdict is Verdict.AC for result in workspace.engine.run(talks))
        return None if is_sound else special
    if problem.checker.program is None:
        return None
    outputs = {each: writer.results[each.test.name].run.stdout for each in tests}
    checks = [Check(problem.checker, t.input, output, output) for t, output in outputs.items()]
    # Answers in a form of their own do no harm if the checker can do without them.
    hints, _ = hint_answers(workspace, {t.test: t.input for t in tests if t.answer.size})
    checks += [replace(check, answer=EMPTY) for check in checks if hints]
    is_sound = all(result.verdict is Verdict.AC for result in workspace.engine.run(checks))
    return None if is_sound else special


def _kills(judging: Judging, hardened: Hardened) -> list[Fate]:
    """Of the submissions that no secret test of the package fails."""
    passing = {each.solution.name for each in judging.must_fail if not secret_failures(each)}
    return [
        fate
        for fate in hardened.fates
        if fate.solution in passing and fate.test and fate.test.startswith("found/")
    ]


def _accepted_findings(
    judging: Judging, search: _Search, shrinker: Shrinker, vetting: Vetting
) -> list[Finding]:
    problem = search.copy.problem
    voters = [each.solution for each in judging.writers]
    oracles = [each for each in problem.solutions if is_oracle(problem, each)]
    disputed = new_tests.disputed_inputs(search.copy) if search.has_run else []
    right = [each.solution for each in judging.right]
    # A test needs nobody to vouch for it.
    own = replace(shrinker, is_vouched=True, habits=Habits(judging.copy), seconds=0)
    findings = [
        *accepted.present_test_findings(judging, shrinker),
        *accepted.new_input_findings(judging, own, judging.unanswered, right),
        *accepted.new_input_findings(judging, shrinker, disputed, [*voters, *oracles]),
        *accepted.new_input_findings(judging, shrinker, vetting.disputed[:1], right),
    ]
    return list(dict.fromkeys(findings))


def _new_tests(copy: WorkCopy, vetting: Vetting) -> list[NewTest]:
    records, tests = copy.problem.lock().tests, []
    for test in (each.test for each in vetting.tests):
        origin = records[test.name].origin if test.name in records else None
        reason, withheld = origin.reason if origin else "", vetting.withheld.get(test.name)
        reason = reason.replace("the writers", "the accepted submissions")
        tests.append(NewTest(test.stem, reason, test.input_path, test.answer_path(), withheld))
    return tests


def _written(
    judging: Judging,
    vetting: Vetting,
    tests: Sequence[NewTest],
    needed: Sequence[str],
    findings: list[Finding],
    is_trial: bool,
) -> list[NewTest]:
    """The same tests, with where each went. `findings` gains what stood in the way."""
    copy = judging.copy
    additions = {
        test: Addition(
            test.name,
            test.reason,
            copy.engine.read(each.input),
            new_tests.tidy_answer(copy, each),
            each.test.name in needed,
        )
        for test, each in zip(tests, vetting.tests, strict=True)
        if not test.withheld
    }
    try:
        paths = add_tests(copy.package, list(additions.values()), is_trial) if additions else {}
    except UserError as error:
        message = f"{plural(len(additions), 'new test')} cannot be added: {error.message}"
        remedy = f"copy those that you want from {shown_path(tests[0].input.parent)}"
        path = error.location.path if error.location else None
        findings.append(copy.finding("not-written", message, remedy, path))
        return list(tests)
    limit = new_tests.new_limit(judging, vetting)
    if paths and not is_trial and judging.is_derived and limit > judging.limit:
        message = f"with the new tests, the derived time limit rises to about {limit:g} s"
        remedy = "audit it again, as a slow submission must now exceed that"
        findings.append(copy.finding("time-limit-rises", message, remedy))
    why = "the package has this input, or one more test would renumber all of its tests"
    return [
        replace(test, written=None if is_trial else paths[additions[test]])
        if additions.get(test) in paths
        else replace(test, withheld=test.withheld or why)
        for test in tests
    ]


def _submission(
    copy: WorkCopy, judged: Judged, kills: Mapping[str, tuple[Fate, NewTest]]
) -> Submission:
    solution, kill = judged.solution, kills.get(judged.solution.name)
    return Submission(
        solution.name,
        solution.role != "writer",
        next(iter(judged.failures.values()), Verdict.AC),
        tuple(map(copy.package.test_name, judged.failures)),
        round(peak(judged), 3),
        kill[1].name if kill else None,
    )


def _spec_text(judging: Judging, hardened: Hardened) -> str | None:
    if spec := judging.copy.problem.spec or hardened.guide:
        return spec.source
    inputs = [each.input for each in judging.tests]
    return inferred_spec(judging.copy.workspace, inputs) if inputs else None
