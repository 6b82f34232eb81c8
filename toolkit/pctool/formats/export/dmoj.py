"""A problem's folder for a DMOJ judge, with the jury's solutions as its self-test."""

from collections.abc import Iterator, Sequence

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker, Interactor, Verdict
from pctool.formats.export.bundling import language_name, one_file, suffix_of
from pctool.formats.export.checkers import as_program_checker, follows_interaction
from pctool.formats.export.package import Checked, CheckedTest, Format, Judged, Package, file_name
from pctool.formats.export.solutions import lone_solutions, warn_of_time_factors
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.texts import as_yaml, rendered
from pctool.rendering.statement.markdown import as_markdown

_EXECUTORS = {"cpp": "CPP17", "c": "C11", "python": "PY3", "java": "JAVA"}
# DMOJ tells an exit status (IR) from a signal (RTE), and a failed allocation is either.
_CODES = {Verdict.RTE: ["IR", "RTE"], Verdict.MLE: ["MLE", "IR", "RTE"]}
FULL_SCORE = 100


def refusals(problem: Problem) -> Iterator[str]:
    if follows_interaction(problem):
        yield "a checker that runs after the interactor"
    for part in (problem.checker, problem.interactor):
        program = part.program if part else None
        if program and (language_name(program) not in _EXECUTORS or one_file(program) is None):
            yield f"{program.name}, which is not one file in C, C++, Java or Python"


def build(checked: Checked) -> Package:
    problem, package = checked.problem, Package(checked.problem)
    batches = subtasks(checked) or _samples_and_the_rest(checked)
    if any(not batch.points for batch in batches[:-1]) and problem.config.groups:
        package.warn(
            "zero-point-group",
            "DMOJ skips all later groups once a group worth 0 points is failed",
            "give the group points, or move it to the end",
        )
    judging = _judging(package, problem)
    package.files["init.yml"] = as_yaml(
        {
            **judging,
            "output_limit_length": problem.config.output_limit * MIB,
            "test_cases": _test_cases(package, checked, batches),
            "tests": list(_self_tests(package, checked, batches)),
        }
    )
    for position, statement in enumerate(checked.statements):
        name = f"statement.{statement.language}.md" if position else "statement.md"
        package.add(
            "statement", {name: as_markdown(statement, math_mark="~").encode(), **statement.images}
        )
        package.findings += statement.findings
    warn_of_time_factors(package, checked)
    return package


def _samples_and_the_rest(checked: Checked) -> list[Subtask]:
    """All or nothing: a failed sample, being worth no points, skips the rest."""
    samples = tuple(test for test in checked.tests if test.is_sample)
    parts = [tests for tests in (samples, checked.tests[len(samples) :]) if tests]
    return [
        Subtask("", FULL_SCORE if tests is parts[-1] else 0, (), tests, tests) for tests in parts
    ]


def _test_cases(package: Package, checked: Checked, batches: Sequence[Subtask]) -> list[object]:
    width = len(str(len(checked.tests)))
    cases = {}
    for number, test in enumerate(checked.tests, 1):
        base = f"tests/{number:0{width}}-{file_name(test.test.name.replace('/', '-'))}"
        package.files |= {f"{base}.in": test.input, f"{base}.out": test.answer}
        cases[test.test.name] = {"in": f"{base}.in", "out": f"{base}.out"}
    numbers = {batch.name: number for number, batch in enumerate(batches, 1)}
    return [
        {
            "points": batch.points,
            **(
                {"dependencies": [numbers[n] for n in batch.depends_on]} if batch.depends_on else {}
            ),
            "batched": [dict(cases[test.test.name]) for test in batch.own],
        }
        for batch in batches
    ]


def _judging(package: Package, problem: Problem) -> dict[str, object]:
    if problem.interactor:
        return _bridged(package, "interactor", problem.interactor)
    if problem.checker.program:
        return _bridged(package, "checker", as_program_checker(problem.checker))
    if problem.checker.kind == "exact":
        return {"checker": "identical"}
    # DMOJ's own comparisons mind where lines break, and ours don't.
    package.files["compare.py"] = rendered("dmoj_compare.py.j2", checker=problem.checker)
    return {"checker": "compare.py"}


def _bridged(package: Package, role: str, part: Checker | Interactor) -> dict[str, object]:
    assert part.program is not None
    # Even testlib.h is inlined, as DMOJ would compile a header of its own a second time.
    name = role + suffix_of(part.program)
    package.files[name] = one_file(part.program) or b""
    executor = _EXECUTORS[language_name(part.program)]
    # testlib takes longer to compile than DMOJ allows by default.
    settings = {"files": [name], "lang": executor, "compiler_time_limit": 180}
    if part.protocol == "testlib" and not part.args:
        settings["type"] = "testlib"
        if role == "interactor":
            return {"interactive": settings}
        return {"checker": {"name": "bridged", "args": settings}}
    package.files["bridge.py"] = rendered(
        "dmoj_bridge.py.j2", role=role, protocol=part.protocol, args=list(part.args), **settings
    )
    if role == "interactor":
        return {"custom_judge": "bridge.py", "interactive": settings}
    return {"checker": "bridge.py"}


def _self_tests(package: Package, checked: Checked, batches: Sequence[Subtask]) -> Iterator[object]:
    config = checked.problem.config
    runs = [test for batch in batches for test in batch.own]
    for judged, name, source in lone_solutions(package, checked, _EXECUTORS):
        program = judged.solution.program
        package.files[f"solutions/{name}"] = source
        yield {
            "source": f"solutions/{name}",
            "language": _EXECUTORS[language_name(program)],
            "time": config.time_limit * program.language.time_factor,
            "memory": config.memory_limit * 1024,
            **_expectation(judged, runs),
        }


def _expectation(judged: Judged, runs: Sequence[CheckedTest]) -> dict[str, object]:
    failed = [(number, v) for number, test in enumerate(runs, 1) for v in judged.failures([test])]
    if not failed:
        return {"expect": "AC"}
    codes = {code for _, verdict in failed for code in _codes(verdict)}
    return {"expect": ["AC", "SC", *sorted(codes)], "cases": {failed[0][0]: _codes(failed[0][1])}}


def _codes(verdict: Verdict) -> list[str]:
    return list(_CODES.get(verdict, [verdict.value]))


DMOJ = Format("dmoj", build, refusals)
