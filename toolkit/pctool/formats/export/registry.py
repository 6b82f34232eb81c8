"""The export formats. A new one is a module with a `Format`, and a line here."""

from pctool.base.errors import UserError, suggest
from pctool.formats.export.cms.writing import CMS
from pctool.formats.export.contestants import CONTESTANTS
from pctool.formats.export.data_sets.codecontests import CODECONTESTS, CODECONTESTS_PARQUET
from pctool.formats.export.data_sets.usaco import USACO
from pctool.formats.export.dmoj.writing import DMOJ
from pctool.formats.export.hackerrank import HACKERRANK, HACKERRANK_FLAT
from pctool.formats.export.icpc.domjudge import DOMJUDGE
from pctool.formats.export.icpc.kattis_2025 import KATTIS_2025
from pctool.formats.export.icpc.kattis_legacy import KATTIS_LEGACY
from pctool.formats.export.package import Format
from pctool.formats.export.polygon.writing import POLYGON

FORMATS = {
    target.name: target
    for target in (
        KATTIS_LEGACY,
        KATTIS_2025,
        DOMJUDGE,
        POLYGON,
        DMOJ,
        CMS,
        HACKERRANK,
        HACKERRANK_FLAT,
        CONTESTANTS,
        USACO,
        CODECONTESTS,
        CODECONTESTS_PARQUET,
    )
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        remedy = suggest(name, FORMATS)
        raise UserError(None, f"there is no format '{name}'", remedy, "unknown-format")
    return FORMATS[name]
