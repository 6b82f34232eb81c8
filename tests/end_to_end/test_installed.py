"""The main job, by a pctool that is installed outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from support.folders import EXAMPLE, REPOSITORY
from support.real_judges import verifyproblem

pytestmark = pytest.mark.judges


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_example_becomes_a_package_that_kattis_accepts(tmp_path, source):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    pip, pctool = tmp_path / "env/bin/pip", tmp_path / "env/bin/pctool"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, REPOSITORY)
        run(pip, "install", "--no-compile", *tmp_path.glob("pctool-*.whl"))
    else:
        run(pip, "install", "--no-compile", f"git+{REPOSITORY.as_uri()}")
    litter = shutil.ignore_patterns(".pctool", "build")
    contest = shutil.copytree(EXAMPLE, tmp_path / "contest", ignore=litter)

    run(pctool, "gen", "--problem", "4", "--optimize", cwd=contest)
    run(pctool, "compare", "alice", "bob", "carol", cwd=contest)
    export = ("export", "--problem", "4", "--format", "kattis-legacy", "--out", "triplets")
    run(pctool, *export, cwd=contest)

    assert "0 errors, 0 warnings" in verifyproblem(contest / "triplets", tmp_path)
    # The header and the scaffolds are data files, which a wheel can lose.
    assert list(tmp_path.glob("env/lib/*/site-packages/pcgen/include/pcgen.h"))
    run(pctool, "init", tmp_path / "new")
    run(pctool, "-C", tmp_path / "new", "build")
