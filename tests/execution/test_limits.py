import os
import signal
import subprocess
import sys

import psutil
import pytest

from pctool.base.errors import MachineError, UserError
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Build, Judge, Limits, Run, Verdict
from pctool.execution.languages.definitions import (
    LANGUAGES,
    PROBE_INPUT,
    PROBE_OUTPUT,
    with_overrides,
)
from pctool.execution.languages.programs import program_from_command, program_from_source
from support.running import c, cpp, eventually, is_running, java, python

LIMITS = Limits(time=10, memory=256)
ESCAPING_CHILD = """
    import os, sys, time
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            with open(sys.argv[1] + ".part", "w") as file:
                file.write(str(os.getpid()))
            os.rename(sys.argv[1] + ".part", sys.argv[1])
            time.sleep(600)
        os._exit(0)
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    time.sleep(float(sys.argv[2]))
"""


@pytest.fixture(scope="module", params=["with a C compiler", "with only Python"])
def any_engine(request, tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("cache"), jobs=1) as engine:
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "with only Python":
                patch.setenv("PATH", str(tmp_path_factory.mktemp("empty")))
            parent = "import os; print(open(f'/proc/{os.getppid()}/comm').read())"
            launcher = engine.read(engine.one(Run(python(parent))).stdout)
        assert launcher.startswith(b"python") == (request.param == "with only Python")
        yield engine


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_language_passes_its_probe_in_256_mib(engine, name):
    probe = program_from_source(LANGUAGES[name].probe, LANGUAGES[name])
    job = Judge(probe, engine.store(PROBE_INPUT), engine.store(PROBE_OUTPUT), LIMITS)
    assert engine.one(job).verdict is Verdict.AC


@pytest.mark.parametrize(
    "program",
    [
        python("""
            import sys
            sys.setrecursionlimit(10**7)
            f = lambda n: n and f(n - 1) + 1
            print(f(10**6))"""),
        cpp("""
            #include <cstdio>
            int f(int n) { volatile char a[64] = {1}; int r = n ? f(n - 1) : -1; return r + a[0]; }
            int main() { std::printf("%d\\n", f(1000000)); }"""),
        java("""
            public class Deep {
                static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }
                public static void main(String[] a) { System.out.println(f(1000000)); }
            }"""),
    ],
    ids=["python", "cpp", "java"],
)
def test_the_stack_follows_the_memory_limit(engine, program):
    assert engine.read(engine.one(Run(program, limits=LIMITS)).stdout) == b"1000000\n"


def test_java_gets_most_of_its_limit_as_one_array_and_no_more(engine):
    program = java("""
        package contest.day1;
        class Helper { String text = "public class Wrong { void main(String[] a) {"; }
        class Start { public static void main(String[] a) {
            System.out.println(new byte[Integer.parseInt(a[0]) << 20].length);
        } }""")
    results = engine.run(Run(program, limits=LIMITS, args=(size,)) for size in ("200", "300"))
    assert [result.status for result in results] == [Verdict.AC, Verdict.MLE]


def test_peak_memory_is_the_programs_own(any_engine):
    ballast = b"x" * (100 << 20)
    small, large = any_engine.run(Run(python(f"x = b'x' * ({n} << 20)")) for n in (0, 50))
    assert small.memory < 25 < 50 < large.memory < 75 < len(ballast) >> 20


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("while True: pass", Verdict.TLE, "time limit of 0.3 s"),
        ("import os\nif os.fork(): os.wait()\nwhile True: pass", Verdict.TLE, "time limit"),
        ("import time; time.sleep(600)", Verdict.TLE, "wall-clock limit"),
        ("while True: print('x' * 9999)", Verdict.OLE, "output limit"),
        ("import sys\nwhile True: sys.stderr.write('x' * 9999)", Verdict.TLE, "limit"),
        ("x = []\nwhile True: x.append(b'x' * 2**20)", Verdict.MLE, "memory limit of 32 MiB"),
        ("bytearray(1 << 60)", Verdict.MLE, "out of memory"),
        ("1 / 0", Verdict.RTE, "ZeroDivisionError"),
        ("import os; os.abort()", Verdict.RTE, "SIGABRT"),
        ("def broken(:", Verdict.CE, "SyntaxError"),
    ],
)
def test_each_way_to_fail_is_named(any_engine, source, status, words):
    time = 5 if status is not Verdict.TLE else 0.3
    result = any_engine.one(Run(python(source), limits=Limits(time, 32, output=1, wall=time + 0.3)))
    assert (result.status, words in result.message) == (status, True), result.message
    assert len(result.stderr) < 20_000 and result.stdout.size < 2 << 20


def test_a_compile_error_has_the_compilers_words(engine):
    result = engine.one(Build(c("int main(void) { return nonsense; }")))
    assert not result.ok and "main.c:1" in result.message and "nonsense" in result.message


