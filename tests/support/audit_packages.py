"""A small model-written problem, the largest of n numbers, in each layout that `audit` reads."""

from support.folders import Folder

READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(max(a))"
ALSO_RIGHT = READ + "print(sorted(a)[-1])"
NEEDS_A_POSITIVE = READ + "print(max([0] + a))"
TESTS = {
    "sample/1": [1, 5, 2],
    "secret/01-small": [-3, 7],
    "secret/02-mixed": [9, -100, 4, 100, 8],
    "secret/03-long": [3, -1, 4, 1, -5, 9, 2, 6],
}
RULES = r"""
import re, sys
text = sys.stdin.buffer.read()
if not re.fullmatch(rb"[1-9]\d?\n(0|-?[1-9]\d{0,8})( (0|-?[1-9]\d{0,8}))*\n", text):
    sys.exit(43)
n, *a = map(int, text.split())
if not (n == len(a) <= 20 and all(-100 <= x <= 100 for x in a)):
    sys.exit(43)
"""
VALIDATOR = RULES + "sys.exit(42)"
SPEC = "n: int(1, 20)\na: array(n, int(-100, 100))"
LEGACY = "name: Largest\nuuid: 5f0c3a52-7a51-4d5e-9d0a-0d7f6f1c2b11\nlicense: cc0\nauthor: Model"
MODERN = """
problem_format_version: 2025-09
name: Largest
uuid: 5f0c3a52-7a51-4d5e-9d0a-0d7f6f1c2b11
license: cc0
credits: Model
limits: {time_limit: 2.0}
"""


def as_input(numbers):
    return f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"


def kattis(folder, name="largest", config=LEGACY, tests=TESTS):
    package = Folder(folder.path / name)
    package.write("problem.yaml", config)
    for test, numbers in tests.items():
        package.write(f"data/{test}.in", as_input(numbers))
        package.write(f"data/{test}.ans", f"{max(numbers)}")
    package.write("input_validators/validate.py", VALIDATOR)
    package.write("submissions/accepted/alice.py", RIGHT)
    package.write("submissions/accepted/bob.py", ALSO_RIGHT)
    return package


def with_survivor(package):
    package.write("submissions/wrong_answer/zero.py", NEEDS_A_POSITIVE)
    return package


def with_statement(package, folder):
    package.write(f"{folder}/problem.en.tex", "\\problemname{Largest}\nPrint the largest number.")
    return package


def polygon(folder):
    package = Folder(folder.path / "largest")
    for number, numbers in enumerate(TESTS.values(), 1):
        package.write(f"tests/{number:02}", as_input(numbers))
        package.write(f"tests/{number:02}.a", f"{max(numbers)}")
    package.write("files/val.py", RULES)
    package.write("solutions/alice.py", RIGHT)
    package.write("solutions/zero.py", NEEDS_A_POSITIVE)
    package.write(
        "problem.xml",
        """
        <?xml version="1.0" encoding="utf-8" standalone="no"?>
        <problem short-name="largest">
            <names><name language="english" value="Largest"/></names>
            <judging input-file="" output-file="">
                <!-- <testset name="tests"><tests></tests></testset> was the first try -->
                <testset name="tests">
                    <time-limit>2000</time-limit>
                    <memory-limit>268435456</memory-limit>
                    <test-count>4</test-count>
                    <input-path-pattern>tests/%02d</input-path-pattern>
                    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
                    <tests>
                        <test method="manual" sample="true"/>
                        <test method="manual"/>
                        <test method="manual"/>
                        <test method="manual"/>
                    </tests>
                </testset>
            </judging>
            <assets>
                <checker name="std::wcmp.cpp" type="testlib"/>
                <validators><validator><source path="files/val.py" type="python.3"/></validator>
                </validators>
                <solutions>
                    <solution tag="main"><source path="solutions/alice.py" type="python.3"/>
                    </solution>
                    <solution tag="wrong-answer"><source path="solutions/zero.py" type="python.3"/>
                    </solution>
                </solutions>
            </assets>
        </problem>
        """,
    )
    return package


def audit(package, *more, trials=150):
    return package.pctool("audit", "--json", "--trust", "--trials", trials, *more)


def warnings(result):
    return {f["code"] for f in result.json["findings"] if f["severity"] == "warning"}
