"""Test generators whose shapes are parameters that a search can turn. See docs/pcgen.md."""

from pcgen.errors import Error
from pcgen.generator import Generator, print_rows
from pcgen.protocol import Request
from pcgen.stream import Stream

__all__ = ["Error", "Generator", "Request", "Stream", "print_rows"]
