"""What asserts ask of a string or a grid: a pattern, an order, a letter at a place."""

from dataclasses import replace

from pctool.inputs.constraints.regexes import length_range
from pctool.inputs.constraints.sequences import arrangement
from pctool.inputs.rows.steps import Pin, String
from pctool.spec.analysis.spans import arithmetic
from pctool.spec.predicates.record import Letters
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    Comprehension,
    Constant,
    Expr,
    Index,
    Logic,
    Name,
    compare,
    conjuncts,
    literal,
    structure,
    subexpressions,
)
from pctool.spec.syntax.tree import Spec, expressions_in


def with_rule(step: String, condition: Expr) -> tuple[String, list[Expr]]:
    """The step with a condition built into it, and what that implies for its length."""

    def is_it(lists: tuple[Expr, ...]) -> bool:
        return isinstance(lists[0], Name) and lists[0].name == step.name

    length, found = step.fixed_length or step.length, claim(condition)
    if found and isinstance(found.shape, Letters) and is_it(found.lists):
        if found.shape.brackets:
            even = compare(arithmetic("%", length, literal(2)), "==", literal(0))
            return replace(step, brackets=True), [even] if set(step.alphabet) <= set(
                "()[]{}"
            ) else []
        if isinstance(regex := found.args.get("regex"), Constant):
            low, high = map(literal, length_range(str(regex.data)))
            implied: list[Expr] = [compare(low, "<=", length), compare(length, "<=", high)]
            return replace(step, regex=step.regex or str(regex.data)), implied
    rule = arrangement(condition, length)
    if rule and len(rule.lists) == 1 and is_it(rule.lists):
        implied = [compare(length, "<=", literal(len(step.alphabet)))] if rule.distinct else []
        distinct, order = rule.distinct or step.distinct, rule.order or step.order
        return replace(step, distinct=distinct, order=order), implied
    return step, []


def pins_of(step: String) -> tuple[Pin, ...]:
    """`s[k] == "x"`, `s[k] != "x"` and `all(c == "x" for c in s)`, perhaps in some rounds only."""
    found = []
    for check in step.checks:
        unless, condition = None, check.expr
        if isinstance(condition, Logic) and condition.op == "or" and len(condition.parts) == 2:
            unless, condition = condition.parts
        if unless is None or step.name not in unless.names:
            found += [_pin(part, unless, step.name) for part in conjuncts(condition)]
    return tuple(pin for pin in found if pin)


def _pin(condition: Expr, unless: Expr | None, name: str) -> Pin | None:
    place: Expr | None = None
    match condition:
        case Call(
            "all",
            (
                Comprehension(
                    Compare(op, Name(cell), Constant(str(letter))),
                    (Clause(target, Name(source), ()),),
                ),
            ),
        ) if cell == target:
            pass
        case Compare(op, Index(Name(source), place), Constant(str(letter))):
            pass
        case _:
            return None
    is_pin = source == name and op in ("==", "!=") and len(letter) == 1
    return Pin(unless, place, letter, op == "==") if is_pin else None


def floor_of(name: str, alphabet: str, line: int, spec: Spec) -> str | None:
    """The letter that asserts ask of the cells that fields point at, as in `row[r][c] == "."`."""
    fields = {field.name for field in spec.fields if field.line > line}
    for part in (part for expr in expressions_in(spec.body) for part in subexpressions(expr)):
        match part:
            case Compare("==" | "!=" as op, Index(Index(Name(grid)), place), Constant(str(letter))):
                others = alphabet.replace(letter, "")
                if grid == name and place.names & fields and letter in alphabet and others:
                    return letter if op == "==" else "." if "." in others else others[0]
    return None


def symmetric_matrix(condition: Expr) -> str | None:
    """The `d` of `all(d[i][j] == d[j][i] ...)`."""
    match condition:
        case Call("all", (Comprehension(Compare("==", Index(Index(Name(d), i), j), mirror)),)):
            match mirror:
                case Index(Index(Name(e), k), m) if structure((d, i, j)) == structure((e, m, k)):
                    return d
    return None
