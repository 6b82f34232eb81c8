"""Reads a YAML file as YAML 1.2 does, and remembers the line of every value."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import yaml

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text

KeyPath = tuple[str | int, ...]

MAX_CHARACTERS = 1 << 20
MAX_VALUES = 100_000
MAX_DEPTH = 30


def _real(text: str) -> int | float:
    """`1e5` is a count to the person who typed it, and `1.0` is not."""
    number = float(text)
    return int(Decimal(repr(number))) if "e" in text.lower() and number.is_integer() else number


# PyYAML resolves scalars as YAML 1.1 does, where `no` is false and `010` is 8.
_SCALARS: tuple[tuple[str, Callable[[str], object]], ...] = (
    (r"|~|null|Null|NULL", lambda _: None),
    (r"true|True|TRUE|false|False|FALSE", lambda text: text.lower() == "true"),
    (r"[-+]?[0-9]{1,4000}", int),
    (r"0o[0-7]+|0x[0-9a-fA-F]+", lambda text: int(text, 0)),
    (r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", _real),
)
_CONFLICT = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)


@dataclass(frozen=True)
class YamlFile:
    path: Path
    values: dict[str, object]
    places: Mapping[KeyPath, Location]

    def locate(self, *keys: str | int) -> Location:
        """Where these keys stand, or the nearest thing around them that does."""
        while keys and keys not in self.places:
            keys = keys[:-1]
        return self.places.get(keys, Location(self.path, 1))


def load_yaml(path: Path) -> YamlFile:
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path) -> YamlFile:
    if len(text) > MAX_CHARACTERS:
        raise UserError(Location(path), "the file is over 1 MiB", "keep only settings in it")
    refuse_conflict_markers(text, path, "keep one side of each conflict and delete the markers")
    reader = _Reader(path)
    try:
        root = _compose(text)
    except yaml.YAMLError as error:
        raise _syntax_error(error, text, path) from None
    except RecursionError:
        raise UserError(Location(path), "values are nested too deeply", "flatten them") from None
    values = None if root is None else reader.value(root, ())
    if values is not None and not isinstance(values, dict):
        raise UserError(
            Location(path, 1),
            "the file must hold keys and their values",
            "write a `key: value` on each line, with a space after the colon",
        )
    return YamlFile(path, values or {}, reader.places)


def _compose(text: str) -> yaml.Node | None:
    root: yaml.Node | None
    try:
        root = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.scanner.ScannerError:
        # YAML allows a tab anywhere but in the indentation; PyYAML does not.
        spaced = re.sub(r"(?m)\S.*|^[ \t]+$", lambda part: part[0].replace("\t", " "), text)
        root = yaml.compose(spaced, Loader=yaml.BaseLoader)
    return root


def refuse_conflict_markers(text: str, path: Path, remedy: str) -> None:
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise UserError(Location(path, line), "a merge conflict is not resolved", remedy)


def _syntax_error(error: yaml.YAMLError, text: str, path: Path) -> UserError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        return UserError(Location(path, line), "a control character is not allowed", "delete it")
    mark = error.problem_mark
    location = Location(path, mark.line + 1, mark.column + 1)
    if text[mark.index : mark.index + 1] == "\t":
        return UserError(location, "YAML does not allow a tab here", "use spaces instead")
    # `key:` and such a space start a plain word, which fails only on the next line.
    first = error.context_mark.line if error.context_mark else max(0, mark.line - 1)
    for number, row in enumerate(text.split("\n")[first : mark.line + 1], first + 1):
        if "\N{NO-BREAK SPACE}" in row:
            message = "YAML does not take a no-break space for a space"
            return UserError(Location(path, number), message, "type this line's spaces again")
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    remedy = "check the indentation and brackets, and quote text that holds any of : # { ["
    return UserError(location, message, remedy)


@dataclass
class _Reader:
    path: Path
    places: dict[KeyPath, Location] = field(default_factory=dict)
    count: int = 0

    def place(self, node: yaml.Node) -> Location:
        return Location(self.path, node.start_mark.line + 1)

    def value(self, node: yaml.Node, keys: KeyPath) -> object:
        self.count += 1
        if self.count > MAX_VALUES or len(keys) > MAX_DEPTH:
            raise UserError(
                self.place(node),
                f"the file expands to over {MAX_VALUES:,} values or {MAX_DEPTH} levels",
                "use fewer aliases, and none inside its own anchor",
            )
        self.places.setdefault(keys, self.place(node))
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*keys, index)) for index, item in enumerate(node.value)]
        return _scalar(node.value) if getattr(node, "style", None) is None else node.value

    def mapping(self, node: yaml.MappingNode, keys: KeyPath) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for key_node, value_node in node.value:
            key = key_node.value
            if not isinstance(key, str):
                raise UserError(
                    self.place(key_node),
                    "a key must be plain text",
                    'quote text that starts with a brace, as in args: "{n} {seed}"',
                )
            if ":" in key and value_node.value == "":
                message = f"'{key}' is read as one word, with no value"
                raise UserError(self.place(key_node), message, "put a space after the colon")
            if key in own:
                raise UserError(
                    self.place(key_node),
                    f"the key '{key}' appears twice, first on line {self.places[*keys, key].line}",
                    "keep one of the two",
                )
            self.places[*keys, key] = self.place(key_node)
            value = self.value(value_node, (*keys, key))
            if key == "<<" and isinstance(value, dict):
                merged |= value
            else:
                own[key] = value
        return merged | own


def _scalar(text: str) -> object:
    for pattern, convert in _SCALARS:
        if re.fullmatch(pattern, text):
            return convert(text)
    return text
