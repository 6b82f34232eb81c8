"""An export replaces only an earlier export, and is never left half written."""

import random
import subprocess
import sys
import time
import zipfile

import pytest

from pctool.base.errors import UserError
from pctool.formats.export.content import Link
from pctool.formats.export.destination import MANIFEST, write
from support.export_problems import adding

WRITER = """
import itertools, pathlib, sys
from pctool.formats.export.destination import write
print(flush=True)
for round in itertools.count():
    write({f"data/{n}.in": b"%d" % round for n in range(40)}, pathlib.Path(sys.argv[1]))
"""


def test_an_earlier_export_is_replaced_whole(folder):
    write({"old/1.in": b"1", "old/2.in": Link("1.in")}, folder.path / "out")

    write({"new.in": b"2"}, folder.path / "out")

    assert set(folder.snapshot()) == {"out/new.in", f"out/{MANIFEST}"}


@pytest.mark.parametrize("changed", ["notes.txt", "a.in"])
def test_a_file_added_to_an_export_or_edited_in_it_is_not_lost(folder, changed):
    write({"a.in": b"1"}, folder.path / "out")
    folder.write(f"out/{changed}", "mine")

    with pytest.raises(UserError, match=changed):
        write({"a.in": b"2"}, folder.path / "out")

    assert folder.read(f"out/{changed}") == "mine\n"


def test_a_zip_is_replaced_only_while_it_is_ours(folder):
    out = folder.path / "out.zip"
    write({"a.in": b"1"}, out)
    write({"a.in": b"2", "b/c.in": Link("../a.in")}, out)
    with zipfile.ZipFile(out, "a") as archive:
        assert archive.read("b/c.in") == b"2"
        archive.writestr("notes.txt", "mine")

    with pytest.raises(UserError, match="not an earlier export"):
        write({"a.in": b"3"}, out)


@pytest.mark.parametrize(
    "out", [".", "..", "tests", "solutions/new", "input.spec", "input.spec/below", "theirs.zip"]
)
def test_the_setter_s_files_are_never_the_destination(problem, out):
    adding(problem).write("theirs.zip", "not ours")
    before = problem.snapshot()

    result = problem.pctool("export", "--format", "kattis-legacy", "--out", out, "--json")

    assert (result.exit_code, result.codes) == (2, ["occupied"])
    assert problem.snapshot() == before


def test_a_failure_midway_keeps_the_earlier_export(folder):
    write({"a.in": b"1"}, folder.path / "out")
    before = folder.snapshot()

    with pytest.raises(FileNotFoundError):
        write({"a.in": b"2", "b.in": folder.path / "vanished"}, folder.path / "out")

    assert folder.snapshot() == before


@pytest.mark.slow
def test_kill_9_leaves_a_whole_export_or_none_and_the_next_one_tidies_up(folder):
    out, moments = folder.path / "out", random.Random(1)
    for _ in range(8):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, out], stdout=subprocess.PIPE
        ) as writer:
            writer.stdout.readline()
            time.sleep(moments.uniform(0.01, 0.2))
            assert writer.poll() is None
            writer.kill()
        contents = [path.read_bytes() for path in out.glob("data/*")]
        assert not out.exists() or contents == contents[:1] * 40

    write({"a.in": b"1"}, out)

    assert [path.name for path in folder.path.iterdir()] == ["out"]
