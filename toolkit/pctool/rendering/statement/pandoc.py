"""Pandoc's conversions, and its syntax tree as JSON."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from pctool.base.errors import MachineError
from pctool.rendering.statement.limits import run_limited

Node = dict[str, Any]
Rewrite = Callable[[Node], list[Node] | None]

# No `smart`, which would turn an answer such as -- into a dash.
MARKDOWN = "commonmark+tex_math_dollars+pipe_tables"
NO_ATTRIBUTES: list[Any] = ["", [], []]


def convert(text: str, source: str, target: str, *options: str) -> str:
    """In pandoc's sandbox, where a document can read no file."""
    # pypandoc's own calls have no limits, and take the newest pandoc on the machine.
    program = str(files("pypandoc") / "files/pandoc")
    flags = ["--sandbox", "--quiet", "--wrap=none", "--preserve-tabs", *options]
    result = run_limited("pandoc", [program, "-f", source, "-t", target, *flags], text.encode())
    if result.returncode:
        message = f"pandoc failed\n{result.stderr.decode(errors='replace')}"
        raise MachineError(None, message, "reinstall it: pip install -U pypandoc-binary")
    return result.stdout.decode()


def read(text: str, source: str = MARKDOWN) -> list[Node]:
    blocks: list[Node] = json.loads(convert(text, source, "json"))["blocks"]
    return blocks


def write(blocks: list[Node], target: str, *options: str) -> str:
    if not blocks:
        return ""
    document = {"pandoc-api-version": _api_version(), "meta": {}, "blocks": blocks}
    return convert(json.dumps(document), "json", target, *options)


@cache
def _api_version() -> object:
    return json.loads(convert("", MARKDOWN, "json"))["pandoc-api-version"]


def node(kind: str, *content: object) -> Node:
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)}


def math_kind(is_display: bool) -> Node:
    return {"t": "DisplayMath" if is_display else "InlineMath"}


def is_display(math: Node) -> bool:
    return bool(math["c"][0] == math_kind(True))


def words(text: str) -> list[Node]:
    """Plain text as inline nodes."""
    spaced = [part for word in text.split() for part in ({"t": "Space"}, node("Str", word))]
    return spaced[1:]


def rewritten(tree: list[Any], rewrite: Rewrite) -> list[Any]:
    """A copy, children first, with each node replaced by what `rewrite` gives unless it is None."""
    result: list[Any] = []
    for item in tree:
        if isinstance(item, list):
            result.append(rewritten(item, rewrite))
        elif isinstance(item, dict):
            if isinstance(item.get("c"), list):
                item = {**item, "c": rewritten(item["c"], rewrite)}
            replacement = rewrite(item)
            result += [item] if replacement is None else replacement
        else:
            result.append(item)
    return result


def nodes(tree: list[Any]) -> Iterator[Node]:
    """Every node at any depth, in reading order."""
    for item in tree:
        if isinstance(item, list):
            yield from nodes(item)
        elif isinstance(item, dict):
            yield item
            if isinstance(item.get("c"), list):
                yield from nodes(item["c"])


def plain_text(tree: list[Any]) -> str:
    return "".join(_text_of(item) for item in nodes(tree))


def _text_of(item: Node) -> str:
    if item["t"] == "Str":
        return str(item["c"])
    if item["t"] in ("Code", "Math"):
        return str(item["c"][1])
    return " " if item["t"] in ("Space", "SoftBreak", "LineBreak") else ""


def is_lone_image(block: Node) -> bool:
    return block["t"] == "Para" and [item["t"] for item in block["c"]] == ["Image"]


def image_width(image: Node) -> str | None:
    """Such as `50%`."""
    return dict[str, str](image["c"][0][2]).get("width")
