"""The text files that formats write: YAML, and the shipped templates."""

import shlex

import yaml

from pctool.rendering.jinja import templates_in


def as_yaml(values: object) -> bytes:
    """A mapping's keys with no value are left out."""
    if isinstance(values, dict):
        values = {key: value for key, value in values.items() if value not in (None, "", [])}
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=1000).encode()


def whole_if_possible(number: float) -> int | float:
    return int(number) if number == int(number) else number


def rendered(template: str, **values: object) -> bytes:
    environment = templates_in("export")
    environment.filters |= {"python": ascii, "shell": shlex.join, "c": _c_string}
    text = environment.get_template(template).render(values)
    return text.encode(errors="surrogateescape")


def _c_string(text: str) -> str:
    plain = (chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(plain)}"'
