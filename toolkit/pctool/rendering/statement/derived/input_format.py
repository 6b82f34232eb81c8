"""The Input section: the spec's lines, told in English."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pctool.rendering.statement.derived.formulas import NoFormula, Scope, symbol
from pctool.rendering.statement.derived.prose import code, escaped, formula, listed, spelt
from pctool.spec.syntax.tree import (
    Array,
    Assert,
    Block,
    Cases,
    Char,
    Field,
    Float,
    For,
    If,
    Int,
    Let,
    Line,
    Match,
    OneOf,
    Range,
    Scalar,
    Spec,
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
    return [
        statement
        for statement in block
        if not isinstance(statement, Assert | Let)
        and any(isinstance(inner, Line | Match) for inner in walk((statement,)))
    ]


def _block(scope: Scope, block: Block, depth: int, opening: bool) -> Outline:
    statements = _reading(block)
    for position, statement in enumerate(statements):
        first = opening and position == 0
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
    match _reading(body):
        case [Line(fields=fields)]:
            yield depth, f"{text}. Each is one line, which {_contents(inner, fields)}."
        case _:
            yield depth, f"{text}. In each test case:"
            yield from _block(inner, body, depth + 1, opening=True)


def _rounds(scope: Scope, rounds: Range, body: Block, depth: int, first: bool) -> Outline:
    inner = scope.inside(rounds)
    count = formula(scope, rounds.count)
    numbering = _numbering(scope, rounds)
    lines = f"ach of the {'first' if first else 'next'} {count} lines"
    lines = f"For {numbering}, e{lines}" if numbering else f"E{lines}"
    match _reading(body):
        case [Line(fields=fields)]:
            yield depth, f"{lines} {_contents(inner, fields)}."
        case [Match() as choice] if not any(_reading(arm.body) for arm in choice.arms):
            yield from _arms(inner, choice, depth, f"{lines} starts")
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
        if rounds.step.is_literal and rounds.step.value == 1:
            return f"{text} to ${scope.shifted(rounds.stop, -1)}$"
    except NoFormula:
        pass
    return f"{text} in steps of {formula(scope, rounds.step)}"


def _branches(scope: Scope, choice: If, depth: int) -> Outline:
    for position, branch in enumerate(choice.branches):
        if branch.condition is not None:
            lead = "Otherwise, if" if position else "If"
            text = f"{lead} {formula(scope, branch.condition)}"
        elif _reading(branch.body):
            text = "Otherwise"
        else:
            continue
        yield depth, f"{text}:" if _reading(branch.body) else f"{text}, no line comes here."
        yield from _block(scope, branch.body, depth + 1, opening=False)


def _arms(scope: Scope, choice: Match, depth: int, lead: str) -> Outline:
    about = f" ({escaped(choice.field.about)})" if choice.field.about else ""
    yield depth, f"{lead} with ${scope.field(choice.field).tex}${about}, which decides the rest:"
    for arm in choice.arms:
        values = listed(map(code, arm.values), "or")
        rest = f"also {_contents(scope, arm.fields)}" if arm.fields else "ends"
        yield depth + 1, f"After {values}, the line {rest}."
        yield from _block(scope, arm.body, depth + 2, opening=False)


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
    if array.count.is_literal and 0 < array.count.value <= 3:
        names = ", ".join(whole.at(str(index + 1)).tex for index in range(array.count.value))
    else:
        names = rf"{whole.at('1').tex}, \ldots, {whole.at(count).tex}"
    return f"${count}$ {kind} ${names}$"
