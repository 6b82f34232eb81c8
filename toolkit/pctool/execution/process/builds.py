"""Turning a Program into a folder and a command, once for each engine and toolchain."""

import os
import shutil
import stat
import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from pctool.base.errors import MachineError
from pctool.execution.cache.store import make_open_folder, remove_tree
from pctool.execution.jobs import MIB, Blob
from pctool.execution.languages.definitions import PLACEHOLDER, PYTHON
from pctool.execution.languages.graders import explained
from pctool.execution.languages.outside import LIBRARY_VARIABLES
from pctool.execution.languages.programs import Program
from pctool.execution.languages.shortcuts import (
    BUILDS_BEFORE_PRECOMPILING,
    WHOLE_LIBRARY,
    opening_headers,
    precompiled_header,
    static_link_flags,
)
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.execution.languages.toolchains import PCGEN_HEADERS, pcgen_files, toolchain_of
from pctool.execution.process import reads
from pctool.execution.process.launcher import Command, Report
from pctool.execution.process.sandbox import View
from pctool.execution.process.streams import Excerpt, Pump, memory_file
from pctool.execution.process.workers import SharedState, Worker

_BINARY = "program.bin"
_COMPILE_SECONDS, _COMPILE_MIB, _COMPILE_STACK_MIB, _ARTIFACT_MIB = 120, 4096, 64, 512
_JAVA_STACK_MIB = 1024  # the most that -Xss takes
_LINK_FAULTS = ("collect2", "linker command failed")
_MACHINE_FAULTS = ("No space left on device", "Disk quota exceeded", "Killed signal terminated")


@dataclass(frozen=True)
class Compilation:
    ok: bool
    message: str = ""
    artifacts: tuple[tuple[str, Blob], ...] = ()


@dataclass(frozen=True, eq=False)
class Built:
    """A program that is ready to run, unless it is not `ok`. Its folder lives as long as it."""

    ok: bool
    message: str
    view: View
    command: tuple[str, ...]  # only {memory} and {stack} are left to fill
    doubtful: bool = False
    env: Mapping[str, str] = field(default_factory=dict)  # for its runs

    def argv(self, memory: int) -> list[str]:
        stack = str(min(int(memory), _JAVA_STACK_MIB))
        return [
            word.replace("{memory}", str(int(memory))).replace("{stack}", stack)
            for word in self.command
        ]


def build(worker: Worker, program: Program) -> Built:
    key = worker.shared.keys.of_program(program)
    built: Built = worker.shared.builds.get(key, lambda: _build(worker, program, key))
    worker.doubts += built.doubtful
    return built


def _build(worker: Worker, program: Program, key: str) -> Built:
    toolchain = toolchain_of(program.language)
    names = _names_on_disk(program)
    files = {**pcgen_files(program), **{names[name]: data for name, data in program.files.items()}}
    folder = worker.store.new_folder()
    _write_sources(folder, files)
    isolated = worker.shared.sandbox or program.language.untrusted_root is not None
    view = View(folder, toolchain.tools, isolated)
    doubts = worker.doubts
    compilation: Compilation | None = Compilation(ok=True)
    if program.refusal:
        compilation = Compilation(False, program.refusal)
    elif foreign := _foreign_file(program):
        compilation = Compilation(False, reads.not_its_own(foreign))
    elif toolchain.compile:
        compilation = worker.shared.cache.get([key]).get(key)
    if compilation is None:
        argv = _fill(toolchain.compile, program, program.entry, names, ".")
        # A check of syntax writes nothing, so its sandbox can go on to serve the runs.
        workplace = replace(view, writable=program.language.compile != PYTHON.compile)
        compilation = worker.remembering(
            key, lambda: _compile_quickly(worker, program, argv, workplace, files)
        )
    else:
        for name, blob in compilation.artifacts:
            worker.store.copy_to(blob, _make_room(folder, name), executable=True)
    command = _fill(toolchain.run, program, program.start, names, str(folder))
    env = {} if isolated or program.workdir else reads.watch_python(program, folder)
    message = compilation.message if compilation.ok else explained(program, compilation.message)
    built = Built(compilation.ok, message, view, command, worker.doubts != doubts, env)
    weakref.finalize(built, remove_tree, folder)
    return built


def _foreign_file(program: Program) -> Path | None:
    """One that a self-contained program may not have. Headers and modules count only if read."""
    named = (file.path for file in program.outside if file.kind not in ("header", "module"))
    return next(named, None) if program.language.self_contained else None


def _names_on_disk(program: Program) -> dict[str, str]:
    names = {name: name for name in program.files}
    for name, source in program.files.items():
        if program.language.family == "java" and name.endswith(".java"):
            wanted = java_file_name(name, source)
            names[name] = name if wanted in names.values() else wanted
    return names


def _write_sources(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = _make_room(folder, name)
        path.write_bytes(data)
        runnable = name in ("build", "run") or data.startswith((b"#!", b"\x7fELF"))
        path.chmod(0o755 if runnable else 0o644)


def _make_room(folder: Path, name: str) -> Path:
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts:
        raise MachineError(None, f"'{name}' lies outside its program", "delete .pctool/")
    for parent in reversed(relative.parents[:-1]):
        if not (folder / parent).is_dir():
            make_open_folder(folder / parent)
    return folder / name


def _fill(
    command: Sequence[str], program: Program, main_file: str, names: Mapping[str, str], folder: str
) -> tuple[str, ...]:
    def path(name: str) -> str:
        return name if folder == "." and name[0] not in "-@" else f"{folder}/{name}"

    language, entry = program.language, names[main_file]
    suffixes = (*language.suffixes, PurePosixPath(entry).suffix)
    sources = [
        path(on_disk)
        for name, on_disk in names.items()
        if name.endswith(suffixes) and name not in program.included
    ]
    main = java_main_class(program.files[main_file]) if language.family == "java" else None
    values = {
        "source": path(entry),
        "sources": " ".join(sources),
        "binary": path(_BINARY),
        "folder": folder,
        "main": main or PurePosixPath(entry).stem,
        "python": sys.executable,
    }
    words: list[str] = []
    for word in command:
        filled = PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), word)
        words += sources if word == "{sources}" else [filled]
    return tuple(words)


