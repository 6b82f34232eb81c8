import sqlite3

import pytest

from pctool.base.errors import UserError
from pctool.execution.cache.keys import Keys
from pctool.execution.engine.engine import Engine
from pctool.execution.instrument.sanitizers import report_of, sanitized
from pctool.execution.jobs import Build, CountHits, Run
from pctool.execution.languages.definitions import CPP, with_overrides
from pctool.execution.languages.programs import load_program, program_from_source
from pctool.execution.languages.shortcuts import opening_headers, precompiled_header
from support.running import c, cpp, java, write_files


def output_of(engine, program):
    result = engine.one(Run(program))
    assert result.ok, result.message
    return engine.read(result.stdout).decode().strip()


def test_a_digest_covers_what_is_included_and_not_where_it_lies(tmp_path, engine):
    files = {
        "p/gen/tree.c": '#include <stdio.h>\n#include "../../lib/x.h"\nint main() { puts(WORD); }',
        "lib/x.h": '#include "y.c"',
        "lib/y.c": 'char WORD[] = "one";',
        "lib/unused.h": "",
    }
    write_files(tmp_path / "a", files)
    write_files(tmp_path / "b", {**files, "lib/unused.h": "changed"})
    write_files(tmp_path / "c", {**files, "lib/y.c": 'char WORD[] = "two";'})
    first, moved, edited = (load_program(tmp_path / name / "p/gen/tree.c") for name in "abc")
    assert first.digest == moved.digest != edited.digest
    assert output_of(engine, edited) == "two"


def test_python_brings_the_modules_that_it_imports(tmp_path, engine):
    files = {
        "gen.py": "import os, one as o\nfrom lib import (\n  two,  # second\n)\nprint(o.N + two.N)",
        "one.py": "N = 1",
        "lib/__init__.py": "",
        "lib/two.py": "from .three import N",
        "lib/three.py": "N = 3",
    }
    write_files(tmp_path, {**files, "other.py": ""})
    program = load_program(tmp_path / "gen.py")
    assert set(program.files) == set(files) and output_of(engine, program) == "4"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_source_reads_the_same_however_it_was_saved(tmp_path, encoding):
    write_files(
        tmp_path, {"a/x.py": "# é\nprint(1)\n", "b/x.py": "# é\r\nprint(1)".encode(encoding)}
    )
    assert load_program(tmp_path / "a/x.py").digest == load_program(tmp_path / "b/x.py").digest


@pytest.mark.parametrize(
    "files",
    [
        {"solve.py": "import helper\nprint(helper.N)", "helper.py": "N = 7"},
        {
            "a.c": '#include <stdio.h>\nint f(void);\nint main() { printf("%d", f()); }',
            "-b c.c": b"/* caf\xe9 */ int f(void) { return 7; }",
        },
        {
            "bob.java": "public class Problem4 { public static void main(String[] a) "
            "{ System.out.println(Helper.N); } }",
            "Helper.java": "class Helper { static int N = 7; }",
        },
        {"build": "#!/bin/sh\ncp template run; chmod +x run", "template": "#!/bin/sh\necho 7"},
        {"run": '#!/bin/sh\r\ncat "$(dirname "$0")/data"\r\n', "data": "7"},
    ],
    ids=["python", "c", "java", "build script", "run script"],
)
def test_a_folder_is_a_program(tmp_path, engine, files):
    write_files(tmp_path, files)
    assert output_of(engine, load_program(tmp_path)) == "7"


def test_unclear_programs_are_refused(tmp_path):
    write_files(tmp_path, {"two/a.py": "", "two/b.py": "", "none/notes.txt": ""})
    cases = {"two": "a.py, b.py", "none": "no source", "none/notes.txt": "suffix", "x.py": "read"}
    for name, words in cases.items():
        with pytest.raises(UserError, match=words):
            load_program(tmp_path / name)


def test_a_contest_can_add_a_language(tmp_path, engine):
    write_files(tmp_path, {"x.sh": "echo 7"})
    languages = with_overrides({"shell": {"suffixes": ["sh"], "run": "sh {source}"}})
    assert output_of(engine, load_program(tmp_path / "x.sh", languages)) == "7"


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"pyhton": {"time_factor": 3}}, "did you mean 'python'"),
        ({"python": {"time_facter": 3}}, "did you mean 'time_factor'"),
        ({"python": {"time_factor": 0}}, "above 0"),
        ({"python": {"run": "pypy3 {sorce}"}}, "did you mean 'source'"),
        ({"python": {"run": "pypy3 'x"}}, "quotation"),
        ({"python": {"run": []}}, "empty"),
    ],
)
def test_a_bad_override_is_explained(overrides, words):
    with pytest.raises(UserError) as raised:
        with_overrides(overrides)
    assert words in raised.value.message + raised.value.remedy


def test_another_interpreter_checks_the_syntax_itself():
    for run, checker in (("pypy3 {source}", ("pypy3",)), ("uv run {source}", ())):
        assert with_overrides({"python": {"run": run}})["python"].compile[:1] == checker


