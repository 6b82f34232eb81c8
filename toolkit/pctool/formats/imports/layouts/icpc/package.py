"""What every part of an ICPC import needs: problem.yaml, its version and its constants."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pctool.base.text import read_text
from pctool.contest.config.yaml_file import parse_yaml
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, too_large
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import Source, entries, files_under
from pctool.formats.imports.values import mapping, words

INI = "domjudge-problem.ini"
_CONSTANT = re.compile(r"\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}")


@dataclass(frozen=True)
class Package:
    problem: ImportedProblem
    source: Source
    config: Mapping[str, object]  # problem.yaml, over DOMjudge's ini

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def version(self) -> str:
        return str(self.config.get("problem_format_version") or "legacy")

    @property
    def is_legacy(self) -> bool:
        return self.version.startswith("legacy")

    @property
    def is_domjudges(self) -> bool:
        return (self.path / INI).is_file()

    @property
    def kinds(self) -> set[str]:
        """Such as scoring, interactive, custom and score."""
        return {*words(self.config.get("type")), *words(self.config.get("validation"))}

    @cached_property
    def _constants(self) -> dict[str, str]:
        constants: dict[str, str] = {}
        for name, value in mapping(self.config.get("constants")).items():
            variants = mapping(value) or {"value": value}
            constants |= {f"{name}.{variant}": str(form) for variant, form in variants.items()}
            constants[name] = str(variants.get("value"))
        return constants

    def filled(self, content: str) -> str:
        """With the constants' values in place of their names."""
        uses = _CONSTANT.finditer(content) if self._constants else ()
        if sum(len(self._constants.get(use[1] or use[2], "")) for use in uses) > MAX_PROGRAM_BYTES:
            raise too_large(self.path / "problem.yaml", MAX_PROGRAM_BYTES)
        return _CONSTANT.sub(lambda use: self._constants.get(use[1] or use[2], use[0]), content)

    def yaml(self, path: Path) -> dict[str, object]:
        if not self.source.holds(path):
            return {}
        self.problem.handled.add(path)
        return parse_yaml(self.filled(read_text(path)), path).values


def programs_in(folder: Path) -> list[Path]:
    """Less what only lies beside them: headers, notes, and BAPCtools' unused templates."""
    return [
        path
        for path in entries(folder)
        if path.suffix not in (".h", ".hpp", ".md", ".txt", ".yaml", ".template", ".exe")
        and (not path.is_dir() or any(files_under(path)))
    ]
