"""The folders of version 2025-09 that test a package's validators."""

from pctool.contest.suite.unit_tests import ACCEPTED, INVALID, REJECTED
from pctool.formats.export.package import Checked, Package, file_name
from pctool.formats.export.texts import as_yaml

FOLDERS = {
    INVALID: "data/invalid_input",
    ACCEPTED: "data/valid_output",
    REJECTED: "data/invalid_output",
}


def add_unit_tests(package: Package, checked: Checked, flags: list[str]) -> None:
    width = len(str(len(checked.unit_tests)))
    for number, test in enumerate((each.test for each in checked.unit_tests), 1):
        folder, stem = FOLDERS[test.folder], f"{number:0{width}}-{file_name(test.stem)}"
        package.add(folder, {f"{stem}.in": test.input})
        if test.folder != INVALID:
            package.add(folder, {f"{stem}.ans": test.answer, f"{stem}.out": test.output})
        if test.folder != INVALID and flags:
            package.add(folder, {"test_group.yaml": as_yaml({"output_validator_args": flags})})
