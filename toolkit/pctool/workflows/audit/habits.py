"""New inputs that the validators accept, but that break a rule which the package's tests keep.

Either the validators forget that rule of the statement, or the tests forget a case. Only the jury
knows which.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pctool.base.errors import shown_path
from pctool.base.files import digest_values, write_atomically
from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Blob
from pctool.fuzz.inference import shortest
from pctool.jury.validation import invalidities
from pctool.spec.infer.habits import habits_spec
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import Spec
from pctool.workflows.audit.present_tests import Judging
from pctool.workflows.audit.validators import SPEC_REMEDY
from pctool.workflows.audit.work_copy import WorkCopy

_MOST_BYTES = 3_000_000  # of tests, from the smallest up
_ADD_THE_RULE = "if the statement has that rule, add it to the validator"
_RULE = re.compile(r"`.*`|^\w+")  # an assert, or else the field whose type is broken


@dataclass(frozen=True)
class Habits:
    copy: WorkCopy
    spec: Spec | None = None  # without one, nothing is a breach
    tests: int = 0

    def breach(self, given: Blob) -> str | None:
        if self.spec is None:
            return None
        [fault] = invalidities(self.copy.with_config(validator=[]).workspace, [given], self.spec)
        return fault.message if fault else None

    def remark(self, given: Blob) -> list[str]:
        breach = self.breach(given)
        return [f"it breaks a habit of the tests: {breach}", self._source()] if breach else []

    def remarked(self, finding: Finding, given: Blob) -> Finding:
        """Of a finding that blames a submission for what it does on this input."""
        if not (lines := self.remark(given)):
            return finding
        remedy = f"{_ADD_THE_RULE}; else correct the submission that is wrong"
        return replace(finding, detail="\n".join((finding.detail, *lines)), remedy=remedy)

    def finding(self, breaches: Mapping[Test, str]) -> Finding:
        examples: dict[str, str] = {}
        for test, breach in breaches.items():
            rule = _RULE.search(breach)
            examples.setdefault(rule[0] if rule else breach, f"{test.stem}: {breach}")
        return self.copy.finding(
            "unchecked-habit",
            f"the tests keep {plural(len(examples), 'rule')} that no validator checks, "
            f"so {plural(len(breaches), 'new test')} must be withheld",
            f"{_ADD_THE_RULE}; else {SPEC_REMEDY}",
            detail=[*examples.values(), self._source()],
        )

    def _source(self) -> str:
        assert self.spec and self.spec.path
        return f"the habits of the {self.tests} shortest tests are in {shown_path(self.spec.path)}"


def habits_of(judging: Judging) -> Habits:
    copy = judging.copy
    blobs = shortest([each.input for each in (*judging.tests, *judging.misanswered)], _MOST_BYTES)
    key = digest_values("habits", [blob.digest for blob in blobs])
    source = copy.engine.recall(key, lambda: habits_spec([*map(copy.engine.read, blobs)]))
    if source is None:
        return Habits(copy)
    path = copy.contest.path / "habits" / f"{copy.problem.path.name}.spec"
    write_atomically(path, source.encode())
    return Habits(copy, parse_spec(source, path), len(blobs))
