"""Checks plain values against a model, and words the first fault for the person who typed it."""

import typing
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from pctool.base.errors import Location, UserError, suggest

FORMAT = 1

Locator = Callable[..., Location]
M = TypeVar("M", bound=BaseModel)

_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": "text",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
}
_REMEDIES = {
    "int_type": "write digits only, with no unit or quotes",
    "float_type": "write a plain number like 1.5, with no unit or quotes",
    "string_type": "put the text in quotes",
    "list_type": "start each item with '- ', or write [a, b]",
}


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


def fault(message: str, remedy: str) -> PydanticCustomError:
    """What a model's own validator raises."""
    return PydanticCustomError("fault", "{message}", {"message": message, "remedy": remedy})


def check_format(values: Mapping[str, object], locate: Locator) -> None:
    """This runs before the model does, as a newer file may have keys that are unknown here."""
    version = values.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise UserError(
            locate("format"),
            f"format {version} is newer than this pctool, which reads format {FORMAT}",
            "upgrade pctool",
            code="newer-format",
        )


def load_model(model: type[M], values: object, locate: Locator) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        # A misspelt key also makes the right one missing; the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        message, remedy = _explain(model, error)
        raise UserError(locate(*error["loc"]), message, remedy) from None


def _explain(model: type[BaseModel], error: ErrorDetails) -> tuple[str, str]:
    kind, context, given = error["type"], error.get("ctx", {}), error["input"]
    key = next((key for key in reversed(error["loc"]) if isinstance(key, str)), "the file")
    if kind == "fault":
        return f"{key}: {context['message']}", context["remedy"]
    if kind == "extra_forbidden":
        return f"unknown key '{key}'", suggest(key, _keys_at(model, error["loc"][:-1]))
    if kind == "missing":
        return f"the key '{key}' is missing", f"add `{key}: ...`"
    if kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"{key}: {given!r} is not allowed", suggest(str(given), choices)
    if given is None:
        return f"{key}: the value is missing", "give it a value, or delete the key"
    if kind in _EXPECTED:
        remedy = _REMEDIES.get(kind, f"write {_EXPECTED[kind]}")
        return f"{key}: expected {_EXPECTED[kind]}, not {given!r:.60}", remedy
    rule = error["msg"].partition(" should ")[2] or error["msg"]
    return f"{key}: {given!r:.60} is not allowed", f"it must {rule}"


def _keys_at(model: type[BaseModel], keys: tuple[str | int, ...]) -> list[str]:
    for key in keys:
        if key in model.model_fields:
            model = next(_models_in(model.model_fields[str(key)].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
