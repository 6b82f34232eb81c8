"""Holds the specs in real_specs/ to their contests' inputs, and times `pctool gen` on them.

python benchmarks/real_specs.py accept CONTESTS [NAME ...]
python benchmarks/real_specs.py gen [NAME ...] [--jobs 2]

CONTESTS is a folder in which the contests are checked out; only their inputs are read. A NAME
chooses the specs whose CONTEST/PROBLEM contains it.
"""

import argparse
import json
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import clean_bytes
from pctool.spec.parse.parser import load_spec, with_constraints
from pctool.spec.validate.validator import tidy, validate

SPECS = Path(__file__).with_suffix("")
NO_CONTEST = "faults"
MOST_SECONDS = 30
MOST_DROPPED = 0.1
PATIENCE = 300  # seconds for one `gen`


@dataclass(frozen=True)
class Timing:
    name: str
    wall: float
    cpu: float
    planned: int
    dropped: int
    full_size: bool
    error: str = ""

    @property
    def meets_targets(self) -> bool:
        complete = self.dropped <= MOST_DROPPED * self.planned
        return self.wall <= MOST_SECONDS and complete and self.full_size


def name_of(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def notes(path: Path, kind: str) -> list[str]:
    """The spec's comments of the form `# KIND: text`."""
    return re.findall(rf"^# {kind}: (.*)", path.read_text(), re.MULTILINE)


def accepts(path: Path, data: Path) -> bool:
    """Whether it rejects just the inputs that it lists as breaking the problem's rules."""
    spec = load_spec(path)
    inputs = sorted([*data.glob("sample/**/*.in"), *data.glob("secret/**/*.in")])
    patterns = [note.split()[0] for note in notes(path, "Breaks the rules")]
    rejected, surprises = 0, []
    for file in inputs:
        try:
            fault = validate(spec, tidy(spec, clean_bytes(file.read_bytes(), file)))
            verdict = f"line {fault.line}: {fault.message}" if fault else ""
        except UserError as error:
            verdict = error.message
        rejected += bool(verdict)
        if bool(verdict) != any(file.match(pattern) for pattern in patterns):
            surprises.append(f"{file.relative_to(data)}: {verdict or 'listed, but accepted'}")
    print(f"{name_of(path):40} {len(inputs) - rejected:3} of {len(inputs):3} inputs accepted")
    for kind in ("Breaks the rules", "Wider than the statement", "Not stated"):
        for note in notes(path, kind):
            print(f"    {kind.lower()}: {note}")
    for surprise in surprises:
        print(f"    UNEXPECTED {surprise}")
    return bool(inputs) and not surprises


def report_acceptance(paths: Sequence[Path], contests: Path) -> bool:
    paths = [path for path in paths if path.parent.name != NO_CONTEST]
    right = sum(accepts(path, contests / name_of(path) / "data") for path in paths)
    stated = sum(not notes(path, "Not stated") for path in paths)
    print(f"\n{right} of {len(paths)} specs accept every input that keeps the problem's rules")
    print(f"{stated} of {len(paths)} state every constraint ({stated / max(1, len(paths)):.0%})")
    return right == len(paths)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_gen(path: Path, jobs: int) -> Timing:
    """With no solution in the problem, no writer runs."""
    with tempfile.TemporaryDirectory() as folder:
        problem = Path(folder)
        shutil.copy(path, problem / "input.spec")
        (problem / "problem.yaml").write_text(f"name: {json.dumps(path.stem)}\n")
        command = [sys.executable, "-m", "pctool", "gen", "--json", "--jobs", str(jobs)]
        wall, cpu = time.monotonic(), children_cpu()
        with subprocess.Popen(command, cwd=problem, stdout=subprocess.PIPE) as process:
            try:
                result = json.loads(process.communicate(timeout=PATIENCE)[0])
            except subprocess.TimeoutExpired:
                process.terminate()
                result = {"findings": [{"message": f"stopped after {PATIENCE} s"}]}
        wall, cpu = time.monotonic() - wall, children_cpu() - cpu
        inputs = sorted(problem.glob("tests/generated/*.in"), key=lambda f: -f.stat().st_size)
        planned = len(result.get("tests", ()))
        error = "" if inputs else result["findings"][0]["message"]
        full = reaches_full_size(path, inputs)
        return Timing(name_of(path), wall, cpu, planned, planned - len(inputs), full, error)


def reaches_full_size(path: Path, inputs: Sequence[Path]) -> bool:
    [condition] = notes(path, "Full size")
    full = with_constraints(load_spec(path), [condition], Location(path))
    return any(validate(full, file.read_bytes()) is None for file in inputs)


def report_timings(paths: Sequence[Path], jobs: int) -> bool:
    print(f"{'spec':40} {'wall s':>7} {'CPU s':>7} {'planned':>8} {'dropped':>8}  full size")
    timings = []
    for path in paths:
        timings.append(each := time_gen(path, jobs))
        print(
            f"{each.name:40} {each.wall:7.1f} {each.cpu:7.1f} {each.planned:8} {each.dropped:8} ",
            "yes" if each.full_size else "NO",
            each.error,
            flush=True,
        )
    print()
    measures = {
        "wall s": [each.wall for each in timings],
        "CPU s": [each.cpu for each in timings],
        "% dropped": [100 * t.dropped / t.planned if t.planned else 100 for t in timings],
    }
    for label, values in measures.items():
        worst = timings[values.index(max(values))].name
        print(f"{label}: median {statistics.median(values):.1f}, worst {max(values):.1f} ({worst})")
    misses = [each.name for each in timings if not each.meets_targets]
    print(f"{len(timings) - len(misses)} of {len(timings)} meet all three targets")
    for name in misses:
        print(f"    misses: {name}")
    return not misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    accept, gen = commands.add_parser("accept"), commands.add_parser("gen")
    accept.add_argument("contests", type=Path)
    gen.add_argument("--jobs", type=int, default=2)
    for command in (accept, gen):
        command.add_argument("names", nargs="*")
    options = parser.parse_args()
    paths = [
        path
        for path in sorted(SPECS.glob("*/*.spec"))
        if any(name in name_of(path) for name in options.names or [""])
    ]
    if not paths:
        parser.error("no spec has such a name")
    if options.command == "accept":
        return not report_acceptance(paths, options.contests)
    return not report_timings(paths, options.jobs)


if __name__ == "__main__":
    sys.exit(main())
