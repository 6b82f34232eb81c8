"""`audit --write`: each layout's convention, and that nothing else changes."""

import os
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import parse

import pytest
import yaml

from pctool.base.errors import UserError
from pctool.base.findings import Finding
from pctool.formats.imports.source import Scratch
from pctool.formats.in_place.changes import Addition, new_names
from pctool.formats.in_place.packages import read_packages
from pctool.formats.in_place.writing import add_tests
from pctool.formats.in_place.yaml_edits import appended
from support.audit_packages import MODERN, TESTS, as_input, kattis, polygon

NEW = Addition("kill-zero", 'fails "zero" <&>', b"1\n-1\n", b"-1\n")
OTHER = Addition("cover", "covers", b"1\n7\n", b"7\n")
KEYS = ["data", "secret", "data"]
ENTRY = {"new": {"copy": "pctool/new"}}


def add(package, *tests):
    scratch = Scratch(package.path.parent / "unpacked")
    [read] = read_packages(package.path, scratch, None, trust=False)
    assert not isinstance(read, Finding)
    paths = add_tests(read, tests).values()
    return [path.relative_to(package.path).as_posix() for path in paths]


def test_new_tests_come_last_and_are_added_once(folder):
    package = kattis(folder, tests={**TESTS, "secret/random": [4]})
    before = package.snapshot()
    copy = Addition("copy", "", as_input([4]).encode(), b"4\n")

    assert add(package, NEW, copy) == ["data/secret/zz-pctool-001-kill-zero.in"]
    assert add(package, NEW, OTHER) == ["data/secret/zz-pctool-002-cover.in"]
    assert add(package, NEW, OTHER) == []

    after = package.snapshot()
    assert before.items() <= after.items()
    assert len(after) == len(before) + 4
    assert after["data/secret/zz-pctool-001-kill-zero.ans"] == b"-1\n"


@pytest.mark.parametrize("last", ["09.in", "pctool.in", "zzz.in", "zz-pctool.ans"])
def test_a_new_name_sorts_after_the_last(last):
    assert new_names([last], [NEW])[0] > last


def test_a_new_test_joins_the_group_whose_settings_judged_it(folder):
    package = kattis(folder, config=MODERN, tests={"secret/a/1": [1], "secret/b/1": [2]})
    for group in "ab":
        package.write(f"data/secret/{group}/test_group.yaml", f"input_validator_args: [{group}]")

    assert add(package, NEW) == ["data/secret/b/pctool-001-kill-zero.in"]


def test_a_problem_with_points_is_not_written_to(folder):
    package = kattis(folder, config=MODERN + "type: scoring", tests={"secret/a/1": [1]})
    package.write("data/secret/a/test_group.yaml", "max_score: 100")

    with pytest.raises(UserError, match="subtask"):
        add(package, NEW)


def test_nothing_is_written_through_a_link_out_of_the_package(folder):
    package = kattis(folder)
    package.write("generators/generators.yaml", "data: {secret: {data: []}}")
    (package.path / "generators/pctool").symlink_to(folder.path / "elsewhere")

    with pytest.raises(UserError, match="out of the package"):
        add(package, NEW)
    assert not (folder.path / "elsewhere").exists()


def test_an_interrupted_write_leaves_the_package_as_it_was(folder, monkeypatch):
    package = kattis(folder)
    package.write("generators/generators.yaml", "data:\n  secret:\n    data:\n")
    before, paths, rename = package.snapshot(), set(package.path.rglob("*")), os.replace

    def interrupted_at_the_index(source, target):
        if Path(target).name == "generators.yaml":
            raise KeyboardInterrupt
        rename(source, target)

    monkeypatch.setattr(os, "replace", interrupted_at_the_index)
    with pytest.raises(KeyboardInterrupt):
        add(package, NEW, OTHER)

    assert package.snapshot() == before
    assert set(package.path.rglob("*")) == paths


