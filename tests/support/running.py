"""Short ways to write small programs, and to watch processes."""

import time
from textwrap import dedent

import psutil

from pctool.execution.languages.definitions import CPP, JAVA, PYTHON, C
from pctool.execution.languages.programs import program_from_source


def python(source, name="main.py"):
    return program_from_source(dedent(source), PYTHON, name)


def c(source):
    return program_from_source(dedent(source), C)


def cpp(source):
    return program_from_source(dedent(source), CPP)


def java(source):
    return program_from_source(dedent(source), JAVA)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
