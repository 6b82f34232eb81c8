"""A task's folder as CMS reads it."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import yaml

from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker, Interactor
from pctool.execution.languages.programs import Program
from pctool.formats.cms import SOLUTION_FOLDERS, caller
from pctool.formats.export.content import Files, below, bytes_of
from pctool.formats.export.judging import Judging, PackagedTest, ScoredGroup, group_scores
from pctool.formats.export.programs.languages import Compilers

LANGUAGES = {
    ".cpp": "C++20 / g++",
    ".c": "C11 / gcc",
    ".py": "Python 3 / CPython",
    ".java": "Java / JDK",
}
_COMPILERS = Compilers(cpp=("-DEVAL",), c=("-std=gnu11", "-DEVAL"), java=("-Xss64m", "-Deval=true"))


def read(files: Files, problem: Problem) -> Judging:
    config = yaml.safe_load(bytes_of(files["task.yaml"]))
    role = "manager" if "check/manager" in files else "checker"
    own = {"run": caller(role), role: files[f"check/{role}"]}
    program = _COMPILERS.program(f"check/{role}", own, problem)
    judges: tuple[Checker, Interactor | None] = Checker("program", program=program), None
    if role == "manager":
        judges = Checker(), Interactor(program, "icpc")
    tests = {
        f"{n:03}": PackagedTest(
            f"input/input{n}.txt",
            files[f"input/input{n}.txt"],
            files[f"output/output{n}.txt"],
            *judges,
        )
        for n in range(config["n_input"])
    }
    groups = [
        ScoredGroup(str(n), points, [t.name for c, t in tests.items() if re.match(names, c)], "min")
        for n, (points, names) in enumerate(config["score_type_parameters"])
    ]
    places = (
        f"sol/{f}/{name}" for f in SOLUTION_FOLDERS.values() for name in below(files, f"sol/{f}")
    )
    return Judging(
        list(tests.values()),
        {place: _submission(files, config, place, problem) for place in places},
        seconds=config["time_limit"],
        memory=config["memory_limit"],
        score=lambda shares: sum(group_scores(groups, shares)),
    )


def _submission(files: Files, config: Mapping[str, Any], place: str, problem: Problem) -> Program:
    """It gets the task's name, and is built with the grader of its language and every header."""
    suffix = posixpath.splitext(place)[1]
    name, beside = config["name"] + suffix, below(files, "sol")
    graders = [file for file in (f"grader{suffix}", f"stub{suffix}") if file in beside]
    headers = [file for file in beside if file.endswith(".h") and "/" not in file]
    own = {name: files[place], **{file: beside[file] for file in (*graders, *headers)}}
    return replace(_COMPILERS.program(place, own, problem), entry=next(iter(graders), name))


def shown_files(files: Files) -> Iterator[str]:
    is_output_only = yaml.safe_load(bytes_of(files["task.yaml"])).get("output_only")
    folders = ("statement/", "att/", *["input/"] * bool(is_output_only))
    return (name for name in files if name.startswith(folders))
