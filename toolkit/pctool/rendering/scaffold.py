"""The files of a new contest, and of a new problem."""

import json
import re
from pathlib import Path
from typing import Literal

from pctool.base.resources import TEMPLATES
from pctool.contest.stub import Returns, Stub, function_from
from pctool.rendering.jinja import templates_in
from pctool.rendering.starters.divider import editable_lines
from pctool.rendering.starters.render import render_starter
from pctool.spec.parse.parser import parse_spec

Kind = Literal["problem", "checker", "interactive", "empty"]  # each a folder of templates

# Of the kinds that have starters.
_RETURNS = {"problem": Returns("int"), "checker": Returns("int", depth=1)}


def contest_files(title: str) -> dict[str, str]:
    schemas = {
        f".schemas/{path.name}": path.read_text() for path in (TEMPLATES / "schemas").glob("*.json")
    }
    return _rendered("contest", title=_quoted(title)) | schemas


def problem_files(kind: Kind, slug: str, title: str, in_contest: bool) -> dict[str, str]:
    starter = _starter_parts(kind, slug, title) if kind in _RETURNS else {}
    return _rendered(kind, title=_quoted(title), in_contest=in_contest, **starter)


def _starter_parts(kind: Kind, slug: str, title: str) -> dict[str, str]:
    """The solutions stand on the Python starter, so that `templates --refresh` works on them."""
    source = (TEMPLATES / f"scaffold/{kind}/input.spec.j2").read_text()
    stub = Stub(function_from(slug), _RETURNS[kind], title, slug, "Problem")
    starter = render_starter(parse_spec(source, Path("input.spec")), stub, "python").text
    return {
        "function": re.findall(r"^def (\w+)", starter, re.MULTILINE)[0],
        "parsing": "\n".join(starter.splitlines()[len(editable_lines(starter)) :]),
    }


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _rendered(kind: str, **values: object) -> dict[str, str]:
    environment = templates_in(f"scaffold/{kind}")
    # A template named .gitignore would take effect in this repository, so "dot-" stands for a dot.
    return {
        name.removesuffix(".j2").replace("dot-", "."): environment.get_template(name).render(values)
        for name in environment.list_templates(["j2"])
    }
