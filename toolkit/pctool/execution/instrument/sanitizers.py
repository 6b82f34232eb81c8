"""C and C++ programs that stop with a report where their behaviour is undefined."""

import re
from dataclasses import replace

from pctool.execution.jobs import Judge, RunResult, Verdict
from pctool.execution.languages.programs import Program

# Optimising further would delete some of the faulty accesses. Position-independent programs can
# be loaded where the sanitizer's shadow memory must go.
_FLAGS = (
    *("-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"),
    *("-D_GLIBCXX_ASSERTIONS", "-Og", "-g1", "-fno-pie", "-no-pie", "-w"),
)
_CLASHING_FLAGS = ("-static", "--static", "-static-pie", "-s")
_REPORT_STATUS = 86
_OPTIONS = {
    "ASAN_OPTIONS": (
        f"exitcode={_REPORT_STATUS}:detect_leaks=0:print_legend=0:handle_abort=1"
        ":allocator_may_return_null=1:verify_asan_link_order=0:quarantine_size_mb=64"
    ),
    "UBSAN_OPTIONS": f"exitcode={_REPORT_STATUS}",
}
_SLOWDOWN, _GROWTH, _SHADOW_MIB = 5, 3, 256

_REPORT = re.compile(
    r"[^\s:]+:\d+:\d+: runtime error: .*|Assertion '.*' failed"
    r"|(?<=ERROR: )AddressSanitizer: (?!stack-overflow|ABRT|out of mem|allocator is|requested)"
    r"[\w-]+"
)
_FRAME = re.compile(r"^ +#\d+ 0x\w+ in .* (\S+):(\d+)(?::\d+)?$", re.MULTILINE)


def sanitized(program: Program) -> Program | None:
    """None unless it is compiled from C or C++."""
    language = program.language
    if language.family != "c" or not language.compile:
        return None
    command, flags = (
        tuple(word for word in words if word not in _CLASHING_FLAGS)
        for words in (language.compile, language.flags)
    )
    return replace(program, language=replace(language, compile=command, flags=flags + _FLAGS))


def sanitized_job(job: Judge, program: Program) -> Judge:
    """The job for a `sanitized` program, with room for what the sanitizers cost."""
    limits = replace(
        job.limits,
        time=job.limits.time * _SLOWDOWN,
        memory=job.limits.memory * _GROWTH + _SHADOW_MIB,
    )
    return replace(job, program=program, limits=limits, env=_OPTIONS, transcript=False)


def report_of(program: Program, run: RunResult) -> str | None:
    """The fault and its place. Running out of time, memory or stack is none."""
    if run.status is not Verdict.RTE:
        return None
    if report := _REPORT.search(run.stderr):
        frames = _FRAME.findall(run.stderr, report.end())
        places = (
            f"{name}:{line}: "
            for file, line in frames
            for name in program.files
            if f"/{file}".endswith(f"/{name}")
        )
        return next(places, "") + report[0].removeprefix("AddressSanitizer: ")
    if run.exit_code == _REPORT_STATUS and "Sanitizer" not in run.stderr:
        return "a sanitizer stopped it, and its report was lost with the standard error"
    return None


def failed_to_start(run: RunResult) -> bool:
    """Whether the sanitizer itself could not work here, as under a cap on the address space."""
    signs = ("Shadow memory range", "ReserveShadowMemoryRange", "error while loading shared")
    return not run.ok and any(words in run.stderr for words in signs)
