"""pctool with one of the fuzzer's feedbacks taken out, for `gauntlet.py --without`.

python benchmarks/without.py FEEDBACK ARGUMENT...
"""

import sys
from array import array
from dataclasses import replace
from unittest.mock import patch

from pctool.cli.main import run
from pctool.execution.instrument.resident import EDGES, batch_runs
from pctool.fuzz.campaign import Campaign
from pctool.fuzz.corpus import ANSWER, Corpus


def changed_runs(change):
    return patch("pctool.fuzz.runners.batch_runs", lambda data: map(change, batch_runs(data)))


def without_slots(is_dropped):
    def change(each):
        numbers = array("I", each.slots)
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        kept = array("I", (number for pair in pairs if not is_dropped(pair[0]) for number in pair))
        return replace(each, slots=kept.tobytes())

    return changed_runs(change)


def without_work():
    add = Corpus.add_scores

    def add_answers(corpus, scale, scored):
        add(corpus, scale, [each for each in scored if each[1][0] == ANSWER])

    return patch.object(Corpus, "add_scores", add_answers)


FEEDBACKS = {
    "edges": lambda: without_slots(lambda slot: slot < EDGES),
    "distances": lambda: without_slots(lambda slot: slot >= EDGES),
    "operands": lambda: changed_runs(lambda each: replace(each, operands=b"")),
    "work": without_work,
    "answers": lambda: patch("pctool.fuzz.loop.answer_scores", lambda *_: {}),
    "boundaries": lambda: patch.object(Campaign, "_bisect_weight", lambda _: 0),
    "mutants": lambda: patch.object(Campaign, "_build_weight", lambda _: 0),
}

if __name__ == "__main__":
    with FEEDBACKS[sys.argv[1]]():
        sys.exit(run(sys.argv[2:]))