def test_a_missing_compiler_is_the_machines_fault(engine):
    language = with_overrides({"cpp": {"compile": "no-such-compiler {source}"}})["cpp"]
    with pytest.raises(MachineError, match="no-such-compiler") as raised:
        engine.one(Run(program_from_source("", language)))
    assert "install" in raised.value.remedy


def test_the_time_factor_stretches_the_limit(engine):
    slow = with_overrides({"python": {"time_factor": 100}})["python"]
    source = "import time\nwhile time.process_time() < 0.1: pass"
    jobs = [
        Run(p, limits=Limits(0.05)) for p in (python(source), program_from_source(source, slow))
    ]
    assert [result.status for result in engine.run(jobs)] == [Verdict.TLE, Verdict.AC]


def test_a_borderline_time_is_measured_again(engine, tmp_path):
    slow_once = python("""
        import os, sys, time
        first = not os.path.exists(sys.argv[1])
        open(sys.argv[1], "a").write("ran ")
        while first and time.process_time() < 0.62: pass""")
    result = engine.one(Run(slow_once, limits=Limits(0.6), args=(str(tmp_path / "log"),)))
    assert result.ok and (tmp_path / "log").read_text() == "ran ran "


def test_a_job_run_alone_overlaps_no_other(engine):
    timed = python("import time; print(time.time()); time.sleep(0.1); print(time.time())")
    results = engine.run(Run(timed, cache=False, alone=n == 2) for n in range(5))
    spans = [tuple(map(float, engine.read(result.stdout).split())) for result in results]
    start, end = spans.pop(2)
    assert all(other_end < start or end < other_start for other_start, other_end in spans)


def test_each_run_starts_in_an_empty_folder_with_a_fixed_hash_seed(any_engine):
    litter = python(
        "import os; print(os.listdir(), hash('a')); os.makedirs('a/b'); os.chmod('a', 0)"
    )
    outputs = {result.stdout for result in any_engine.run([Run(litter, cache=False)] * 3)}
    assert len(outputs) == 1 and any_engine.read(outputs.pop()).startswith(b"[] ")


def test_a_command_runs_at_home_with_its_arguments_untouched(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_SETTING", "kept")
    script = 'echo "$PWD $OWN_SETTING $1|$2"'
    job = Run(program_from_command("sh", tmp_path), args=("-c", script, "sh", "", "$(a) {memory}"))
    assert engine.read(engine.one(job).stdout).decode() == f"{tmp_path} kept |$(a) {{memory}}\n"
    with pytest.raises(UserError, match="NUL"):
        engine.one(Run(python("pass"), args=("a\0b",)))


@pytest.mark.parametrize("sleep", ["0", "600"])
def test_no_process_outlives_its_run(any_engine, tmp_path, sleep):
    args = (str(tmp_path / "pid"), sleep)
    any_engine.one(Run(python(ESCAPING_CHILD), limits=Limits(wall=1.5), args=args))
    assert not is_running(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_engine(tmp_path, how):
    script = f"""if True:
        import signal, time
        from pathlib import Path
        from pctool.execution.engine.engine import Engine
        from pctool.execution.jobs import Call, Run
        from pctool.execution.languages.definitions import PYTHON
        from pctool.execution.languages.programs import program_from_source
        signal.signal(signal.SIGINT, signal.default_int_handler)
        program = program_from_source("if True:" + {ESCAPING_CHILD!r}, PYTHON)
        with Engine(Path("cache"), jobs=2) as engine:
            hanging = Run(program, args=({str(tmp_path / "pid")!r}, "600"))
            engine.run([Call(time.sleep, (600,)), hanging])
    """
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as host:
        eventually((tmp_path / "pid").exists)
        started = [child.pid for child in psutil.Process(host.pid).children(recursive=True)]
        os.kill(host.pid, how)
    assert int((tmp_path / "pid").read_text()) in started
    eventually(lambda: not any(map(is_running, started)), seconds=20)
    Engine(tmp_path / "cache").close()
    assert not list((tmp_path / "cache" / "sessions").iterdir())


def test_a_python_that_was_built_without_memory_files_runs_programs(tmp_path):
    source = """
import fcntl, os, pathlib, sys
for module in (os, fcntl):
    for name in [n for n in dir(module) if "SEAL" in n or "MFD" in n or "memfd" in n]:
        delattr(module, name)
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Run
from pctool.execution.languages.definitions import PYTHON
from pctool.execution.languages.programs import program_from_source
with Engine(pathlib.Path(sys.argv[1])) as engine:
    job = Run(program_from_source("print(input() * 2)", PYTHON), engine.store(b"ab"))
    print(engine.read(engine.one(job).stdout))
"""
    assert subprocess.check_output([sys.executable, "-c", source, tmp_path]) == b"b'abab\\n'\n"
