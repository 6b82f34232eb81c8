"""Calling the derived generator as a plan entry would."""

from pathlib import Path

from pctool.base.parameters import Restriction
from pctool.inputs.generate import generate
from pctool.inputs.generate.draw.effort import Effort
from pctool.search.proposal import Proposal
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import read_document, validate
from support.contest_specs import SPECS


def spec_of(name_or_source):
    return parse_spec(SPECS.get(name_or_source, name_or_source) + "\n", Path("input.spec"))


def restriction(value):
    if isinstance(value, Restriction):
        return value
    return Restriction(*value) if isinstance(value, list) else Restriction(choices=(value,))


def made(spec, params, seed=0, effort=None):
    """A draw in any shape under these `params`, which must be valid."""
    restrictions = {name: restriction(value) for name, value in params.items()}
    choose = Proposal(seed, restrictions, draw_seed=seed).choose
    data = generate(spec, restrictions, choose, seed, effort)
    assert validate(spec, data) is None, (params, seed, data[:200])
    return data


def drawn(spec, params):
    """The values of one draw from a spec or its source, and the work that it took."""
    spec, effort = spec_of(spec) if isinstance(spec, str) else spec, Effort()
    return read_document(spec, made(spec, params, 0, effort)), effort.spent
