"""How many of a contest's wrong and slow solutions fail the tests that pctool makes by itself.

Each problem is copied without its generated and found tests, and gets `gen --optimize`: that is
the mode `plan`. From there, `aimed` runs `harden`, and `blind` does so with wrong/ and slow/ away.
The faulty solutions are judged on the files that were written; nothing that `harden` says is taken
on trust. A timeout counts only at twice the time limit.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import yaml

from pctool.contest.contest import find_contest
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import JudgeAll, Verdict

MODES = ("plan", "blind", "aimed")
FAULTY = ("wrong", "slow")
MADE = ("generated", "found", "tests.lock", "disagreements", ".pctool", "build", ".git")


@dataclass(frozen=True)
class Result:
    solution: str
    verdict: Verdict
    test: str  # the shortest that fails it
    tokens: int


@dataclass(frozen=True)
class Outcome:
    results: list[Result]
    tests: int
    invalid: int
    tried: int


def pctool(problem, *args, without=None):
    start = [Path(__file__).with_name("without.py"), without] if without else ["-m", "pctool"]
    command = [sys.executable, *start, "-C", str(problem), *args, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        print(
            f"  pctool {args[0]} exited with {done.returncode}: {done.stdout[:2000]}{done.stderr}"
        )
    return json.loads(done.stdout)


def harden(problem, blind, without, options):
    """From no corpus. Returns how many inputs it tried."""
    hidden = [name for name in FAULTY if blind and (problem / "solutions" / name).is_dir()]
    shutil.rmtree(find_contest(problem).cache_path / "corpus", ignore_errors=True)
    settings = (problem / "problem.yaml").read_text()
    if blind:  # what it expects of the hidden solutions goes with them
        others = {k: v for k, v in yaml.safe_load(settings).items() if k != "solutions"}
        (problem / "problem.yaml").write_text(yaml.safe_dump(others))
    with tempfile.TemporaryDirectory() as away:
        for name in hidden:
            shutil.move(problem / "solutions" / name, away)
        budget = f"--trials={options.trials}" if options.trials else f"--seconds={options.seconds}"
        report = pctool(problem, "harden", budget, f"--seed={options.seed}", without=without)
        for name in hidden:
            shutil.move(Path(away, name), problem / "solutions")
    (problem / "problem.yaml").write_text(settings)
    return sum(each["inputs_tried"] for each in report.get("problems", ()))


def judge(problem, engine):
    """Each faulty solution on the tests, shortest first, up to its first failure."""
    answered = [test for test in problem.tests() if test.answer_path() or problem.interactor]
    tokens = {test: len(problem.input_bytes(test).split()) for test in answered}
    tests = sorted(answered, key=tokens.get)
    pairs = tuple(
        (engine.store(problem.input_bytes(test)), engine.store(problem.answer_bytes(test) or b""))
        for test in tests
    )
    limits = replace(problem.limits, time=problem.limits.time * 2)
    faulty = [solution for solution in problem.solutions if solution.role in FAULTY]
    jobs = [JudgeAll(s.program, pairs, limits, problem.checker, problem.interactor) for s in faulty]
    for solution, judged in zip(faulty, engine.run(jobs), strict=True):
        if judged.verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
            yield Result(solution.name, judged.verdict, "", 0)
        else:
            test = tests[judged.passed]
            yield Result(solution.name, judged.verdict, test.name, tokens[test])


def measure(contest, folder, mode, seconds, tried=0):
    findings = pctool(folder.path, "validate")["findings"]
    invalid = sum(finding["code"] == "invalid-input" for finding in findings)
    problem = contest.load(folder)
    tests = len(problem.tests())
    print(f"{mode} {folder.path.name}: {tests} tests, {seconds:.0f} s, {tried} inputs tried")
    with Engine(contest.cache_path) as engine:
        results = list(judge(problem, engine))
    for result in results:
        where = f"{result.test} ({result.tokens} tokens)" if result.test else "SURVIVES"
        print(f"  {result.solution:<42}{result.verdict:<5}{where}", flush=True)
    return Outcome(results, tests, invalid, tried)


def run_problem(contest, folder, options, scratch):
    """Yields each mode with its outcome."""
    started = time.monotonic()
    pctool(folder.path, "gen", "--optimize", f"--seed={options.seed}")
    planned = measure(contest, folder, "plan", time.monotonic() - started)
    yield "plan", planned
    saved = shutil.copytree(folder.path, scratch / folder.path.name, symlinks=True)
    modes = [mode for mode in MODES[1:] if options.mode in (None, mode)]
    for mode, without in product(modes, [None, *options.without]):
        title = f"{mode} without {without}" if without else mode
        if options.skip_solved and all(result.test for result in planned.results):
            yield title, planned
            continue
        shutil.rmtree(folder.path)
        shutil.copytree(saved, folder.path, symlinks=True)
        started = time.monotonic()
        tried = harden(folder.path, mode == "blind", without, options)
        yield title, measure(contest, folder, title, time.monotonic() - started, tried)


def summary(outcomes):
    results = [result for outcome in outcomes for result in outcome.results]
    sizes = [result.tokens for result in results if result.verdict is Verdict.WA]
    tried = [outcome.tried for outcome in outcomes if outcome.tried]
    return (
        f"{sum(bool(result.test) for result in results)} of {len(results)} fail;"
        f" {sum(outcome.invalid for outcome in outcomes)} invalid tests;"
        f" at most {max(outcome.tests for outcome in outcomes)} tests;"
        f" medians: {statistics.median(sizes or [0]):g} tokens in the shortest wrong-answer input,"
        f" {statistics.median(tried or [0]):g} inputs tried"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contest", type=Path, help="a contest's folder, which is not changed")
    parser.add_argument("--mode", choices=MODES, help="default: all")
    parser.add_argument("--skip-solved", action="store_true", help="no harden without a survivor")
    parser.add_argument("--without", nargs="+", default=[], help="also run without each feedback")
    parser.add_argument("--seconds", type=float, default=60, help="for harden, on each problem")
    parser.add_argument("--trials", type=int, help="in place of --seconds, so that a run repeats")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--problem", "-p", action="append", help="default: all; may be repeated")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    outcomes = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        copy = (options.keep or Path(scratch, "contest")).resolve()
        shutil.copytree(options.contest, copy, ignore=shutil.ignore_patterns(*MADE))
        contest = find_contest(copy)
        for folder in (f for name in options.problem or [None] for f in contest.select(name, copy)):
            for mode, outcome in run_problem(contest, folder, options, Path(scratch)):
                outcomes[mode].append(outcome)
    for mode, each in outcomes.items():
        print(f"{mode}: {summary(each)}")


if __name__ == "__main__":
    main()
