"""The Input section: the spec's lines, told in English."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pctool.rendering.statement.derived.conditions import condition
from pctool.rendering.statement.derived.formulas import NoFormula, Scope, symbol, whole_number
from pctool.rendering.statement.derived.prose import code, escaped, formula, listed, spelt
from pctool.rendering.statement.derived.state import describe_action, describe_state, state_name
from pctool.spec.syntax.expressions import Query
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Block,
    Cases,
    Char,
    Field,
    Float,
    For,
    If,
    Int,
    Line,
    Match,
    OneOf,
    Range,
    Scalar,
    Spec,
    State,
    Statement,
    Text,
    walk,
)

Outline = Iterator[tuple[int, str]]  # sentences, each with its depth in a nested list


def describe_input(spec: Spec) -> str:
    sentences = _block(Scope(spec), spec.body, 0, opening=True)
    lines = (
        f"{'  ' * (depth - 1)}- {text}" if depth else f"\n{text}\n" for depth, text in sentences
    )
    return "\n".join(lines).strip() or "There is no input."


def _reading(block: Block) -> list[Statement]:
    """Without the statements that read nothing."""
    return [statement for statement in block if _has(statement, Line, Match)]


def _told(block: Block) -> list[Statement]:
    """With those that change the state, too."""
    return [statement for statement in block if _has(statement, Line, Match, State, Action)]


def _has(statement: Statement, *kinds: type) -> bool:
    return any(isinstance(inner, kinds) for inner in walk((statement,)))


def _then(scope: Scope, statements: Sequence[Statement]) -> str | None:
    """The sentence that goes on a line's own, if only changes of state follow that line."""
    actions = [describe_action(scope, step) for step in statements if isinstance(step, Action)]
    if len(actions) < len(statements):
        return None
    return f" Then {', and then '.join(actions)}." if actions else ""


def _block(scope: Scope, block: Block, depth: int, opening: bool) -> Outline:
    statements = _reading(block)
    for statement in _told(block):
        first = opening and bool(statements) and statement is statements[0]
        line = "The next line" if not first else "The first line" if statements[1:] else "One line"
        line = "The only line" if line == "One line" and depth == 0 else line
        match statement:
            case Line():
                yield depth, f"{line} {_contents(scope, statement.fields)}."
            case For(loop=Cases() as cases):
                yield from _cases(scope, cases, statement.body, depth, first)
            case For(loop=Range() as rounds):
                yield from _rounds(scope, rounds, statement.body, depth, first)
            case If():
                yield from _branches(scope, statement, depth)
            case Match():
                yield from _arms(scope, statement, depth, f"{line} starts")
            case State():
                yield depth, f"{describe_state(scope, statement)}."
            case Action():
                yield depth, f"Then {describe_action(scope, statement)}."


def _cases(scope: Scope, cases: Cases, body: Block, depth: int, first: bool) -> Outline:
    count = formula(scope, cases.count) if cases.count else "several"
    text = f"The input consists of {count} test cases" if first else f"Then come {count} test cases"
    if cases.until is not None:
        text += f", and after them the line {code(cases.until)}, which is not a test case"
    elif cases.count is None:
        text += ", up to the end of the file"
    inner = scope.inside(cases)
    if cases.index:
        text += f". They are numbered ${symbol(cases.index)} = 0, 1, \\ldots$"
    match _told(body):
        case [Line(fields), *rest] if (then := _then(inner, rest)) is not None:
            yield depth, f"{text}. Each is one line, which {_contents(inner, fields)}.{then}"
        case _:
            yield depth, f"{text}. In each test case:"
            yield from _block(inner, body, depth + 1, opening=True)


def _rounds(scope: Scope, rounds: Range, body: Block, depth: int, first: bool) -> Outline:
    inner = scope.inside(rounds)
    count = formula(scope, rounds.count)
    numbering = _numbering(scope, rounds)
    lines = f"ach of the {'first' if first else 'next'} {count} lines"
    lines = f"For {numbering}, e{lines}" if numbering else f"E{lines}"
    match _told(body):
        case steps if not _reading(body):
            yield depth, f"{f'For {numbering}' if numbering else f'{count} times'}:"
            yield from _block(inner, tuple(steps), depth + 1, opening=False)
        case [Line(fields), *rest] if not _reading(tuple(rest)):
            then = _then(inner, rest)
            yield depth, f"{lines} {_contents(inner, fields)}.{then or ''}"
            yield from _block(inner, tuple(rest) if then is None else (), depth + 1, opening=False)
        case [Match() as choice, *rest] if not _reading(
            (*rest, *(step for arm in choice.arms for step in arm.body))
        ):
            yield from _arms(inner, choice, depth, f"{lines} starts")
            yield from _block(inner, tuple(rest), depth + 1, opening=False)
        case _:
            blocks = f"{'First' if first else 'Then'} come {count} groups of lines"
            letter = inner.axes(inner.loops)[-1].letter
            yield depth, f"{blocks}{numbering and ', for '}{numbering}. In group ${letter}$:"
            yield from _block(inner, body, depth + 1, opening=True)


