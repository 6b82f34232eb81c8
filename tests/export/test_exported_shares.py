"""Every program that an export writes reads a checker's score as pctool does."""

import subprocess
import sys

import pytest

from pctool.contest.contest import find_contest
from pctool.execution.judging import shares
from pctool.execution.languages.definitions import PYTHON, C
from pctool.execution.languages.programs import program_from_source
from pctool.formats.export.cms.programs import executable
from pctool.formats.export.content import Compiled, bytes_of
from pctool.formats.export.programs.icpc_convention import wrapped
from pctool.formats.export.programs.jury import Call, JuryProgram
from pctool.formats.export.programs.testlib_convention import in_testlib_convention

WHOLE = 4
NUMBERS = ("0", "-0", "0.5", "1", "1e0", "4.0000000001", "5", "-1", "nan", "0x1", "1x", "1e", "")
# A status, and what is said: on stderr for testlib, and in the two score files for ICPC.
ENDINGS = {
    "testlib": [
        *[(status, "") for status in (0, 1, 2, 3, 4, 5, 7, 8)],
        *[
            ((n + base) % 256, f"partially correct ({n}) x")
            for n in (0, 1, 3, 7, 50, 100, 101, 256)
            for base in (0, 50)
        ],
        *[(7, f"debug\npoints {x} x") for x in NUMBERS],
        (1, "partially correct (9)"),
        (3, "partially correct (9)\npartially correct (3)"),
    ],
    "icpc": [
        *[(status, "-|-") for status in (0, 1, 42, 43)],
        *[(42, files) for x in (*NUMBERS, " 1\r\n", "1 1") for files in (f"{x}|-", f"-|{x}")],
        *[(43, files) for files in ("0|-", "-|0", "2|-")],
        (42, "1|1"),
        (1, "1|-"),
    ],
}
# Each ends as the output tells it to: a status, a colon, and what to say.
CHECKERS = {
    ("testlib", "python"): """
import sys
status, said = open(sys.argv[2]).read().split(":", 1)
print(said, file=sys.stderr)
sys.exit(int(status))
""",
    ("icpc", "python"): """
import sys
status, said = sys.stdin.read().split(":", 1)
for name, text in zip(("score.txt", "score_multiplier.txt"), said.split("|")):
    if text != "-":
        with open(sys.argv[3] + "/" + name, "w") as file:
            file.write(text)
sys.exit(int(status))
""",
    ("testlib", "c"): """
#include <stdio.h>
int main(int argc, char **argv) {
    int status, letter;
    FILE *output = fopen(argv[2], "r");
    if (fscanf(output, "%d:", &status) != 1) return 99;
    while ((letter = fgetc(output)) != EOF) fputc(letter, stderr);
    return status;
}
""",
    ("icpc", "c"): """
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    int status;
    char said[99] = "", path[4096];
    if (scanf("%d:%98[^#]", &status, said) != 2) return 99;
    char *texts[] = {said, strchr(said, '|') + 1};
    texts[1][-1] = 0;
    for (int i = 0; i < 2; i++) {
        snprintf(path, sizeof path, "%s/%s", argv[3], i ? "score_multiplier.txt" : "score.txt");
        if (strcmp(texts[i], "-")) fputs(texts[i], fopen(path, "w"));
    }
    return status;
}
""",
}


def jury(protocol, language):
    source = CHECKERS[protocol, language]
    program = program_from_source(source, PYTHON if language == "python" else C, "points")
    return JuryProgram("checker", program, protocol, Call((), WHOLE), gives_shares=True)


def ours(protocol, status, said):
    """None for a judge error."""
    plain = {"testlib": {0: 1, 1: 0, 2: 0, 4: 0, 8: 0}, "icpc": {42: 1, 43: 0}}[protocol]
    if "Traceback" in said or (protocol == "icpc" and status not in plain):
        return None
    try:
        if protocol == "testlib":
            share = shares.testlib_share(status, said, WHOLE)
        else:
            texts = zip(shares.SCORE_FILES, said.split("|"), strict=True)
            share = shares.icpc_share(status == 42, {n: t for n, t in texts if t != "-"}, WHOLE)
    except shares.BadScore:
        return None
    return plain.get(status) if share is None else share


def endings(folder, protocol, language):
    """Each one's share. Meanwhile the file `output` asks for it."""
    folder.write("empty", b"")
    crash = [(1, "Traceback (most recent call last):")] * (protocol == "testlib")
    for status, said in ENDINGS[protocol] + crash * (language == "python"):
        folder.write("output", f"{status}:{said}".encode())
        yield ours(protocol, status, said), (status, said)


def run(folder, *command):
    with (folder.path / "output").open() as output:
        return subprocess.run(command, cwd=folder.path, stdin=output, capture_output=True)


def written(folder, files):
    for name, content in files.items():
        if not isinstance(content, Compiled):
            folder.write(name, bytes_of(content)).chmod(0o755)


@pytest.mark.slow
@pytest.mark.parametrize(("protocol", "language"), CHECKERS)
def test_a_checker_for_cms(problem, folder, protocol, language):
    problem.write("problem.yaml", "name: P")
    contest = find_contest(problem.path)
    files = executable(jury(protocol, language), "checker", contest.load(contest.folders[0]), True)
    written(folder, files)
    if language == "c":
        subprocess.run([folder.path / "source/build"], check=True)
    start = [sys.executable] * (language == "python")

    for share, ending in endings(folder, protocol, language):
        done = run(folder, *start, "./checker", "empty", "empty", "output")

        if share is None:
            assert (done.returncode, done.stdout) == (1, b""), ending
            assert done.stderr.startswith(b"the checker points "), ending
        else:
            assert (done.returncode, done.stdout) == (0, b"%g\n" % share), ending


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ENDINGS)
def test_an_output_validator_for_icpc(folder, protocol):
    written(folder, wrapped("run-output-validator.sh.j2", [jury(protocol, "c")]))
    subprocess.run([folder.path / "build"], check=True)

    # The script does not know the program's language, so it looks for a crash in any.
    for number, (share, ending) in enumerate(endings(folder, protocol, "python")):
        (feedback := folder.path / f"feedback{number}").mkdir()
        done = run(folder, "./run", "empty", "empty", feedback, "shares", "worth=10")

        assert done.returncode == {None: 1, 0: 43}.get(share, 42), ending
        if share is None:
            assert "the checker points " in (feedback / "judgemessage.txt").read_text(), ending
        elif share:
            score = float((feedback / "score.txt").read_text())
            assert score == pytest.approx(10 * share), ending
        else:
            assert not list(feedback.glob("score*")), ending


@pytest.mark.slow
@pytest.mark.parametrize(
    ("protocol", "language"), [("testlib", "python"), ("icpc", "python"), ("icpc", "c")]
)
def test_a_checker_for_polygon_passes_only_whole_points(folder, protocol, language):
    source = in_testlib_convention(jury(protocol, language))
    command = [sys.executable, folder.write("checker.py", source)]
    if language == "c":
        command = [folder.path / "checker"]
        subprocess.run(["gcc", "-o", *command, folder.write("checker.c", source)], check=True)

    for share, ending in endings(folder, protocol, language):
        done = run(folder, *command, "empty", "output", "empty")

        assert done.returncode == {None: 3, 1: 0}.get(share, 1), ending
