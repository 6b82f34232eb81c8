"""Problems with two passes: send a number in few bits, then read it back."""

SEND = """
    mode, word = input().split()
    print({code} if mode == "send" else {number})
"""
RIGHT = SEND.format(code='f"{int(word):b}"', number="int(word, 2)")
# It loses the highest bit, so it fails from 512 on.
SHORT = SEND.format(code='f"{int(word) % 512:b}"', number="int(word, 2)")

PYTHON_CHECKER = """
    def check(input, output, answer):
        if input.pass_number == 1:
            code = output.word()
            assert len(code) <= 10 and not code.strip("01"), "not ten bits"
            return next_pass(f"read {code}")
        input.original.word()
        assert output.int() == input.original.int(), "another number"
"""
# It keeps the number in a file, as the format lets it.
ICPC_PROGRAM = """
    import os, sys
    mode, word = open(sys.argv[1]).read().split()
    print(mode, word, flush=True)
    said = sys.stdin.buffer.read().split()
    kept = sys.argv[3] + ".kept/number"
    if mode == "read":
        sys.exit(42 if said == [open(kept, "rb").read()] else 43)
    if len(said) != 1 or len(said[0]) > 10 or said[0].strip(b"01"):
        sys.exit(43)
    os.mkdir(os.path.dirname(kept))
    open(kept, "w").write(word)
    open(sys.argv[3] + "nextpass.in", "wb").write(b"read " + said[0] + b"\\n")
    sys.exit(42)
"""
TESTLIB_CHECKER = """
    import sys
    mode, word = open(sys.argv[1]).read().split()
    said = open(sys.argv[2], "rb").read().split()
    if sys.argv[4:] != ["strict"]:
        sys.exit(3)
    if mode == "read":
        sys.exit(said != [open("number", "rb").read()])
    if len(said) != 1 or len(said[0]) > 10 or said[0].strip(b"01"):
        sys.exit(1)
    open("number", "w").write(word)
    open("nextpass.in", "wb").write(b"read " + said[0] + b"\\n")
"""


def sending(problem, settings, program):
    problem.write("problem.yaml", f"name: Send\nquorum: 1\npasses: 2\n{settings}")
    problem.write("jury.py", program)
    problem.write("input.spec", 'mode: oneof("send"); n: int(0, 1023)')
    problem.write("statement.md", "Send $n$ in ten bits.\n\n## Output\n\nThe bits, or $n$.")
    problem.write("solutions/alice.py", RIGHT)
    problem.write("solutions/wrong/short.py", SHORT)
    for name, number in {"sample/1": 5, "corner/zero": 0, "corner/large": 1023}.items():
        problem.write(f"tests/{name}.in", f"send {number}")
    problem.write("tests/sample/1.interaction", "< send 5\n> 101\n---\n< read 101\n> 5")
    return problem


def python_passes(problem, program=PYTHON_CHECKER):
    return sending(problem, "checker: {program: jury.py, protocol: python}", program)


def icpc_passes(problem, program=ICPC_PROGRAM):
    return sending(problem, "checker: {program: jury.py, protocol: icpc}", program)


def testlib_passes(problem):
    own = "per_test: [{tests: ['*'], args: [strict]}]"
    return sending(
        problem, f"checker: {{program: jury.py, protocol: testlib, {own}}}", TESTLIB_CHECKER
    )


def interactive_passes(problem, program=ICPC_PROGRAM):
    return sending(problem, "interactor: {program: jury.py, protocol: icpc}", program)


KINDS = (python_passes, icpc_passes, testlib_passes, interactive_passes)
