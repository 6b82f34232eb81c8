"""What the data sets' importers share: typed records, and descriptions in plain text."""

import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pctool.base.errors import Location, UserError

Model = TypeVar("Model", bound=BaseModel)


def parse_record(model: type[Model], values: object, location: Location, what: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        message = ": ".join(filter(None, (what, place, first["msg"].removeprefix("Value error, "))))
        remedy = "correct the record, or delete it"
        raise UserError(location, message, remedy, "malformed-record") from None


def as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def as_statement(description: str) -> bytes:
    """Plain text keeps its line breaks and gets headings; Markdown stays as it is."""
    text = description.replace("\r\n", "\n").strip()
    if not text.startswith("# "):
        head, *rest = re.split(r"(?m)^(?=Examples?$)", text, maxsplit=1)
        head = re.sub(r"(?m)^(Input|Output|Constraints)$", r"\n## \1\n", head)
        text = re.sub(r"(?<=\S) *\n(?=[^\n])", "  \n", "".join([head, *rest]))
    return as_bytes(text + "\n")
