"""Every layout that can be imported. A new one is a module and a line here."""

from pctool.formats.imports.model import Layout

# The first that recognises the files reads them, so the least particular come last.
LAYOUTS: tuple[Layout, ...] = ()
