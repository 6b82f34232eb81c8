"""A package's solutions: the folder that each belongs in, and the verdicts that it must get."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from pctool.contest.config.keys import TestVerdict
from pctool.contest.solutions import Role
from pctool.formats.imports.groups import Patterns
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.programs import import_solution, leave_out
from pctool.formats.imports.source import Source

ANY = frozenset(get_args(TestVerdict))
TOO_COSTLY = frozenset({"TLE", "MLE"})
ACCEPTED = frozenset({"AC"})


@dataclass(frozen=True)
class Rule:
    permitted: frozenset[str] = ANY  # every test gets one of these
    required: frozenset[str] = ANY  # some test gets one of these
    tests: Sequence[str] | None = None  # by default, all
    is_folders: bool = False  # all that a folder or a tag says; pctool's own folders stand for it
    score: tuple[float, float] | None = None  # the least and the most


def rule_of(permitted: str, required: str = "") -> Rule:
    """A folder's or a tag's, from two lines of verdicts. An empty line allows any."""
    sets = (frozenset(line.split()) or ANY for line in (permitted, required))
    return Rule(next(sets), next(sets), is_folders=True)


def add_solution(
    problem: ImportedProblem, source: Source, path: Path, rules: Sequence[Rule], label: str
) -> None:
    """`label` is what the package calls its kind."""
    permitted = ANY.intersection(*(rule.permitted for rule in rules if rule.tests is None))
    needs = [permitted & rule.permitted & rule.required for rule in rules]
    failures = [verdicts for verdicts in needs if "AC" not in verdicts]
    if permitted != ACCEPTED and not failures:
        cause = f"'{label}' does not say whether it must pass or fail"
        remedy = "copy it to solutions/, solutions/wrong/ or solutions/slow/"
        leave_out(problem, path, "solution", cause, remedy)
        return
    role = _role(permitted, failures)
    name = import_solution(problem, source, path, role)
    if name:
        problem.permitted[name] = permitted
    if name and role != "writer" and (declared := _declared(problem, role, permitted, rules)):
        cast(dict[str, object], problem.settings.setdefault("solutions", {}))[name] = declared


def _role(permitted: frozenset[str], failures: Sequence[frozenset[str]]) -> Role:
    if permitted == ACCEPTED:
        return "writer"
    is_slow = any(
        verdicts <= TOO_COSTLY or ("TLE" in verdicts and "WA" not in verdicts)
        for verdicts in failures
    )
    return "slow" if is_slow else "wrong"


def _declared(
    problem: ImportedProblem, role: Role, permitted: frozenset[str], rules: Sequence[Rule]
) -> dict[str, object]:
    own = [rule for rule in rules if not rule.is_folders]
    declared: dict[str, object] = {}
    is_looser = role == "slow" and not permitted <= ACCEPTED | TOO_COSTLY
    if is_looser or any(rule.tests is None and rule.permitted != ANY for rule in own):
        declared["permitted"] = _listed(permitted)
    per_test, patterns = [], Patterns(problem.tests) if own else Patterns(())
    for rule in own:
        required = None if rule.required == ANY else _listed(rule.required)
        if rule.tests is None:
            if required and declared.setdefault("required", required) != required:
                per_test.append({"tests": ["*"], "required": required})
        elif rule.tests and (required or rule.permitted != ANY):
            allowed = None if rule.permitted == ANY else _listed(rule.permitted)
            entry = {"tests": patterns.of(rule.tests), "permitted": allowed, "required": required}
            per_test.append({key: value for key, value in entry.items() if value})
    if ranges := [rule.score for rule in rules if rule.score]:
        low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
        declared["score"] = low if low == high else [low, high]
    return declared | ({"per_test": per_test} if per_test else {})


def _listed(verdicts: frozenset[str]) -> list[str]:
    return [verdict for verdict in get_args(TestVerdict) if verdict in verdicts]
