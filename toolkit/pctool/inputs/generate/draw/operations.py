"""Ordering the operations on a container so that it grows as large as its knobs say."""

from typing import Any

from pcgen.scales import scale
from pctool.inputs.constraints.state import growth
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.shapes import OPTIONS
from pctool.inputs.rows.steps import Choice, containers_of
from pctool.inputs.rows.values import Values

_FILLING = 0.4  # The largest peak, as a share of the operations: it leaves time to drain.


def steer(
    kinds: list[Any],
    label: str,
    choice: Choice,
    taken: dict[Any, int | None],
    values: Values,
    settings: Settings,
) -> None:
    """Swap operations that add for ones that remove, and back. Others, such as queries, stay.

    A `steady` container fills up to its peak and stays about there; in `waves` it is emptied each
    time. Left `free`, an even mix would never hold more than the square root of its operations.
    """
    for state in containers_of(choice):
        spans = [growth(block.steps, state) for block in choice.blocks]
        effects = {
            kind: 0 if index is None else max(-1, min(1, spans[index].low + spans[index].high))
            for kind, index in taken.items()
        }
        adding, removing = ([k for k in effects if effects[k] == sign] for sign in (1, -1))
        if adding and removing:
            break
    else:
        return
    # A plan that sets the mix, and says nothing of the container, gets just that mix.
    named = {f"{state}/course", f"{state}/peak"} & settings.restrictions.keys()
    if not named and any(name.startswith(f"{label}/") for name in settings.restrictions):
        return
    knobs = settings.knobs(state)
    course = knobs.choice("course", *OPTIONS["course"].split())
    if course == "free":
        return
    size = len(values[state]) if state in values else 0
    changes = sum(effects.get(kind, 0) != 0 for kind in kinds)
    peak = scale(knobs.level("peak"), 1, size + max(2, int(_FILLING * changes)))
    direction, pick = 1, knobs.stream.pick
    for row, kind in enumerate(kinds):
        if effect := effects.get(kind, 0):
            if size >= peak:
                direction = -1 if course == "waves" else 0
            elif size <= 0:
                direction = 1
            wanted = -1 if size >= peak else direction or effect
            if wanted != effect:
                kinds[row] = pick(adding if wanted > 0 else removing)
            size += wanted
