"""Every layout that can be imported. A new one is a module and a line here."""

from pctool.formats.imports.layouts.autotest import AUTOTEST
from pctool.formats.imports.layouts.cms.layout import CMS
from pctool.formats.imports.layouts.codecontests import CODECONTESTS
from pctool.formats.imports.layouts.collection import collection_of
from pctool.formats.imports.layouts.icpc.layout import ICPC
from pctool.formats.imports.layouts.pairs import PAIRS
from pctool.formats.imports.layouts.pcframework import PCFRAMEWORK
from pctool.formats.imports.layouts.polygon.layout import POLYGON
from pctool.formats.imports.layouts.usaco import USACO
from pctool.formats.imports.model import Layout

_PACKAGES = (POLYGON, ICPC, CMS, AUTOTEST)  # of one problem each, so a contest may be made of them

# The first that recognises the files reads them, so the least particular come last.
LAYOUTS: tuple[Layout, ...] = (
    *_PACKAGES,
    PCFRAMEWORK,
    USACO,
    CODECONTESTS,
    collection_of(_PACKAGES, zipped=[PAIRS]),
    PAIRS,
)
