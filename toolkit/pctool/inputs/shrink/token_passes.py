"""The simpler neighbours of an input that has no spec. A validator must judge each."""

from collections.abc import Iterator

from pctool.inputs.mutate.tokens import Lines, block_around, is_integer, with_lines, with_tokens
from pctool.inputs.shrink.passes import simpler_numbers, stretches

_FEW_TOKENS = 200


def drop_lines(lines: Lines) -> Iterator[Lines]:
    row = 1
    while row < len(lines):
        last = block_around(lines, row)[1]
        for start, stop in stretches(last - row):
            yield from with_lines(lines, row + start, row + stop, [])
        row = last
    # Cases of several lines each, counted on the first line.
    if len(lines[0]) == 1 and is_integer(lines[0][0]) and (count := int(lines[0][0])) > 1:
        height, rest = divmod(len(lines) - 1, count)
        for start, stop in stretches(count) if height > 1 and not rest else ():
            kept = lines[1 : 1 + start * height] + lines[1 + stop * height :]
            yield [[b"%d" % (count - stop + start)], *kept]


def drop_tokens(lines: Lines) -> Iterator[Lines]:
    for row, tokens in enumerate(lines[:_FEW_TOKENS]):
        if len(tokens) > 1:
            for start, stop in stretches(len(tokens)):
                yield from with_tokens(lines, row, tokens[:start] + tokens[stop:])


def simplify_tokens(lines: Lines) -> Iterator[Lines]:
    if sum(map(len, lines)) > _FEW_TOKENS:
        return
    for row, tokens in enumerate(lines):
        for place, token in enumerate(tokens):
            for simpler in _simpler(token):
                yield from with_tokens(lines, row, [*tokens[:place], simpler, *tokens[place + 1 :]])


def _simpler(token: bytes) -> Iterator[bytes]:
    if is_integer(token):
        yield from (b"%d" % number for number in simpler_numbers(int(token), 0))
    elif len(token) > 1:
        yield from (token[:start] + token[stop:] for start, stop in stretches(len(token)))


TOKEN_PASSES = (drop_lines, drop_tokens, simplify_tokens)
