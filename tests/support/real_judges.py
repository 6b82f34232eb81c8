"""The judges' own tools, as .ci/install-judges installs them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.folders import REPOSITORY

JUDGES = Path(os.environ.get("PCTOOL_JUDGES", REPOSITORY / ".judges")).absolute()
# Their defaults want PyPy and JDK 21.
LANGUAGES = {
    "python3": {
        "compile": f"{sys.executable} -m py_compile {{files}}",
        "run": f'{sys.executable} "{{mainfile}}"',
    },
    "java": {"compile": "javac -encoding UTF-8 -sourcepath {path} -d {path} {files}"},
}
BT_IGNORES = [
    # An extension of BAPCtools that the format does not have.
    "No dedicated answer validators found.",
    "No answer validators found.",
    # It guesses who speaks first by giving the interactor 0.1 s, too little on a busy machine.
    "Did you mix up '>' and '<'? ('>' is team -> jury)",
]
BUT_STATEMENT = ("config", "data", "graders", "submissions", "validators")


def unavailable(reason):
    """CI must never pass by skipping."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def installed(name):
    if not (JUDGES / name).exists():
        unavailable(f"{JUDGES / name} is missing; run .ci/install-judges")
    return JUDGES / name


def on_path(name):
    return shutil.which(name) or unavailable(f"{name} is not installed")


def _run(command, scratch, cwd=None):
    """Returns what the tool printed, once it has exited with 0."""
    settings = scratch / "settings"
    for tool in ("problemtools", "bapctools"):
        (settings / tool).mkdir(parents=True, exist_ok=True)
        (settings / tool / "languages.yaml").write_text(yaml.safe_dump(LANGUAGES))
    (settings / "bapctools/config.yaml").write_text(yaml.safe_dump({"ignore_warning": BT_IGNORES}))
    (scratch / "tmp").mkdir(exist_ok=True)
    environment = {**os.environ, "XDG_CONFIG_HOME": str(settings), "TMPDIR": str(scratch / "tmp")}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    printed = re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)  # BAPCtools colours even a pipe
    assert done.returncode == 0, printed
    return printed


def unzipped(archive, folder):
    """By unzip, which restores execute bits as Python's zipfile does not."""
    subprocess.run([on_path("unzip"), "-q", archive, "-d", folder], check=True)
    return folder


def verifyproblem(package, scratch, strict=True, parts=BUT_STATEMENT):
    tool = installed("problemtools/bin/verifyproblem")
    return _run([tool, package, *["-e"] * strict, "-p", *parts], scratch)


def bapctools(package, scratch, validates=True):
    tool = installed("bapctools/bin/bt")
    # For an interaction it keeps a core free, and with only one it then runs nothing.
    serial = ["-j0"] * (len(os.sched_getaffinity(0)) == 1)
    commands = [["validate", "-B"]] * validates + [["run", "-B", "-G", *serial]]
    return "".join(_run([tool, *command], scratch, cwd=package) for command in commands)


def p2d(package, scratch):
    """The DOMjudge package that it makes of a Polygon one, unzipped."""
    out = scratch / "converted.zip"
    _run([installed("p2d/bin/p2d"), "--code", "A", "-y", "-o", out, package], scratch)
    return unzipped(out, scratch / "converted")


def dmoj(package, scratch):
    """Runs the self-test of init.yml. Its sandbox takes only the system's own programs."""
    # The sandbox's tracing counts as the solution's time, which a busy machine inflates.
    # The watchdog, which also covers compiling the jury's programs, allows twice that time.
    init = yaml.safe_load((package / "init.yml").read_text())
    for test in init["tests"]:
        test["time"] = 5 if "TLE" in test["expect"] else 150
    (package / "init.yml").write_text(yaml.safe_dump(init))
    runtime = {"python3": "/usr/bin/python3", "g++17": "/usr/bin/g++"}
    config = scratch / "judge.yml"
    settings = {"problem_storage_globs": [str(package)], "compiler_time_limit": 180}
    config.write_text(yaml.safe_dump({**settings, "runtime": runtime}))
    options = ["-c", config, "--history", scratch / "history", "--no-ansi", "-e", "PY3,CPP17"]
    options.append("--skip-self-test")  # which drops a language that is slow to start
    return _run([installed("dmoj/bin/dmoj-cli"), *options, "--", "test", package.name], scratch)


def bt_generate(package, scratch):
    return _run([installed("bapctools/bin/bt"), "generate", "-B"], scratch, cwd=package)
