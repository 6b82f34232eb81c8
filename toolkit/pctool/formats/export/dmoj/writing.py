"""A problem's folder for a DMOJ judge, with the jury's solutions as its self-test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pctool.contest.problem import Problem
from pctool.contest.scoring import POINTS_WITHOUT_GROUPS
from pctool.execution.jobs import MIB, Verdict
from pctool.formats.export.attachments import attachments
from pctool.formats.export.dmoj.reading import read, shown_files
from pctool.formats.export.editorials import add_editorials, markdown_files
from pctool.formats.export.package import Checked, Format, Judged, Package, Public, file_name
from pctool.formats.export.programs import jury
from pctool.formats.export.programs.bundling import one_file
from pctool.formats.export.programs.graders import carried_graders, headers_of, source_suffix
from pctool.formats.export.programs.languages import (
    BUILT_IN_SUFFIXES,
    DMOJ_EXECUTORS,
    is_pypy,
    suffix_of,
)
from pctool.formats.export.programs.solutions import lone_solutions
from pctool.formats.export.subtasks import Subtask, least_group_refusals, subtasks
from pctool.formats.export.texts import as_yaml, rendered, whole_if_possible
from pctool.rendering.graders.handout import handout
from pctool.rendering.statement.markdown import as_markdown

# DMOJ tells an exit status (IR) from a signal (RTE), and a failed allocation is either.
_CODES = {Verdict.RTE: ["IR", "RTE"], Verdict.MLE: ["MLE", "IR", "RTE"]}


def refusals(problem: Problem) -> Iterator[str]:
    yield from least_group_refusals(problem)
    if problem.interactor and problem.interactor.protocol == "testlib" and problem.checker.program:
        yield "a checker program that runs after the interactor"
    if problem.graders and problem.interactor:
        yield "a grader together with an interactor"
    for part in (problem.checker, problem.interactor):
        program = part.program if part else None
        if program and suffix_of(program) not in BUILT_IN_SUFFIXES:
            yield f"{program.name}, which is not in C, C++, Java or Python"


def build(checked: Checked, executors: Mapping[str, str] = DMOJ_EXECUTORS) -> Package:
    problem, package = checked.problem, Package(checked.problem)
    batches = _batches(checked)
    judging = _judging(package, checked, executors)
    # A problem has one grader there, which is compiled in the submission's language.
    graded = carried_graders(package, problem, ["cpp" if "cpp" in problem.graders else "c"])
    for language in graded:
        judging["signature_grader"] = _signature_grader(package, problem, language)
        executors = {source_suffix(language): executors[source_suffix(language)]}
    early = _pretest_batches(package, checked)
    package.files["init.yml"] = as_yaml(
        {
            **judging,
            "output_limit_length": problem.config.output_limit * MIB,
            "pretest_test_cases": _test_cases(package, checked, early, judging),
            "test_cases": _test_cases(package, checked, batches, judging),
            "tests": list(_self_tests(package, checked, [*early, *batches], executors)),
        }
    )
    for position, statement in enumerate(checked.statements):
        name = f"statement.{statement.language}.md" if position else "statement.md"
        text = as_markdown(statement, math_mark="~").encode()
        package.publish("statement", "statement", {name: text, **statement.images})
        package.findings += statement.findings
    for test in checked.samples:
        package.public.append(
            Public(problem.slug, "statement/statement.md", "sample", test.test.name)
        )
    package.publish("attachment", "attachments", attachments(problem, graded))
    add_editorials(package, problem, lambda each: markdown_files(each, math_mark="~"))
    return package


def _signature_grader(package: Package, problem: Problem, language: str) -> dict[str, object]:
    """DMOJ takes one header, and includes it in each submission, which may do so again."""
    grader = problem.graders[language]
    headers, public = headers_of(grader), handout(problem, [language])
    shared = [name for name in headers if name in public] or list(headers)[: len(headers) == 1]
    header, entry = next(iter(shared), "grader.h"), f"grader{source_suffix(language)}"
    own = replace(grader, entry=header, included=frozenset(grader.files) - {header})
    text = (one_file(own) or b"") if header in grader.files else b""
    guard = b"SIGNATURE_GRADER_HEADER"
    package.files[header] = b"#ifndef %b\n#define %b\n%b#endif\n" % (guard, guard, text)
    package.files[entry] = one_file(grader, [header]) or b""
    # Without `allow_main`, a submission's own main would be renamed and passed over.
    return {"entry": entry, "header": header, "allow_main": True}


def with_newer_cpp(checked: Checked) -> Package | None:
    """Not every judge has this executor, so it is asked for only where C++17 fails."""
    problem = checked.problem
    parts = (problem.checker, problem.interactor, *problem.solutions)
    has_cpp = any(part and part.program and suffix_of(part.program) == ".cpp" for part in parts)
    return build(checked, DMOJ_EXECUTORS | {".cpp": "CPP20"}) if has_cpp else None


def _batches(checked: Checked) -> list[Subtask]:
    """A batch scores the least of its tests, and a failed one worth 0 skips all that follow."""
    samples = tuple(checked.samples)
    groups = subtasks(checked)
    if not groups:
        parts = [tests for tests in (samples, checked.tests[len(samples) :]) if tests]
        points = [*[0] * len(parts[1:]), POINTS_WITHOUT_GROUPS]
        return [
            Subtask("", worth, tests, tests) for worth, tests in zip(points, parts, strict=True)
        ]
    # Any other group could be passed in part, or would have to come last.
    dependable = {group.name for group in groups if group.points and group.scoring == "all"}
    batches: list[Subtask] = []
    for group in sorted(groups, key=lambda group: not group.points):
        if dependable.issuperset(group.depends_on):
            group = replace(group, needed=())
        else:
            group = replace(group, depends_on=())
        if group.scoring == "sum":
            each = whole_if_possible(group.points / len(group.own))
            batches += (replace(group, points=each, own=(test,)) for test in group.own)
        else:
            batches.append(group)
    rest = tuple(test for test in samples if not test.groups)
    return batches + [Subtask("", 0, rest, rest)] * bool(rest)


def _pretest_batches(package: Package, checked: Checked) -> list[Subtask]:
    """In the final judging DMOJ runs them first, and a failure there may skip all the rest."""
    if checked.pretests and checked.problem.config.groups:
        message = "the pretests are not marked, as failing one could cost every subtask on DMOJ"
        package.warn("setting-left-out", message, "judge every test during the contest")
        return []
    batch = Subtask("", POINTS_WITHOUT_GROUPS, checked.pretests, checked.pretests)
    return [batch] if checked.pretests else []


def _test_cases(
    package: Package, checked: Checked, batches: Sequence[Subtask], judging: Mapping[str, Any]
) -> list[object]:
    width = len(str(len(checked.tests)))
    cases = {}
    for number, test in enumerate(checked.tests, 1):
        base = f"tests/{number:0{width}}-{file_name(test.test.name.replace('/', '-'))}"
        package.files |= {f"{base}.in": test.input, f"{base}.out": test.answer}
        cases[test.test.name] = {"in": f"{base}.in", "out": f"{base}.out"}

    def sharing() -> dict[str, object]:
        if "checker" not in judging:
            return {"takes_shares": True}
        args = {**judging["checker"]["args"], "takes_shares": True}
        return {"checker": {**judging["checker"], "args": args}}

    numbers = {batch.name: number for number, batch in enumerate(batches, 1)}
    entries: list[object] = []
    for batch in batches:
        needed = [dict(cases[test.test.name]) for test in batch.needed]
        own = [cases[t.test.name] | (sharing() if batch.takes_shares else {}) for t in batch.own]
        dependencies = [numbers[name] for name in batch.depends_on]
        entry = {"points": batch.points, "dependencies": dependencies, "batched": needed + own}
        entries.append({key: value for key, value in entry.items() if value != []})
    return entries


def _judging(package: Package, checked: Checked, executors: Mapping[str, str]) -> dict[str, object]:
    problem = checked.problem
    if problem.interactor is None and problem.checker.program is None:
        if problem.checker.kind == "exact":
            return {"checker": "identical"}
        # DMOJ's own comparisons mind where lines break, and ours don't.
        package.files["compare.py"] = rendered("compare.py.j2", checker=problem.checker)
        return {"checker": "compare.py"}
    # DMOJ's own reader of testlib takes _pc(0) for right, and quitp on another scale.
    part = jury.interactor_of(problem) or jury.checker_of(problem)
    comparison = problem.checker if jury.follows_interaction(checked) else None
    package.files["bridge.py"] = rendered("dmoj_bridge.py.j2", jury=part, checker=comparison)
    # Even testlib.h is inlined, as DMOJ would compile a header of its own a second time.
    name = part.role + suffix_of(part.program)
    package.files[name] = one_file(part.program) or b""
    # testlib takes longer to compile than DMOJ allows by default.
    settings = {
        "files": name,
        "lang": executors[suffix_of(part.program)],
        "compiler_time_limit": 180,
    }
    if part.role == "interactor":
        return {"custom_judge": "bridge.py", "interactive": settings}
    return {"checker": {"name": "bridge.py", "args": settings}}


def _self_tests(
    package: Package, checked: Checked, batches: Sequence[Subtask], executors: Mapping[str, str]
) -> Iterator[object]:
    config = checked.problem.config
    for judged, name, source in lone_solutions(package, checked, executors):
        program, path = judged.solution.program, f"solutions/{name}"
        package.files[path], package.solutions[judged.solution.name] = source, path
        yield {
            "source": path,
            "language": "PYPY3" if is_pypy(program) else executors[suffix_of(program)],
            "time": config.time_limit * program.language.time_factor,
            "memory": config.memory_limit * 1024,
            **_expectation(judged, batches),
        }


def _expectation(judged: Judged, batches: Sequence[Subtask]) -> dict[str, object]:
    runs = [
        (test.test.name, batch.takes_shares and tests is batch.own)
        for batch in batches
        for tests in (batch.needed, batch.own)
        for test in tests
    ]
    failed = [
        (number, judged.verdicts[name])
        for number, (name, takes_shares) in enumerate(runs, 1)
        if not (judged.shares[name] > 0 if takes_shares else judged.shares[name] == 1)
    ]
    if not failed:
        return {"expect": "AC"}
    codes = {code for _, verdict in failed for code in _codes(verdict)}
    return {"expect": ["AC", "SC", *sorted(codes)], "cases": {failed[0][0]: _codes(failed[0][1])}}


def _codes(verdict: Verdict) -> list[str]:
    return list(_CODES.get(verdict, [verdict.value]))


DMOJ = Format(
    "dmoj",
    build,
    refusals,
    read,
    shown_files,
    second_try=with_newer_cpp,
    takes_pretests=True,
    graders=("cpp", "c"),
)
