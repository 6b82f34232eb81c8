"""The rules beyond bounds, such as `distinct` or `tree`.

Small valid cases are changed at random within their bounds, and the validators sort the results. A
rule is kept if every accepted case obeys it, and it explains rejections that no other rule does.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from random import Random

from pctool.spec.infer.form import HIGH, LOW, Block, Case, Field, Form
from pctool.spec.infer.learn.edits import spelled, token_count, with_row, with_token
from pctool.spec.infer.learn.probing import Prober
from pctool.spec.infer.source import quoted, source_of
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.source import SpecError
from pctool.spec.validate.validator import validate

_CHANGES_PER_FIELD, _MOST_CHANGES = 16, 90
_ROUNDS = 3
_UNEXPLAINED = 0.05
_BY_CHANCE = 0.002
_SHORT = 80


@dataclass(frozen=True, eq=False)
class _Rule:
    claims: list[str]  # where it would stand
    source: str


def learn_asserts(prober: Prober) -> bool:
    """Whether they explain nearly all rejections."""
    form, rng = prober.form, Random(0)
    valid = sorted(prober.cases, key=token_count)
    verdicts: dict[bytes, tuple[Field, bool]] = {}  # with the field that was changed
    count = min(_CHANGES_PER_FIELD * (len(form.fields) + 1), _MOST_CHANGES)
    plain = parse_spec(source_of(form))
    for _ in range(_ROUNDS):
        parents = [case for case in valid if 1 < token_count(case) <= _SHORT] or valid[:2]
        weights = [token_count(case) + 1 for case in parents]
        changes = {}
        for parent in rng.choices(parents, weights, k=count):
            one = rng.choice(form.fields)
            case = _changed(prober, one, parent, rng)
            data = form.write([case] * prober.copies)
            if case != parent and not validate(plain, data):
                changes[data] = one, case
        for data, is_valid in zip(changes, prober.oracle.accepts(list(changes)), strict=True):
            verdicts[data] = changes[data][0], is_valid
            valid += [changes[data][1]] * is_valid
        if all(is_valid for _, is_valid in verdicts.values()):
            return True
    inputs = dict.fromkeys(form.write([case] * prober.copies) for case in valid)
    good = [data for data in inputs if not validate(plain, data)]
    bad = {data for data, (_, is_valid) in verdicts.items() if not is_valid}
    explained = {rule: _explained(form, rule, good, bad) for rule in _rules(prober)}
    while explained:
        best = min(explained, key=lambda rule: _chance(explained[rule], verdicts))
        if _chance(explained[best], verdicts) > _BY_CHANCE:
            break
        verdicts = {data: each for data, each in verdicts.items() if data not in explained[best]}
        best.claims.append(best.source)
    return sum(not is_valid for _, is_valid in verdicts.values()) <= len(verdicts) * _UNEXPLAINED


def _chance(explained: set[bytes], verdicts: dict[bytes, tuple[Field, bool]]) -> float:
    """That all these would be rejected anyway, as other changes to the same fields are."""
    others = Counter(each for data, each in verdicts.items() if data not in explained)
    fields = (one for data, (one, _) in verdicts.items() if data in explained)
    return math.prod(
        (others[f, False] + 1) / (others[f, False] + others[f, True] + 2) for f in fields
    )


def _explained(form: Form, rule: _Rule, good: Sequence[bytes], bad: set[bytes]) -> set[bytes]:
    """The bad inputs that break the rule, if no good one does."""
    rule.claims.append(rule.source)
    try:
        spec = parse_spec(source_of(form))
    except SpecError:
        return set()
    finally:
        rule.claims.pop()
    if any(validate(spec, data) for data in reversed(good)):
        return set()
    return {data for data in bad if validate(spec, data)}


def _rules(prober: Prober) -> Iterator[_Rule]:
    """Of two that explain the same, the earlier is taken."""
    form = prober.form
    for number, block in enumerate(form.blocks):
        sizes = [f for f in form.sizes if f.block < number]
        for tag, fields in block.arms.items():
            inside = block.inside.setdefault(tag, [])
            scalars = [f for f in fields if not (f.count or f.is_break)]
            if block.count and not tag:
                yield from (_Rule(block.after, s) for s in _of_table(prober, scalars, sizes))
            yield from (_Rule(inside, s) for s in _of_line(prober, block, scalars, sizes))
            for one in (f for f in fields if f.count):
                yield from (_Rule(inside, s) for s in _of_list(prober, one, sizes))


def _of_line(
    prober: Prober, block: Block, fields: Sequence[Field], sizes: Sequence[Field]
) -> Iterator[str]:
    numbers = [f.name for f in fields if f.kind == "int"][:5]
    for a, b in combinations(numbers, 2):
        yield from (f"{a} != {b}", f"{a} <= {b}", f"{a} < {b}", f"{a} >= {b}")
    for a, size in product(numbers, sizes):
        yield from (f"{a} <= {size.name}", f"{a} < {size.name}")
    if len(numbers) >= 4:
        yield "({}, {}) != ({}, {})".format(*numbers)
    for name in numbers:
        yield from (f"{name} != 0", f"{name} % 2 == 0", f"{name} % 2 == 1", f"is_prime({name})")
    if not block.count:
        for a, b in combinations([*(f.name for f in sizes), *numbers][-4:], 2):
            yield from (f"{a} * {b} % 2 == 0", f"{a} % {b} == 0", f"gcd({a}, {b}) == 1")
    for one in (f for f in fields if f.kind == "word"):
        if one.chars <= set("()[]{}"):
            yield f"balanced({one.name})"
        if not block.count:
            yield from _of_letters(prober, one)
            yield f"distinct({one.name})"


def _of_letters(prober: Prober, one: Field) -> Iterator[str]:
    if len(one.chars) <= 10:
        for char in sorted(one.chars):
            tests = ("== 1", ">= 1", "<= 1")
            yield from (f"count({one.name}, {quoted(char)}) {test}" for test in tests)


def _of_list(prober: Prober, one: Field, sizes: Sequence[Field]) -> Iterator[str]:
    name, low = one.name, one.ends[LOW].constant
    if one.kind == "int":
        yield f"permutation({name}{', start=0' * (low == 0)})"
    yield f"distinct({name})"
    if one.kind == "word":
        yield from _of_letters(prober, one)
    if one.kind in ("int", "real"):
        yield from (f"nondecreasing({name})", f"increasing({name})")
        yield from (f"nondecreasing({name}[::-1])", f"increasing({name}[::-1])")
    if one.kind == "int":
        first = next((t for case in prober.cases if (t := prober.form.tokens(one, case))), ["0"])
        for total in (*(f.name for f in sizes), sum(map(int, first))):
            yield f"sum({name}) == {total}"
        yield from (f"{total}({name}) <= {f.name}" for total in ("max", "sum") for f in sizes)
        yield from (f"sum({name}) % 2 == 0", f"0 not in {name}", f"{name}[0] == {first[0]}")
        yield from (f"{name}[0] != 0", f"{name}[-1] != 0", f"max({name}) > 0")
        for shift in (" + 1", ""):  # each vertex's parent
            yield f"all({name}[each] <= each{shift} for each in range(len({name})))"


def _of_table(prober: Prober, fields: Sequence[Field], sizes: Sequence[Field]) -> Iterator[str]:
    pairs = [(u, v) for u, v in pairwise(fields) if u.kind == v.kind == "int"]
    for u, v in pairs[:2]:
        ends, start = f"{u.name}, {v.name}", ", start=0" * (u.ends[LOW].constant == 0)
        vertices = [f.name for f in sizes if (v.ends[HIGH].relation or f.name).startswith(f.name)]
        for n in vertices:
            yield f"tree({n}, {ends}{start})"
            yield f"tree({n}, {ends}, root={int(not start)}{start})"
        if (u.ends[LOW].seen or 0) >= 0:  # else they are points
            yield from (f"simple({ends})", f"simple({ends}, directed=True)")
        for n in vertices:
            yield from (f"{rule}({n}, {ends}{start})" for rule in ("connected", "dag", "bipartite"))
    names = [f.name for f in fields]
    for columns in dict.fromkeys([tuple(names), *pairwise(names)]):
        if len(columns) > 1:
            yield f"distinct({', '.join(columns)})"
    for u, v in pairs[:1]:
        yield from (f"{rule}({u.name}, {v.name})" for rule in ("simple_polygon", "convex"))
        yield f"distinct({u.name} + {v.name})"
    for one in fields:
        yield from _of_list(prober, one, sizes)


def _changed(prober: Prober, one: Field, case: Case, rng: Random) -> Case:
    form = prober.form
    spots = list(form.rows(one, case))
    if not spots:
        return case
    number, row, values = rng.choice([spots[0], spots[-1], *rng.choices(spots, k=3)])
    if form.blocks[one.block].count and rng.random() < 0.45:
        return _rearranged(case, one, number, rng.choice(spots)[0], rng)
    index = rng.choice([one.index, len(row) - 1, rng.randrange(one.index, len(row))])
    index = index if one.count else one.index
    others = form.tokens(one, case)
    if one.count and rng.random() < 0.3:
        items = rng.sample(row[one.index :], len(row) - one.index)
        return with_row(case, one.block, number, [*row[: one.index], *items])
    if one.kind not in ("int", "real"):
        token = rng.choice(others) if rng.random() < 0.3 else _respelled(one, row[index], rng)
        return with_token(case, one.block, number, index, token)
    now, low, high = one.size(row[index]), one.limit(LOW, values), one.limit(HIGH, values)
    sizes = [now + 1, now - 1, now + rng.randint(-6, 6), one.size(rng.choice(others))]
    sizes += [values[name] for name in sorted(values)[-3:]] * (one.kind == "int")
    if low is not None and high is not None and not one.is_count:
        sizes += [low, low, high, rng.randint(*sorted((low, high)))]
    sizes = [
        s for s in sizes if s != now and (low is None or s >= low) and (high is None or s <= high)
    ]
    size = rng.choice(sizes or [now])
    if one.count or one.kind == "real":
        return with_token(case, one.block, number, index, spelled(one, size, ""))
    return rng.choice(prober.refits(case, {one: size}, number) or [case])


def _respelled(one: Field, token: str, rng: Random) -> str:
    if one.kind == "choice":
        return rng.choice(sorted(one.choices))
    if rng.random() < 0.25:
        return "".join(rng.sample(token, len(token)))
    rare = rng.choice(sorted(set(token)) or [""])
    at = token.index(rare) if rng.random() < 0.5 else rng.randrange(len(token) or 1)
    return f"{token[:at]}{rng.choice(sorted(one.chars))}{token[at + 1 :]}"


def _rearranged(case: Case, one: Field, number: int, other: int, rng: Random) -> Case:
    """A row repeats another in whole or in part, or the two change places, or a pair is turned."""
    row, donor = case[one.block][number], case[one.block][other]
    if one.arm or len(row) != len(donor) or rng.random() < 0.25:
        return with_row(with_row(case, one.block, number, donor), one.block, other, row)
    options = [donor]
    if len(row) > 1:
        heads = (donor[:2], donor[1::-1], row[1::-1], row[:1] * 2, [row[0], donor[1]])
        options += [[*head, *row[2:]] for head in heads]
    return with_row(case, one.block, number, rng.choice(options))
