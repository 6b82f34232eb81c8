"""What says that an input is valid: the package's validators, if they run and are strict enough."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import MachineError
from pctool.base.findings import Finding
from pctool.base.text import plural, preview
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Blob, Validate, Verdict
from pctool.fuzz.inference import inferred_spec
from pctool.jury.difference import labelled
from pctool.jury.validation import Invalidity, invalidities
from pctool.spec.analysis.bounds import all_bounds
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate
from pctool.workflows.audit.omissions import build_faults, left_out, listing
from pctool.workflows.audit.work_copy import WorkCopy

SPEC_REMEDY = "save the inferred spec with --save-spec, correct it, and pass it with --spec"

_JUNK = b"\x01?! pctool-junk\n"
_DIGITS = 4000  # Python reads no more
_TESTS_SPOILT, _LARGEST_SPOILT, _MOST_LIMITS = 3, 1 << 20, 12
_INTEGER = re.compile(rb"-?\d+")
_LONG_NUMBER = re.compile(rb"\d{19}")
_LACKS_SOMETHING = re.compile(r"\b(Import|ModuleNotFound|Name|Type|Attribute|FileNotFound)Error\b")


@dataclass(frozen=True)
class Validity:
    copy: WorkCopy  # with the validators that work, and a spec if they need one
    invalid: frozenset[Test]
    is_vouched: bool  # whether a new input that passes them is one that the jury allows
    findings: tuple[Finding, ...]


def establish_validity(copy: WorkCopy, inputs: Mapping[Test, Blob], spec: Spec | None) -> Validity:
    copy, faults, unrun, findings = _validated(copy, inputs)
    if spec:
        judge = copy.with_config(validator=[]).with_spec(spec).workspace
        for test, fault in zip(inputs, invalidities(judge, list(inputs.values())), strict=True):
            if fault and test not in faults:
                faults[test] = Invalidity(f"the spec rejects it: {fault}")
    findings += _invalid_findings(copy, faults)
    valid = {test: given for test, given in inputs.items() if test not in faults}
    # What the working validators let through may be for the one that cannot run here to reject.
    has_all = bool(copy.problem.validators) and not unrun
    lapses = dict(_Probe(copy, valid).lapses(spec)) if has_all else {}
    findings += lapses.values()
    if unrun:
        message = f"{plural(len(unrun), 'input validator')} cannot be used"
        remedy = "the spec stands in" if spec else SPEC_REMEDY
        findings.append(
            copy.finding("validator-left-out", message, remedy, detail=listing(copy, unrun))
        )
    if spec:
        return Validity(copy.with_spec(spec), frozenset(faults), True, tuple(findings))
    is_vouched = has_all and "junk" not in lapses
    if not is_vouched or lapses.keys() & {"end", "number"}:
        knows_ranges = is_vouched and "number" not in lapses
        teacher = copy if knows_ranges else copy.with_config(validator=[])
        text = inferred_spec(teacher.workspace, list(valid.values())) if valid else None
        spec = parse_spec(text, copy.problem.path / "inferred.spec") if text else None
        is_vouched &= spec is not None
        copy = copy.with_spec(spec) if spec else copy.with_config(validator=[])
    if not is_vouched:
        findings.append(_unvouched_finding(copy))
    return Validity(copy, frozenset(faults), is_vouched, tuple(findings))


def _unvouched_finding(copy: WorkCopy) -> Finding:
    message = "no validator and no spec says which inputs are valid, so "
    if copy.problem.spec:
        message += "new ones stay within what the tests show, cause no error, and are not written"
    else:
        message += "only the present tests are used"
    misnamed = copy.package.path / "input_validator"
    remedy = f"rename {misnamed.name}/ to input_validators/" if misnamed.is_dir() else SPEC_REMEDY
    return copy.finding("no-validator", message, remedy)


def _validated(
    copy: WorkCopy, inputs: Mapping[Test, Blob]
) -> tuple[WorkCopy, dict[Test, Invalidity], dict[Path, str], list[Finding]]:
    """With the validators that work; the tests that they reject; and why the others do not."""
    working, faults, findings = [], dict[Test, Invalidity](), []
    unrun, validators = left_out(copy.package, "validator"), copy.problem.validators
    unbuilt = build_faults(copy, [validator.program for validator in validators])
    for validator, cause in zip(validators, unbuilt, strict=True):
        origin = copy.origin(copy.problem.path / validator.config.program)
        alone, own = copy.with_config(validator=[validator.config]).workspace, {}
        try:
            found = [] if cause else invalidities(alone, list(inputs.values()), tests=list(inputs))
        except MachineError as error:
            found, cause = [], error.message.splitlines()[0]
        for test, fault in zip(inputs, found, strict=False):
            if fault:
                said = fault.message.removeprefix(validator.config.program)
                own[test] = Invalidity(origin.name + said)
        if own and len(own) == len(inputs):
            said = next(iter(own.values())).message
            cause = "it rejects every test"
            if _LACKS_SOMETHING.search(said):
                cause = f"it fails here: {said.splitlines()[-1]}"
            else:
                remedy = "correct the validator"
                findings.append(copy.finding("invalid-input", cause, remedy, origin, True, [said]))
        if cause:
            unrun[origin] = cause
        else:
            working.append(validator.config)
            faults = own | faults
    return copy.with_config(validator=working), faults, unrun, findings


def _invalid_findings(copy: WorkCopy, faults: Mapping[Test, Invalidity]) -> Iterator[Finding]:
    remedy = "correct the test, or the rule if that is wrong"
    for test, fault in faults.items():
        path, name = copy.test_path(test), copy.test_name(test)
        yield copy.finding("invalid-input", fault.message, remedy, path, True, test=name)


class _Probe:
    """Spoils a few small tests. A lapse counts only if it gets through on all of them."""

    def __init__(self, copy: WorkCopy, valid: Mapping[Test, Blob]) -> None:
        self._copy, self._valid = copy, valid
        small = sorted({b for b in valid.values() if 0 < b.size <= _LARGEST_SPOILT}, key=_order)
        self._texts = [copy.engine.read(blob) for blob in small[:_TESTS_SPOILT]]

    def lapses(self, spec: Spec | None) -> Iterator[tuple[str, Finding]]:
        texts = self._texts
        if self._accepts([_JUNK]):
            yield "junk", self._finding("junk in place of an input", _JUNK, True)
            return
        if self._accepts([text + _JUNK for text in texts]):
            yield "end", self._finding("junk after the end of an input", texts[0] + _JUNK, True)
        elif self._accepts([text.replace(b"\n", b"  \n", 1) for text in texts]):
            yield "space", self._finding("spaces at the end of the first line", None, False)
        if spec and (forbidden := next(self._forbidden(spec), None)):
            what = f"an input that the spec rejects: {forbidden[1]}"
            yield "spec", self._finding(what, forbidden[0], True)
        elif unbounded := next(self._unbounded(), None):
            yield "number", self._finding(unbounded[1], unbounded[0], False)

    def _unbounded(self) -> Iterator[tuple[bytes, str]]:
        places = [_places(text) for text in self._texts]
        for place in (p for p in (places[0] if places else ()) if all(p in own for own in places)):
            for sign, kind in ((b"", "a"), (b"-", "a negative")):
                spoilt = [
                    _with_token(text, own[place], sign + b"9" * _DIGITS)
                    for text, own in zip(self._texts, places, strict=True)
                ]
                if self._accepts(spoilt) and not self._has_long_numbers():
                    yield spoilt[0], f"{kind} number of {_DIGITS:,} digits as {place}"

    def _has_long_numbers(self) -> bool:
        read = self._copy.engine.read
        return any(_LONG_NUMBER.search(read(blob)) for blob in self._valid.values())

    def _forbidden(self, spec: Spec) -> Iterator[tuple[bytes, str]]:
        """With one number just past a bound."""
        ends = (bound.label.rpartition(" = ")[2].encode() for bound in all_bounds(spec))
        limits = list(dict.fromkeys(int(end) for end in ends if _INTEGER.fullmatch(end)))
        values = dict.fromkeys(n + step for n in limits[:_MOST_LIMITS] for step in (-1, 1))
        for text in self._texts[-1:]:
            spans = dict.fromkeys(_places(text).values())
            for spoilt in (_with_token(text, span, b"%d" % n) for span in spans for n in values):
                if (violation := validate(spec, spoilt)) and self._accepts([spoilt]):
                    yield spoilt, violation.message

    def _accepts(self, texts: Sequence[bytes]) -> bool:
        engine = self._copy.engine
        jobs = (
            Validate(v.program, v.config.protocol, engine.store(text), tuple(v.config.args))
            for text in texts
            for v in self._copy.problem.validators
        )
        return bool(texts) and all(engine.one(job).verdict is Verdict.AC for job in jobs)

    def _finding(self, what: str, text: bytes | None, is_error: bool) -> Finding:
        copy, [first, *others] = self._copy, self._copy.problem.validators
        origin = copy.origin(copy.problem.path / first.config.program)
        subject = "all the input validators accept" if others else "the input validator accepts"
        detail = [*labelled("input", text), copy.saved(copy.engine.store(text))] if text else []
        return copy.finding(
            "lenient-validator",
            f"{subject} {preview(what.encode(), 1, 200)}",
            "have it check every bound, every space and the end of the file",
            origin.parent if others else origin,
            is_error,
            detail,
        )


def _order(blob: Blob) -> tuple[int, str]:
    return blob.size, blob.digest


def _places(text: bytes) -> dict[str, tuple[int, int]]:
    """The first integers of the first two lines, and of the last."""
    lines = list(re.finditer(rb"[^\n]+", text))
    named = dict(zip(("line 1", "line 2"), lines, strict=False))
    named |= {"the last line": lines[-1]} if len(lines) > 2 else {}
    return {
        f"token {number} of {name}": token.span()
        for name, line in named.items()
        for number, token in zip(
            range(1, 5), re.compile(rb"\S+").finditer(text, *line.span()), strict=False
        )
        if _INTEGER.fullmatch(token[0])
    }


def _with_token(text: bytes, span: tuple[int, int], token: bytes) -> bytes:
    return text[: span[0]] + token + text[span[1] :]
