"""What `pctool judge` costs beside bare runs of the same programs, and how much memory it needs.

python benchmarks/bulk.py                    # about half an hour on two cores
python benchmarks/bulk.py --candidates 100   # a short run
python benchmarks/bulk.py --only memory
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

MOST_RATIO, MOST_MIB, MOST_GROWTH = 1.5, 300, 1.25
SCALE = 10
# A candidate has the length of a model's reply, and is wrong on the test with `bad` numbers.
SOURCE = """\
# Candidate {number}. {padding}
import sys

def longest_rise(values):
    best = run = 1
    for before, after in zip(values, values[1:]):
        run = run + 1 if after > before else 1
        best = max(best, run)
    return best

n, *values = map(int, sys.stdin.read().split())
print(longest_rise(values) + (n == {bad}))
"""

Test = tuple[bytes, bytes]


@dataclass(frozen=True)
class Judged:
    seconds: float
    peak_mib: float
    passed: int
    programs_run: int


def length_of(test: int) -> int:
    return 5 + 50 * test


def make_tests(count: int) -> list[Test]:
    rng, tests = random.Random(0), []
    for test in range(count):
        values = [rng.randrange(10**6) for _ in range(length_of(test))]
        rises = "".join("+" if b > a else " " for a, b in pairwise(values))
        answer = 1 + max(map(len, rises.split()), default=0)
        given = f"{len(values)}\n{' '.join(map(str, values))}\n"
        tests.append((given.encode(), f"{answer}\n".encode()))
    return tests


def source(number: int, failed_test: int | None) -> str:
    bad = -1 if failed_test is None else length_of(failed_test)
    return SOURCE.format(number=number, bad=bad, padding="Think step by step. " * 40)


def judge(folder: Path, tests: list[Test], sources: list[str], jobs: int) -> Judged:
    """The whole command, isolated, with an empty cache."""
    problem = Path(tempfile.mkdtemp(dir=folder))
    (problem / "problem.yaml").write_text("name: Longest Rise\ntime_limit: 10\n")
    (problem / "tests/corner").mkdir(parents=True)
    for number, (given, answer) in enumerate(tests):
        (problem / f"tests/corner/{number}.in").write_bytes(given)
        (problem / f"tests/corner/{number}.ans").write_bytes(answer)
    with (problem / "c.jsonl").open("w") as stream:
        for number, text in enumerate(sources):
            line = {"problem": 1, "id": number, "language": "python", "source": text}
            print(json.dumps(line), file=stream)
    command = [sys.executable, "-m", "pctool", "judge", "c.jsonl", "--json", "-j", str(jobs)]
    peak, started = 0, time.perf_counter()
    with (
        (problem / "summary.json").open("w") as summary,
        subprocess.Popen(command, cwd=problem, stdout=summary) as process,
    ):
        while process.returncode is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    seconds = time.perf_counter() - started
    result = json.loads((problem / "summary.json").read_text())
    assert process.returncode == 0 and result["candidates"] == len(sources), result
    return Judged(seconds, peak / 1024, result["passed"], result["programs_run"])


def bare(folder: Path, tests: list[Test], sources: list[str], jobs: int) -> tuple[float, int]:
    """The seconds, and how many pass: no limits, no isolation, up to the first failure."""
    paths = [folder / f"{number}.py" for number in range(len(sources))]
    for path, text in zip(paths, sources, strict=True):
        path.write_text(text)

    def passes(path: Path) -> bool:
        command = [sys.executable, str(path)]
        return all(
            subprocess.run(command, input=given, stdout=subprocess.PIPE).stdout == answer
            for given, answer in tests
        )

    started = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        passed = sum(pool.map(passes, paths))
    return time.perf_counter() - started, passed


def report(name: str, figures: str, is_met: bool) -> bool:
    print(f"{name}: {figures}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def cost(folder: Path, tests: list[Test], count: int, jobs: int) -> bool:
    """One candidate in five is wrong, on a test drawn at random."""
    rng = random.Random(1)
    sources = [source(n, None if n % 5 else rng.randrange(len(tests))) for n in range(count)]
    seconds, passed = bare(folder, tests, sources, jobs)
    judged = judge(folder, tests, sources, jobs)
    assert judged.passed == passed, (judged.passed, passed)
    ratio = judged.seconds / seconds
    figures = (
        f"{count:,} candidates on {len(tests)} tests, {judged.seconds:.1f} s isolated and "
        f"{seconds:.1f} s bare, ratio {ratio:.2f} (at most {MOST_RATIO}), "
        f"{judged.peak_mib:.0f} MiB"
    )
    return report("cost", figures, ratio <= MOST_RATIO and judged.peak_mib < MOST_MIB)


def duplicates(folder: Path, tests: list[Test], count: int, jobs: int) -> bool:
    distinct = max(1, count // 100)
    judged = judge(folder, tests, [source(n % distinct, None) for n in range(count)], jobs)
    figures = (
        f"{count:,} candidates with {distinct} distinct sources, "
        f"{judged.programs_run} run in {judged.seconds:.1f} s"
    )
    return report("duplicates", figures, (judged.programs_run, judged.passed) == (distinct, count))


def memory(folder: Path, tests: list[Test], count: int, jobs: int) -> bool:
    """Every candidate is distinct and fails the first test, which keeps the larger run short."""
    small, large = (
        judge(folder, tests, [source(n, 0) for n in range(size)], jobs).peak_mib
        for size in (count, count * SCALE)
    )
    figures = f"{small:.0f} MiB at {count:,} candidates, {large:.0f} MiB at {count * SCALE:,}"
    return report("memory", figures, large < MOST_MIB and large <= small * MOST_GROWTH)


def main() -> int:
    parts = {"cost": cost, "duplicates": duplicates, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--candidates", type=int, default=2000)
    parser.add_argument("--tests", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--only", choices=parts, action="append")
    args = parser.parse_args()
    tests = make_tests(args.tests)
    with tempfile.TemporaryDirectory() as folder:
        met = [
            parts[n](Path(folder), tests, args.candidates, args.jobs) for n in args.only or parts
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
