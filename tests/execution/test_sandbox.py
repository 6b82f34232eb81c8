"""Each guard is tried only on files and listeners that the test itself sets up."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import pctool
from pctool.base.errors import MachineError
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Build, Checker, Interactor, Judge, Limits, Run, Verdict
from pctool.execution.languages.definitions import LANGUAGES, PROBE_INPUT, PROBE_OUTPUT
from pctool.execution.languages.programs import program_from_source
from pctool.execution.process.sandbox import MAX_PROCESSES
from support.running import c, python

FORKING = """
    #include <stdio.h>
    #include <unistd.h>
    int main() {
        int started = 0;
        for (int child; started < 300 && (child = fork()) >= 0; started++)
            if (child == 0) { setsid(); pause(); }
        printf("%d", started);
    }"""


@pytest.fixture(scope="module")
def boxed(tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("contest") / ".pctool", jobs=1, sandbox=True) as engine:
        yield engine


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_language_works_inside(boxed, name):
    probe = program_from_source(LANGUAGES[name].probe, LANGUAGES[name])
    job = Judge(probe, boxed.store(PROBE_INPUT), boxed.store(PROBE_OUTPUT), Limits(10, 256))
    assert boxed.one(job).verdict is Verdict.AC


def test_checkers_and_interactors_work_inside(boxed):
    given = boxed.store(b"7\n")
    echo = python("print(open('/dev/stdin').readline(), file=open('/dev/stdout', 'w'))")
    check = python("def check(i, o, a): assert o.int() == a.int()")
    talk = python("print(open('input').read(), flush=True); exit(42 if input() == '7' else 43)")
    jobs = [
        Judge(echo, given, given, Limits(), Checker("program", program=check, protocol="python")),
        Judge(echo, given, given, Limits(), interactor=Interactor(talk)),
    ]
    assert [result.verdict for result in boxed.run(jobs)] == [Verdict.AC, Verdict.AC]


def test_files_outside_cannot_be_read_written_or_included(boxed, engine, tmp_path):
    secret = tmp_path / "answer.h"
    secret.write_text("int main() {}")
    stored = boxed.path(boxed.store(b"an answer"))
    attempts = [
        f"open({str(secret)!r})",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        f"open({str(stored)!r})",
    ]
    assert [result.ok for result in boxed.run(Run(python(a)) for a in attempts)] == [False] * 3
    assert not (tmp_path / "new").exists()
    assert all(result.ok for result in engine.run(Run(python(a)) for a in attempts))
    including = Build(c(f'#include "{secret}"'))
    assert engine.one(including).ok and not boxed.one(including).ok


def test_a_program_cannot_change_its_input_or_itself(boxed):
    given = boxed.store(b"x" * 9999)
    targets = ("'/dev/stdin'", "__file__", "'/dev/shm/x'", "'/x'")
    jobs = [Run(python(f"open({name}, 'wb', 0).write(b'y')"), given) for name in targets]
    assert not any(result.ok for result in boxed.run(jobs)) and boxed.read(given) == b"x" * 9999


def test_the_network_and_the_environment_are_out_of_reach(tmp_path, engine, monkeypatch):
    monkeypatch.setenv("OWN_SETTING", "private")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        Engine(tmp_path, sandbox=True) as boxed,
    ):
        call = Run(python(f"import socket; socket.create_connection({listener.getsockname()})"))
        assert engine.one(call).ok and not boxed.one(call).ok
        shown = boxed.one(Run(python("import os; print(os.environ)")))
        assert b"PATH" in boxed.read(shown.stdout) and b"private" not in boxed.read(shown.stdout)


def test_the_scratch_folder_is_fresh_and_limited(boxed):
    litter = python("import os; print(os.listdir()); open('left', 'w')")
    assert {boxed.read(r.stdout) for r in boxed.run([Run(litter, cache=False)] * 3)} == {b"[]\n"}
    filling = python("for n in range(200): open(str(n), 'wb').write(bytes(1 << 20))")
    assert "No space left" in boxed.one(Run(filling)).stderr


def test_processes_are_capped_and_none_is_left(boxed):
    started = int(boxed.read(boxed.one(Run(c(FORKING))).stdout))
    assert 1 < started < MAX_PROCESSES
    assert not [p for p in psutil.Process().children(recursive=True) if p.name() == "program.bin"]


def test_a_program_cannot_end_its_launcher(boxed):
    rude = python("import os\ntry: os.kill(os.getppid(), 9)\nexcept OSError: pass")
    assert boxed.one(Run(rude)).ok


def test_missing_bubblewrap_is_the_machines_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Engine(tmp_path, sandbox=True) as engine, pytest.raises(MachineError, match="bubblewrap"):
        engine.one(Run(python("pass")))


def test_it_works_with_no_c_compiler(tmp_path, monkeypatch):
    (tmp_path / "bwrap").symlink_to(shutil.which("bwrap"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with Engine(tmp_path / ".pctool", sandbox=True) as engine:
        result = engine.one(Run(python("import os; print(os.getppid(), os.getcwd())")))
        assert engine.read(result.stdout) == b"1 /scratch\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests ran as such a user already")
def test_the_guards_hold_for_a_user_who_is_not_root():
    script = f"""if True:
        import os
        from pathlib import Path
        import pctool.execution.engine.local
        from pctool.execution.engine.engine import Engine
        from pctool.execution.jobs import Run
        from pctool.execution.languages.definitions import C
        from pctool.execution.languages.programs import program_from_source
        import encodings.utf_8_sig, encodings.unicode_escape, psutil
        os.setgroups([]); os.setgid(65534); os.setuid(65534)
        Path("secret").write_text("")
        reading = '#include <stdio.h>\\nint main() {{ printf("%%d", !fopen("%s", "r")); }}'
        with Engine(Path(".pctool"), sandbox=True) as engine:
            for source in ({FORKING!r}, reading % Path("secret").absolute()):
                print(int(engine.read(engine.one(Run(program_from_source(source, C))).stdout)))"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        shutil.copytree(Path(pctool.__file__).parent, Path(folder, "pctool"))
        environment = {"PATH": os.defpath}
        output = subprocess.check_output(
            [sys.executable, "-c", script], cwd=folder, env=environment
        )
    started, refused = map(int, output.split())
    assert 1 < started < MAX_PROCESSES and refused
