"""Appending to a list or a mapping in a YAML text, and leaving every other byte as it is.

A round-trip library keeps comments, but indents and wraps the whole file anew.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

Keys = Sequence[str | int]
Entries = Mapping[str, Mapping[str, str]]


def plain_values(text: str) -> Any:
    """With every scalar as text, and each alias as a copy."""
    return json.loads(json.dumps(yaml.load(text, yaml.BaseLoader)))


def is_null(value: object) -> bool:
    return value in (None, "", "~", "null", "Null", "NULL")


def appended(text: str, keys: Keys, entries: Entries) -> str | None:
    """A missing or empty value at `keys` becomes a list. None if more than that would change."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    node, missing, key_node = yaml.compose(text, yaml.BaseLoader), list(keys), None
    while missing and (child := _child(node, missing[0])):
        key_node, node = child
        del missing[0]
    added: Any = [{name: dict(value)} for name, value in entries.items()]
    if not missing and isinstance(node, yaml.MappingNode):
        added = {name: dict(value) for name, value in entries.items()}
    for key in reversed(missing):
        added = {key: added}
    if isinstance(node, yaml.CollectionNode) and node.flow_style:
        edited = _in_flow(text, node, added)
    else:
        edited = _in_block(text, node, key_node, added, line_end)
    expected = _merged(plain_values(text), keys[: len(keys) - len(missing)], added)
    try:
        return edited if plain_values(edited) == expected else None
    except yaml.YAMLError:
        return None


def _child(node: yaml.Node | None, key: str | int) -> tuple[yaml.Node | None, yaml.Node] | None:
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
        return None, node.value[key]
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next(((name, value) for name, value in pairs if name.value == key), None)


def _merged(value: Any, keys: Keys, added: Any) -> Any:
    if keys:
        value[keys[0]] = _merged(value[keys[0]], keys[1:], added)
        return value
    if type(value) is not type(added):
        return added if is_null(value) else None
    return value + added if isinstance(added, list) else value | added


def _last_token(text: str, end: int) -> yaml.Token | None:
    """Comments are no tokens."""
    tokens = (t for t in yaml.scan(text) if t.start_mark.index < t.end_mark.index <= end)
    return max(tokens, key=lambda token: token.end_mark.index, default=None)


def _in_flow(text: str, node: yaml.Node, added: Any) -> str:
    last = _last_token(text, node.end_mark.index - 1)
    assert last is not None, "the opening bracket is one"
    at = last.end_mark.index
    comma = "" if text[at - 1] in "[{," else ", "
    return f"{text[:at]}{comma}{json.dumps(added)[1:-1]}{text[at:]}"


def _in_block(
    text: str, node: yaml.Node | None, key: yaml.Node | None, added: Any, line_end: str
) -> str:
    at, column = len(text), 0
    if isinstance(node, yaml.CollectionNode):
        last = _last_token(text, node.end_mark.index)
        at = last.end_mark.index if last else at
        column = _column(text, node)
    elif node is not None:
        at, column = node.start_mark.index, key.start_mark.column + 2 if key else 0
        text = text[:at] + text[node.end_mark.index :]  # a spelt-out null
    if at and text[at - 1] != "\n":
        text += line_end * (text.find("\n", at) < 0)
        at = text.index("\n", at) + 1
    return text[:at] + "".join(f"{' ' * column}{row}{line_end}" for row in _rows(added)) + text[at:]


def _column(text: str, node: yaml.CollectionNode) -> int:
    """Of its first dash or key. The node itself starts at its anchor, if it has one."""
    starts = (yaml.BlockEntryToken, yaml.KeyToken)
    tokens = (t for t in yaml.scan(text) if t.start_mark.index >= node.start_mark.index)
    return int(next(t for t in tokens if isinstance(t, starts)).start_mark.column)


def _rows(value: Any) -> list[str]:
    """Only for names and paths of pctool's own, which need no quotes."""
    if isinstance(value, list):
        return [f"- {row}" for item in value for row in _rows(item)]
    rows = []
    for key, inner in value.items():
        if isinstance(inner, dict) and all(isinstance(each, str) for each in inner.values()):
            rows.append(f"{key}: {{{', '.join(f'{k}: {v}' for k, v in inner.items())}}}")
        else:
            rows += [f"{key}:", *(f"  {row}" for row in _rows(inner))]
    return rows
