"""CPU time of the spec's validator, beside merely splitting the input and beside testlib."""

import argparse
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate

COUNT = "n: int(1, 10**8)\n"
LOOP = COUNT + "for _ in range(n):\n"
VALUE = "int(1, 10**9)"
READ = "inf.readInt(1, 1000000000)"
TESTLIB_MAIN = """#include "testlib.h"
int main(int argc, char **argv) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 100000000); inf.readEoln();
    for (int i = 0; i < n; i++) { %s }
    inf.readEof();
}
"""


def workloads(size: int) -> Iterator[tuple[str, str, str, str]]:
    """A name, a spec, the input after its first line, and one round of a testlib validator."""
    rng = random.Random(1)
    values = [rng.randint(1, 10**9) for _ in range(size)]
    yield (
        "integers on one line",
        f"{COUNT}a: array(n, {VALUE})",
        " ".join(map(str, values)) + "\n",
        f"{READ}; if (i + 1 < n) inf.readSpace(); else inf.readEoln();",
    )
    yield (
        "lines of two integers",
        f"{LOOP}  l: {VALUE}; r: int(l, 10**9)",
        "".join(f"{value % 1000 + 1} {value % 9000 + 1000}\n" for value in values),
        f"int l = {READ}; inf.readSpace(); inf.readInt(l, 1000000000); inf.readEoln();",
    )
    yield (
        "lines under match",
        f"{LOOP}  match kind:\n    case 1: x: {VALUE}\n    case 2: l: {VALUE}; r: {VALUE}",
        "".join(f"1 {value}\n" if value % 2 else f"2 7 {value}\n" for value in values),
        f"for (int k = inf.readInt(1, 2); k--;) {{ inf.readSpace(); {READ}; }} inf.readEoln();",
    )


def cpu_seconds(actions: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The best of seven, with child processes. They take turns, as a machine's speed drifts."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    best = dict.fromkeys(actions, float("inf"))
    for _ in range(7):
        for name, action in actions.items():
            start = clock()
            action()
            best[name] = min(best[name], clock() - start)
    return best


def testlib_validator(header: Path, one_round: str, folder: str) -> Path:
    source, binary = Path(folder, "validate.cpp"), Path(folder, "validate")
    source.write_text(TESTLIB_MAIN % one_round)
    subprocess.run(["g++", "-O2", "-I", header.parent, "-o", binary, source], check=True)
    return binary


def split_only(data: bytes) -> list[int]:
    return list(map(int, data.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10**6)
    parser.add_argument("--testlib", type=Path, help="the path of a testlib.h to compare with")
    options = parser.parse_args()
    for name, source, text, one_round in workloads(options.size):
        spec, data = parse_spec(source), f"{options.size}\n{text}".encode()
        if violation := validate(spec, data):
            raise SystemExit(f"{name}: {violation}")
        actions = {"": partial(validate, spec, data), "split and int": partial(split_only, data)}
        with tempfile.TemporaryDirectory() as folder:
            if options.testlib:
                binary = testlib_validator(options.testlib, one_round, folder)
                actions["testlib"] = partial(subprocess.run, [binary], input=data, check=True)
            rivals = cpu_seconds(actions)
        ours = rivals.pop("")
        ratios = [
            f"{ours / seconds:.2f} x {rival} ({seconds:.2f} s)" for rival, seconds in rivals.items()
        ]
        print(f"{name}: {ours:.2f} s; {'; '.join(ratios)}")


if __name__ == "__main__":
    main()
