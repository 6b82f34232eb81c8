"""Whether a Python checker may give a share, by its source. When in doubt, it may."""

import ast
from collections.abc import Iterator, Mapping

_Value = tuple[ast.expr, ast.FunctionDef]  # with the function that it stands in
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_GIVE_NO_NUMBER = ("all", "any", "bool", "str", "repr", "next_pass", "isclose", "format", "join")


def may_return_number(source: str) -> bool:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return True
    plain = (n for n in module.body if isinstance(n, ast.FunctionDef) and not n.decorator_list)
    functions = {function.name: function for function in plain}
    if "check" not in functions:
        return True
    waiting, seen = _returned(functions["check"]), set[ast.expr]()
    while waiting:
        value, function = waiting.pop()
        if value not in seen:
            seen.add(value)
            sources = _sources(value, function, functions)
            if sources is None:
                return True
            waiting += sources
    return False


def _returned(function: ast.FunctionDef) -> list[_Value]:
    returns = (node for node in _own_nodes(function) if isinstance(node, ast.Return))
    return [(node.value, function) for node in returns if node.value]


def _sources(
    value: ast.expr, function: ast.FunctionDef, functions: Mapping[str, ast.FunctionDef]
) -> list[_Value] | None:
    """The expressions whose value it may have. None if it may be a number by itself."""
    match value:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Constant(value=bool() | None):
            return []
        case ast.IfExp(body=first, orelse=second):
            return [(first, function), (second, function)]
        case ast.BoolOp(values=values):
            return [(each, function) for each in values]
        case ast.Call(func=ast.Name(id=name)) if name in functions:
            return _returned(functions[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return [] if name in _GIVE_NO_NUMBER else None
        case ast.Name(id=name):
            return [(each, function) for each in _assigned(function, name)] or None
    return [] if _is_text(value) else None


def _is_text(value: ast.expr) -> bool:
    while isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Mod):
        value = value.left
    is_literal = isinstance(value, ast.Constant) and isinstance(value.value, str)
    return is_literal or isinstance(value, ast.JoinedStr)


def _assigned(function: ast.FunctionDef, name: str) -> list[ast.expr]:
    """All that a local variable is given; nothing if it gets a value in any other way too."""
    nodes = list(ast.walk(function))
    if any(isinstance(node, ast.arg) and node.arg == name for node in nodes):
        return []
    stores = {
        node
        for node in nodes
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
    }
    values = [
        node.value for node in nodes if isinstance(node, ast.Assign) and stores & {*node.targets}
    ]
    return values if len(values) == len(stores) else []


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _SCOPES):
            yield child
            yield from _own_nodes(child)
