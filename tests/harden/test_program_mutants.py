import textwrap

import pytest

from pctool.execution.engine.engine import Engine
from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.instrument.mutants.hosts import build_hosts
from pctool.execution.instrument.resident import SWITCH, batch_request, batch_runs
from pctool.execution.jobs import Run
from pctool.execution.languages.definitions import CPP, JAVA, PYTHON, C
from pctool.execution.languages.programs import program_from_source

EVERY_LINE = range(1, 1000)
SUM_BELOW = {
    PYTHON: """
        n = int(input())
        total, i = 0, 0
        while i < n:
            total += i
            i += 1
        print(total)
    """,
    CPP: """
        #include <cstdio>
        int main() {
            int n, cells[3] = {};
            scanf("%d", &n);
            long long total = 0;
            for (int i = 0; i < n; i++) total += i;
            printf("%d\\n", int(total + (cells + 2 - cells) - 2));
        }
    """,
    C: """
        #include <stdio.h>
        int main(void) {
            int n, total = 0;
            scanf("%d", &n);
            for (int i = 0; i < n; i++) total += i;
            printf("%d\\n", total);
            return 0;
        }
    """,
    JAVA: """
        public class Main {
            public static void main(String[] args) {
                int n = new java.util.Scanner(System.in).nextInt();
                int total;
                total = 0;
                for (int i = 0; i < n; i++) total += i;
                System.out.println(total);
            }
        }
    """,
}


@pytest.fixture
def engine(tmp_path):
    with Engine(tmp_path, 1) as engine:
        yield engine


def hosts_of(engine, language, lines=EVERY_LINE, apart=0):
    program = program_from_source(textwrap.dedent(SUM_BELOW[language]).lstrip(), language)
    return build_hosts(engine, [(program, lines)], apart)


def number_of(host, text):
    return next(mutant.number for mutant in host.mutants if text in mutant.after)


def forked(engine, host, numbers, inputs):
    request = engine.store(batch_request(inputs, 5, 60, numbers))
    report = engine.read(engine.one(Run(host.program, request)).stdout)
    return [(t.input, t.version, None if t.status else t.output) for t in batch_runs(report)]


@pytest.mark.parametrize("language", [PYTHON, CPP, C, JAVA], ids=lambda language: language.name)
def test_one_host_runs_every_mutant_on_every_input(engine, language):
    [host] = hosts_of(engine, language)
    off_by_one = number_of(host, "i <= n")

    trials = forked(engine, host, [0, off_by_one], [b"4\n", b"10\n"])

    assert trials == [
        (0, 0, b"6\n"),
        (0, off_by_one, b"10\n"),
        (1, 0, b"45\n"),
        (1, off_by_one, b"55\n"),
    ]


def test_an_endless_mutant_is_stopped_and_sits_out(engine):
    [host] = hosts_of(engine, PYTHON)
    endless = number_of(host, "i += 0")
    trials = forked(engine, host, [0, endless], [b"4\n", b"5\n"])
    assert trials == [(0, 0, b"6\n"), (0, endless, None), (1, 0, b"10\n")]


def test_only_the_given_lines_are_mutated(engine):
    [host] = hosts_of(engine, PYTHON, range(4, 5))
    assert {mutant.diff for mutant in host.mutants} == {
        "- total += i\n+ total = i",
        "- total += i\n+ pass",
    }


def test_a_narrower_type_is_built_apart_and_what_cannot_compile_is_left_out(engine):
    hosts = hosts_of(engine, CPP, apart=1)
    lines = [mutant.after for host in hosts for mutant in host.mutants]

    assert "int total = 0;" in lines
    assert any("cells - 2 - cells" in line for line in lines)
    assert not any("cells + 2 + cells" in line for line in lines)


@pytest.mark.slow
def test_a_java_mutant_is_picked_by_the_environment(engine):
    [host] = hosts_of(engine, JAVA)
    jobs = [
        Run(host.program, engine.store(b"4\n"), env={SWITCH: str(number)})
        for number in (0, number_of(host, "i <= n"))
    ]
    assert [engine.read(run.stdout) for run in engine.run(jobs)] == [b"6\n", b"10\n"]


def test_constants_are_read_as_programmers_write_them():
    source = b"// 77\nint B = 1 << 9, M = 1e9 + 7, K = 0xFF, L = 200'005; x >>= 6; y2 = 3.25;"
    assert constants_in(source) == {512, 10**9 + 7, 255, 200_005, 64, 6}
