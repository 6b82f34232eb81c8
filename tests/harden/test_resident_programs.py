from array import array
from dataclasses import replace

import pytest

from pctool.execution.engine.engine import Engine
from pctool.execution.instrument.resident import (
    EDGES,
    TIMED_OUT,
    batch_request,
    batch_runs,
    resident,
)
from pctool.execution.jobs import Run
from pctool.execution.languages.definitions import CPP, JAVA, PYTHON, C
from pctool.execution.languages.programs import program_from_source

# Each prints how often it has run and half its input; 1 crashes, 2 hangs, and 3 exits early.
SOURCES = {
    PYTHON: """
import sys
sys.runs = getattr(sys, "runs", 0) + 1
n = int(input())
assert n != 1
while n == 2: pass
print(sys.runs, end=" ")
if n == 3: sys.exit(0)
print(-1 if n == 123456789 else n // 2)
""",
    C: """
#include <stdio.h>
#include <stdlib.h>
int runs; volatile int n;
int main(void) {
    scanf("%d", (int *)&n);
    if (n == 1) abort();
    while (n == 2) {}
    printf("%d ", ++runs);
    if (n == 3) exit(0);
    printf("%d\\n", n == 123456789 ? -1 : n / 2);
}
""",
    JAVA: """
package contest;
public class Main {
    static int runs; static volatile int n;
    public static void main(String[] args) {
        n = new java.util.Scanner(System.in).nextInt();
        if (n == 1) throw new IllegalStateException();
        while (n == 2) {}
        System.out.print(++runs + " ");
        if (n == 3) System.exit(0);
        System.out.println(n / 2);
    }
}
""",
}
SOURCES[CPP] = SOURCES[C]


def runs_of(tmp_path, language, inputs, sandbox=False):
    host = resident(program_from_source(SOURCES[language], language), traces=True)
    with Engine(tmp_path, 1, sandbox=sandbox) as engine:
        request = engine.store(batch_request([b"%d\n" % n for n in inputs], 0.3, 60))
        return list(batch_runs(engine.read(engine.one(Run(host, request)).stdout)))


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("language", SOURCES, ids=lambda language: language.name)
def test_each_run_starts_afresh_and_a_crash_or_a_hang_costs_one(tmp_path, language, sandbox):
    first, crash, early, again, hang = runs_of(tmp_path, language, [10, 1, 3, 8, 2], sandbox)

    assert [run.output for run in (first, early, again)] == [b"1 5\n", b"1 ", b"1 4\n"]
    assert crash.status not in (0, TIMED_OUT)
    assert hang.status == TIMED_OUT


@pytest.mark.parametrize("language", [PYTHON, C, CPP], ids=lambda language: language.name)
def test_a_trace_has_edges_and_operands_and_is_the_same_for_the_same_input(tmp_path, language):
    usual, early, same = runs_of(tmp_path, language, [10, 3, 10])

    def edges(run):
        return {slot for slot in array("I", run.slots)[::2] if slot < EDGES}

    assert replace(same, input=0, cpu=0) == replace(usual, cpu=0)
    assert edges(usual) != edges(early)
    assert 123456789 in array("q", usual.operands)
