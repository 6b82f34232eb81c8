"""Source that checks thousands of a loop's rounds at once, column by column."""

from collections.abc import Iterator, Sequence

from pctool.spec.syntax.tree import (
    Array,
    Assert,
    Block,
    Field,
    For,
    Line,
    Match,
    Ranged,
    Text,
    field_names,
    fields_in,
    names_used,
)
from pctool.spec.validate.emit import variable
from pctool.spec.validate.program import Program
from pctool.spec.validate.runtime.numerals import integer_text
from pctool.spec.validate.token_source import bounds_source, bounds_test, define_token


def add_batches(
    program: Program, statement: For, lists: dict[str, str], done: str, indices: str
) -> None:
    """Read as many rounds as can be in batches, if the loop is plain enough, and count them."""
    loop, body = statement.loop, statement.body
    until = ascii(getattr(loop, "until", None))
    if _is_table(body):
        lines = ", ".join(_tokens(program, s.fields) for s in body if isinstance(s, Line))
        table = f"Table([{lines}], {until})"
        index = {loop.index: f"{indices}[{done} : {done} + size]"} if loop.index else {}
        tests = list(_tests(program, body, "batch", index))
    elif len(body) == 1 and isinstance(match := body[0], Match):
        # Sorting the lines by arm loses their order, which lists and the index need.
        arms = [arm for arm in match.arms if arm.values]
        lines_of = [(Line((match.field, *arm.fields), arm.line), *arm.body) for arm in arms]
        plain = all(_is_table(b) and sum(isinstance(s, Line) for s in b) == 1 for b in lines_of)
        if lists or loop.index in names_used(body) or not plain:
            return
        sources, tests = [], []
        for i, (arm, block) in enumerate(zip(arms, lines_of, strict=True)):
            words = [v if isinstance(v, str) else integer_text(v) for v in arm.values]
            sources.append(f"({words!a}, {_tokens(program, (match.field, *arm.fields))})")
            own = " and ".join(_tests(program, block, f"batch[{i}]", {})) or "True"
            tests.append(f"(not batch[{i}] or {own})")
        table = f"SortedTable([{', '.join(sources)}], {until})"
    else:
        return
    batches = f"r.batches({program.emit.define(table)}, len({indices}[:len(text)]))"
    with program.under(f"for size, batch in {batches} if {indices}[7:] else ():"):
        program.add(f"try: ok = {' and '.join(tests) or 'True'}")
        program.add("except (*NO_VALUE, TooCostly): ok = False", "if not ok: break")
        for name, target in lists.items():
            program.add(f"{target} += batch[{field_names(body).index(name)}]")
        program.add(f"{done} += size")


def _is_table(body: Block) -> bool:
    """Whether every round is the same tokens on the same lines."""
    if not all(isinstance(s, Assert) or (isinstance(s, Line) and s.fields) for s in body):
        return False
    types = [field.type for field in fields_in(body)]
    return bool(types) and not any(isinstance(kind, Array | Text) for kind in types)


def _tokens(program: Program, fields: Sequence[Field]) -> str:
    return f"[{', '.join(define_token(program.emit, field) for field in fields)}]"


def _tests(program: Program, body: Block, batch: str, index: dict[str, str]) -> Iterator[str]:
    """A bound that is the same in every round needs only the column's extremes."""
    emit = program.emit
    columns = {name: f"{batch}[{i}]" for i, name in enumerate(field_names(body))} | index
    each_round: list[str] = []
    used = {field_names(body)[0]}
    for statement in body:
        if isinstance(statement, Assert):
            each_round.append(emit(statement.condition))
            used |= statement.condition.names
        for field in fields_in((statement,)):
            if not isinstance(scalar := field.type, Ranged):
                continue
            if varying := (scalar.low.names | scalar.high.names) & columns.keys():
                each_round.append(bounds_test(emit, scalar, variable(field.name)))
                used |= {field.name, *varying}
            else:
                bounds = bounds_source(emit, scalar)
                yield f"{define_token(emit, field)}.within({columns[field.name]}, {bounds})"
    if each_round:
        names = sorted(used & columns.keys())
        targets = "".join(variable(name) + ", " for name in names)
        rows = f"zip({', '.join(columns[name] for name in names)})"
        yield f"all({' and '.join(each_round)} for {targets}in {rows})"
