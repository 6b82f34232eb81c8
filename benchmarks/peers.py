"""pctool beside verifyproblem and BAPCtools, on the same tests and solutions, in one run.

The peers come from `.ci/install-judges`, and run on pctool's own exports of the problem.

python benchmarks/peers.py                  300 small tests by 3 C++ solutions
python benchmarks/peers.py PACKAGE ...      real problems: Kattis packages, or folders of them

Of a real problem, all tests are used, and the accepted submissions in C and C++. Its input
validators are left out, as `compare` would run them and the peers' commands would not.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

PCTOOL = (sys.executable, "-m", "pctool")
CORES = str(len(psutil.Process().cpu_affinity()))
COMPILED = (".c", ".cc", ".cpp")
STYLE_ERROR = b"Should not depend on bits/stdc++.h"  # `bt run` does all its work, and then fails
SOLUTIONS = {
    "alice": '#include <cstdio>\nint main() { long a, b; if (scanf("%ld %ld", &a, &b) == 2) '
    'printf("%ld\\n", a + b); }\n',
    "bob": "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; "
    "std::cout << a + b << '\\n'; }\n",
    "carol": "#include <iostream>\nint main() { long sum = 0, x; while (std::cin >> x) sum += x; "
    "std::cout << sum << '\\n'; }\n",
}
# Both peers would otherwise ask for PyPy, to run the input validator.
PYTHON = f"""python3:
  compile: '{sys.executable} -m py_compile {{files}}'
  run: '{sys.executable} "{{mainfile}}"'
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def seconds(*command, cwd, **environment):
    started = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True)
    if done.returncode and STYLE_ERROR not in done.stderr:
        sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return time.perf_counter() - started


def write_problem(folder, tests):
    write(folder / "problem.yaml", "name: Sum\nreturns: int\ngenerate: []\n")
    write(folder / "input.spec", "a: int(0, 10**9); b: int(0, 10**9)\n")
    write(folder / "statement.md", "Print $a + b$.\n")
    for name, source in SOLUTIONS.items():
        write(folder / f"solutions/{name}.cpp", source)
    for n in range(tests):
        stem = folder / "tests" / ("corner" if n else "sample") / str(n)
        write(stem.with_suffix(".in"), f"{n} {7 * n}\n")
        write(stem.with_suffix(".ans"), f"{8 * n}\n")


def peer_times(scratch, problem, judges):
    """Cold and warm. They only run the solutions: no validation, no statement."""
    for tool in ("problemtools", "bapctools"):
        write(scratch / "settings" / tool / "languages.yaml", PYTHON)
    (scratch / "tmp").mkdir()
    environment = {"XDG_CONFIG_HOME": str(scratch / "settings"), "TMPDIR": str(scratch / "tmp")}
    commands = {
        "kattis-legacy": (judges / "problemtools/bin/verifyproblem", ".", "-p", "submissions"),
        "kattis-2025-09": (judges / "bapctools/bin/bt", "run", "-B", "-G"),
    }
    times = {}
    for layout, command in commands.items():
        package = scratch / layout / problem.name
        seconds(*PCTOOL, "export", "--format", layout, "--out", package, cwd=problem)
        runs = [seconds(*command, "-j", CORES, cwd=package, **environment) for _ in range(2)]
        times[command[0].name] = runs
    return times


def own_times(problem, command):
    """Cold; the first time again; and with one solution edited."""
    shutil.rmtree(problem / ".pctool", ignore_errors=True)
    cold, warm = (seconds(*PCTOOL, command, cwd=problem) for _ in range(2))
    edited = min(path for path in (problem / "solutions").iterdir() if path.is_file())
    edited.write_bytes(edited.read_bytes() + f"\n// edited for {command}\n".encode())
    return cold, warm, seconds(*PCTOOL, command, cwd=problem)


def import_problem(package, scratch):
    """A copy with only what all three tools would run."""
    validators = shutil.ignore_patterns("input_validators", "input_format_validators")
    copy = shutil.copytree(package, scratch / "package" / package.name, ignore=validators)
    for path in (copy / "submissions").glob("*/*"):
        if path.is_dir():
            shutil.rmtree(path)
        elif path.parent.name != "accepted" or path.suffix not in COMPILED:
            path.unlink()
    problem = scratch / package.name
    seconds(*PCTOOL, "import", copy, "--out", problem, "--trust", cwd=scratch)
    return problem


def measure(problem, scratch, judges, commands):
    times = peer_times(scratch, problem, judges)
    return times | {f"pctool {command}": own_times(problem, command) for command in commands}


def show(times):
    own = {name: runs for name, runs in times.items() if name.startswith("pctool")}
    peers = {name: runs for name, runs in times.items() if name not in own}
    for name, (cold, warm) in peers.items():
        print(f"{name:<16} cold {cold:6.2f} s          again {warm:6.2f} s")
    best_cold, best_warm = map(min, zip(*peers.values(), strict=True))
    for name, (cold, warm, edited) in own.items():
        print(
            f"{name:<16} cold {cold:6.2f} s ({best_cold / cold:4.1f}x)  "
            f"again {warm:6.2f} s ({best_warm / warm:4.1f}x)  one edited {edited:5.2f} s"
        )


def small_tests(scratch, judges, tests):
    problem = scratch / "sum"
    write_problem(problem, tests)
    show(measure(problem, scratch, judges, ("compare", "check")))
    start_up(problem)


def real_problems(scratch, judges, folders):
    packages = [
        settings.parent.resolve()
        for folder in folders
        for settings in sorted((*folder.glob("problem.yaml"), *folder.glob("*/problem.yaml")))
    ]
    if not packages:
        sys.exit("no problem.yaml is in those folders, or directly below them")
    each = []
    for number, package in enumerate(packages):
        place = scratch / str(number)
        problem = import_problem(package, place)
        inputs = [path.stat().st_size for path in problem.glob("tests/*/*.in")]
        count = len(list(problem.glob("solutions/*")))
        print(f"{package.name}: {len(inputs)} tests, {sum(inputs) / 1e6:.1f} MB, {count} solutions")
        each.append(measure(problem, place, judges, ("compare",)))
        show(each[-1])
    print("In all:")
    show({name: [*map(sum, zip(*(t[name] for t in each), strict=True))] for name in each[0]})


def start_up(problem):
    commands = (
        (*PCTOOL, "--help"),
        (sys.executable, "-c", "import typer, rich"),
        (*PCTOOL, "run", "alice", "sample/0"),
    )
    turns = [[seconds(*command, cwd=problem) for command in commands] for _ in range(25)]
    ours, bare, run = map(statistics.median, zip(*turns, strict=True))
    print(f"--help {ours:.3f} s; importing typer and rich {bare:.3f} s; ratio {ours / bare:.2f}")
    print(f"run, on a compiled solution {run:.3f} s")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("packages", nargs="*", type=Path, metavar="PACKAGE")
    parser.add_argument("--tests", type=int, default=300)
    parser.add_argument("--judges", type=Path, default=Path(__file__).parents[1] / ".judges")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.packages:
            real_problems(Path(folder), options.judges.absolute(), options.packages)
        else:
            small_tests(Path(folder), options.judges.absolute(), options.tests)


if __name__ == "__main__":
    main()
