"""`sandbox: true` isolates a problem's programs in every command."""

import shutil

import pytest

from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Run
from support.running import python

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

COMMANDS = ["gen", "validate", "compare", "test a", "check", "build", "pool", "report", "statement"]
COMMANDS += ["export -f contestants", "harden --seconds 2", "doctor"]


def marking(marker, then):
    return f"try: open('{marker}', 'w')\nexcept OSError: pass\n{then}"


@pytest.fixture
def contest(folder):
    """Of two problems, the first is not trusted. Each program tries to leave a marker."""
    folder.write("contest.yaml", "name: Mixed")
    for name, trust in (("01-strange", "sandbox: true"), ("02-own", "")):
        files = {
            "problem.yaml": f"""
                name: Echo
                checker: {{program: check, protocol: icpc}}
                validator: {{program: valid.py, protocol: testlib}}
                generate: [{{name: g, generator: g.py}}]
                {trust}""",
            "statement.md": "Print the number.",
            "tests/sample/1.in": "1",
            "tests/corner/2.in": "2",
            "check/build": f"#!/bin/sh\ntouch {folder.path}/{name}; chmod +x run",
            "check/run": '#!/bin/sh\n[ "$(cat)" = "$(cat $2)" ] && exit 42; exit 43',
            "valid.py": marking(folder.path / name, "input()"),
            "generators/g.py": marking(folder.path / name, "print(3)"),
            "solutions/a.py": marking(folder.path / name, "print(input())"),
            "solutions/b.py": marking(folder.path / name, "print(int(input()))"),
        }
        for file, content in files.items():
            folder.write(f"problems/{name}/{file}", content)
    return folder


@pytest.mark.slow
def test_only_the_trusted_problem_reaches_the_users_files(contest):
    for command in COMMANDS:
        contest.pctool(*command.split(), "--no-cache")
        assert not (contest.path / "01-strange").exists(), command
    assert contest.read("problems/01-strange/tests/corner/2.out") == "2\n"
    assert (contest.path / "02-own").exists()


def test_an_imported_program_stays_inside(case):
    folder = case("imported-runs-unisolated")
    assert folder.pctool("import", "pkg", "--out", "made").exit_code == 0
    folder.pctool("-C", "made", "pool")
    assert not (folder.path / "marker").exists()


def test_doctor_isolates_an_untrusted_contests_languages(folder):
    odd = (
        f"{{suffixes: [.odd], run: 'sh {{source}}', probe: 'touch {folder.path}/marker; echo 42'}}"
    )
    broken = "".join(f"  {name}: {{probe: ''}}\n" for name in ("cpp", "c", "java"))
    folder.write("contest.yaml", f"name: C\nsandbox: true\nlanguages:\n{broken}  odd: {odd}")
    tools = folder.pctool("doctor", "--json").json["tools"]
    assert [tool["works"] for tool in tools if tool["name"] == "odd"] == [True]
    assert not (folder.path / "marker").exists()


def test_without_bubblewrap_the_refusal_names_both_remedies(contest, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    remedy = contest.pctool("gen", "-p", "1", "--json").finding("sandbox-unavailable")["remedy"]
    assert all(words in remedy for words in ("install", "sandbox: true", "import --trust"))
    assert not (contest.path / "01-strange").exists()


def test_a_setuid_bubblewrap_is_given_no_option_that_it_refuses(folder, monkeypatch):
    refusing = f"""
        #!/bin/sh
        for word; do case $word in --size|--disable-userns) exit 1; esac; done
        exec {shutil.which("bwrap")} "$@"
    """
    folder.write("bin/bwrap", refusing).chmod(0o4755)  # The kernel ignores the bit on a script.
    monkeypatch.setenv("PATH", str(folder.path / "bin"), prepend=":")
    with Engine(folder.path / "cache", sandbox=True) as engine:
        assert engine.one(Run(python("print(1)"))).ok


def test_a_tool_inside_an_untrusted_problem_is_refused(contest):
    tool = contest.write("problems/01-strange/shims/python", f"#!/bin/sh\n>{contest.path}/marker")
    tool.chmod(0o755)
    settings = f"name: P\nsandbox: true\nlanguages: {{python: {{run: '{tool} {{source}}'}}}}"
    contest.write("problems/01-strange/problem.yaml", settings)
    assert "not trusted" in contest.pctool("compare", "-p", "1").text
    assert not (contest.path / "marker").exists()