def _compile_quickly(
    worker: Worker, program: Program, argv: Sequence[str], view: View, sources: Mapping[str, bytes]
) -> Compilation:
    if header := _precompiled_header(worker, program):
        argv = (*argv, f"-I{header.view.folder}")
        view = replace(view, tools=(*view.tools, str(header.view.folder)))
    if flags := static_link_flags(program):
        compilation = _compile(worker, program, (*argv, *flags), view, sources)
        # Some systems come without static libraries, and the largest arrays do not fit beside them.
        if compilation.ok or not any(words in compilation.message for words in _LINK_FAULTS):
            return compilation
    return _compile(worker, program, argv, view, sources)


def expect_build(shared: SharedState, program: Program) -> None:
    """Count it towards precompiling the headers that it opens with."""
    if headers := opening_headers(program):
        key = shared.keys.of_program(precompiled_header(program.language, headers))
        shared.header_users.setdefault(key, set()).add(shared.keys.of_program(program))


def _precompiled_header(worker: Worker, program: Program) -> Built | None:
    shared, headers = worker.shared, opening_headers(program)
    if not headers:
        return None
    # Other lists count only when known ahead: candidates have so many that they would fill a disk.
    if headers == WHOLE_LIBRARY:
        expect_build(shared, program)
    source = precompiled_header(program.language, headers)
    key = shared.keys.of_program(source)
    worthwhile = len(shared.header_users.get(key, ())) > BUILDS_BEFORE_PRECOMPILING
    if not (worthwhile or key in shared.builds or shared.cache.has(key)):
        return None
    header = build(worker, source)
    return header if header.ok else None


def _compile(
    worker: Worker, program: Program, argv: Sequence[str], view: View, sources: Mapping[str, bytes]
) -> Compilation:
    log = worker.store.new_path()
    environment = _compiler_environment(worker, program, view, log)
    report, message = _run_compiler(worker, argv, view, environment)
    header = reads.unforeseen_header(program, log, view.folder)
    worker.doubts += bool(header) or reads.has_changed(program)
    if header and program.language.self_contained:
        return Compilation(False, reads.not_its_own(header))
    if report.exec_error or (report.exit_code and _machine_failed(message, view.folder)):
        cause = os.strerror(report.exec_error) if report.exec_error else message
        raise MachineError(
            None,
            f"{argv[0]} could not do its work\n{cause}",
            "check that it is installed whole, and that the disk and the memory have room",
        )
    if report.exit_code < 0:
        worker.doubts += 1
        need = "memory" if report.ending == "memory" else "time"
        return Compilation(False, f"the compiler was stopped, or took too much {need}\n{message}")
    if report.exit_code:
        return Compilation(False, message or f"the compiler exited with {report.exit_code}")
    made = _artifacts(view.folder, sources)
    return Compilation(True, message, tuple((name, worker.store.put_file(p)) for name, p in made))


def _compiler_environment(
    worker: Worker, program: Program, view: View, log: Path
) -> dict[str, str]:
    environment = {**worker.shared.user_environment(view), "LC_ALL": "C.UTF-8"}
    for name in LIBRARY_VARIABLES if program.language.self_contained else ():
        environment.pop(name, None)
    environment["CPATH"] = ":".join(filter(None, (PCGEN_HEADERS, environment.get("CPATH"))))
    if not view.isolated:
        # A space would end the name, so the log is reached from the build's folder.
        environment[reads.HEADER_LOG_VARIABLE] = f"../{log.name}" if " " in str(log) else str(log)
    return environment


def _run_compiler(
    worker: Worker, argv: Sequence[str], view: View, environment: Mapping[str, str]
) -> tuple[Report, str]:
    command = Command(
        argv,
        environment,
        str(view.folder),
        cpu=_COMPILE_SECONDS,
        wall=_COMPILE_SECONDS,
        memory=_COMPILE_MIB,
        stack=_COMPILE_STACK_MIB,
        file_size=_ARTIFACT_MIB,
    )
    words = Excerpt(head=MIB)
    with worker.slot(view) as slot, Pump() as pump:
        nothing, output = pump.own(memory_file()), pump.sink(words.write)
        slot.launcher.start(command, (nothing, output, output))
        pump.close(nothing, output)
        pump.run()
        report = slot.launcher.report()
        if view.writable:
            worker.clean(slot)
    return report, words.text().strip()


def _machine_failed(message: str, folder: Path) -> bool:
    # Compilers quote source lines indented, and those may say anything.
    own_lines = [line for line in message.splitlines() if not line.startswith((" ", "\t"))]
    blamed = any(fault in line for line in own_lines for fault in _MACHINE_FAULTS)
    return blamed or shutil.disk_usage(folder).free < MIB


def _artifacts(folder: Path, sources: Mapping[str, bytes]) -> Iterator[tuple[str, Path]]:
    """New and changed files. Links are left out, as they could lead anywhere."""
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in sorted(names)):
            name = path.relative_to(folder).as_posix()
            if stat.S_ISREG(path.lstat().st_mode) and (
                name not in sources or sources[name] != path.read_bytes()
            ):
                yield name, path
