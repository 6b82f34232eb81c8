"""What a statement says of a derived grader, as Markdown."""

from pctool.contest.problem import Problem
from pctool.rendering.graders.derived import signatures

_TITLES = {"cpp": "C++", "python": "Python", "java": "Java"}


def describe_function(problem: Problem) -> str:
    """It opens the section on the input."""
    kits = problem.kits
    assert problem.spec is not None
    parts = [
        "Write only a function, with no `main`. A grader reads the input, calls your function"
        + (" once for each test case" if problem.spec.cases else "")
        + (", and prints what it returns" if problem.stub.returns.scalar else "")
        + ". The attachments hold that grader, a file to fill in, and a script that runs the two."
    ]
    for language, signature in signatures(problem.spec, problem.stub):
        parts.append(f"In {_TITLES[language]}, in `{kits[language].stub_name}`:")
        parts.append(f"```\n{signature}\n```")
    return "\n\n".join([*parts, "The grader reads its input as follows."])
