"""Short forms in the YAML files: each is expanded to its long form, and shown in the schema."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, PlainValidator
from pydantic_core import CoreSchema, core_schema

from pctool.contest.config.schema import fault

_SAFE_NAME = re.compile(r"\w[\w.+-]{0,99}")


@dataclass(frozen=True, eq=False)
class Shorthand:
    """An annotation: `expand` rewrites what was typed, and `forms` says what else may be typed."""

    expand: Callable[[Any], object]
    forms: dict[str, Any]

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.expand, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"anyOf": [self.forms, handler(schema)]}


def as_number(value: object) -> int | float:
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) == float("inf"):
        raise fault(f"{value!r:.60} is not a number", "write a plain number, like 100000 or 1e5")
    return value


def ordered(low: float, high: float) -> None:
    if high < low:
        raise fault(
            f"the range {low}..{high} is empty", f"put the smaller bound first: [{high}, {low}]"
        )


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _as_name(value: object) -> str:
    name = _as_text(value)
    if not isinstance(name, str) or not _SAFE_NAME.fullmatch(name):
        raise fault(
            f"{value!r:.60} cannot be a file's name",
            "use up to 100 letters, digits, '-', '_' and '.', and start with a letter or a digit",
        )
    return name


def _as_path(value: object) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise fault(f"{value!r:.60} is not a path", "name a file, like check.cpp")
    path = value.replace("\\", "/")
    if path.startswith("/") or ".." in path.split("/"):
        raise fault(f"'{value}' leaves the problem's folder", "move the file into that folder")
    return path


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


Number = Annotated[int | float, PlainValidator(as_number, json_schema_input_type=float)]
Text = Annotated[str, Shorthand(_as_text, {"type": "number"})]
Name = Annotated[str, PlainValidator(_as_name, json_schema_input_type=str | int)]
InnerPath = Annotated[str, PlainValidator(_as_path, json_schema_input_type=str)]
Texts = Annotated[list[Text], Shorthand(_as_list, {"type": "string"})]
