import pytest

from pctool.execution.engine.engine import Engine


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with Engine(tmp_path_factory.mktemp("cache"), jobs=2) as opened:
        yield opened
