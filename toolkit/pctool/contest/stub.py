"""The function that contestants fill in."""

import re
from dataclasses import dataclass
from typing import Literal

Scalar = Literal["int", "float", "str", "bool"]


@dataclass(frozen=True)
class Returns:
    scalar: Scalar | None  # None: the contestant prints
    depth: int = 0  # 1 for a list, 2 for a list of lists
    about: str = ""
    one_per_line: bool = False


@dataclass(frozen=True)
class Stub:
    function: str  # snake_case
    returns: Returns
    title: str
    slug: str
    java_class: str


def function_from(slug: str) -> str:
    words = re.findall(r"[a-z0-9]+", slug.lower())
    return "_".join(words if words and words[0][0].isalpha() else ["solve", *words])
