"""What the engine adds to bare runs of the same programs on the same cores."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Build, Judge, JudgeAll, Limits, Verdict
from pctool.execution.languages.definitions import CPP, PYTHON
from pctool.execution.languages.programs import program_from_source

CORES = len(os.sched_getaffinity(0))
LIMITS = Limits(time=2, memory=256)
CPP_SUM = (
    "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; } // "
)
PYTHON_SUM = "print(sum(map(int, input().split())))  # "


def measure(title, runs, work, *args):
    """Print the cost of some work, and return its wall and CPU seconds."""

    def clocks():
        used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return time.perf_counter(), sum(usage.ru_utime + usage.ru_stime for usage in used)

    before = clocks()
    work(*args)
    wall, cpu = (end - start for start, end in zip(before, clocks(), strict=True))
    print(f"  {title:<28}{wall:8.2f} s wall{cpu:8.2f} s CPU{cpu / runs * 1000:8.2f} ms CPU a run")
    return wall, cpu


def write_tests(folder, count):
    for n in range(count):
        (folder / f"{n}.in").write_text(f"{n} {n}\n")
        (folder / f"{n}.ans").write_text(f"{2 * n}\n")
    return [(folder / f"{n}.in", folder / f"{n}.ans") for n in range(count)]


def run_bare(commands, tests):
    def run_all(command):
        for given, _ in tests:
            with given.open() as stdin:
                subprocess.run(command, stdin=stdin, stdout=subprocess.DEVNULL, check=True)

    with ThreadPoolExecutor(CORES) as threads:
        list(threads.map(run_all, commands))


def judge(folder, tests, make_jobs, sandbox=False):
    with Engine(folder / ".pctool", sandbox=sandbox) as engine:
        stored = tuple(tuple(map(engine.store_file, test)) for test in tests)
        assert all(result.verdict is Verdict.AC for result in engine.stream(make_jobs(stored)))


def small_tests(folder, count):
    print(f"{count} small tests by 3 C++ solutions")
    tests = write_tests(folder, count)
    programs = [program_from_source(f"{CPP_SUM}{n}", CPP) for n in range(3)]
    compiler = ["g++", "-O2", "-x", "c++", "-o", folder / "bare", "-"]
    subprocess.run(compiler, input=CPP_SUM, text=True, check=True)

    def compile_all():
        with Engine(folder / ".pctool") as engine:
            engine.run(map(Build, programs))

    def jobs(stored):
        return (Judge(program, *test, LIMITS) for program in programs for test in stored)

    measure("bare runs", 3 * count, run_bare, [[folder / "bare"]] * 3, tests)
    measure("compiling", 3 * count, compile_all)
    measure("judging", 3 * count, judge, folder, tests, jobs)
    measure("again, nothing changed", 3 * count, judge, folder, tests, jobs)


def isolation(folder, count):
    print(f"{count} Python candidates on 20 tests")
    tests = write_tests(folder, 20)
    sources = [f"{PYTHON_SUM}{n}" for n in range(count)]
    for n, source in enumerate(sources):
        (folder / f"{n}.py").write_text(source)
    commands = [[sys.executable, folder / f"{n}.py"] for n in range(count)]

    def jobs(stored):
        return (JudgeAll(program_from_source(text, PYTHON), stored, LIMITS) for text in sources)

    bare = measure("bare runs", 20 * count, run_bare, commands, tests)
    boxed = measure("judged in the sandbox", 20 * count, judge, folder, tests, jobs, True)
    print(f"  ratio: {boxed[0] / bare[0]:.2f} wall, {boxed[1] / bare[1]:.2f} CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=300)
    parser.add_argument("--candidates", type=int, default=2000)
    options = parser.parse_args()
    for benchmark, size in ((small_tests, options.tests), (isolation, options.candidates)):
        with tempfile.TemporaryDirectory() as folder:
            benchmark(Path(folder), size)


if __name__ == "__main__":
    main()
