"""TEMPORARY: the parser is now pctool.spec.parse.parser."""

from pctool.spec.parse.parser import load_spec, parse_spec, with_constraints

__all__ = ["load_spec", "parse_spec", "with_constraints"]
