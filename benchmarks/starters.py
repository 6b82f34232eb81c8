"""How fast each starter reads integers, against the usual way in its language.

    python benchmarks/starters.py [--size 1000000] [--repeats 5]

Times are CPU seconds of the whole process, start-up included: the least of the repeats.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from pctool.contest.stub import Returns, Stub
from pctool.rendering.starters.render import render_starter
from pctool.spec.parse.parser import parse_spec

STUB = Stub("solve", Returns("int"), "Benchmark", "starter", "Derived")
# The spec of each layout, and how many integers it has on a line (0: all of them).
LAYOUTS = {
    "one line": ("n: int(1, 10**9)\na: array(n, int(-10**9, 10**9))\n", 0),
    "two a line": (
        "n: int(1, 10**9)\nfor _ in range(n // 2):\n"
        "    u: int(-10**9, 10**9); v: int(-10**9, 10**9)\n",
        2,
    ),
}
PEERS = {
    "peer.py": "import sys\na = list(map(int, sys.stdin.buffer.read().split()))\nprint(0)\n",
    "peer.cpp": """
        #include <cstdio>
        #include <vector>
        int main() {
            int n;
            if (scanf("%d", &n) != 1) return 1;
            std::vector<int> a(n);
            for (int& x : a) if (scanf("%d", &x) != 1) return 1;
            puts("0");
        }
    """,
    "Peer.java": """
        public class Peer {
            public static void main(String[] args) {
                java.util.Scanner in = new java.util.Scanner(System.in);
                int[] a = new int[in.nextInt()];
                for (int i = 0; i < a.length; i++) a[i] = in.nextInt();
                System.out.println(0);
            }
        }
    """,
}
JAVA = ["java", "-XX:+UseSerialGC", "-cp", "."]
# The starter's command, the peer's name and command, and the most that their ratio may be.
RACES = {
    "cpp": (["./starter"], "scanf", ["./peer"], 1.0),
    "java": ([*JAVA, "Derived"], "Scanner", [*JAVA, "Peer"], 1 / 3),
    "python": ([sys.executable, "starter.py"], "bulk split", [sys.executable, "peer.py"], 1.2),
}


def prepare(folder: Path, source: str, width: int, size: int) -> None:
    rng = random.Random(0)
    numbers = [str(rng.randint(-(10**9), 10**9)) for _ in range(size)]
    width = width or size
    rows = (" ".join(numbers[start : start + width]) for start in range(0, size, width))
    (folder / "input").write_text("\n".join([str(size), *rows]) + "\n")
    for name, text in PEERS.items():
        (folder / name).write_text(text)
    for language in RACES:
        starter = render_starter(parse_spec(source), STUB, language)
        (folder / starter.filename).write_text(starter.text)
    for name in ("starter", "peer"):
        command = ["g++", "-std=c++17", "-O2", "-o", name, f"{name}.cpp"]
        subprocess.run(command, cwd=folder, check=True)
    subprocess.run(["javac", "Derived.java", "Peer.java"], cwd=folder, check=True)


def cpu_seconds(command: list[str], folder: Path) -> float:
    with (folder / "input").open("rb") as stdin:
        process = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10**6, help="integers to read")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print("| Layout | Language | Starter s | Peer | Peer s | Ratio | Target |")
    print("| --- " * 7 + "|")
    for layout, (source, width) in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            prepare(folder, source, width, options.size // 2 * 2)
            for language, (starter, peer_name, peer, target) in RACES.items():
                runs = [
                    (cpu_seconds(starter, folder), cpu_seconds(peer, folder))
                    for _ in range(options.repeats)
                ]
                ours, theirs = map(min, zip(*runs, strict=True))
                print(
                    f"| {layout} | {language} | {ours:.3f} | {peer_name} | {theirs:.3f} "
                    f"| {ours / theirs:.2f} | at most {target:.2f} |"
                )


if __name__ == "__main__":
    main()
