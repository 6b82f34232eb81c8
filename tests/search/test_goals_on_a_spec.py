from itertools import combinations

import pytest

from pctool.base.parameters import Setting
from pctool.inputs.generate import generate
from pctool.search.goals import Goal
from pctool.search.loop import Search, run_search
from pctool.search.trials import Budget, Outcome
from support.derived import restriction, spec_of


def period(text):
    return next(p for p in range(1, len(text) + 1) if text.startswith(text[p:]))


def inversions(line):
    return sum(a > b for a, b in combinations(map(int, line.split()), 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("source", "params", "measure", "target"),
    [
        ('s: word(1, 200, "a-z")', {"len(s)": 200}, period, 23),
        (
            "n: int(1, 80)\np: array(n, int(1, n))\nassert permutation(p)",
            {"n": 80},
            inversions,
            321,
        ),
    ],
    ids=["period", "inversions"],
)
def test_a_knob_behind_a_choice_is_found_and_hits(source, params, measure, target, seed):
    spec, restrictions = spec_of(source), {k: restriction(v) for k, v in params.items()}

    def run(proposal):
        settings = []

        def choose(parameter):
            settings.append(Setting(parameter, proposal.choose(parameter)))
            return settings[-1].value

        last_line = generate(spec, restrictions, choose, proposal.seed).decode().splitlines()[-1]
        return Outcome(tuple(settings), {"metric": measure(last_line)})

    search = Search([Goal("metric", target)], restrictions, seed)
    assert run_search(lambda batch: list(map(run, batch)), search, Budget(50)).stop == "hit"
