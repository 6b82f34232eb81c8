"""What contestants get of a problem with a grader: never the real one of `grader: files`."""

import shlex
from collections.abc import Container
from pathlib import PurePosixPath

from pctool.contest.graders import Kit, headers_for
from pctool.contest.problem import Problem
from pctool.execution.languages.graders import GRADER_NAMES, without_grader
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.rendering.jinja import templates_in


def handout(problem: Problem, languages: Container[str] = GRADER_NAMES) -> dict[str, bytes]:
    """By file name: stubs, headers, sample graders, and a script that builds and runs each."""
    files: dict[str, bytes] = {}
    for name, grader in problem.graders.items():
        if name not in languages:
            continue
        if kit := problem.kits.get(name):
            files |= _kit_files(name, kit)
        elif grader.language.family == "c":
            # With no sample grader, there are still the headers that no solution can do without.
            own = (without_grader(w.program) for w in problem.writers if w.program.grader is grader)
            files |= headers_for([data for each in own for data in each.files.values()], grader, {})
    return files


def _kit_files(language: str, kit: Kit) -> dict[str, bytes]:
    grader, files = kit.grader.entry, dict(kit.grader.files)
    source = files.pop(grader)
    if language == "java":
        grader = java_file_name(grader, source)
    script = templates_in("graders").get_template("run.sh.j2")
    text = script.render(
        language=language,
        grader=shlex.quote(grader),
        stub=shlex.quote(f"./{kit.stub_name}" if kit.stub_name[0] == "-" else kit.stub_name),
        main=shlex.quote(java_main_class(source) or PurePosixPath(grader).stem),
    )
    stub = {} if kit.stub is None else {kit.stub_name: kit.stub}
    return {**stub, **files, grader: source, f"run_{language}.sh": text.encode()}
