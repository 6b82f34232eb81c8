"""Reading a set, multiset, stack, queue or union-find in an expression.

Such a name stands for the list of its members. Wherever the state can answer without that list, as
for `len` and `in`, the expression becomes a `Query` that asks it directly.
"""

from pctool.spec.analysis.result_types import Mistyped
from pctool.spec.syntax.expressions import (
    Call,
    Contains,
    Expr,
    Index,
    Not,
    Query,
    QueryOp,
    StateKind,
    compare,
    literal,
    number,
)
from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import ActionOp
from pctool.spec.syntax.types import BOOL, Span, Type, element_of, is_hashable, joined

_UNORDERED: dict[str, ActionOp] = {op: op for op in ("add", "remove", "discard", "clear")}
_ORDERED: dict[str, ActionOp] = {"push": "add", "append": "add", "pop": "pop", "clear": "clear"}
# For each kind, what its methods are called and what they do.
ACTIONS: dict[StateKind, dict[str, ActionOp]] = {
    "set": _UNORDERED,
    "multiset": _UNORDERED,
    "stack": _ORDERED,
    "queue": _ORDERED | {"popleft": "pop"},
    "union_find": {"union": "union"},
}
_QUERIES: dict[StateKind, dict[str, QueryOp]] = {
    "set": {"count": "count"},
    "multiset": {"count": "count"},
    "stack": {"top": "top", "count": "count"},
    "queue": {"front": "top", "top": "top", "count": "count"},
    "union_find": {"find": "find", "same": "same", "size": "size"},
}
_PARAMETERS = {"clear": "", "pop": "", "top": "", "union": "u, v", "same": "u, v"}
MISPLACED = {
    **{str(kind): f"declare state on its own: held = {kind}(...)" for kind in ACTIONS},
    "member": "member() is a field's type; in an expression, write x in held",
    "deque": "declare a stack() or a queue()",
}


def members(expr: Expr | None) -> Query | None:
    """The expression, if it is the bare name of some state."""
    return expr if isinstance(expr, Query) and expr.op == "items" else None


def usage(state: Query) -> str:
    methods: dict[str, str] = {**ACTIONS[state.kind], **_QUERIES[state.kind]}
    listed = ", ".join(f".{name}({_PARAMETERS.get(op, 'x')})" for name, op in methods.items())
    return f"a {state.kind} has {listed} and len()"


def check_arguments(state: Query, op: ActionOp | QueryOp, args: tuple[Expr, ...]) -> None:
    wanted = len(_PARAMETERS.get(op, "x").split())
    if len(args) != wanted:
        remedy = "write a pair as one tuple: (u, v)" if len(args) > wanted == 1 else usage(state)
        raise Mistyped(f"this method takes {wanted} argument{'s' * (wanted != 1)}", remedy)
    for arg in args:
        if not is_hashable(arg.type):
            remedy = "use numbers, strings or tuples; after its loop a field is a list"
            raise Mistyped(f"'{state.state}' can't hold a {arg.type}", remedy)
        for held in state.type.items:
            both = joined(held, arg.type)
            if both is None or (state.kind == "union_find" and both.kind == "float"):
                message = f"'{state.state}' holds {held}, but `{excerpt(arg.text)}` is {arg.type}"
                raise Mistyped(message, "keep one type of value in it")


def method(state: Query, name: str, args: tuple[Expr, ...], may_pop: bool) -> Expr:
    action = ACTIONS[state.kind].get(name)
    op = "top" if action == "pop" and may_pop else _QUERIES[state.kind].get(name)
    if op is None and action:
        remedy = (
            f"make it a statement of its own{', or name its value: x = ...' * (action == 'pop')}"
        )
        raise Mistyped(f".{name}() changes '{state.state}', so it can't be used here", remedy)
    if op is None:
        raise Mistyped(f"'{state.state}' has no method '{excerpt(name)}'", usage(state))
    check_arguments(state, op, args)
    return _query(state, op, *args)


def length(state: Query) -> Expr:
    return _query(state, "len")


def truth(expr: Expr) -> Expr:
    """As a condition, state means that it is not empty."""
    state = members(expr)
    return compare(length(state), ">", literal(0)) if state else expr


def as_query(expr: Expr) -> Expr:
    """The same value, without listing the members of any state if that can be helped."""
    match expr:
        case Contains(item, Query(op="items") as state, negated):
            has = _query(state, "has", item, text=f"{item.text} in {state.state}")
            return Not(has, type=BOOL) if negated else has
        case Call("min" | "max" as function, (Query(op="items") as state,)):
            return _query(state, "min" if function == "min" else "max")
        case Call("count", (Query(op="items") as state, item)) if item.type.kind != "str":
            if all(joined(held, item.type) for held in state.type.items):
                return _query(state, "count", item)
        case Index(Query(op="items") as state, index):
            if (state.kind, number(index)) in (("stack", -1), ("queue", 0)):
                return _query(state, "top")
    return expr


def _query(state: Query, op: QueryOp, *args: Expr, text: str = "") -> Query:
    size = state.span
    kinds = {
        "len": Type("int", size),
        "count": Type("int", Span(0, 1 if state.kind == "set" else size.high)),
        "size": Type("int", Span(1, max(size.high, 1))),
        "has": BOOL,
        "same": BOOL,
    }
    kind = kinds.get(op) or element_of(state.type) or BOOL
    return Query(state.state, state.kind, op, args, type=kind, text=text or f"{op}({state.state})")
