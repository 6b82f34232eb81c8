"""Whether time and memory grow no faster than the work, at one and at ten times a size."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import write

ECHO = (
    "#include <stdio.h>\nint main(void) { static char b[1 << 16]; size_t n;\n"
    "while ((n = fread(b, 1, sizeof b, stdin))) fwrite(b, 1, n, stdout); }\n"
)
# A fresh process reports its peak, which a child of this one would inherit.
PEAK = (
    "import atexit, re; from pctool.cli.main import main\n"
    "status = lambda: open('/proc/self/status').read()\n"
    "atexit.register(lambda: print(re.findall(r'VmHWM:\\s*(\\d+)', status())[0]))\n"
    "main()"
)


def write_problem(folder, tests, numbers=1):
    write(folder / "problem.yaml", "name: Echo\ntime_limit: 10\noutput_limit: 200\ngenerate: []\n")
    write(folder / "input.spec", "n: int(1, 10**8)\na: array(n, int(0, 10**9))\n")
    write(folder / "solutions/alice.c", ECHO)
    write(folder / "solutions/bob.c", f"{ECHO}// bob\n")
    for n in range(tests):
        row = " ".join([str(10**8 + n)] * numbers)
        write(folder / f"tests/corner/{n}.in", f"{numbers}\n{row}\n")


def many_problems(folder, scale):
    write(folder / "contest.yaml", "name: Large\n")
    for number in range(1, 15 * scale + 1):
        write_problem(folder / f"problems/{number}-echo{number}", 20)


CASES = {
    "15 problems of 20 tests": many_problems,
    "300 tests": lambda folder, scale: write_problem(folder, 300 * scale),
    "a 10 MB input and output": lambda folder, scale: write_problem(folder, 1, 10**6 * scale),
}


def compare(folder):
    """Wall seconds, and pctool's own peak MiB."""
    started = os.times().elapsed
    printed = subprocess.check_output([sys.executable, "-c", PEAK, "compare"], cwd=folder)
    return os.times().elapsed - started, int(printed.split()[-1]) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10)
    times = parser.parse_args().times
    for title, make in CASES.items():
        for scale in (1, times):
            with tempfile.TemporaryDirectory() as folder:
                make(Path(folder), scale)
                (cold, memory), (warm, _) = compare(folder), compare(folder)
            print(f"{title}, x{scale}: cold {cold:.2f} s, again {warm:.2f} s, {memory:.0f} MiB")


if __name__ == "__main__":
    main()
