"""Whatever a program reads from elsewhere is part of what its results were made from."""

import shutil
from dataclasses import replace

import pytest

from pctool.base.errors import UserError
from pctool.execution.jobs import Run, Verdict
from pctool.execution.languages.definitions import stock, untrusted, with_overrides
from pctool.execution.languages.programs import load_program
from support.running import write_files

slow = pytest.mark.slow
needs_rust = pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")

PRINT_K = 'int printf(const char *, ...);\nint main(void) { printf("%d\\n", K); }\n'
GCC = "gcc -o {binary} {sources} "
RUST = {"rust": {"suffixes": ".rs", "compile": "rustc -o {binary} {source}", "run": "{binary}"}}
ADD_LIB = "import sys\nsys.path.append('LIB')\n"
MODULES = {"m.py": "from pkg import K", "pkg/__init__.py": "from .k import K", "pkg/k.py": "K = 11"}
HEADERS = {"k.h": '#include "deep/j.h"\n', "deep/j.h": "#define K 11\n"}


def way(name, source, library, *marks, languages=None, env=None):
    """A program that prints 11, which comes from the library."""
    return pytest.param(name, source, library, languages or {}, env or {}, marks=marks, id=name)


def in_c(name, top, options="", env=None, compile=None, library=HEADERS):
    languages = {"c": {"compile": compile or GCC + options}}
    return way(f"{name}.c", f"{top}\n{PRINT_K}", library, languages=languages, env=env)


WAYS = [
    in_c("option", '#include "k.h"', "-I 'LIB'"),
    in_c("system-option", "#include <k.h>", "'-isystemLIB'"),
    in_c("cpath", "#include <k.h>", env={"CPATH": "LIB"}),
    in_c("forced", "", "-include 'LIB/k.h'"),
    in_c("absolute", '#include "LIB/k.h"'),
    in_c("macro", "#define S(x) #x\n#define H(x) S(x.h)\n#include H(k)", "'-ILIB'"),
    in_c("shell", '#include "k.h"', compile=["sh", "-c", GCC + "-I'LIB'"]),
    in_c("response", "", "'@LIB/flags'", library={"flags": "-DK=11"}),
    in_c(
        "grader",
        "extern int K;",
        "'LIB/grader.c'",
        library={**HEADERS, "grader.c": '#include "k.h"\nenum { V = K };\n#undef K\nint K = V;'},
    ),
    way(
        "data.c",
        '#include <stdio.h>\nint main(void) { char s[9]; puts(fgets(s, 9, fopen("LIB/k", "r"))); }',
        {"k": "11"},
    ),
    way("path.py", ADD_LIB + "import m\nprint(m.K)", MODULES),
    way(
        "joined.py",
        "import os, sys\nsys.path += [os.path.join('LIB', 'pkg')]\nimport k\nprint(k.K)",
        MODULES,
    ),
    way("by-name.py", ADD_LIB + "import importlib\nprint(importlib.import_module('m').K)", MODULES),
    way("computed.py", ADD_LIB + "print(__import__('M'.lower()).K)", MODULES),
    way("sum.py", "import sys\nsys.path.append('LIB/p' + 'kg')\nimport k\nprint(k.K)", MODULES),
    way("exec.py", "top = 'LIB'\nexec(open(f'{top}/pkg/k.py').read())\nprint(K)", MODULES),
    way(
        "variable.py",
        "import m\nprint(m.K)",
        MODULES,
        languages={"python": {"run": ["env", "PYTHONPATH=LIB", "{python}", "{source}"]}},
    ),
    way(
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.println(A.k()); } }",
        {
            "A.java": "class A { static int k() { return B.K; } }",
            "B.java": "class B { static int K = 11; }",
        },
        slow,
        languages={"java": {"compile": "javac -cp 'LIB' -d . {sources}"}},
    ),
    way(
        "main.rs",
        '#[path = "LIB/mod.rs"] mod a;\nfn main() { println!("{}", a::b::K); }',
        {"mod.rs": "pub mod b;", "b.rs": "pub const K: i32 = 11;"},
        slow,
        needs_rust,
        languages=RUST,
    ),
]


def filled(value, lib):
    if isinstance(value, dict):
        return {key: filled(inner, lib) for key, inner in value.items()}
    if isinstance(value, list):
        return [filled(inner, lib) for inner in value]
    return value.replace("LIB", str(lib))


def printed(engine, program):
    result = engine.one(Run(program))
    assert result.ok, result.message
    return int(engine.read(result.stdout))


@pytest.mark.parametrize(("name", "source", "library", "languages", "env"), WAYS)
def test_an_edit_outside_changes_the_digest_and_the_result(
    engine, tmp_path, monkeypatch, name, source, library, languages, env
):
    lib = tmp_path / "my lib"
    write_files(lib, {**library, "unused.txt": "a"})
    write_files(tmp_path, {f"own/{name}": filled(source, lib)})
    for variable, value in filled(env, lib).items():
        monkeypatch.setenv(variable, value)

    def load():
        return load_program(tmp_path / "own" / name, with_overrides(filled(languages, lib)))

    before = load()
    assert printed(engine, before) == 11 and engine.remembers(Run(before))
    write_files(lib, {"unused.txt": "b"})
    assert load().digest == before.digest
    write_files(lib, {file: text.replace("11", "22") for file, text in library.items()})
    assert load().digest != before.digest
    assert printed(engine, load()) == 22


