"""Folders that tests fill with files, and then run pctool in."""

import contextlib
import io
import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
EXAMPLE = REPOSITORY / "examples" / "contest-2014"
PCTOOL = (sys.executable, "-m", "pctool")


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def text(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def errors(self):
        return [f for f in self.json["findings"] if f["severity"] == "error"]

    @property
    def codes(self):
        """Of the errors; warnings are left out."""
        return sorted({finding["code"] for finding in self.errors})

    def finding(self, code):
        found = [finding for finding in self.json["findings"] if finding["code"] == code]
        assert found, f"no {code} in {self.stdout}"
        return found[0]


@dataclass(frozen=True)
class Folder:
    path: Path

    def write(self, name, content):
        """Text is dedented and given a final newline; bytes are written as they are."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = (textwrap.dedent(content).strip("\n") + "\n").encode()
        path.write_bytes(content)
        return path

    def read(self, name):
        return (self.path / name).read_text()

    def snapshot(self, below=""):
        """Every file's bytes by its name, caches and builds aside."""
        files = (path for path in (self.path / below).rglob("*") if path.is_file())
        named = {path.relative_to(self.path).as_posix(): path for path in files}
        kept = (name for name in named if not {".pctool", "build"} & set(name.split("/")))
        return {name: named[name].read_bytes() for name in kept}

    def pctool(self, *args):
        """Run a command in this process, which saves Python's start-up."""
        from pctool.cli.main import run

        stdout, stderr = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.path),
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
        ):
            status = run([str(arg) for arg in args])
        return _checked(Outcome(status, stdout.getvalue(), stderr.getvalue()))

    def pctool_process(self, *args, **options):
        """Run a command as a process of its own."""
        done = subprocess.run(
            [*PCTOOL, *map(str, args)], cwd=self.path, capture_output=True, text=True, **options
        )
        return _checked(Outcome(done.returncode, done.stdout, done.stderr))


def _checked(outcome):
    assert "pctool itself failed" not in outcome.text, outcome.text
    return outcome
