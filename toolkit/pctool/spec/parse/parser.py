"""Reading an `input.spec` into a typed tree."""

import ast
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pctool.base.errors import Location
from pctool.base.files import digest_values
from pctool.base.text import read_text
from pctool.spec.analysis.state_types import Inference
from pctool.spec.parse.constraints import Conjunct, Constraints, PlacedLimit, parse_conjuncts
from pctool.spec.parse.meaning import meaning_digest
from pctool.spec.parse.state import digits_of, letters_of
from pctool.spec.parse.statements import Parser
from pctool.spec.parse.typecheck import TypeChecker
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import Call, Expr
from pctool.spec.syntax.source import Source
from pctool.spec.syntax.tree import Block, Cases, For, Let, Spec, State, walk
from pctool.spec.syntax.types import BOOL, element_of, list_of, tuple_of
from pctool.spec.validate.runtime.meter import Meter

LOAD_STEPS = 10_000_000
MAX_PARSES = 30


def load_spec(path: Path) -> Spec:
    return parse_spec(read_text(path), path)


@lru_cache(maxsize=128)
def parse_spec(source: str, path: Path = Path("input.spec")) -> Spec:
    """The checked spec, or a UserError at its first fault."""
    return _parse(Source(source, path), (), Location(path), ())[0]


def with_constraints(spec: Spec, expressions: Sequence[str], location: Location) -> Spec:
    """The spec of a subtask: it accepts the inputs of `spec` that meet every expression.

    A plain limit also narrows its field's type, so that generators need not redraw.
    Faults in the expressions are reported at `location`.
    """
    source, constraints = Source(spec.source, spec.path), (*spec.constraints, *expressions)
    limits = _parse(source, constraints, location, ())[1]
    return _parse(source, constraints, location, limits)[0]


def expanded(call: Expr) -> Expr | None:
    """A predicate's call in the plain language, if its record says how."""
    found = claim(call)
    if found is None or found.predicate.same_as is None:
        return None
    scope = dict(found.args)
    if found.predicate.signature.variadic and len(found.lists) > 1:
        row = tuple_of(element_of(items.type) or BOOL for items in found.lists)
        kind = list_of(row, found.lists[0].span)
        scope = dict.fromkeys(scope, Call("zip", found.lists, type=kind, text=call.text))
    source = Source(found.predicate.same_as, Path())
    [statement] = source.statements
    assert isinstance(statement, ast.Expr)
    return TypeChecker(source, scope, Meter(LOAD_STEPS))(statement.value)


def _parse(
    source: Source, expressions: tuple[str, ...], location: Location, known: Sequence[PlacedLimit]
) -> tuple[Spec, Sequence[PlacedLimit]]:
    conjuncts = parse_conjuncts(expressions, location)
    parser, body = _until_settled(source, conjuncts, known)
    if not parser.fields:
        raise source.error_at(1, None, "the spec has no field", "declare one, like n: int(1, 100)")
    parser.constraints.check_all_placed(parser.scope)
    states = _states(parser, body)  # first, as a field that shares a name with state has no type
    spec = Spec(
        path=source.path,
        source=source.text,
        digest=digest_values(_trimmed(source.text), expressions),
        meaning=meaning_digest(source, conjuncts),
        constants=parser.constants,
        body=body,
        fields=tuple(parser.fields),
        cases=next((s for s in body if isinstance(s, For) and isinstance(s.loop, Cases)), None),
        types={field.name: parser.scope[field.name].type for field in parser.fields},
        constraints=expressions,
        states=states,
    )
    return spec, parser.constraints.limits


def _until_settled(
    source: Source, conjuncts: Sequence[Conjunct], known: Sequence[PlacedLimit]
) -> tuple[Parser, Block]:
    """Parse until the types of the state are known. With no state, that is once."""
    # Strings come only from constants and fields.
    nodes = (node for statement in source.statements for node in ast.walk(statement))
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    inference, budget = Inference(letters=frozenset("".join(texts))), Meter(LOAD_STEPS)
    for _ in range(MAX_PARSES):
        parser = Parser(source, budget, Constraints(conjuncts, Meter(LOAD_STEPS), known), inference)
        body = parser.block(source.statements)
        improved = inference.improved(letters_of(parser.fields), digits_of(parser.fields))
        if improved is None:
            for error in (*inference.errors, *inference.last_errors):
                raise error
            return parser, body
        inference = improved
    message = "each piece of state depends on too many others"
    raise source.error_at(min(inference.assumed)[0], None, message, "use less state")


def _states(parser: Parser, body: Block) -> tuple[State, ...]:
    """State ends with its block, but only other state may take its name."""
    taken = {statement.name for statement in walk(body) if isinstance(statement, Let)}
    taken |= {field.name for field in parser.fields}
    states = tuple(statement for statement in walk(body) if isinstance(statement, State))
    for state in states:
        if state.name in taken:
            message = f"'{state.name}' is state here, and something else in another block"
            raise parser.source.error_at(state.line, None, message, "rename one")
    return states


def _trimmed(text: str) -> str:
    """Stored locks hold the digest of this text. A long string may end its lines with spaces."""
    if '"""' in text or "'''" in text:
        return text.rstrip()
    return "\n".join(line.rstrip(" \t") for line in text.rstrip().split("\n"))
