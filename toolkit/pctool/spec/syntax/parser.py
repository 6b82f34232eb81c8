"""Reading an `input.spec` into a typed tree."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pctool.base.errors import Location
from pctool.base.files import digest_values
from pctool.base.text import read_text
from pctool.spec.syntax.constraints import Constraints, PlacedLimit, parse_clauses
from pctool.spec.syntax.source import Source
from pctool.spec.syntax.statements import Parser
from pctool.spec.syntax.tree import Cases, For, Spec
from pctool.spec.validate.runtime.meter import Meter

LOAD_STEPS = 10_000_000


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


def _parse(
    source: Source, expressions: tuple[str, ...], location: Location, known: Sequence[PlacedLimit]
) -> tuple[Spec, Sequence[PlacedLimit]]:
    constraints = Constraints(parse_clauses(expressions, location), Meter(LOAD_STEPS), known)
    parser = Parser(source, Meter(LOAD_STEPS), constraints)
    body = parser.block(source.statements)
    if not parser.fields:
        raise source.error_at(1, None, "the spec has no field", "declare one, like n: int(1, 100)")
    constraints.check_all_placed(parser.scope)
    spec = Spec(
        path=source.path,
        source=source.text,
        digest=digest_values(_trimmed(source.text), expressions),
        constants=parser.constants,
        body=body,
        fields=tuple(parser.fields),
        cases=next((s for s in body if isinstance(s, For) and isinstance(s.loop, Cases)), None),
        types={field.name: parser.scope[field.name].type for field in parser.fields},
        constraints=expressions,
    )
    return spec, constraints.limits


def _trimmed(text: str) -> str:
    """An editor that trims lines must not make every test stale. A long string may hold spaces."""
    if '"""' in text or "'''" in text:
        return text.rstrip()
    return "\n".join(line.rstrip(" \t") for line in text.rstrip().split("\n"))
