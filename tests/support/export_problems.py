"""Small problems, one of each kind that a judge's package must carry."""

import textwrap

from support.real_judges import installed

SUM = "a, b = map(int, input().split())\n"
PAIRS = {"sample/1": (1, 2), "corner/2": (-5, 4), "corner/10": (600, 401)}

# Unoptimised, testlib compiles much faster.
SPLIT_TESTLIB = """
    #pragma GCC optimize("O0")
    #include "testlib.h"
    int main(int argc, char **argv) {
        registerTestlibCmd(argc, argv);
        int a = inf.readInt(), b = inf.readInt();
        int x = ouf.readInt(-9999, 9999), y = ouf.readInt(-9999, 9999);
        if (x + y != a + b) quitf(_wa, "another sum");
        quitf(_ok, "the same sum");
    }
"""
SPLIT_ICPC = """
    #include <algorithm>
    #include <cstdlib>
    #include <fstream>
    #include <iostream>
    #include <string>
    int main(int argc, char **argv) {
        if (!std::count(argv + 4, argv + argc, std::string("strict"))) return 1;
        long long a, b, x, y;
        std::string rest;
        std::ifstream(argv[1]) >> a >> b;
        if (std::cin >> x >> y && x == a + b - y && !(std::cin >> rest)) return 42;
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << "another sum";
        std::exit(43);
    }
"""
SPLIT_PYTHON = """
    from arithmetic import total

    def check(input, output, answer):
        assert total(output.ints(2)) == total(input.ints(2)), "another sum"
"""
ASK_ICPC = """
    import sys
    a, b = map(int, open(sys.argv[1]).read().split())
    print(a, b, flush=True)
    right = sys.stdin.buffer.readline().strip() == b"%d" % (a + b)
    sys.exit(42 if right and not sys.stdin.buffer.read().strip() else 43)
"""
ASK_TESTLIB = """
    #pragma GCC optimize("O0")
    #include "testlib.h"
    #include <iostream>
    int main(int argc, char **argv) {
        registerInteraction(argc, argv);
        int a = inf.readInt(), b = inf.readInt();
        std::cout << a << " " << b << std::endl;
        if (ouf.readInt() != a + b) quitf(_wa, "not the sum");
        if (!ouf.seekEof()) quitf(_wa, "more after the sum");
        quitf(_ok, "the sum");
    }
"""
VALIDATOR_TESTLIB = """
    import re, sys
    sys.exit(0 if re.fullmatch(rb"-?\\d+ -?\\d+\\n", sys.stdin.buffer.read()) else 3)
"""
JAVA = """
    public class Problem1 {
        public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(in.nextInt() + in.nextInt());
        }
    }
"""


def adding(problem, settings="", right="print(a + b)", wrong="print(abs(a + b))", answer=None):
    """Two numbers in, their sum out. The wrong solution fails only corner/2."""
    problem.write("problem.yaml", f"name: Sum\nquorum: 1\n{textwrap.dedent(settings)}")
    problem.write("input.spec", "a: int(-1000, 1000); b: int(-1000, 1000)")
    problem.write("statement.md", "Add $a$ and $b$.\n\n## Output\n\nTheir sum.")
    problem.write("solutions/alice.py", SUM + right)
    problem.write("solutions/wrong/unsigned.py", SUM + wrong)
    for name, (a, b) in PAIRS.items():
        problem.write(f"tests/{name}.in", f"{a} {b}")
        if answer != "none":
            problem.write(f"tests/{name}.ans", (answer or "{}").format(a + b))
    return problem


