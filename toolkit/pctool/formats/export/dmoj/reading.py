"""A problem's folder as a DMOJ judge reads it. A stand-in for the judge calls its Python files."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import yaml

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker, Interactor
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_file_name
from pctool.formats.export.content import Files, bytes_of
from pctool.formats.export.judging import Judging, PackagedTest, ScoredGroup, group_scores
from pctool.formats.export.programs.icpc_convention import shell_commands
from pctool.formats.export.programs.languages import Compilers
from pctool.formats.export.texts import rendered


def read(files: Files, problem: Problem) -> Judging:
    config = yaml.safe_load(bytes_of(files["init.yml"]))
    judges: dict[str, tuple[Checker, Interactor | None]] = {}
    tests, groups, skipping = [], [], list[str]()
    # Pretests are run first, and count for nothing.
    early = [(0, {**batch, "points": 0}) for batch in config.get("pretest_test_cases", ())]
    for number, batch in (*early, *enumerate(config["test_cases"], 1)):
        names: list[str] = []
        for case in batch["batched"]:
            own = json.dumps([case.get("checker"), case.get("takes_shares")])
            if own not in judges:
                judges[own] = _judges(files, config | case, problem)
            names.append(f"{case['in']} in batch {number}, case {len(names) + 1}")
            tests.append(
                PackagedTest(names[-1], files[case["in"]], files[case["out"]], *judges[own])
            )
        requires = [*skipping, *map(str, batch.get("dependencies", ()))]
        groups.append(ScoredGroup(str(number), batch["points"], names, "min", requires))
        if not batch["points"]:
            skipping.append(str(number))
    solutions = {}
    for entry in config.get("tests", ()):
        path = entry["source"]
        source = {posixpath.basename(path): files[path]}
        if grader := config.get("signature_grader"):
            text = f'#include "{grader["header"]}"\n'.encode() + bytes_of(files[path])
            source = {name: files[name] for name in (grader["entry"], grader["header"])}
            source[f"submission{posixpath.splitext(path)[1]}"] = text
        solutions[path] = _compilers(entry["language"]).program(path, source, problem)
    return Judging(
        tests,
        solutions,
        output=config["output_limit_length"] // MIB,
        score=lambda shares: sum(group_scores(groups, shares)),
    )


def shown_files(files: Files) -> list[str]:
    return [name for name in files if name.startswith(("statement/", "attachments/"))]


def _compilers(executor: str) -> Compilers:
    return Compilers(
        cpp=(f"-std=c++{executor.removeprefix('CPP')}", "-DONLINE_JUDGE"),
        c=("-std=c11", "-DONLINE_JUDGE"),
        java=("-Xss128m",),
    )


def _judges(
    files: Files, config: Mapping[str, Any], problem: Problem
) -> tuple[Checker, Interactor | None]:
    if "custom_judge" in config:
        settings = {**config["interactive"], "takes_shares": config.get("takes_shares")}
        program, args = _stand_in(files, config["custom_judge"], settings, problem)
        return Checker(), Interactor(program, "icpc", args)
    checker = config["checker"]
    if checker == "identical":
        return Checker("exact"), None
    module, settings = (
        (checker, {}) if isinstance(checker, str) else (checker["name"], checker["args"])
    )
    program, args = _stand_in(files, module, settings, problem)
    return Checker("program", program=program, args=args), None


def _stand_in(
    files: Files, module: str, settings: Mapping[str, Any], problem: Problem
) -> tuple[Program, tuple[str, ...]]:
    own = {"main.py": rendered("dmoj_stand_in.py"), module: bytes_of(files[module])}
    program, run = Compilers().program(module, own, problem), ""
    if name := settings.get("files"):
        source = _compilers(settings["lang"]).program(name, {name: files[name]}, problem)
        if source.language.family == "java":
            name = java_file_name(name, source.files[name])
        own[name] = source.files[source.entry]
        build, run = shell_commands(source.language, "program", name, own[name])
        own["compile"] = rendered("build.sh.j2", commands=[build])
        language = replace(program.language, compile=("./compile",))
        program = Program(settings["files"], language, own, program.entry)
    return program, (module, run, json.dumps(settings))
