"""How many must-fail submissions fail the tests that `audit --write` makes with no spec.

Each Kattis or BAPCtools package is copied without its secret tests, and audited. The copy is then
imported, and its must-fail submissions are judged as in `gauntlet.py`: a timeout counts only at
twice the time limit. A submission that survives is also judged on the jury's own tests.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

import yaml
from gauntlet import judge, pctool

from pctool.contest.contest import find_contest
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Verdict


def judged(package, place, time_limit, only=None):
    """The must-fail submissions that compile, each with the test that fails it."""
    place.mkdir()
    # The import would run the accepted ones, to derive a limit that is not used here.
    accepted = shutil.ignore_patterns("accepted")
    copy = shutil.copytree(package, place / "package" / package.name, ignore=accepted)
    folder = place / package.name
    pctool(place, "import", copy, "--out", folder, "--trust")
    for path in folder.glob("solutions/*/*"):
        if only is not None and not any(Path(name).stem == path.stem for name in only):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    settings = yaml.safe_load((folder / "problem.yaml").read_text()) | {"time_limit": time_limit}
    settings.pop("solutions", None)  # what it expects of those that were removed
    (folder / "problem.yaml").write_text(yaml.safe_dump(settings))
    contest = find_contest(folder)
    problem = contest.load(*contest.select(None, folder))
    with Engine(contest.cache_path) as engine:
        return [result for result in judge(problem, engine) if result.verdict is not Verdict.CE]


def measure(package, place, seconds):
    """How many fail the new tests, how many fail the jury's or those, and how many there are."""
    copy = shutil.copytree(package, place / package.name)
    shutil.rmtree(copy / "data/secret", ignore_errors=True)
    (copy / "data/secret").mkdir()
    os.environ["XDG_CACHE_HOME"] = str(place / "cache")
    (report,) = pctool(copy, "audit", "--write", f"--seconds={seconds}")["problems"]
    results = judged(copy, place / "new", report["time_limit"])
    survivors = [result.solution for result in results if not result.test]
    by_jury = judged(package, place / "jury", report["time_limit"], survivors) if survivors else []
    missed = [result.solution for result in by_jury if result.test and result.solution in survivors]
    caught = len(results) - len(survivors)
    by_samples = sum(result.test.startswith("sample") for result in results)
    written = sum(bool(test["written"]) for test in report["new_tests"])
    print(
        f"{package.name}: {caught} of {len(results)} fail, {by_samples} first on a sample;"
        f" {written} of {len(report['new_tests'])} new tests written;"
        f" {report['inputs_tried']} inputs tried; only the jury's tests fail {missed}",
        flush=True,
    )
    return caught, caught + len(missed), len(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path, metavar="PACKAGE")
    parser.add_argument("--seconds", type=float, default=60, help="for each problem")
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve()
        packages = [package.resolve() for package in options.packages]
        counts = [measure(package, root / package.name, options.seconds) for package in packages]
    caught, catchable, total = map(sum, zip(*counts, strict=True))
    print(f"In all: {caught} of {total} fail; {catchable - caught} more fail the jury's tests")


if __name__ == "__main__":
    main()
