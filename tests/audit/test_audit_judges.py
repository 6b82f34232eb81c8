"""After `audit --write`, the package's own tools accept it, and its survivor fails."""

import json

import pytest

from support.audit_packages import (
    MODERN,
    READ,
    TESTS,
    as_input,
    audit,
    kattis,
    with_statement,
    with_survivor,
)
from support.real_judges import bapctools, bt_generate, verifyproblem

pytestmark = pytest.mark.judges


def test_verifyproblem_accepts_a_legacy_package(folder):
    package = with_statement(with_survivor(kattis(folder)), "problem_statement")
    with pytest.raises(AssertionError, match=r"zero.py.* got AC"):
        verifyproblem(package.path, folder.path, parts=["submissions"])

    audit(package, "--write", trials=60)

    assert "0 errors, 0 warnings" in verifyproblem(package.path, folder.path)


@pytest.mark.parametrize("row", ["- {}: ", "{}: "])
def test_new_tests_survive_bt_generate(folder, row):
    package = with_statement(with_survivor(kattis(folder, config=MODERN, tests={})), "statement")
    package.write("submissions/accepted/aaron.py", READ + "print(max(a), end=' \\n\\n')")
    plan = ["# The jury's plan.", "solution: /submissions/accepted/alice.py", "data:"]
    for part in ("sample", "secret"):
        plan += [f"  {part}:", "    data:"]
        for name in (name for name in TESTS if name.startswith(part)):
            entry = row.format("t" + name.partition("/")[2])
            plan.append(f"      {entry}{{in: {json.dumps(as_input(TESTS[name]))}}}  # typed")
    package.write("generators/generators.yaml", "\n".join(plan))
    bt_generate(package.path, folder.path)

    result = audit(package, "--write", trials=60)
    again = audit(package, "--no-cache", trials=5)
    bt_generate(package.path, folder.path)

    assert (result.codes, again.codes) == (["survivor"], [])
    assert package.read("generators/generators.yaml").startswith("\n".join(plan))
    written = [test for test in result.json["problems"][0]["new_tests"] if test["written"]]
    assert len(list(package.path.glob("data/secret/*pctool-*.in"))) == len(written) > 0
    bapctools(package.path, folder.path)
