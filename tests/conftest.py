import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from support.folders import REPOSITORY, Folder

# A shell's `&` starts pytest with Ctrl-C ignored, which the processes under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path):
    """An empty folder."""
    return Folder(tmp_path)


@pytest.fixture
def problem(tmp_path):
    """A lone problem that has only its name so far."""
    problem = Folder(tmp_path / "puzzle")
    problem.write("problem.yaml", "name: Puzzle")
    return problem


@pytest.fixture
def case(tmp_path):
    """Copies a model-written case of fixtures/faults. FOLDER becomes the copy's path."""

    def copy(name):
        path = shutil.copytree(REPOSITORY / "tests/fixtures/faults" / name, tmp_path / name)
        for file in path.rglob("*"):
            if file.is_file() and b"FOLDER" in (data := file.read_bytes()):
                file.write_bytes(data.replace(b"FOLDER", bytes(path)))
        return Folder(path)

    return copy