def test_generators_yaml_gains_entries_in_its_last_group_and_data_stays(folder):
    package = kattis(folder, config=MODERN)
    plan = """\
# Ours.
solution:   /submissions/accepted/alice.py
data:
    secret:
        data:
            - small:
                data:
                    - one: {in: "1\\n7"}
            - large:  # the last
                data:
                    random: gen.py {seed}   # no limits
"""
    package.write("generators/generators.yaml", plan + "# The end.")
    data = package.snapshot("data")

    assert add(package, NEW, OTHER) == ["generators/pctool/zz-pctool-001-kill-zero.in"]
    assert add(package, NEW) == []

    added = " " * 20 + "zz-pctool-001-kill-zero: {copy: pctool/zz-pctool-001-kill-zero}\n"
    assert package.read("generators/generators.yaml") == plan + added + "# The end.\n"
    assert package.snapshot("data") == data


@pytest.mark.parametrize(
    ("count", "is_needed", "added"), [(98, False, 1), (99, False, 0), (99, True, 2)]
)
def test_numbered_tests_are_renamed_only_for_a_needed_one(folder, count, is_needed, added):
    package = kattis(folder, config=MODERN)
    plan = f"data: {{secret: {{data: [random: {{generate: gen.py, count: {count}}}]}}}}"
    package.write("generators/generators.yaml", plan)

    assert len(add(package, OTHER, replace(NEW, is_needed=is_needed))) == added


def test_with_answer_validators_the_jurys_solution_makes_the_answer(folder):
    package = kattis(folder, config=MODERN)
    package.write("generators/generators.yaml", "solution: /submissions/accepted/alice.py")
    package.write("answer_validators/digits.ctd", "INT(-100, 100) NEWLINE")

    add(package, NEW)

    assert list(package.snapshot("generators/pctool")) == [
        "generators/pctool/pctool-001-kill-zero.in"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "solution: /a.py",
        "data:\n  sample:\n    data:\n      - a: g 1  # one\n",
        "data:\n  secret:\n  invalid_input:\n",
        "data:\n  secret:\n    solution: /a.py\n",
        "data:\n  secret:\n    data:\n      # none yet\n  sample:\n",
        "data:\n  secret:\n    data: null # none yet\n",
        "data:\n  secret:\n    data: []\n",
        "data: {secret: {data: [a: g 1, # one\n ]}}",
        "data: {secret: {data: {a: g 1}}}",
        "data: {secret: {}}",
        "data:\n  secret:\n    data:\n    - a: g 1\n    - b: g 2 # two\n\n  # next\n  sample:\n",
        "data:\r\n  secret:\r\n    data:\r\n      - a: g 1\r\n",
        "data:\n  secret:\n    data:\n      - a:\n          in: |\n            #.\n",
        "x: &x g 1\ndata:\n  secret:\n    data: &all\n      - a: *x\n",
        "\ufeffdata:\n  secret:\n    data:\n      - a: g é\n      - b:",
        "---\ndata:\n  secret:\n    data:\n      - a: 'g\n          1'\n...\n",
    ],
)
def test_an_entry_is_appended_to_any_style_of_yaml(text):
    edited = appended(text, KEYS, ENTRY)

    tests = yaml.safe_load(edited)["data"]["secret"]["data"]
    assert (tests[-1] if isinstance(tests, list) else tests)["new"] == ENTRY["new"]
    rest = iter(edited)
    assert all(letter in rest for letter in text.replace("null", ""))
    assert "\r" not in text or edited.count("\n") == edited.count("\r\n")


def test_a_list_that_an_alias_shares_is_not_appended_to():
    text = "data:\n  secret:\n    data: &all\n      - a: g 1\n  sample:\n    data: *all\n"

    assert appended(text, KEYS, ENTRY) is None


def test_polygon_gains_manual_tests_and_keeps_the_rest_of_its_xml(folder):
    package = polygon(folder)
    before = package.read("problem.xml").splitlines()

    assert add(package, NEW, OTHER) == ["tests/05", "tests/06"]
    assert add(package, NEW) == []

    testset = parse(package.path / "problem.xml").find("judging/testset")
    assert testset.findtext("test-count") == "6"
    assert testset.findall("tests/test")[4].get("description") == 'pctool: fails "zero" <&>'
    assert package.read("tests/05.a") == "-1\n"
    lost = set(before) - set(package.read("problem.xml").splitlines())
    assert [line.strip() for line in lost] == ["<test-count>4</test-count>"]


def test_an_unlisted_file_is_never_overwritten(folder):
    package = polygon(folder)
    package.write("tests/06", "a draft")
    before = package.snapshot()

    with pytest.raises(UserError, match="this file's place"):
        add(package, NEW, OTHER)
    assert package.snapshot() == before
