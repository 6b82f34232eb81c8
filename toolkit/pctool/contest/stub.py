"""The function that contestants fill in."""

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