def test_pcgen_is_found_but_is_no_part_of_the_digest(engine):
    isolated = with_overrides({"python": {"run": "{python} -S {source}"}})["python"]
    program = program_from_source("import pcgen; print(pcgen.__name__)", isolated)
    assert output_of(engine, program) == "pcgen" and list(program.files) == ["main.py"]


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [False, True])
def test_many_builds_share_a_precompiled_header_unless_a_macro_comes_first(tmp_path, sandbox):
    body = "#include <bits/stdc++.h>\n" * 2 + "int main() { std::cout << sizeof(std::set<int>); }"
    with Engine(tmp_path, jobs=1, sandbox=sandbox) as engine:
        assert engine.one(Build(precompiled_header(CPP))).ok
        plain, debugging = (cpp(top + body) for top in ("// A\n", "#define _GLIBCXX_DEBUG\n"))
        assert opening_headers(plain) and not opening_headers(debugging)
        assert int(output_of(engine, plain)) < int(output_of(engine, debugging))


@pytest.mark.parametrize(
    ("source", "headers"),
    [
        ("// A\n#include <map>\n/* B */\n# include<set>\nint x;\n#include <list>", ("map", "set")),
        ("#include <map>\n#define NDEBUG\n#include <cassert>", ("map",)),
        ("#include <map>\n// not this \\\n#include <set>", ("map",)),
        ("#pragma GCC optimize(3)\n#include <map>", ()),
        ("#include <map>\n#include <bits/stdc++.h>", ()),
    ],
)
def test_only_the_includes_that_open_a_source_are_precompiled(source, headers):
    assert opening_headers(cpp(source)) == headers


def test_programs_known_ahead_share_the_headers_that_they_open_with(tmp_path):
    opening = "#include <cstdio>\n#include <climits>\n"
    programs = [cpp(f'{opening}int main() {{ printf("%d", CHAR_BIT + {n}); }}') for n in range(5)]
    header = precompiled_header(CPP, ("cstdio", "climits"))
    with Engine(tmp_path, jobs=2) as engine:
        engine.prepare(programs[:1], [*programs[1:], cpp("does not compile")])
        assert [int(output_of(engine, program)) for program in programs] == [8, 9, 10, 11, 12]
    with sqlite3.connect(tmp_path / "results.sqlite") as database:
        stored = {key for (key,) in database.execute("SELECT key FROM results")}
    assert Keys(False, None).of_program(header) in stored


@pytest.mark.slow
def test_sanitizers_still_see_a_fault_inside_a_precompiled_header(engine):
    source = "#include <vector>\nint main(int n, char **) { return std::vector<int>(n)[n]; }"
    program = sanitized(cpp(source))
    assert engine.one(Build(precompiled_header(program.language, opening_headers(program)))).ok

    assert "Assertion" in report_of(program, engine.one(Run(program)))


def test_lines_of_c_are_counted(engine):
    program = c("""\
        #include <stdio.h>
        int main(void) {
            int n, odd = 0;
            scanf("%d", &n);
            for (int i = 0; i < n; i++)
                if (i % 4 == 1)
                    odd++;
            if (n < 0)
                return 1;
            printf("%d", odd);
        }""")
    for n in (100, 8):
        counts = engine.one(CountHits(program, engine.store(b"%d" % n))).counts
        assert [counts.get(("main.c", line)) for line in (5, 6, 7, 9)] == [n + 1, n, n // 4, None]


def test_lines_of_python_are_counted_in_modules_and_threads(tmp_path, engine):
    main = '''\
        """A docstring."""
        from __future__ import annotations
        import sys, threading, helper
        def work():
            for i in range(int(input())):
                if i % 4 == 1:
                    helper.f()
            print(len([x for x in range(10)]))
        if __name__ == "__main__":
            threading.Thread(target=work).start()
            sys.exit()'''
    write_files(tmp_path, {"sol.py": main, "helper.py": "def f():\n    return 1"})
    result = engine.one(CountHits(load_program(tmp_path / "sol.py"), engine.store(b"100")))
    assert [result.counts["sol.py", line] for line in (5, 6, 7, 8)] == [101, 100, 25, 11]
    assert result.counts["helper.py", 2] == 25 and engine.read(result.run.stdout) == b"10\n"


def test_lines_of_java_are_not_counted(engine):
    with pytest.raises(UserError, match="cannot be counted"):
        engine.one(CountHits(java("class A {}"), engine.store(b"")))


@pytest.mark.parametrize("megabytes", [1, 2040])
def test_cpp_keeps_its_threads_exceptions_and_large_arrays_however_it_is_linked(engine, megabytes):
    program = cpp(f"""
        #include <cmath>
        #include <cstdio>
        #include <cstdlib>
        #include <cstring>
        #include <thread>
        char large[{megabytes} << 20];
        thread_local int own = 2;
        int main(int count, char** words) {{
            std::memcpy(large, words[1], std::strlen(words[1]));
            std::thread([] {{
                try {{ throw std::atof(large); }}
                catch (double x) {{ std::printf("%.3f\\n", std::pow(x, own) + std::sin(x)); }}
            }}).join();
        }}""")
    assert engine.read(engine.one(Run(program, args=("1.5",))).stdout) == b"3.247\n"
