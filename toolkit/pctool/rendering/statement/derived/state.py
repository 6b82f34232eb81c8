"""A spec's sets, stacks, counters and the like, and the changes to them, in words."""

from typing import assert_never

from pctool.rendering.statement.derived.formulas import NoFormula, Scope, symbol
from pctool.rendering.statement.derived.prose import escaped, formula
from pctool.spec.syntax.expressions import Arithmetic, Call, Constant, Name, StateKind
from pctool.spec.syntax.tree import Action, Cases, State

_NOUNS = {"union_find": "graph", "counter": "value"}


def state_name(name: str, kind: StateKind) -> str:
    return f"the {_NOUNS.get(kind, kind)} ${symbol(name)}$"


def describe_state(scope: Scope, state: State) -> str:
    """How it starts, without a full stop."""
    about = f" ({escaped(state.about.rstrip('.'))})" if state.about else ""
    text = f"T{state_name(state.name, state.kind)[1:]}{about} starts {_start(scope, state)}"
    if not scope.loops:
        return text
    if isinstance(scope.loops[-1], Cases):
        return f"{text}, anew in each test case"
    return f"{text}, anew for each ${scope.axes(scope.loops)[-1].letter}$"


def _start(scope: Scope, state: State) -> str:
    order = {"stack": ", the last on top", "queue": ", the first at the front"}.get(state.kind, "")
    match state.kind, state.args:
        case "counter", [value]:
            return f"as {formula(scope, value)}"
        case "union_find", [n, first]:
            vertices = f"{formula(scope, n)} vertices, numbered from {formula(scope, first)}"
            return f"with {vertices}, and no edges"
        case _, [] | [Constant([])]:
            return "empty"
        case _, [Call("range", [first, stop, Constant(1)])]:
            try:
                last = scope.shifted(stop, -1)
                return rf"with ${scope.term(first).tex}, \ldots, {last}${order}"
            except NoFormula:
                pass
    return f"with the elements of {formula(scope, state.args[0])}{order}"


def describe_action(scope: Scope, action: Action) -> str:
    """A clause, such as "x is added to the set s"."""
    name = state_name(action.state, action.kind)
    args = [formula(scope, arg) for arg in action.args]
    match action.op:
        case "add":
            verb = {"stack": "is put on top of", "queue": "joins the back of"}
            return f"{args[0]} {verb.get(action.kind, 'is added to')} {name}"
        case "remove" | "discard":
            copy = "one copy of " * (action.kind == "multiset")
            unless = " (if it is there)" * (action.op == "discard")
            return f"{copy}{args[0]} is removed from {name}{unless}"
        case "clear":
            return f"{name} is emptied"
        case "pop":
            return f"the {'front' if action.kind == 'queue' else 'top'} of {name} is removed"
        case "union":
            return f"an edge between {args[0]} and {args[1]} is added to {name}"
        case "assign":
            return _assignment(scope, action)
    assert_never(action.op)


def _assignment(scope: Scope, action: Action) -> str:
    name, [value] = f"${symbol(action.state)}$", action.args
    match value:
        case Arithmetic("+" | "-" as op, Name(action.state), step) if value.type.is_number:
            verb = "added to" if op == "+" else "subtracted from"
            return f"{formula(scope, step)} is {verb} {name}"
    return f"{name} becomes {formula(scope, value)}"
