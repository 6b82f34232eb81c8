"""What a model is told, and the program in its reply. It sees only what contestants see."""

import re
from contextlib import suppress
from dataclasses import replace

from pctool.base.errors import Location, UserError
from pctool.base.text import preview
from pctool.contest.candidates.files import language_named
from pctool.contest.problem import Problem
from pctool.execution.jobs import EMPTY, JudgeResult, Verdict
from pctool.execution.languages.definitions import Language, Languages
from pctool.execution.languages.graders import OWN_MAIN, grader_language
from pctool.execution.languages.programs import Program
from pctool.formats.export.starters import starters
from pctool.rendering.graders.handout import handout
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import load_statements

_ONE_BLOCK = "Reply with the whole program in one fenced code block."
_SHOWN_LINES, _SHOWN_WIDTH = 40, 200
# A reply that was cut short leaves its last block open.
_BLOCK = re.compile(
    r"^(?P<indent> *)(?:[^\n`]*: ?)?(?P<fence>`{3,}|~{3,}) *(?P<tag>[^\s`]*)[^\n`]*\n"
    r"(?P<code>.*?)(?:^ *(?P=fence)|(?P=fence)\s*\Z|\Z)",
    re.DOTALL | re.MULTILINE,
)


def opening(problem: Problem, language: Language) -> str:
    statement = load_statements(problem)[0]
    if statement.ready_pdf or not statement.path.exists():
        location = Location(problem.path / "statement.md")
        remedy = "write the problem's statement in this file"
        raise UserError(location, "there is no statement to give a model", remedy, "no-statement")
    if problem.config.grader:
        return _for_grader(problem, language, as_markdown(statement).strip())
    parts = [
        f"Solve this programming-contest problem in {language.name}. "
        "The program reads standard input and writes standard output.",
        as_markdown(statement).strip(),
    ]
    if problem.interactor:
        parts.append("The problem is interactive: flush the output after each line.")
    for name, _, source in starters(problem):
        if name == language.name:
            parts.append("You may start from this program, which already reads the input:")
            parts.append(_fenced(source.decode(), language.name))
    return "\n\n".join([*parts, _ONE_BLOCK])


def _for_grader(problem: Problem, language: Language, statement: str) -> str:
    name = grader_language(language)
    if name not in problem.graders:
        remedy = f"choose one of {', '.join(problem.graders)} with --language"
        raise UserError(problem.locate("grader"), f"there is no grader in {language.name}", remedy)
    parts = [
        f"Solve this programming-contest problem in {language.name}. Write only the functions "
        "that the grader calls: no main, and no reading of the input.",
        statement,
    ]
    stub = problem.kits[name].stub_name if name in problem.kits else None
    for file, source in handout(problem, [name]).items():
        if not file.endswith(".sh"):
            parts.append(
                f"Fill in this file, {file}:" if file == stub else f"You are given {file}:"
            )
            parts.append(_fenced(source.decode(errors="replace"), language.name))
    return "\n\n".join([*parts, "Reply with your whole file in one fenced code block."])


def without_secrets(result: JudgeResult, program: Program) -> JudgeResult:
    """Messages and output may quote a secret grader. Only errors in the solution's file stay."""
    own = re.findall(rf"(?m)^{re.escape(program.entry)}:\d+.*error.*", result.message)
    lines = [OWN_MAIN] * (OWN_MAIN in result.message) + own if result.verdict is Verdict.CE else []
    message = "\n".join((str(result.verdict), *lines))
    return replace(result, message=message, run=replace(result.run, stdout=EMPTY))


def feedback(result: JudgeResult, sample: tuple[bytes, bytes] | None) -> str:
    """`sample` is the input and the answer; an interaction shows neither to contestants."""
    if result.verdict is Verdict.CE:
        parts = ["Your program does not compile:", _fenced(result.message.partition("\n")[2])]
    else:
        parts = [f"Your program fails a sample with {result.verdict}:", _fenced(result.message)]
        if sample:
            for title, data in zip(("Input:", "Expected output:"), sample, strict=True):
                parts += [title, _fenced(preview(data, _SHOWN_LINES, _SHOWN_WIDTH))]
        if (printed := result.run.stdout.inline) and sample:
            parts += ["Your output:", _fenced(preview(printed, _SHOWN_LINES, _SHOWN_WIDTH))]
    return "\n\n".join([*parts, f"Correct it. {_ONE_BLOCK}"])


def program_in(reply: str, language: Language, languages: Languages) -> str:
    """The last block in this language; else the longest block; else the whole reply."""
    answer = reply.replace("\r\n", "\n").rpartition("</think>")[2]
    blocks, own = [], []
    for block in _BLOCK.finditer(answer):
        code = re.sub(f"(?m)^{block['indent']}", "", block["code"])
        blocks.append(code)
        with suppress(UserError):
            if code.strip() and language_named(block["tag"], languages) == language:
                own.append(code)
    return own[-1] if own else max(blocks, key=len, default=answer.strip("\n"))


def _fenced(text: str, tag: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{tag}\n{text.rstrip()}\n{fence}"