def test_a_digest_tells_neither_the_folder_nor_the_line_ends(tmp_path):
    write_files(tmp_path, {"a/k.h": b"#define K 1\n", "b/k.h": b"#define K 1\r\n"})
    write_files(tmp_path, {"main.c": '#include <stdio.h>\n#include "k.h"\n'})
    flags = ({"c": {"flags": f"-I{tmp_path / folder}"}} for folder in "ab")
    one, other = (load_program(tmp_path / "main.c", with_overrides(each)) for each in flags)
    assert [(file.name, file.kind) for file in one.outside] == [("k.h", "header")]
    assert one.digest == other.digest


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("unused.c", '#ifdef LOCAL\n#include "k.h"\n#include "LIB/k.h"\n#endif'),
        ("by-hand.c", 'void f() { freopen("LIB/k.h", "r", stdin); } // see "LIB/k.h"'),
        ("log.py", "LOG = 'LIB/k.h'\nopen(LOG, 'a').write('x')\nprint(open(LOG).read())"),
        ("signs.py", "print('/', '//', '/usr', '/dev/stdin', '/etc/hostname')"),
    ],
)
def test_a_file_that_plays_no_part_is_left_out(tmp_path, monkeypatch, name, source):
    write_files(tmp_path, {"lib/k.h": "", name: filled(source, tmp_path / "lib")})
    monkeypatch.setenv("CPATH", str(tmp_path / "lib"))
    assert load_program(tmp_path / name).outside == ()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import sys\nsys.path.append('BIL'[::-1])\nfrom k import K\nprint(K)"),
        ("a.c", f'#include <limits.h>\n#ifdef INT_MAX\n#include "LIB/k.h"\n#endif\n{PRINT_K}'),
    ],
)
def test_what_only_a_run_or_a_build_reveals_is_not_remembered(engine, tmp_path, name, source):
    lib = tmp_path / "lib"
    source = filled(source, lib).replace("BIL", str(lib)[::-1])
    write_files(tmp_path, {name: source, "lib/k.py": "K = 11", "lib/k.h": "#define K 11"})
    program = load_program(tmp_path / name)
    assert printed(engine, program) == 11 and not engine.remembers(Run(program))
    alone = engine.one(Run(replace(program, language=stock(program.language))))
    assert not alone.ok and f"needs {lib}/k." in alone.message


@pytest.mark.parametrize(
    "making",
    [
        "path = 'LIB/old'; open(path, 'w').write('11')",
        "fd, path = tempfile.mkstemp(dir='LIB'); os.write(fd, b'11')",
        "open('LIB/a', 'w').write('11'); os.replace('LIB/a', path := 'LIB/old')",
        "path = tempfile.mkdtemp(dir='LIB') + '/a'; os.system(f'echo 11 >{path}')",
    ],
)
def test_a_file_that_the_run_has_made_is_its_own(engine, tmp_path, making):
    making = making.replace("'LIB", f"{str(tmp_path)[::-1]!r}[::-1] + '")
    source = f"import os, tempfile\n{making}\nprint(open(path).read())"
    write_files(tmp_path, {"own/a.py": source, "old": "22"})
    program = load_program(tmp_path / "own/a.py")
    alone = replace(program, language=stock(program.language))
    assert printed(engine, alone) == 11 and engine.remembers(Run(alone))


def test_a_self_contained_build_has_no_search_path(engine, tmp_path, monkeypatch):
    write_files(tmp_path, {"a.c": f"#include <k.h>\n{PRINT_K}", "lib/k.h": "#define K 11"})
    monkeypatch.setenv("CPATH", str(tmp_path / "lib"))
    languages = with_overrides({"c": {"flags": f"-I{tmp_path}/lib"}})
    languages = {name: stock(language) for name, language in languages.items()}
    assert engine.one(Run(load_program(tmp_path / "a.c", languages))).status is Verdict.CE


def test_a_variable_that_a_build_script_uses_is_in_the_key(engine, tmp_path, monkeypatch):
    write_files(
        tmp_path, {"build": "#!/bin/sh\nprintf '#!/bin/sh\\necho %s' $SIZE >run; chmod +x run"}
    )
    for size in (1, 2):
        monkeypatch.setenv("SIZE", str(size))
        assert printed(engine, load_program(tmp_path)) == size


def test_a_module_may_be_found_from_the_programs_own_place(engine, tmp_path):
    source = """
        import sys, pathlib
        sys.path.append(str(pathlib.Path(__file__).parent.parent / "lib"))
        import m
        print(m.K)"""
    write_files(tmp_path, {"solutions/a.py": source})
    write_files(tmp_path / "lib", MODULES)
    assert printed(engine, load_program(tmp_path / "solutions/a.py")) == 11


def test_an_untrusted_program_gets_no_file_by_naming_it(tmp_path):
    secret, root = tmp_path / "secret.h", tmp_path / "problem"
    includes = f'#include "../secret.h"\n#include "{secret}"\n#include "link.h"\n#include "own.h"'
    write_files(tmp_path, {"secret.h": "", "problem/a.c": includes, "problem/own.h": ""})
    (root / "link.h").symlink_to(secret)
    (root / "b.c").symlink_to(secret)
    languages = untrusted(with_overrides({}), root)
    program = load_program(root / "a.c", languages, args=[str(secret)])
    assert set(program.files) == {"a.c", "own.h"} and not program.outside
    with pytest.raises(UserError, match="leads out"):
        load_program(root / "b.c", languages)


def test_an_edit_during_a_command_is_not_stored_under_the_old_key(engine, tmp_path):
    write_files(tmp_path, {"a.py": f"print(open('{tmp_path}/k').read())", "k": "1"})
    program = load_program(tmp_path / "a.py")
    write_files(tmp_path, {"k": "22"})
    assert printed(engine, program) == 22 and not engine.remembers(Run(program))
