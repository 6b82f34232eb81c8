"""pctool beside verifyproblem and BAPCtools, on the same tests and solutions, in one run.

The peers come from `.ci/install-judges`, and run on pctool's own exports of the problem.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PCTOOL = (sys.executable, "-m", "pctool")
CORES = str(len(os.sched_getaffinity(0)))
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
    if done.returncode:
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
        package = scratch / layout / "sum"
        seconds(*PCTOOL, "export", "--format", layout, "--out", package, cwd=problem)
        runs = [seconds(*command, "-j", CORES, cwd=package, **environment) for _ in range(2)]
        times[command[0].name] = runs
    return times


def own_times(problem, command):
    shutil.rmtree(problem / ".pctool", ignore_errors=True)
    cold = seconds(*PCTOOL, command, cwd=problem)
    warm = min(seconds(*PCTOOL, command, cwd=problem) for _ in range(3))
    write(problem / "solutions/alice.cpp", f"{SOLUTIONS['alice']}// edited for {command}\n")
    return cold, warm, seconds(*PCTOOL, command, cwd=problem)


def start_up(scratch):
    commands = (*PCTOOL, "--help"), (sys.executable, "-c", "import typer, rich")
    turns = [[seconds(*command, cwd=scratch) for command in commands] for _ in range(25)]
    ours, bare = map(min, zip(*turns, strict=True))
    print(f"--help {ours:.3f} s; importing typer and rich {bare:.3f} s; ratio {ours / bare:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=300)
    parser.add_argument("--judges", type=Path, default=Path(__file__).parents[1] / ".judges")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        problem = scratch / "sum"
        write_problem(problem, options.tests)
        peers = peer_times(scratch, problem, options.judges.absolute())
        for name, (cold, warm) in peers.items():
            print(f"{name:<16} cold {cold:6.2f} s          again {warm:6.2f} s")
        best_cold, best_warm = map(min, zip(*peers.values(), strict=True))
        for command in ("compare", "check"):
            cold, warm, edited = own_times(problem, command)
            print(
                f"pctool {command:<9} cold {cold:6.2f} s ({best_cold / cold:4.1f}x)  "
                f"again {warm:6.2f} s ({best_warm / warm:4.1f}x)  one edited {edited:5.2f} s"
            )
        start_up(scratch)


if __name__ == "__main__":
    main()
