"""Which tactic runs when."""

from pctool.search.proposal import Proposal
from pctool.search.record import Record, Tactic


def strategy(record: Record) -> Tactic:
    yield [Proposal(record.seed, record.restrictions)]
    while True:
        yield [record.at({}) for _ in range(record.width)]
        if record.leader:
            best = record.best
            yield [
                record.moved(
                    best,
                    {n: at + record.rng.gauss(0, 0.1) for n, at in best.positions.items()},
                    record.new_seed(),
                )
                for _ in range(record.width)
            ]
