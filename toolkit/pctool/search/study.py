"""The search as a hyperopt study: `fmin` runs the trials that an `algo` of ours suggests.

A program reveals its parameters as it runs, and hyperopt wants a space that does not change. So
`fmin` starts again, with the trials so far, whenever a new parameter appears.
"""

import logging
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from hyperopt import (
    JOB_STATE_DONE,
    STATUS_FAIL,
    STATUS_NEW,
    STATUS_OK,
    Ctrl,
    Domain,
    Trials,
    fmin,
    hp,
    tpe,
)

from pctool.search.proposal import Proposal
from pctool.search.record import Places, Record, Sample, Tactic, next_batch
from pctool.search.strategy import strategy

Document = dict[str, Any]  # hyperopt's record of one trial
# TPE looks only at the order of losses, and a miss must rank behind every hit.
MISS_PENALTY = 1e4
# Each trial costs hyperopt a pass over all that it holds, so it holds twice this many at most.
MEMORY = 100

# `fmin` logs an error before it raises it, and our caller reports it in its own words.
logging.getLogger("hyperopt").addHandler(logging.NullHandler())


class Study:
    """`run` gives a batch's samples, and `goes_on` says whether to begin another batch."""

    def __init__(
        self,
        record: Record,
        run: Callable[[list[Proposal]], list[Sample]],
        goes_on: Callable[[], bool],
    ) -> None:
        self._record, self._run, self._goes_on = record, run, goes_on
        self._strategy = strategy(record, self._parzen)
        self._tpe: Callable[[int], list[Document]]  # for the batch that is being chosen
        self._names: list[str] = []
        self._batch: list[Proposal] = []
        self._samples: list[Sample] = []
        self._unreported: deque[Sample] = deque()

    def run(self) -> None:
        while self._goes_on():
            self._names = list(self._record.axes)
            self._unreported.clear()
            trials = self._trials_so_far()
            fmin(
                self._objective,
                # A space may not be empty, though a program may have only its seed.
                {name: hp.uniform(name, 0, 1) for name in self._names or ["nothing"]},
                self._suggest,
                max_evals=len(trials) + MEMORY,
                trials=trials,
                rstate=np.random.default_rng(self._record.rng.getrandbits(64)),
                pass_expr_memo_ctrl=True,  # a trial lacks the parameters of the other branches
                verbose=False,
            )

    def _suggest(self, ids: list[int], domain: Domain, trials: Trials, seed: int) -> list[Document]:
        """Our `algo`. When one batch is used up it chooses the next, or nothing to end `fmin`."""
        if not self._unreported:
            if not self._goes_on() or self._names != list(self._record.axes):
                return []
            self._tpe = lambda k: tpe.suggest(ids, domain, trials, seed + k, n_startup_jobs=0)
            self._batch = next_batch(self._strategy, self._samples)
        return [self._document(trials, ids[0], {}, domain.cmd)]

    def _parzen(self) -> Tactic:
        """The tactic that leaves the choice to `tpe.suggest`."""
        points = [self._tpe(k)[0]["misc"]["vals"] for k in range(self._record.width)]
        yield [self._record.at({name: float(at) for name, (at,) in p.items()}) for p in points]

    def _objective(self, ctrl: Ctrl, **_: object) -> Document:
        """`fmin` wants one result at a time. The whole batch runs when it asks for the first."""
        if not self._unreported:
            self._samples = self._run(self._batch)
            self._unreported.extend(self._samples)
        sample, document = self._unreported.popleft(), ctrl.current_trial
        # Only the run tells which parameters the trial has, and what their bounds allowed.
        document["misc"].update(self._values(document["tid"], sample.places))
        return _result(sample)

    def _trials_so_far(self) -> Trials:
        trials, samples = Trials(), dict.fromkeys([self._record.best, *self._record.own[-MEMORY:]])
        trials.insert_trial_docs(
            [
                self._document(trials, tid, sample.places, None)
                | {"state": JOB_STATE_DONE, "result": _result(sample)}
                for tid, sample in zip(trials.new_trial_ids(len(samples)), samples, strict=True)
            ]
        )
        trials.refresh()
        return trials

    def _document(self, trials: Trials, tid: int, places: Places, command: object) -> Document:
        misc = {"tid": tid, "cmd": command, **self._values(tid, places)}
        return dict(trials.new_trial_docs([tid], [None], [{"status": STATUS_NEW}], [misc])[0])

    def _values(self, tid: int, places: Places) -> Document:
        return {
            "idxs": {name: [tid] if name in places else [] for name in self._names},
            "vals": {name: [places[name]] if name in places else [] for name in self._names},
        }


def _result(sample: Sample) -> Document:
    if sample.failed:
        return {"status": STATUS_FAIL}
    return {"status": STATUS_OK, "loss": sample.loss + MISS_PENALTY * sample.rank[0]}
