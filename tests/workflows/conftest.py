import pytest


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def problem(problem, shared_cache):
    """These tests' problems share a cache, so that their starters are compiled once."""
    (problem.path / ".pctool").symlink_to(shared_cache)
    return problem


@pytest.fixture
def case(case, shared_cache):
    """So do the fault cases."""

    def copy(name):
        folder = case(name)
        (folder.path / ".pctool").symlink_to(shared_cache)
        return folder

    return copy
