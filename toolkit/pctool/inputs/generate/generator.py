"""One valid input from a spec, a plan's restrictions and the search's choices."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Chooser, Restriction
from pctool.inputs.constraints.model import ALLOWANCE, Model, model_of, too_large
from pctool.inputs.constraints.sizes import MOST_FORCED_BYTES
from pctool.inputs.generate.draw.effort import Effort
from pctool.inputs.generate.draw.rounds import Draw, RandomRounds, TooLarge
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.ends import held_to_ends
from pctool.inputs.generate.exhaustive import exhaustive
from pctool.inputs.generate.parameters import check_restrictions
from pctool.inputs.rows.interpreter import Stuck, interpret
from pctool.inputs.rows.steps import Origin
from pctool.spec.syntax.tree import Cases, Spec
from pctool.spec.validate.validator import validate
from pctool.spec.validate.writer import write_document

# A file is redrawn at least and at most this often, and in between until the effort is spent.
_FEWEST_TRIES = 6
_MOST_TRIES = 300
_LEAST_EFFORT = 200_000
_EFFORT_PER_VALUE = 100
_MOST_EFFORT = 1_500_000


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
    spec: Spec,
    restrictions: Mapping[str, Restriction],
    choose: Chooser,
    seed: int,
    effort: Effort | None = None,
) -> bytes:
    """A valid input, the same for the same answers and seed; else a UserError that says why.

    `effort` is left with the work that it took.
    """
    check_restrictions(spec, restrictions)
    settings, model = Settings(seed, restrictions, choose), model_of(spec, restrictions)
    draw = Draw(settings, effort or Effort())
    try:
        if settings.option("cases/exhaustive", "int", 0, 1):
            with suppress(Stuck):
                if data := exhaustive(spec, model.block, _given(model, settings), draw):
                    return data
        # The analysis may allow an end that no input reaches; then each round's own end must do.
        if ends := held_to_ends(spec, model, settings):
            try:
                return _written(spec, model_of(spec, {**restrictions, **ends}), draw, 2)
            except UserError as error:
                if error.code == "too-large":
                    raise
        return _written(spec, model, draw, _MOST_TRIES)
    except TooLarge as error:
        raise too_large(spec, error.origin, error.size, MOST_FORCED_BYTES) from None


def _given(model: Model, settings: Settings) -> dict[str, int]:
    return {ALLOWANCE: int(settings.option("input/size", "int", 1, 10**18) or model.allowance)}


def _written(spec: Spec, model: Model, draw: Draw, tries: int) -> bytes:
    settings = draw.settings
    size = int(settings.option("input/size", "int", 1, 10**18) or _MOST_EFFORT)
    patience = min(_MOST_EFFORT, _LEAST_EFFORT + _EFFORT_PER_VALUE * size)
    draw.caps, draw.blamed = {}, set()
    causes: list[Origin] = []
    for draw.file_attempt in range(tries):
        if draw.file_attempt >= _FEWEST_TRIES and draw.effort.spent > patience:
            break
        draw.effort.start_file()
        try:
            with settings.redrawing(draw.file_attempt) if draw.file_attempt else nullcontext():
                return _attempt(spec, model, draw)
        except Stuck as stuck:
            causes.append(stuck.origin)
    cause = max(causes, key=causes.count)
    remedy = "write a generator of your own for it, and name it in the plan with `generator:`"
    if any("/" not in name for name in settings.restrictions):
        remedy = f"loosen what `params` asks for, or {remedy}"
    message = f"the derived generator found no input that meets {cause.text}"
    raise UserError(Location(spec.path, cause.line), message, remedy, "cannot-generate")


def _attempt(spec: Spec, model: Model, draw: Draw) -> bytes:
    rounds = RandomRounds(model.file, 1, _given(model, draw.settings), draw)
    values = interpret(rounds, draw.effort.meter, draw.effort.journal, draw.settings.balance)
    data = write_document(spec, values)
    has_terminator = spec.cases and isinstance(spec.cases.loop, Cases) and spec.cases.loop.until
    # No round tests a column that is edited whole, or an array that might spell the last line.
    if (model.edits_columns or has_terminator) and (violation := validate(spec, data)):
        raise Stuck(Origin(f"the spec ({violation})"))
    return data