def plain(problem):
    """Its writers need bundling, a header, and a Java class's name; each failure is of a kind."""
    adding(problem, "validator: {program: validate.py, protocol: testlib}\ntime_limit: 1")
    problem.write("validate.py", VALIDATOR_TESTLIB)
    problem.write("solutions/bob.java", JAVA)
    problem.write(
        "solutions/_add.h", "#pragma once\nstatic int add(int a, int b) { return a + b; }"
    )
    problem.write(
        "solutions/carol.cpp",
        '#include <cstdio>\n#include "_add.h"\n#include "_add.h"\n'
        'int main() { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", add(a, b)); }',
    )
    problem.write("solutions/dave/adder.py", "def add(a, b):\n    return a + b")
    problem.write("solutions/dave/solve.py", f"from adder import add\n{SUM}print(add(a, b))")
    problem.write("solutions/wrong/crashes.py", f"{SUM}assert a > 0\nprint(a + b)")
    problem.write("solutions/slow/spins.py", f"{SUM}while a > 500: pass\nprint(a + b)")


def words(problem):
    """Where lines break does not matter, and capitals do."""
    adding(problem, "", 'print("Sum", a + b, sep="\\n")', 'print("sum", a + b)', "Sum {}")


def tolerance(problem):
    right, wrong = "print(a + b + 0.0004)", "print(a + b + 0.002 * (a < 0))"
    adding(problem, "checker: {abs: 1e-3}", right, wrong, "{}.0")


def _splitting(problem, checker):
    adding(problem, f"checker: {checker}", "print(b, a)", "print(abs(a), b)", "0 {}")


def testlib_checker(problem):
    _splitting(problem, "{program: check.cpp, protocol: testlib}")
    problem.write("check.cpp", SPLIT_TESTLIB)
    problem.write("testlib.h", installed("testlib.h").read_bytes())


def icpc_checker(problem):
    _splitting(problem, "{program: check.cpp, protocol: icpc, args: [strict]}")
    problem.write("check.cpp", SPLIT_ICPC)


def python_checker(problem):
    _splitting(problem, "{program: check.py, protocol: python}")
    problem.write("check.py", SPLIT_PYTHON)
    problem.write("arithmetic.py", "total = sum")


def _asking(problem, interactor):
    adding(problem, f"interactor: {interactor}", answer="none")
    problem.write("tests/sample/1.interaction", "< 1 2\n> 3")


def icpc_interactor(problem):
    _asking(problem, "{program: ask.py, protocol: icpc}")
    problem.write("ask.py", ASK_ICPC)


def testlib_interactor(problem):
    _asking(problem, "{program: ask.cpp, protocol: testlib}")
    problem.write("ask.cpp", ASK_TESTLIB)
    problem.write("testlib.h", installed("testlib.h").read_bytes())


def subtasks(problem):
    """The wrong solution earns the first group's 30 points."""
    settings = """
        groups:
          - {name: positive, points: 30, constraints: ["a > 0"]}
          - {name: small, points: 20, constraints: ["a < 10"]}
          - {name: all, points: 50, depends_on: [positive, small]}
    """
    adding(problem, settings)


NEAR = """
    import sys
    got, wanted = (open(path, "rb").read().split() for path in sys.argv[2:4])
    if got == wanted:
        sys.exit(0)
    if got == [b"%d" % (int(wanted[0]) + 2)]:
        print("points 0.5 two too many", file=sys.stderr)
        sys.exit(7)
    sys.exit(1)
"""


def shares(problem):
    """Half of corner/2 leaves the wrong solution 30, 10 and 22.5 points, and none of the last."""
    settings = """
        checker: {program: check.py, protocol: testlib}
        groups:
          - {name: shown, tests: [sample/*]}
          - {name: positive, points: 30, constraints: ["a > 0"], depends_on: [shown]}
          - {name: least, points: 20, scoring: min, depends_on: [positive]}
          - {name: mean, points: 30, scoring: sum, depends_on: [shown]}
          - {name: last, points: 20, depends_on: [least]}
    """
    adding(problem, settings).write("check.py", NEAR)


KINDS = (
    icpc_interactor,
    subtasks,
    python_checker,
    icpc_checker,
    testlib_interactor,
    testlib_checker,
    tolerance,
    words,
    plain,
)


def exported(problem, format_name, out, *more):
    result = problem.pctool("export", "--format", format_name, "--out", out, "--json", *more)
    assert result.exit_code == 0, result.text
    return result
