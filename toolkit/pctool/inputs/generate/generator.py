"""One valid input from a spec, a plan's restrictions and the search's choices."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Chooser, Parameter, Restriction
from pctool.inputs.generate.blueprint import ALLOWANCE, Blueprint, blueprint
from pctool.inputs.generate.catalogue import check_restrictions
from pctool.inputs.generate.drawing import attempt_block
from pctool.inputs.generate.exhaustive import exhaustive
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.steps import Number, Origin, walk_steps
from pctool.inputs.generate.table import Stuck, Table
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document
from pctool.spec.validate.writer import write_document

# A file is redrawn at least and at most this often, and in between until the effort is spent.
_FEWEST_TRIES = 6
_MOST_TRIES = 300


@contextmanager
def _without_collection() -> Iterator[None]:
    """Columns hold no cycles, and the collector would scan them again each time that they grow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def generate(
    spec: Spec, restrictions: Mapping[str, Restriction], choose: Chooser, seed: int
) -> bytes:
    """A valid input, the same for the same answers and seed; else a UserError that says why."""
    check_restrictions(spec, restrictions)
    settings = Settings(seed, restrictions, choose)
    plan = blueprint(spec, restrictions)
    if settings.option("cases/exhaustive", "int", 0, 1):
        with suppress(Stuck):
            if data := exhaustive(spec, plan.block, _top(plan, settings), settings):
                return data
    if "input/peak" in restrictions:
        # The size's own upper bound may be out of reach; then its `at` knob has the last word.
        with suppress(UserError):
            return _write(
                spec, blueprint(spec, _peak(plan, settings) | dict(restrictions)), settings, 2
            )
    return _write(spec, plan, settings, _MOST_TRIES)


def _peak(plan: Blueprint, settings: Settings) -> dict[str, Restriction]:
    tops: dict[str, int] = {}
    for step, _ in walk_steps(plan.block):
        if isinstance(step, Number) and step.is_size:
            tops[step.label] = max(tops.get(step.label, 0), step.unknown.span.high)
    label = str(settings.asked(Parameter("input/peak", "choice", choices=tuple(tops))))
    return {label: Restriction(choices=(tops[label],))}


def _write(spec: Spec, plan: Blueprint, settings: Settings, tries: int) -> bytes:
    causes: list[Origin] = []
    for attempt in range(tries):
        if attempt >= _FEWEST_TRIES and settings.is_weary:
            break
        try:
            if not attempt:
                return write_document(spec, _document(plan, settings))
            with settings.redrawing(attempt):
                return write_document(spec, _document(plan, settings))
        except Stuck as stuck:
            causes.append(stuck.origin)
    cause = max(causes, key=causes.count)
    remedy = "write a generator of your own for it, and name it in the plan with `generator:`"
    if any("/" not in name for name in settings.restrictions):
        remedy = f"loosen what `params` asks for, or {remedy}"
    message = f"the derived generator found no input that meets {cause.text}"
    raise UserError(Location(spec.path, cause.line), message, remedy, "cannot-generate")


def _top(plan: Blueprint, settings: Settings) -> Table:
    allowance = settings.option("input/size", "int", 1, 10**18) or plan.allowance
    return Table(plan.evaluate, {ALLOWANCE: allowance}, 1, is_top=True)


def _document(plan: Blueprint, settings: Settings) -> Document:
    table = _top(plan, settings)
    failed = attempt_block(plan.block, table, settings)
    if failed:
        raise Stuck(failed[0])
    return table.row(0)
