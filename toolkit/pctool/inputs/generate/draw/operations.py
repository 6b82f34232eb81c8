"""Ordering the operations on a container so that it grows as large as its knobs say."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pcgen.scales import scale
from pctool.inputs.constraints.state import growth
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.shapes import OPTIONS
from pctool.inputs.rows.state import new_container
from pctool.inputs.rows.steps import Choice, Leaf, containers_of
from pctool.inputs.rows.values import Values, branch_taken, evaluate

_FILLING = 0.4  # The largest peak, as a share of the operations: it leaves time to drain.


@lru_cache(maxsize=4096)
def branch_of(choice: Choice, kind: Any) -> int | None:
    """The branch that this value of its selector takes."""
    return branch_taken(choice, {choice.selector or "": kind})


@lru_cache(maxsize=256)
def _effects(choice: Choice, kinds: Sequence[Any]) -> tuple[str, dict[Any, int]] | None:
    """The first container that may both grow and shrink, and which way each kind moves it."""
    for state in containers_of(choice):
        spans = [growth(block.steps, state) for block in choice.blocks]
        signs: dict[int | None, int] = {
            index: max(-1, min(1, span.low + span.high)) for index, span in enumerate(spans)
        }
        effects = {kind: signs.get(branch_of(choice, kind), 0) for kind in kinds}
        if {1, -1} <= set(effects.values()):
            return state, effects
    return None


@lru_cache(maxsize=256)
def _needing_members(selector: Leaf, kinds: Sequence[Any], state: str) -> set[Any]:
    """The kinds of operation that an empty container does not allow."""
    tests = [check.expr for check in selector.checks if check.expr.names == {selector.name, state}]
    empty = new_container("stack", state, [])
    return {
        k for k in kinds if not all(evaluate(t, {selector.name: k, state: empty}) for t in tests)
    }


def steer(
    kinds: list[Any],
    options: Sequence[Any],
    selector: Leaf,
    choice: Choice,
    values: Values,
    settings: Settings,
) -> None:
    """Swap operations that add for ones that remove, and back. Others, such as queries, stay.

    A `steady` container fills up to its peak and stays about there; in `waves` it is emptied each
    time. Left `free`, an even mix would never hold more than the square root of its operations.
    """
    if len(kinds) < 2 or (found := _effects(choice, options)) is None:
        return
    state, effects = found
    adding, removing = ([kind for kind in effects if effects[kind] == sign] for sign in (1, -1))
    # A plan that sets the mix, and says nothing of the container, gets just that mix.
    named = {f"{state}/course", f"{state}/peak"} & settings.restrictions.keys()
    if not named and selector.label in settings.tuned:
        return
    knobs = settings.knobs(state)
    course = knobs.choice("course", *OPTIONS["course"].split())
    if course == "free":
        return
    size = len(values[state]) if state in values else 0
    changes = sum(effects.get(kind, 0) != 0 for kind in kinds)
    peak = scale(knobs.level("peak"), 1, size + max(2, int(_FILLING * changes)))
    direction, pick = 1, knobs.stream.pick
    needy = _needing_members(selector, options, state)
    for row, kind in enumerate(kinds):
        if (effect := effects.get(kind, 0)) or (size <= 0 and kind in needy):
            if size >= peak:
                direction = -1 if course == "waves" else 0
            elif size <= 0:
                direction = 1
            wanted = -1 if size >= peak else direction or effect
            if wanted != effect:
                kinds[row] = pick(adding if wanted > 0 else removing)
            size += wanted
