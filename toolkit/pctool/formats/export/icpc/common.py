"""What the ICPC formats share: test data, statements, and the facts in problem.yaml."""

import math
import posixpath
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Verdict
from pctool.formats.export.attachments import attachments
from pctool.formats.export.content import Archive, Files, Link, below, bytes_of
from pctool.formats.export.package import Checked, CheckedTest, Judged, Package, file_name
from pctool.formats.export.programs import icpc_convention
from pctool.formats.export.programs.variants import variant_flags
from pctool.formats.export.texts import one_line
from pctool.rendering.statement.documents import contest_name
from pctool.rendering.statement.latex import as_latex, latex_images, latex_text
from pctool.rendering.statement.samples import load_sample

LICENSES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")
DEFAULT_CODE_KIB = 128
FAILURE_FOLDERS = {
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RTE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


def refusals(problem: Problem) -> Iterator[str]:
    yield from icpc_convention.refusals(problem)
    if not problem.writers:
        yield "a problem with no accepted solution"
    if _license(problem) not in LICENSES:
        yield f"the license '{problem.config.license}' (it knows {', '.join(LICENSES)})"


def _license(problem: Problem) -> str:
    # "Used with permission" grants nothing, and unlike "unknown" draws no warning.
    return (problem.config.license or "permission").lower()


def identity(checked: Checked) -> dict[str, object]:
    config, contest = checked.problem.config, contest_name(checked.contest)
    source = config.source or contest
    has_owner = config.author or source or _license(checked.problem) == "public domain"
    return {
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"pctool:{contest}/{checked.problem.slug}")),
        "source": source,
        "license": _license(checked.problem),
        "rights_owner": None if has_owner else "The problem's authors",
    }


def size_limits(package: Package, checked: Checked) -> dict[str, object]:
    config = checked.problem.config
    answer = max(test.answer.stat().st_size for test in checked.tests)
    places = filter(None, package.solutions.values())
    programs = (below(package.files, place) or {place: package.files[place]} for place in places)
    code = max((sum(len(bytes_of(file)) for file in p.values()) for p in programs), default=0)
    # verifyproblem wants room for twice the answer.
    output = max(config.output_limit, math.ceil(2 * answer / MIB))
    limits: dict[str, object] = {"memory": config.memory_limit, "output": output}
    if config.passes > 1:
        limits["validation_passes"] = config.passes
    if code > DEFAULT_CODE_KIB * 1024:
        limits["code"] = math.ceil(code / 1024)
    return limits


def add_tests(
    package: Package, checked: Checked, secret: Mapping[str, Sequence[CheckedTest]]
) -> dict[str, list[str]]:
    """The samples, and these tests in each folder under data/. Names sort in our order.

    Returns the flags that a folder must add to the output validator's, where it needs any.
    """
    problem = checked.problem
    shown = [test for test in checked.samples if is_shown(problem, test)]
    width = len(str(len(checked.tests)))
    numbers = {test.test.name: f"{n:0{width}}" for n, test in enumerate(checked.tests, 1)}
    written: dict[tuple[str, str], str] = {}
    for folder, tests in {"sample": shown, **secret}.items():
        for test in tests:
            label = "" if folder == "sample" else f"-{file_name(test.test.name.replace('/', '-'))}"
            base = f"data/{folder}/{numbers[test.test.name]}{label}"
            # A repeat is a link, which tells the judges' tools that it is meant.
            first = written.setdefault(test.digests, base)
            target = posixpath.relpath(first, f"data/{folder}")
            files: Files = {
                f"{base}.in": test.input if first == base else Link(f"{target}.in"),
                f"{base}.ans": test.answer if first == base else Link(f"{target}.ans"),
            }
            package.files |= files
            package.origins[base] = test.test.name
            if folder != "sample":
                continue
            if problem.has_interaction and (sample := load_sample(problem, test.test)):
                files = {f"{base}.interaction": sample.interaction("").encode()}
            package.publish("sample", "", files, test.test)
    folders = {"sample": shown, **secret}.items()
    return {f: flags for f, tests in folders if (flags := variant_flags(package, problem, tests))}


def is_shown(problem: Problem, test: CheckedTest) -> bool:
    """With no interaction to show, a judge would show what only the interactor may read."""
    if not problem.has_interaction:
        return test.is_sample
    return test.is_sample and load_sample(problem, test.test) is not None


def secret_tests(checked: Checked) -> list[CheckedTest]:
    """A package must have some, so a problem with only samples repeats them."""
    return [t for t in checked.tests if not is_shown(checked.problem, t)] or list(checked.tests)


def add_submission(package: Package, judged: Judged, folder: str, files: Files) -> None:
    package.add(f"submissions/{folder}", files)
    own = next(iter(files)).partition("/")[0]
    package.solutions[judged.solution.name] = f"submissions/{folder}/{own}"


def add_latex_statements(package: Package, checked: Checked, folder: str) -> None:
    for statement in checked.statements:
        plain = one_line(statement.title)
        title = latex_text(plain)
        comment = f"%% plainproblemname: {plain}\n" if re.search(r"[\\{]", title) else ""
        text = f"{comment}\\problemname{{{title}}}\n\n{as_latex(statement.sections)}"
        files = {f"problem.{statement.language}.tex": text.encode(), **latex_images(statement)}
        package.publish("statement", folder, files)
        package.findings += statement.findings


def add_attachments(package: Package, problem: Problem, takes_folders: bool) -> None:
    """Where the judge takes no folder, each becomes a zip."""
    files = attachments(problem)
    if not takes_folders:
        folders = sorted({name.partition("/")[0] for name in files if "/" in name})
        zips = {f"{folder}.zip": Archive(below(files, folder)) for folder in folders}
        package.publish("attachment", "attachments", {_allowed(n): z for n, z in zips.items()})
    for name, content in files.items():
        if takes_folders or "/" not in name:
            package.publish("attachment", "attachments", {_allowed(name): content})


def _allowed(path: str) -> str:
    """A judge passes over a file with any other name."""
    return "/".join(re.sub(r"^[.-]|[^\w.-]", "_", part, flags=re.ASCII) for part in path.split("/"))


def shown_files(files: Files) -> Iterator[str]:
    for name in files:
        base, suffix = posixpath.splitext(name)
        if name.startswith(("attachments/", "statement/", "problem_statement/", "problem.pdf")):
            yield name
        elif name.startswith("data/sample/") and suffix != ".yaml":
            is_replaced = suffix in (".in", ".ans") and f"{base}.interaction" in files
            if not is_replaced:
                yield name
