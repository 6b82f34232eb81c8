"""The text of a guessed spec."""

import re
import string
from collections.abc import Callable, Iterator

from pctool.spec.infer.form import HIGH, INTEGER, LOW, ROUND, Block, Field, Form
from pctool.spec.infer.layout import BREAK

ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)

TypeOf = Callable[[Field], str]


def source_of(form: Form, type_of: TypeOf | None = None) -> str:
    fewest, most = (_bound(form.cases, side) for side in (LOW, HIGH))
    limits = f"max={most}" + f", min={fewest}" * (fewest == "0")
    head = {
        "once": "",
        "counted": f"t: int({fewest}, {most})\nfor _ in cases(t):\n",
        "until": f"for _ in cases({limits}, until={quoted(form.last_line)}):\n",
        "to the end": f"for _ in cases({limits}):\n",
    }[form.repeat]
    lines = (line for block in form.blocks for line in _lines(block, type_of or type_source))
    body = "".join(f"{'    ' * bool(head)}{line}\n" for line in lines)
    return head + body + "".join(f"assert {total}\n" for total in form.totals)


def _lines(block: Block, type_of: TypeOf) -> Iterator[str]:
    lines = [f"match {block.tag}:"] if block.tag else []
    for tag, fields in block.arms.items():
        declared = (BREAK if one.is_break else _declared(one, type_of) for one in fields)
        line = "; ".join(declared)
        asserts = [f"assert {claim}" for claim in block.inside.get(tag, ())]
        if tag is None:
            lines += [*(part.strip("; ") or "blank()" for part in line.split(BREAK)), *asserts]
            continue
        case = f"    case {tag if tag.isdigit() and INTEGER(tag) else quoted(tag)}:"
        if asserts:
            lines += [case, *(f"        {each}" for each in (line, *asserts))]
        else:
            lines.append(f"{case} {line or 'pass'}")
    if block.count:
        relations = (
            e.relation for arm in block.arms.values() for f in arm for e in f.ends.values()
        )
        is_used = any(re.search(rf"\b{ROUND}\b", relation or "") for relation in relations)
        yield f"for {ROUND if is_used else '_'} in range({block.count}):"
    yield from ("    " * bool(block.count) + line for line in lines)
    yield from (f"assert {claim}" for claim in block.after)


def _declared(one: Field, type_of: TypeOf) -> str:
    each = type_of(one)
    return f"{one.name}: array({one.count}, {each})" if one.count else f"{one.name}: {each}"


def type_source(one: Field) -> str:
    low, high = (one.length or _bound(one, side) for side in (LOW, HIGH))
    if one.kind == "int":
        return f"int({low}, {high})"
    if one.kind == "real":
        return f"float({low}, {high}, digits={one.digits if one.digits[0] else one.digits[1]})"
    if one.kind == "choice":
        return f"oneof({', '.join(map(quoted, sorted(one.choices)))})"
    chars = quoted(set_source(one.chars))
    is_char = one.kind == "word" and low == high == "1"
    return f"char({chars})" if is_char else f"{one.kind}({low}, {high}, {chars})"


def _bound(one: Field, side: int) -> str:
    bound = one.ends[side]
    number = (bound.seen or 0) if bound.constant is None else bound.constant
    written = one.decimal(number, 0) if one.kind == "real" else str(number)
    if bound.relation and bound.constant is not None:
        return f"{'min' if side == HIGH else 'max'}({bound.relation}, {number_source(written)})"
    return bound.relation or number_source(written)


def number_source(text: str) -> str:
    if power := re.fullmatch(r"(-?)([1-9])(0{5,})", text):
        return f"{power[1]}{f'{power[2]} * ' * (power[2] != '1')}10**{len(power[3])}"
    return f"10**{len(text)} - 1" if re.fullmatch("9{6,}", text) else text


def quoted(text: str) -> str:
    body = repr(text + "'\"")[1:-4].replace("\\'", "'").replace('"', '\\"')
    return f'"{body}"'


def set_source(chars: set[str]) -> str:
    """Also the inside of a regular expression's class, if there is no `]` or `^`."""
    ranges = ""
    for alphabet in ALPHABETS:
        runs = "".join(char if char in chars else " " for char in alphabet).split()
        ranges += "".join(f"{run[0]}-{run[-1]}" if len(run) > 3 else run for run in runs)
    others = sorted(chars.difference(*ALPHABETS))
    return ranges + "".join("\\" * (char in "\\-") + char for char in others)


def with_whole_alphabets(chars: set[str], seen: int) -> set[str]:
    """More than `seen` letters of an alphabet stand for it all."""
    return chars.union(*(letters for letters in ALPHABETS if len(chars & set(letters)) > seen))
