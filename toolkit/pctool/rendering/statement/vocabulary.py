"""The headings and labels of a statement, in each language that pctool knows."""

from functools import cache

import yaml

from pctool.base.resources import TEMPLATES

ENGLISH = "en"
# ISO 639-1, and a few languages that it lacks. Nearly any three letters are a code of ISO 639-3,
# `sol` and `old` among them, and a file with such a name holds the jury's notes.
_LANGUAGES = (
    "a[abefkmnrsvyz]|b[aegimnors]|c[aehorsuvy]|d[aevz]|e[elnostu]|f[afijory]|g[adlnuv]"
    "|h[aeiortuyz]|i[adegikostu]|j[av]|k[agijklmnorsuvwy]|l[abginotuv]|m[ghiklnrsty]"
    "|n[abdeglnorvy]|o[cjmrs]|p[ailst]|qu|r[mnouw]|s[acdegiklmnoqrstuvw]|t[aeghiklnorstwy]"
    "|u[gkrz]|v[eio]|w[ao]|xh|y[io]|z[ahu]|ast|ceb|ckb|cmn|cnr|fil|gsw|haw|kok|nds|sah|yue"
)
_SCRIPTS = "[Hh]an[st]|[Ll]atn|[Cc]yrl|[Aa]rab"
_REGIONS = "[A-Z]{2}|419|at|be|br|ca|ch|cn|de|es|fr|gb|hk|mx|pt|tw|us"
# A pattern, for tags such as pt-BR.
LANGUAGE_TAG = f"(?:{_LANGUAGES})(?:-(?:{_SCRIPTS}))?(?:-(?:{_REGIONS}))?"
# In the order that a statement has them.
SECTIONS = ("input", "output", "interaction", "constraints", "subtasks", "samples", "notes")
_OTHER_HEADINGS = {
    "input": ("input format", "input specification"),
    "output": ("output format", "output specification"),
    "interaction": ("interaction protocol",),
    "constraints": ("limits",),
    "subtasks": ("scoring", "groups"),
    "samples": ("sample", "example", "examples"),
    "notes": ("note", "explanation", "explanations"),
}


@cache
def _table() -> dict[str, dict[str, str]]:
    text = (TEMPLATES / "statement/words.yaml").read_text(encoding="utf-8")
    table: dict[str, dict[str, str]] = yaml.load(text, yaml.BaseLoader)
    return table


def vocabulary(language: str) -> dict[str, str]:
    return _table().get(language.partition("-")[0], _table()[ENGLISH])


def in_language(stem: str, language: str) -> str:
    """The stem of a translation's file."""
    return stem if language == ENGLISH else f"{stem}.{language}"


def section_named(heading: str) -> str | None:
    """Which of SECTIONS a heading in any language stands for."""
    wanted = heading.strip().rstrip(":").strip().casefold()
    for section in SECTIONS:
        known = [words[section].casefold() for words in _table().values()]
        if wanted in (*known, *_OTHER_HEADINGS[section]):
            return section
    return None