def _numbering(scope: Scope, rounds: Range) -> str:
    """The values of a loop's own index, which its bounds may speak of."""
    if rounds.index is None:
        return ""
    text = f"${symbol(rounds.index)}$ from {formula(scope, rounds.start)}"
    try:
        if whole_number(rounds.step) == 1:
            return f"{text} to ${scope.shifted(rounds.stop, -1)}$"
    except NoFormula:
        pass
    return f"{text} in steps of {formula(scope, rounds.step)}"


def _branches(scope: Scope, choice: If, depth: int) -> Outline:
    for position, branch in enumerate(choice.branches):
        if branch.condition is not None:
            lead = "Otherwise, if" if position else "If"
            text = f"{lead} {condition(scope, branch.condition)}"
        elif _told(branch.body):
            text = "Otherwise"
        else:
            continue
        if then := _then(scope, _told(branch.body)):
            yield depth, f"{text}, {then.removeprefix(' Then ')}"
            continue
        nothing = "no line comes here" if _reading((choice,)) else "nothing changes"
        yield depth, f"{text}:" if _told(branch.body) else f"{text}, {nothing}."
        yield from _block(scope, branch.body, depth + 1, opening=False)


def _arms(scope: Scope, choice: Match, depth: int, lead: str) -> Outline:
    about = f" ({escaped(choice.field.about)})" if choice.field.about else ""
    yield depth, f"{lead} with ${scope.field(choice.field).tex}${about}, which decides the rest:"
    for arm in choice.arms:
        values = listed(map(code, arm.values), "or")
        rest = f"also {_contents(scope, arm.fields)}" if arm.fields else "ends"
        then = _then(scope, _told(arm.body))
        yield depth + 1, f"After {values}, the line {rest}.{then or ''}"
        yield from _block(scope, arm.body if then is None else (), depth + 2, opening=False)


def _contents(scope: Scope, fields: Sequence[Field]) -> str:
    if not fields:
        return "is empty"
    phrases = []
    for noun, run in groupby(
        fields, lambda f: None if isinstance(f.type, Array) else _noun(f.type)
    ):
        alike = list(run)
        if noun is None:
            phrases += [_array(scope, f, f.type) for f in alike if isinstance(f.type, Array)]
        else:
            names = listed(f"${scope.field(field).tex}$" for field in alike)
            article = "an" if noun == "integer" else "a"
            counted = f"{spelt(len(alike))} {noun}s" if alike[1:] else f"{article} {noun}"
            phrases.append(f"{counted} {names}")
    text = "contains " + ", then ".join(phrases)
    if about := "; ".join(dict.fromkeys(field.about for field in fields if field.about)):
        text += f": {_remark(scope, about)}"
    for field in fields:
        if isinstance(field.member_of, Query):
            whole, held = (
                scope.field(field),
                state_name(field.member_of.state, field.member_of.kind),
            )
            each = (
                f"each ${whole.element().tex}$"
                if isinstance(field.type, Array)
                else f"${whole.tex}$"
            )
            text += f". Here {each} is in {held} at that moment"
    last = fields[-1]
    if isinstance(last.type, Text) and " " in last.type.charset.chars:
        text += f". The string ${scope.field(last).tex}$ runs to the end of the line"
        text += ", spaces included"
    return text


def _remark(scope: Scope, comment: str) -> str:
    """A letter that names a field becomes its symbol, unless it is also a word."""
    symbols = {
        field.name: f"${scope.field(field).tex}$"
        for field in scope.spec.fields
        if len(field.name) == 1 and field.name not in "aAI"
    }
    if not {"$", "`"} & set(comment):
        comment = re.sub(r"(?<![^\s(])\w(?![^\s,.;:)])", lambda m: symbols.get(m[0], m[0]), comment)
    return escaped(comment.rstrip("."))


def _noun(scalar: Scalar) -> str:
    if isinstance(scalar, Int) or (isinstance(scalar, OneOf) and isinstance(scalar.values[0], int)):
        return "integer"
    if isinstance(scalar, Float):
        return "real number"
    return "character" if isinstance(scalar, Char) else "string"


def _array(scope: Scope, field: Field, array: Array) -> str:
    whole = scope.field(field)
    nouns = [_noun(item) for item in array.items]
    kind = f"{nouns[0]}s" if len(set(nouns)) == 1 else "values"
    if len(nouns) > 1:
        kind = f"pairs of {kind}" if len(nouns) == 2 else f"groups of {spelt(len(nouns))} {kind}"
    try:
        count = scope.term(array.count).tex
    except NoFormula:
        return f"{formula(scope, array.count)} {kind}, the list ${whole.tex}$"
    if 0 < (few := whole_number(array.count) or 0) <= 3:
        names = ", ".join(whole.at(str(index + 1)).tex for index in range(few))
    else:
        names = rf"{whole.at('1').tex}, \ldots, {whole.at(count).tex}"
    return f"${count}$ {kind} ${names}$"
