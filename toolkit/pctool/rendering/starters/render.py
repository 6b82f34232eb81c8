"""Filling in a language's starter template for one problem."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from pctool.base.errors import UserError, suggest
from pctool.contest.stub import Returns, Stub
from pctool.execution.languages.definitions import Language
from pctool.rendering.jinja import templates_in
from pctool.rendering.starters import comments, names
from pctool.rendering.starters.code import wrapped_call
from pctool.rendering.starters.divider import MARKER, Starter
from pctool.rendering.starters.layout import Layout, layout_of
from pctool.rendering.starters.python.reader import PythonReader, python_empty, python_type
from pctool.rendering.starters.shapes import BOOL, FLOAT, LONG, STR, Shape, nested
from pctool.rendering.starters.typed.dialects import Cpp, Dialect, Java, is_uniform
from pctool.rendering.starters.typed.reader import TypedReader
from pctool.spec.syntax.expressions import Call, subexpressions
from pctool.spec.syntax.tree import Int, Spec, expressions_in

Context = dict[str, Any]

_RESULTS = {"int": LONG, "float": FLOAT, "str": STR, "bool": BOOL}
# The reading code is inside a class with these methods, which would hide a stub of the same name.
_JAVA_STARTER_METHODS = re.compile(
    r"run|peek|refill|(read|print|skip|has|next|finish|ends|with|power)[A-Z]\w*"
)


def render_starter(spec: Spec, stub: Stub, language: Language | str) -> Starter:
    """The starter in a language that has one, or in "python", "java" or "cpp"."""
    name = language if isinstance(language, str) else language.name
    template = name if isinstance(language, str) else PurePosixPath(language.starter or "").stem
    if template not in _CONTEXTS:
        raise UserError(None, f"there is no starter for {name}", suggest(name, _CONTEXTS))
    context = starter_context(spec, stub, template)
    return Starter(context["filename"], fill(f"{template}.j2", context))


def starter_context(spec: Spec, stub: Stub, template: str, apart: bool = False) -> Context:
    """`apart` is for reading code that lies in another file than the function."""
    layout = layout_of(spec)
    own = _java(layout, stub, apart) if template == "java" else _CONTEXTS[template](layout, stub)
    return own | {
        "marker": MARKER,
        "returns": stub.returns,
        "ascii": layout.ascii,
        "by_lines": layout.by_lines,
        "cases_start_with_token": layout.cases_start_with_token,
    }


def fill(template: str, context: Context) -> str:
    """Renders until nothing changes: each pass adds the helpers that the last one called."""
    called: set[str] = set()

    def uses(*helpers: str) -> bool:
        return not called.isdisjoint(helpers)

    while True:
        text = templates_in("starters").get_template(template).render(context, uses=uses)
        found = set(re.findall(context["calls"], text.rpartition(MARKER)[2]))
        if found <= called:
            return text
        called |= found


def _result_shape(returns: Returns) -> Shape | None:
    return nested(_RESULTS[returns.scalar], returns.depth) if returns.scalar else None


def _documented(
    layout: Layout, stub: Stub, identifiers: names.Names, escape: Callable[[str], str]
) -> Context:
    lines = comments.documentation(layout, identifiers.of_field, stub.returns)
    return {"title": escape(comments.one_line(stub.title)), "doc": list(map(escape, lines))}


def _python(layout: Layout, stub: Stub) -> Context:
    function = names.function_name(stub.function, names.PYTHON_NAMING)
    identifiers = names.Names(names.PYTHON_NAMING, layout.shapes, taken=[function])
    parameters = [
        f"{identifiers.of_field[name]}: {python_type(layout.shapes[name])}"
        for name in layout.parameters
    ]
    result = _result_shape(stub.returns)
    closing = f") -> {python_type(result) if result else None}:"
    integers = (s for field in layout.spec.fields for s in field.scalars if isinstance(s, Int))
    parts = (part for expr in expressions_in(layout.spec.body) for part in subexpressions(expr))
    numerals = (part for part in parts if isinstance(part, Call) and part.function == "int")
    spans = [*(integer.span for integer in integers), *(numeral.span for numeral in numerals)]
    return _documented(layout, stub, identifiers, comments.in_docstring) | {
        "filename": f"{stub.slug}.py",
        "function": function,
        "signature": wrapped_call(f"def {function}(", parameters, closing, 0),
        "placeholder": result and python_empty(result),
        "body": PythonReader(layout, identifiers, function, stub.returns).write(),
        "huge_integers": not all(span.bounded for span in spans),
        "calls": r"(\w+)[(,]",
    }


def _cpp(layout: Layout, stub: Stub) -> Context:
    function = names.function_name(stub.function, names.CPP_NAMING)
    identifiers = names.Names(names.CPP_NAMING, layout.shapes)
    # Qualified, so that neither a variable nor a namesake in std can be meant.
    code = _typed(layout, stub.returns, Cpp(), identifiers, function, f"::{function}")
    return (
        code
        | _documented(layout, stub, identifiers, comments.in_cpp_comment)
        | {"filename": f"{stub.slug}.cpp", "calls": r"(\w+)[()]"}
    )


def _java(layout: Layout, stub: Stub, apart: bool = False) -> Context:
    java_class = stub.java_class
    if not names.is_java_class_name(java_class):
        raise UserError(
            None,
            f"a Java starter's class can't be named '{java_class}'",
            "set java_class in problem.yaml to a name that Java doesn't use, such as Solution",
        )
    function = names.function_name(stub.function, names.JAVA_NAMING)
    identifiers = names.Names(names.JAVA_NAMING, layout.shapes, taken=[java_class])
    java = Java()
    for name, shape in layout.shapes.items():
        if shape.core.kind == "tuple" and not is_uniform(shape.core):
            field = identifiers.of_field[name]
            record = f"{field[0].upper()}{field[1:]}Item"
            java.records.setdefault(shape.core, identifiers.fresh(record))
    is_hidden = apart or _JAVA_STARTER_METHODS.fullmatch(function)
    called = f"{java_class}.{function}" if is_hidden else function
    return (
        _typed(layout, stub.returns, java, identifiers, function, called, "static ")
        | _documented(layout, stub, identifiers, comments.in_java_comment)
        | {
            "filename": f"{java_class}.java",
            "java_class": java_class,
            "records": [(name, java.record_members(row)) for row, name in java.records.items()],
            "calls": r"(\w+)\(",
        }
    )


def _typed(
    layout: Layout,
    returns: Returns,
    dialect: Dialect,
    identifiers: names.Names,
    function: str,
    called: str,
    modifiers: str = "",
) -> Context:
    parameters = [
        dialect.parameter(layout.shapes[name], identifiers.of_field[name])
        for name in layout.parameters
    ]
    result = _result_shape(returns)
    return_type = dialect.type_name(result) if result else "void"
    body = TypedReader(layout, identifiers, called, returns, dialect).write()
    return {
        "signature": wrapped_call(f"{modifiers}{return_type} {function}(", parameters, ") {", 4),
        "return_type": return_type,
        "scalar_type": result and dialect.type_name(result.core),
        "placeholder": result and dialect.empty(result),
        "body": body,
        "has_members": re.search(r"\bMembers<", body) is not None,
        "has_components": re.search(r"\bComponents\b", body) is not None,
        "general_values": re.search(r"\bValue\b", body) is not None,
    }


_CONTEXTS: dict[str, Callable[[Layout, Stub], Context]] = {
    "python": _python,
    "java": _java,
    "cpp": _cpp,
}
