"""The shipped Jinja templates."""

from functools import cache
from typing import TYPE_CHECKING

from pctool.base.resources import TEMPLATES

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates_in(folder: str) -> "Environment":
    """Values are escaped in the templates named *.html.j2."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    return Environment(
        loader=FileSystemLoader(TEMPLATES / folder),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
