"""How many of a contest's wrong and slow solutions fail the tests that pctool makes by itself.

Each problem is copied without its generated and found tests, and gets `gen --optimize`, then
`harden`. In blind mode, wrong/ and slow/ are away meanwhile. The faulty solutions are then judged
on the files that were written; nothing that `harden` says is taken on trust. A timeout counts only
at twice the time limit.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.contest.contest import find_contest
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import JudgeAll, Verdict

FAULTY = ("wrong", "slow")
MADE = ("generated", "found", "tests.lock", "disagreements", ".pctool", "build", ".git")


@dataclass(frozen=True)
class Result:
    solution: str
    verdict: Verdict
    test: str  # the shortest that fails it
    tokens: int


def pctool(problem, *args):
    command = [sys.executable, "-m", "pctool", "-C", str(problem), *args, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        print(
            f"  pctool {args[0]} exited with {done.returncode}: {done.stdout[:2000]}{done.stderr}"
        )
    return json.loads(done.stdout)


def make_tests(problem, blind, options):
    hidden = [name for name in FAULTY if blind and (problem / "solutions" / name).is_dir()]
    with tempfile.TemporaryDirectory() as away:
        for name in hidden:
            shutil.move(problem / "solutions" / name, away)
        started = time.monotonic()
        pctool(problem, "gen", "--optimize", "--seed", str(options.seed))
        generated = time.monotonic()
        pctool(problem, "harden", "--seconds", str(options.seconds), "--seed", str(options.seed))
        for name in hidden:
            shutil.move(Path(away, name), problem / "solutions")
    return generated - started, time.monotonic() - generated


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


def run_mode(mode, options, folder):
    shutil.copytree(options.contest, folder, ignore=shutil.ignore_patterns(*MADE))
    contest = find_contest(folder)
    chosen = [f for name in options.problem or [None] for f in contest.select(name, folder)]
    results, invalid = [], 0
    for each in chosen:
        gen_seconds, harden_seconds = make_tests(each.path, mode == "blind", options)
        findings = pctool(each.path, "validate")["findings"]
        invalid += sum(finding["code"] == "invalid-input" for finding in findings)
        problem = contest.load(each)
        found = sum(test.kind == "found" for test in problem.tests())
        print(
            f"{mode} {each.path.name}: {len(problem.tests())} tests, {found} found;"
            f" gen {gen_seconds:.0f} s, harden {harden_seconds:.0f} s"
        )
        with Engine(contest.cache_path) as engine:
            for result in judge(problem, engine):
                results.append(result)
                where = f"{result.test} ({result.tokens} tokens)" if result.test else "SURVIVES"
                print(f"  {result.solution:<42}{result.verdict:<5}{where}", flush=True)
    failed = sum(bool(result.test) for result in results)
    sizes = [result.tokens for result in results if result.verdict is Verdict.WA]
    median = f"{statistics.median(sizes):g}" if sizes else "no"
    print(
        f"{mode}: {failed} of {len(results)} fail; {invalid} invalid tests;"
        f" the median shortest wrong-answer input has {median} tokens\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contest", type=Path, help="a contest's folder, which is not changed")
    parser.add_argument("--mode", choices=("aimed", "blind"), help="default: both")
    parser.add_argument("--seconds", type=float, default=60, help="for harden, on each problem")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--problem", "-p", action="append", help="default: all; may be repeated")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for mode in [options.mode] if options.mode else ["aimed", "blind"]:
            run_mode(mode, options, (options.keep or Path(scratch)).resolve() / mode)


if __name__ == "__main__":
    main()
