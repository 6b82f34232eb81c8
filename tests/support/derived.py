"""Calling the derived generator as a plan entry would."""

from pathlib import Path

from pctool.base.parameters import Restriction
from pctool.inputs.generate import generate
from pctool.search.proposal import Proposal
from pctool.spec.syntax.parser import parse_spec
from pctool.spec.validate.validator import validate
from support.contest_specs import SPECS


def spec_of(name_or_source):
    return parse_spec(SPECS.get(name_or_source, name_or_source) + "\n", Path("input.spec"))


def restriction(value):
    if isinstance(value, Restriction):
        return value
    return Restriction(*value) if isinstance(value, list) else Restriction(choices=(value,))


def made(spec, params, seed=0):
    """A draw in any shape under these `params`, which must be valid."""
    restrictions = {name: restriction(value) for name, value in params.items()}
    data = generate(spec, restrictions, Proposal(seed, restrictions, draw_seed=seed).choose, seed)
    assert validate(spec, data) is None, (params, seed, data[:200])
    return data
