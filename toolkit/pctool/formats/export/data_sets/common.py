"""What the data sets share: one file with every problem's record, and attachments beside it."""

from pctool.contest.problem import Problem
from pctool.formats.export.attachments import attachments
from pctool.formats.export.content import Content, Files
from pctool.formats.export.package import Checked, Package, Public, file_name


def problem_id(problem: Problem) -> str:
    return f"{problem.number}_{file_name(problem.slug)}"


def data_set_package(checked: Checked, name: str, records: Content) -> Package:
    problem = checked.problem
    package = Package(problem, {name: records}, list(checked.statements[0].findings))
    package.public.append(Public(problem.slug, name, "statement"))
    package.public += (Public(problem.slug, name, "sample", t.test.name) for t in checked.samples)
    package.publish("attachment", f"attachments/{problem_id(problem)}", attachments(problem))
    if problem.config.groups:
        message = "the data set records verdicts and no scores, so it has no subtasks"
        package.warn("setting-left-out", message, "expect a score of all tests or nothing")
    return package


def shown(files: Files) -> list[str]:
    return [name for name in files if name.startswith("attachments/")]
