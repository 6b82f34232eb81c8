"""A package's tests of its validators and its checker, as tests/invalid/ and tests/outputs/."""

from collections.abc import Sequence
from typing import Any

from pctool.base.errors import UserError
from pctool.base.text import clean_bytes, has_loose_ends, read_bytes
from pctool.contest.suite.unit_tests import ACCEPTED, INVALID, REJECTED
from pctool.formats.imports.model import Content, ImportedProblem


def add_invalid_input(problem: ImportedProblem, name: str, given: Content) -> str:
    """Returns the name that it got, like invalid/empty."""
    base = problem.free_path(f"tests/{INVALID}/", name)
    problem.files[f"{base}.in"] = given
    _keep_form(problem, given)
    return base.removeprefix("tests/")


def add_output(
    problem: ImportedProblem,
    name: str,
    is_accepted: bool,
    given: Content,
    answer: Content,
    output: Content,
) -> str:
    base = problem.free_path(f"tests/{ACCEPTED if is_accepted else REJECTED}/", name)
    problem.files |= {f"{base}.in": given, f"{base}.ans": answer, f"{base}.out": output}
    if not is_accepted:
        _keep_form(problem, output)
    return base.removeprefix("tests/")


def has_validators(problem: ImportedProblem) -> bool:
    """Whether it has all of the package's. An invalid input may be for one that was left out."""
    is_whole = all(finding.code != "validator-left-out" for finding in problem.findings)
    return is_whole and bool(problem.settings.get("validator"))


def set_validator_arguments(
    validator: dict[str, Any], runs: Sequence[tuple[str, tuple[str, ...]]]
) -> None:
    """For the named tests whose arguments are not the validator's usual ones."""
    names: dict[tuple[str, ...], list[str]] = {}
    for name, args in runs:
        if list(args) != validator["args"]:
            names.setdefault(args, []).append(name)
    validator["per_test"] += ({"tests": own, "args": list(args)} for args, own in names.items())


def is_unit_test(path: str) -> bool:
    return path.startswith(tuple(f"tests/{folder}/" for folder in (INVALID, ACCEPTED, REJECTED)))


def _keep_form(problem: ImportedProblem, content: Content) -> None:
    """The package's own tools took it byte for byte, so its line ends are no slip."""
    data = content if isinstance(content, bytes) else read_bytes(content)
    try:
        is_plain = clean_bytes(data, problem.origin) == data and not has_loose_ends(data)
    except UserError:
        return
    waived = problem.settings.get("waive") or []
    assert isinstance(waived, list)
    if not is_plain and "rejected-for-form" not in waived:
        problem.settings["waive"] = [*waived, "rejected-for-form"]
