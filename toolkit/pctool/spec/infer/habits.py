"""The rules that all of a problem's tests keep, whether or not its validators ask for them.

Validators state bounds, but often forget the rest: that a vertex is at most `n`, that points
differ, that a graph is connected. So a spec of habits has rules and alphabets, and no bounds.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product

from pctool.spec.infer.draft import Columns, described, readable
from pctool.spec.infer.form import HIGH, LOW, Block, Bound, Field, Form
from pctool.spec.infer.source import source_of
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.source import SpecError
from pctool.spec.validate.validator import InvalidInput, validate

_FEWEST_TESTS = 10  # fewer keep many a rule by chance
_LARGE_COUNT = 10**7  # a number beyond it is above any count by chance


def habits_spec(inputs: Sequence[bytes]) -> str | None:
    """The source of a spec that accepts every input, if there are enough to show habits."""
    tests = readable(inputs)
    return described(tests, _habits) if len(tests) >= _FEWEST_TESTS else None


def _habits(form: Form, columns: Columns, tests: Sequence[bytes]) -> str:
    form.cases.ends = {LOW: Bound(constant=0), HIGH: Bound(constant=_LARGE_COUNT)}

    def source() -> str:
        return source_of(form, lambda one: columns[one].unbounded_source(one.is_count))

    def require_all() -> None:
        spec = parse_spec(source())
        if violation := next(filter(None, (validate(spec, data) for data in tests)), None):
            raise InvalidInput(violation)

    require_all()
    kept = []
    for claims, rule in list(_rules(form, columns)):
        claims.append(rule)
        with suppress(InvalidInput, SpecError):
            require_all()
            kept.append((claims, rule))
        claims.pop()
    for claims, rule in kept:
        claims.append(rule)
    return source()


def _rules(form: Form, columns: Columns) -> Iterator[tuple[list[str], str]]:
    """Each with the list of asserts that it would stand in."""
    sizes: list[Field] = []
    for block in form.blocks:
        for tag, fields in block.arms.items():
            inside = block.inside.setdefault(tag, [])
            for one in (f for f in fields if not f.is_break):
                if columns[one].is_whole:
                    yield from ((inside, rule) for rule in _ceilings(one, columns, sizes))
                    sizes += [one] * form.is_single(one)
                if one.count or (block.count and not tag):
                    claims = inside if one.count else block.after
                    yield claims, f"distinct({one.name})"
                    if columns[one].is_number:
                        yield claims, f"nondecreasing({one.name})"
            numbers = [f for f in fields if columns[f].is_number and not f.count]
            for u, v in pairwise(numbers if block.count else ()):
                yield from ((inside, f"{u.name} {sign} {v.name}") for sign in ("!=", "<="))
        yield from ((block.after, rule) for rule in _of_pairs(block, columns, sizes))


def _ceilings(one: Field, columns: Columns, sizes: Sequence[Field]) -> Iterator[str]:
    signs = ("<=", "<") if columns[one].ends[0] == 0 else ("<=",)
    for size, sign in product(sizes, signs):
        if one.count:
            yield f"all(each {sign} {size.name} for each in {one.name})"
        elif not (one.is_count and columns[size].ends[1] > _LARGE_COUNT):
            yield f"{one.name} {sign} {size.name}"


def _of_pairs(block: Block, columns: Columns, sizes: Sequence[Field]) -> Iterator[str]:
    """The first two numbers of each row may be a point, or the ends of an edge."""
    fields = block.arms.get(None, []) if block.count else []
    pair = [one for one in fields if columns[one].is_number and not one.count][:2]
    if len(pair) < 2:
        return
    both = ", ".join(one.name for one in pair)
    yield from (f"{rule}({both})" for rule in ("distinct", "simple_polygon", "convex"))
    start = ", start=0" * (min(columns[one].ends[0] for one in pair) == 0)
    for n in sizes:
        yield from (f"{rule}({n.name}, {both}{start})" for rule in ("connected", "dag"))
    if all(columns[one].ceiling for one in pair):
        yield f"simple({both})"
