"""Every layout that can be imported. A new one is a module and a line here."""

from pctool.formats.imports.autotest import AUTOTEST
from pctool.formats.imports.codecontests import CODECONTESTS
from pctool.formats.imports.collection import collection_of
from pctool.formats.imports.icpc import ICPC
from pctool.formats.imports.model import Layout
from pctool.formats.imports.pairs import PAIRS
from pctool.formats.imports.pcframework import PCFRAMEWORK
from pctool.formats.imports.polygon import POLYGON
from pctool.formats.imports.usaco import USACO

_PACKAGES = (POLYGON, ICPC, AUTOTEST)  # of one problem each, so a contest may be made of them

# The first that recognises the files reads them, so the least particular come last.
LAYOUTS: tuple[Layout, ...] = (
    *_PACKAGES,
    PCFRAMEWORK,
    USACO,
    CODECONTESTS,
    collection_of(_PACKAGES, zipped=[PAIRS]),
    PAIRS,
)
