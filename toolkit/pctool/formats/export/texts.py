"""The text files that formats write: YAML, XML and the shipped templates."""

import re
import shlex
from xml.etree.ElementTree import Element, indent, tostring

import yaml

from pctool.formats.yaml_dumper import Dumper
from pctool.rendering.jinja import templates_in

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """With a space for each character that would end a line, or that XML and TeX refuse."""
    return _UNPRINTABLE.sub(" ", text)


def as_xml(root: Element) -> bytes:
    for element in root.iter():
        element.attrib = {key: one_line(value) for key, value in element.attrib.items()}
        element.text = element.text and one_line(element.text)
    indent(root, "    ")
    data: bytes = tostring(root, "utf-8", xml_declaration=True)
    return data + b"\n"


def as_yaml(values: object) -> bytes:
    """A mapping's keys with no value are left out."""
    if isinstance(values, dict):
        values = {key: value for key, value in values.items() if value not in (None, "", [])}
    text = yaml.dump(values, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=1000)
    return text.encode()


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
