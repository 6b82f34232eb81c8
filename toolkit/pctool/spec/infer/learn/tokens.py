"""What a field's tokens are: whole numbers, decimals, words over an alphabet, or a few choices."""

import string
from collections.abc import Sequence

from pctool.spec.infer.form import DECIMAL, INTEGER, Case, Field
from pctool.spec.infer.learn.edits import spelled, with_token
from pctool.spec.infer.learn.probing import Prober
from pctool.spec.infer.source import ALPHABETS, set_source, with_whole_alphabets

_PRINTABLE = string.ascii_letters + string.digits + string.punctuation
_MOST_DIGITS = 20
_USUAL_DIGITS = 6  # where a validator takes any number of them
_PATTERN_LENGTH = 8
_MOST_WORDS = 80


def classify(one: Field, tokens: Sequence[str]) -> None:
    """By the tests alone."""
    if one.kind != "word" or one.length:
        return
    if all(map(INTEGER, tokens)):
        one.kind = "int"
    elif all(map(DECIMAL, tokens)):
        places = [len(token.partition(".")[2]) for token in tokens]
        one.kind, one.digits = "real", (min(places), max(places))


def _accepted(prober: Prober, one: Field, case: Case, row: int, tokens: Sequence[str]) -> set[str]:
    """Those that may stand for the field's first token in that row."""
    verdicts = prober.accepts([with_token(case, one.block, row, one.index, t) for t in tokens])
    return {token for token, verdict in zip(tokens, verdicts, strict=True) if verdict}


def _example(prober: Prober, one: Field) -> tuple[Case, int, str]:
    """A case, a row, and the token there, which has a middle if any has."""
    spots = [
        (case, number, row[one.index])
        for case in prober.contexts(one, 3)
        for number, row, _ in prober.form.rows(one, case)
    ]
    return max(spots, key=lambda spot: min(len(spot[2]), 3))


def learn_kinds(prober: Prober, fields: Sequence[Field]) -> None:
    """What the tests show as a whole number may be a decimal, or a string of digits."""
    numbers = [f for f in fields if f.kind in ("int", "real") and not f.is_count]
    examples = {one: _example(prober, one) for one in numbers if prober.contexts(one, 1)}
    prober.accepts(  # at once, as each batch has a cost
        [
            with_token(case, one.block, row, one.index, other)
            for one, (case, row, token) in examples.items()
            for other in _other_kinds(token)
        ]
    )
    for one, example in examples.items():
        _learn_kind(prober, one, *example)


def _other_kinds(token: str) -> list[str]:
    return [f"{token}.0", f"{token}.5", token[-1] * 40]


def _learn_kind(prober: Prober, one: Field, case: Case, row: int, token: str) -> None:
    *fractions, long = _other_kinds(token)
    accepted = _accepted(prober, one, case, row, [*fractions, long])
    if (
        one.kind == "int"
        and long in accepted
        and not _accepted(prober, one, case, row, [f"-{token}"])
    ):
        if _accepted(prober, one, case, row, [f"0{token}", token[0] * 1150]):
            one.kind = "word"
    elif one.kind == "real" or (
        accepted.intersection(fractions) and not _accepted(prober, one, case, row, [f"{token}x"])
    ):
        one.kind = "real"
        _learn_digits(prober, one, case, row, token)


def _learn_digits(prober: Prober, one: Field, case: Case, row: int, token: str) -> None:
    whole, _, part = token.partition(".")
    by_places = {
        places: f"{whole}.{part.ljust(places, '0')[:places]}".rstrip(".")
        for places in range(_MOST_DIGITS + 1)
    }
    accepted = _accepted(prober, one, case, row, list(by_places.values()))
    places = [count for count, each in by_places.items() if each in accepted] or [len(part)]
    most = _USUAL_DIGITS if max(places) == _MOST_DIGITS else max(places)
    one.digits = (min(*places, one.digits[0]), max(most, one.digits[1]))


def learn_letters(prober: Prober, one: Field) -> None:
    if one.kind not in ("word", "text") or not prober.contexts(one, 1):
        return
    prober.note(one, prober.cases)
    case, row, token = _example(prober, one)
    seen = {each for other in prober.cases for each in prober.form.tokens(one, other)}
    if not token:
        return

    def letters_at(at: int, tried: str) -> set[str]:
        tokens = {f"{token[:at]}{char}{token[at + 1 :]}": char for char in tried}
        accepted = _accepted(prober, one, case, row, list(tokens))
        return {tokens[each] for each in accepted} | {token[at]}

    # A letter that must come once, such as a maze's start, cannot be replaced.
    middle = max(range(len(token)), key=lambda at: (token.count(token[at]), min(at, 1)))
    inner = letters_at(middle, _PRINTABLE + " " * (one.kind == "text"))
    if len(inner) >= len(_PRINTABLE):  # the validator does not look, so the tests must say
        one.chars = with_whole_alphabets(one.chars, 2)
        return
    one.chars |= inner
    if one.length or max(map(len, seen)) == 1:
        return
    words = _accepted(prober, one, case, row, prober.hints.words[:_MOST_WORDS])
    is_fixed = len(set(map(len, seen))) == 1 and len(token) <= _PATTERN_LENGTH
    tried = "".join(sorted(one.chars.union(*ALPHABETS)))
    places = range(len(token)) if is_fixed else (0,)
    classes = [letters_at(at, tried) | {each[at] for each in seen if each} for at in places]
    is_closed = len(inner) <= 2 and not _accepted(prober, one, case, row, _near_misses(token))
    if one.kind == "word" and is_closed and (words or len(one.chars) > 4):
        one.kind, one.choices = "choice", seen | words
        return
    one.chars.update(*classes)
    if is_fixed and not _accepted(
        prober, one, case, row, [spelled(one, len(token) + gap, token) for gap in (1, -1)]
    ):
        if any(len(each) < len(one.chars) - 1 for each in classes):
            one.pattern = "".join(map(_class_source, classes))
    elif len(classes[0]) < len(one.chars) - (one.kind == "text") and len(one.chars) > 6:
        rest = inner.union(*(each[1:] for each in seen))
        one.pattern = f"{_class_source(classes[0])}{_class_source(rest)}*"


def _near_misses(token: str) -> list[str]:
    return [token + token[-1], token[:-1], token * 2]


def _class_source(chars: set[str]) -> str:
    inside = set_source(chars)
    return "[" + "".join("\\" * (char in "[]^&~|") + char for char in inside) + "]"
