"""A subtask's constraints, placed into a spec while it is parsed.

Each becomes an assert at the first point where it makes sense. So `n <= 9` on a field of a loop
holds in every round, while `sum(n) <= 9`, which needs a list, is checked after that loop. One on
state is checked again after every line that changes the state.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from pctool.base.errors import Location
from pctool.spec.analysis.limits import Limit, limits_in, narrowed
from pctool.spec.parse.typecheck import Scope, TypeChecker
from pctool.spec.syntax.expressions import Expr, Name, subexpressions
from pctool.spec.syntax.source import Source, SpecError, excerpt
from pctool.spec.syntax.tree import Assert, FieldType, Loop
from pctool.spec.validate.runtime.meter import Meter


@dataclass(frozen=True)
class PlacedLimit:
    limit: Limit
    loops: tuple[int, ...]  # the lines of the loops around its assert


@dataclass(frozen=True, eq=False)
class Conjunct:
    source: Source
    node: ast.expr


def parse_conjuncts(expressions: Sequence[str], location: Location) -> list[Conjunct]:
    """The constraints, split at `and`."""
    conjuncts = []
    for text in expressions:
        source = Source(text.strip().replace("\n", " "), location.path, location)
        match source.statements:
            case [ast.Expr(value=ast.BoolOp(op=ast.And(), values=parts))]:
                conjuncts += [Conjunct(source, part) for part in parts]
            case [ast.Expr(value=whole)]:
                conjuncts.append(Conjunct(source, whole))
            case _:
                remedy = "write one condition, like n <= 1000 or k == 1"
                raise source.error_at(None, None, "this is not an expression", remedy)
    return conjuncts


@dataclass
class Constraints:
    """The first parse finds `limits`; a second one, given them as `known`, narrows the fields."""

    conjuncts: Sequence[Conjunct]
    budget: Meter
    known: Sequence[PlacedLimit] = ()
    limits: list[PlacedLimit] = field(default_factory=list)
    placed: list[Conjunct] = field(default_factory=list)

    def due(
        self, scope: Scope, fresh: set[str], mark: int, line: int, loops: Sequence[Loop]
    ) -> list[Assert]:
        """The asserts on `fresh` names that belong after a statement.

        Those that went inside it, which are `placed` from `mark` on, are left out.
        """
        asserts = []
        for conjunct in self.conjuncts:
            if conjunct in self.placed[mark:]:
                continue
            try:
                condition = self._checked(conjunct, scope)
            except SpecError:
                continue
            if condition.names & fresh or (conjunct not in self.placed and not condition.names):
                self.placed.append(conjunct)
                around = tuple(loop.line for loop in loops)
                self.limits += [PlacedLimit(one, around) for one in limits_in(condition)]
                message = f"the constraint `{excerpt(condition.text)}` fails"
                asserts.append(Assert(condition, message, line))
        return asserts

    def _checked(self, conjunct: Conjunct, scope: Scope) -> Expr:
        return TypeChecker(conjunct.source, scope, self.budget).condition(conjunct.node)

    def check_all_placed(self, scope: Scope) -> None:
        for conjunct in self.conjuncts:
            if conjunct not in self.placed:
                self._checked(conjunct, scope)
                remedy = "use only names that are known together at some point of the spec"
                raise conjunct.source.error(conjunct.node, "it fits nowhere in the spec", remedy)

    def narrow(
        self, name: str, field_type: FieldType, scope: Scope, loops: Sequence[Loop]
    ) -> FieldType:
        around = tuple(loop.line for loop in loops)
        for placed in self.known:
            limit, depth = placed.limit, len(placed.loops)
            if limit.name != name or around[:depth] != placed.loops:
                continue
            if _means_the_same(limit.bound, scope):
                narrower = narrowed(field_type, limit, limit.levels - (len(loops) - depth))
                # An empty type may belong to a branch or a loop that the subtask never enters.
                field_type = narrower or field_type
        return field_type


def _means_the_same(bound: Expr, scope: Scope) -> bool:
    """Whether its names are known here, and have not become lists by the time of the assert."""
    used = [e for e in subexpressions(bound) if isinstance(e, Name) and e.name in bound.names]
    return bound.names <= scope.keys() and all(str(scope[e.name].type) == str(e.type) for e in used)
