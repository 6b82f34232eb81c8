"""The program being tuned, with its inputs and its command line."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import digest, digest_file, digest_values
from pctool.base.parameters import Parameter, Value
from pctool.base.text import clean_bytes, read_bytes
from pctool.execution.languages.programs import (
    Program,
    is_program,
    load_program,
    program_from_command,
)
from pctool.workflows.tune.arguments import Template, parse_parameters, parse_template


@dataclass(frozen=True)
class Request:
    program: str
    inputs: Sequence[Path]
    params: Sequence[str]
    args: str
    metric: str | None
    minimize: bool
    seed: int
    time_limit: float


@dataclass(frozen=True)
class Subject:
    request: Request
    program: Program
    inputs: Mapping[Path, bytes]
    parameters: tuple[Parameter, ...]  # those declared by flags
    template: Template

    @property
    def reads_stdin(self) -> bool:
        return bool(self.inputs) and "input" not in self.template.names

    @property
    def setup(self) -> str:
        """Saved trials count only under the same hash. Ranges and direction may change freely."""
        request, program = self.request, self.program
        scripts = [Path(word) for word in self.template.words if _is_source_file(word)]
        return digest_values(
            program.digest if is_program(Path(request.program)) else _executable_digest(program),
            [load_program(path).digest for path in scripts],
            sorted(digest(data) for data in self.inputs.values()),
            self.template.words,
            [parameter.name for parameter in self.parameters],
            (request.metric, request.seed, request.time_limit),
        )[:16]

    def command(self, values: Mapping[str, Value]) -> str:
        """A line for a shell that runs the program with these values, on the first input."""
        first = str(next(iter(self.inputs), ""))
        arguments = self.template.fill(values, self.request.seed, first)
        redirect = f" < {shlex.quote(first)}" if self.reads_stdin else ""
        return f"{self._launcher()} {shlex.join(arguments)}{redirect}"

    def _launcher(self) -> str:
        path, language = Path(self.request.program), self.program.language
        if not is_program(path):
            return shlex.quote(self.request.program)
        if not language.suffixes:  # a folder with its own scripts
            run = shlex.quote(_as_command(str(path / "run")))
            return f"(cd {shlex.quote(str(path))} && ./build) && {run}" if language.compile else run
        if path.is_dir():
            path /= self.program.entry
        if language.family == "c":
            binary, suffixes = str(path.with_suffix("")), language.suffixes
            own = [name for name in self.program.files if name not in self.program.included]
            sources = [path.parent / Path(name).name for name in own if name.endswith(suffixes)]
            places = {"{binary}": [binary], "{sources}": [str(source) for source in sources]}
            build = [part for word in language.compile for part in places.get(word, [word])]
            return f"{shlex.join(build)} && {shlex.quote(_as_command(binary))}"
        runner = {"python": ["python3"], "java": ["java"]}.get(language.family, [])
        return shlex.join([*runner, str(path)])


def load_subject(request: Request, workdir: Path) -> Subject:
    parameters = parse_parameters(request.params)
    files = [file for path in request.inputs for file in _input_files(path)]
    inputs = {file: _input_bytes(file) for file in files}
    template = parse_template(request.args, parameters, bool(inputs))
    return Subject(request, _program(request.program, workdir), inputs, parameters, template)


def _program(name: str, workdir: Path) -> Program:
    path = Path(name)
    if not path.exists() and len(name.split()) > 1:
        first, rest = name.split(maxsplit=1)
        remedy = f"give its arguments apart: {first} --args {shlex.quote(rest)}"
        raise UserError(None, f"there is no program named '{name}'", remedy)
    if is_program(path):
        return replace(load_program(path), workdir=workdir)
    return program_from_command(_as_command(name) if path.is_file() else name, workdir)


def _as_command(path: str) -> str:
    return path if "/" in path else f"./{path}"


def _executable_digest(program: Program) -> str:
    return digest_file(Path(program.language.run[0]))


def _is_source_file(word: str) -> bool:
    try:
        return Path(word).is_file() and is_program(Path(word))
    except OSError:  # too long to be a path
        return False


def _input_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    if not files:
        raise UserError(Location(path), "this folder holds no input file", "check the path")
    # A folder of tests holds their answers too.
    return [file for file in files if file.suffix == ".in"] or files


def _input_bytes(path: Path) -> bytes:
    """Text as a clean file would hold it, and anything else as it is."""
    data = read_bytes(path)
    try:
        clean = clean_bytes(data, path)
    except UserError:
        return data
    return data if b"\0" in clean else clean
