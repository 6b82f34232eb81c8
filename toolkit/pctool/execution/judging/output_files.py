"""Files of outputs as a program that prints them, so that whatever judges programs judges them."""

from collections.abc import Mapping
from dataclasses import replace

from pctool.base.files import digest
from pctool.execution.jobs import EMPTY, Limits, Run
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.programs import Program

_NAME = "outputs"
_ENTRY = "main.outputs"
_PRINTER = b"""
import os, shutil, sys

path = os.path.join(os.path.dirname(sys.argv[0]), sys.argv[1])
if not os.path.exists(path):
    sys.exit("there is no output file for this test")
with open(path, "rb") as output:
    shutil.copyfileobj(output, sys.stdout.buffer)
"""


def output_files(name: str, outputs: Mapping[str, bytes], python: Language) -> Program:
    """`outputs` are by their test's name, as two tests may have one input."""
    language = replace(
        python, name=_NAME, suffixes=(".outputs",), family="other", compile=(), starter=None
    )
    files = {_file_of(test): output for test, output in outputs.items()}
    return Program(name, language, {_ENTRY: _PRINTER, **files}, _ENTRY)


def run_for(job: Run) -> Run:
    """The job itself, unless it prints files. Then it gets the test's name, and ample limits."""
    if not is_output_files(job.program):
        return job
    limits, args = Limits(output=job.limits.output), (_file_of(job.input.variant),)
    return replace(job, input=EMPTY, limits=limits, args=args)


def _file_of(test: str) -> str:
    return digest(test.encode(errors="surrogateescape"))


def is_output_files(program: Program) -> bool:
    return program.entry == _ENTRY and program.language.name == _NAME
