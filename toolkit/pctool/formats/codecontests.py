"""What the CodeContests importer and exporter share: the numbers of the Hugging Face form."""

from types import ModuleType

from pctool.base.errors import MachineError

LANGUAGE_NUMBERS = {"cpp": 2, "python": 3, "java": 4}
DIFFICULTY_NUMBERS = {"easy": 1, "medium": 2, "hard": 3}
TOLERANCE = 1e-5  # absolute, on every number


def load_pyarrow() -> ModuleType:
    try:
        import pyarrow.parquet
    except ImportError:
        remedy = "install pctool with its `parquet` extra, or use JSON Lines"
        raise MachineError(None, "Parquet needs pyarrow", remedy, "missing-tool") from None
    module: ModuleType = pyarrow
    return module
