"""The sections that follow from the spec and problem.yaml, as Markdown."""

from pctool.contest.groups import load_groups
from pctool.contest.problem import Problem
from pctool.rendering.graders.wording import describe_function
from pctool.rendering.statement.derived.constraints import describe_constraints, describe_subtasks
from pctool.rendering.statement.derived.input_format import describe_input
from pctool.rendering.statement.derived.prose import escaped, listed


def derived_sections(problem: Problem, words: dict[str, str]) -> dict[str, str]:
    sections = {}
    # Otherwise the spec describes what the interactor reads, or only the first pass.
    if not problem.has_interaction:
        if problem.spec:
            sections["input"] = describe_input(problem.spec)
        if problem.config.grader == "derived":
            sections["input"] = f"{describe_function(problem)}\n\n{sections['input']}"
        sections["output"] = _output(problem)
    if problem.spec:
        rules = describe_constraints(problem.spec)
        sections["constraints"] = "\n".join(f"- {rule}" for rule in rules)
    if groups := load_groups(problem):
        sections["subtasks"] = describe_subtasks(problem.spec, groups, words)
    return {name: text for name, text in sections.items() if text}


def _output(problem: Problem) -> str:
    returns, checker = problem.config.returns.returns(), problem.config.checker
    if not returns.about:
        return ""
    per_case = problem.spec is not None and problem.spec.cases is not None
    verb = "the grader prints" if problem.config.grader else "print"
    text = f"For each test case, {verb} " if per_case else f"{verb.capitalize()} "
    text += escaped(returns.about.rstrip("."))
    if returns.scalar == "bool":
        text += ", as `YES` or `NO`"
    if returns.depth:
        lines = "a row to a line" if returns.depth == 2 else "one to a line"
        text += f", {lines if returns.depth == 2 or returns.one_per_line else 'on one line'}"
    kinds = (
        ("an absolute", checker.abs or checker.float),
        ("a relative", checker.rel or checker.float),
    )
    errors = [f"{kind} error of at most ${_decimal(size)}$" for kind, size in kinds if size]
    return f"{text}." + (f" A number may have {listed(errors, 'or')}." if errors else "")


def _decimal(size: float) -> str:
    digits, _, exponent = f"{size:e}".partition("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g} \cdot "
    return f"{factor}10^{{{int(exponent)}}}"
