"""A mark that changes whenever stored results are replaced, for what was derived from them."""

import os
from contextlib import suppress
from pathlib import Path

_NAME = "epoch"


def epoch(cache: Path) -> str:
    try:
        return (cache / _NAME).read_bytes().hex()
    except OSError:
        return ""


def start_epoch(cache: Path) -> None:
    with suppress(OSError):
        (cache / _NAME).write_bytes(os.urandom(16))
