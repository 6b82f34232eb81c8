"""Searching over a Python function that asks for its parameters as a generator would."""

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Setting
from pctool.search.loop import Search, run_search
from pctool.search.trials import Budget, Outcome


class Asker:
    def __init__(self, proposal):
        self.proposal, self.seed, self.settings = proposal, proposal.seed, []

    def ask(self, parameter):
        self.settings.append(Setting(parameter, self.proposal.choose(parameter)))
        return self.settings[-1].value

    def integer(self, name, low, high):
        return self.ask(Parameter(name, "int", low, high))

    def real(self, name, low=0.0, high=1.0):
        return self.ask(Parameter(name, "float", low, high))

    def choice(self, name, *choices):
        return self.ask(Parameter(name, "choice", choices=choices))


def outcome_of(function, proposal):
    """The function gives metrics, or a string for a failure."""
    asker = Asker(proposal)
    try:
        result = function(asker)
    except UserError as error:
        result = error.message
    if isinstance(result, str):
        return Outcome(tuple(asker.settings), failure=result)
    return Outcome(tuple(asker.settings), result)


def search_over(function, *goals, trials=50, seconds=None, seed=1, restrictions=None, **options):
    return run_search(
        lambda batch: [outcome_of(function, proposal) for proposal in batch],
        Search(goals, restrictions or {}, seed, **options),
        Budget(trials, seconds),
    )
