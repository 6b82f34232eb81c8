"""How a package calls its checker and validators, as `args`, `max_score` and `per_test`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pctool.base.errors import UserError
from pctool.base.files import digest
from pctool.base.text import clean_bytes, read_bytes
from pctool.formats.imports.groups import Patterns
from pctool.formats.imports.model import ImportedProblem

Args = tuple[str, ...]

_WORD = re.compile(rb"[A-DF-Za-df-z]|(?<![0-9.])[eE]|[eE](?![-+]?[0-9])")


@dataclass(frozen=True)
class Judging:
    """What a checker or an interactor needs for one test."""

    args: Args = ()
    max_score: float = 1


def tolerant_checker(problem: ImportedProblem, tolerances: Mapping[str, float]) -> object:
    """For a judge that also ignores case, which matters only where an answer has letters."""
    answers = (content for name, content in problem.files.items() if name.endswith(".ans"))
    texts = (each if isinstance(each, bytes) else read_bytes(each) for each in answers)
    has_words = any(_WORD.search(text) for text in texts)
    return {**tolerances, "compare": "nocase"} if has_words else dict(tolerances)


def validator_settings(
    problem: ImportedProblem, usual: Args, runs: Sequence[tuple[str, Args]]
) -> dict[str, object]:
    """`runs` names a test once for each group that holds it. New tests get the `usual`."""
    special = {test for test, args in runs if args != usual}
    tests: dict[Args, list[str]] = {}
    for test, args in runs:
        if test in special:
            tests.setdefault(args, []).append(test)
    patterns = Patterns(problem.tests)
    per_test = [{"tests": patterns.of(names), "args": list(args)} for args, names in tests.items()]
    return {"args": list(usual), "per_test": per_test}


def judging_settings(
    problem: ImportedProblem, runs: Sequence[tuple[str, Judging]]
) -> dict[str, object]:
    """New tests get the last test's, as the last group usually has no limits of its own."""
    usual = runs[-1][1] if runs else Judging()
    tests: dict[Judging, list[str]] = {}
    if any(judging != usual for _, judging in runs):
        for test, judging in _one_for_each_test(problem, runs).items():
            if judging != usual:
                tests.setdefault(judging, []).append(test)
    patterns = Patterns(problem.tests)
    per_test = [
        {
            "tests": patterns.of(names),
            # An empty tuple is written, where an empty list would be left out.
            "args": None if judging.args == usual.args else judging.args,
            "max_score": None if judging.max_score == usual.max_score else judging.max_score,
        }
        for judging, names in tests.items()
    ]
    max_score = None if usual.max_score == 1 else usual.max_score
    return {"args": list(usual.args), "max_score": max_score, "per_test": per_test}


def _one_for_each_test(
    problem: ImportedProblem, runs: Sequence[tuple[str, Judging]]
) -> Mapping[str, Judging]:
    """Where no score is read, as on a sample, the scale yields to another run's on that input."""

    def is_scored(test: str, judging: Judging) -> bool:
        return bool(judging.max_score) and not test.startswith("sample/")

    keys = {test: _input_key(problem, test) for test in dict(runs)}
    firsts: dict[tuple[str, Args], Judging] = {}
    chosen: dict[str, Judging] = {}
    clashes = []
    for test, own in sorted(runs, key=lambda run: not is_scored(*run)):
        first = firsts.setdefault((keys[test], own.args), own)
        if not is_scored(test, own):
            kept = chosen.setdefault(test, first)
            clashes += [test] * (kept.args != own.args)
        elif chosen.setdefault(test, own) != own:
            clashes.append(test)
    if clashes:
        problem.fail(
            "checker-differs",
            f"{clashes[0]} is worth different points in two groups, and the checker's score "
            "is read on one scale",
            "see that `per_test` in problem.yaml suits every group that holds it",
        )
    return chosen


def _input_key(problem: ImportedProblem, test: str) -> str:
    content = problem.files.get(f"tests/{test}.in")
    if content is None:
        return test  # it is still to be generated
    data = content if isinstance(content, bytes) else read_bytes(content)
    try:
        return digest(clean_bytes(data, problem.origin))
    except UserError:
        return test
