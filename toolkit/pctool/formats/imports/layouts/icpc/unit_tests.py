"""An ICPC package's tests of its validators, under the format's names and BAPCtools' older ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from pctool.formats.imports.layouts.icpc.data import Case, Data, read_folder
from pctool.formats.imports.layouts.icpc.judging import input_flags, output_flags
from pctool.formats.imports.layouts.icpc.package import Package
from pctool.formats.imports.unit_tests import (
    add_invalid_input,
    add_output,
    has_validators,
    set_validator_arguments,
)

_INVALID_INPUTS = ("invalid_input", "invalid_inputs", "bad")
_OUTPUTS = {True: ("valid_output", "valid_outputs"), False: ("invalid_output", "invalid_outputs")}


def add_unit_tests(package: Package, data: Data) -> None:
    """One that would not mean the same here stays behind, and is listed with the unused files."""
    problem, added = package.problem, []
    for name, case in _cases(package, data, _INVALID_INPUTS) if has_validators(problem) else ():
        if case.answer is None:  # In `bad`, one with an answer is about that answer.
            case.name = add_invalid_input(problem, name, case.input)
            added.append(case)
    usual = [output_flags(case) for case in data.cases_and_new()][-1:]
    has_one_output = not package.kinds & {"interactive", "multi-pass"}
    for is_accepted, folders in _OUTPUTS.items():
        for name, case in _cases(package, data, folders) if has_one_output else ():
            output = case.input.with_suffix(".out")
            if case.answer and package.source.holds(output) and [output_flags(case)] == usual:
                case.name = add_output(problem, name, is_accepted, case.input, case.answer, output)
                added.append(case)
    for validator in cast(list[dict[str, Any]], problem.settings["validator"]):
        path = problem.origins[validator["program"]]
        if path.suffix != ".ctd":
            set_validator_arguments(validator, [(c.name, input_flags(c, path)) for c in added])


def _cases(package: Package, data: Data, names: tuple[str, ...]) -> Iterator[tuple[str, Case]]:
    for folder in filter(Path.is_dir, (data.root.path / name for name in names)):
        for case in read_folder(package, folder, data.root.settings).cases():
            yield "-".join(case.input.relative_to(folder).with_suffix("").parts), case
