"""Writing YAML that versions 1.1 and 1.2 read alike."""

import yaml


class Dumper(yaml.SafeDumper):
    """Quotes the text that YAML 1.2 would take for a number, such as 1e-6 and 08."""


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    is_numeric = any(map(str.isdigit, text)) and not text.strip("0123456789+-.eEo")
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "'" if is_numeric else None)


Dumper.add_representer(str, _represent_text)
