"""A tiny problem that many tests start from: halve a number, rounding down."""

SPEC = "n: int(-1000, 1000)"
FLOOR = "print(int(input()) // 2)"
SHIFT = "print(int(input()) >> 1)"
TRUNCATE = "print(int(int(input()) / 2))"  # wrong on negative odd numbers


def configure(problem, *lines):
    problem.write("problem.yaml", "\n".join(["name: Halving", *lines]))


def set_up(problem, *lines):
    configure(problem, *(lines or ["generate: []"]))
    problem.write("input.spec", SPEC)
    problem.write("solutions/alice.py", FLOOR)
    problem.write("solutions/bob.py", SHIFT)
    problem.write("tests/sample/1.in", "9")
    problem.write("tests/sample/1.ans", "4")
    problem.write("tests/corner/negative.in", "-7")
    return problem
