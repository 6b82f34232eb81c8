"""pctool solve"""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import UserError, shown_path
from pctool.cli import output
from pctool.cli.isolation import IsolationOption, open_isolated_session
from pctool.cli.options import JobsOption, JsonOption, ProblemOption

_USUAL_KEY_VARIABLE = "OPENAI_API_KEY"


def solve_command(
    model: Annotated[str, typer.Option(metavar="NAME", help="As the endpoint names it.")],
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="An OpenAI-compatible API, usually ending in /v1.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="JSON Lines to add candidates to.")],
    samples: Annotated[
        int, typer.Option(min=1, max=1_000_000, metavar="K", help="Candidates for each problem.")
    ] = 1,
    language: Annotated[str, typer.Option(metavar="L", help="The language to ask for.")] = "python",
    rounds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Tries for a candidate to pass the samples.")
    ] = 1,
    concurrency: Annotated[
        int, typer.Option(min=1, max=512, metavar="N", help="Requests at once.")
    ] = 4,
    temperature: Annotated[
        float | None, typer.Option(min=0, metavar="T", help="Default: the endpoint's.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="In a reply. Default: the endpoint's.")
    ] = None,
    api_key_env: Annotated[
        str, typer.Option(metavar="NAME", help="The environment variable that holds the key.")
    ] = _USUAL_KEY_VARIABLE,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: IsolationOption = True,
    as_json: JsonOption = False,
) -> None:
    """Ask a model for candidates, from the statement and the starter.

    Run it again to resume, or with more --samples to add to the file.

    \b
    Example:
      pctool solve --model NAME --base-url http://localhost:8080/v1 --samples 10 --out c.jsonl
    """
    from pctool.workflows.solve.endpoint import Settings, chat_url
    from pctool.workflows.solve.workflow import Request, solve

    chat_url(base_url)
    if temperature is not None and not math.isfinite(temperature):
        raise UserError(None, f"--temperature {temperature} is not a number", "try 0.8", "usage")
    with (
        _taken_key(api_key_env) as key,
        open_isolated_session(problem, as_json, jobs, sandbox) as session,
    ):
        settings = Settings(base_url, model, api_key_env, key, temperature, max_tokens)
        request = Request(
            settings, out, session.folders, session.named, language, samples, rounds, concurrency
        )
        result = solve(session.contest, request, session.engine, session.progress)
    if not as_json and any(p.candidates for p in result.problems):
        rows = (
            (p.problem, f"{p.candidates:,}", f"{p.new:,}", f"{p.passed_samples:,}")
            for p in result.problems
        )
        output.table(("problem", "candidates", "new", "pass the samples"), rows, right=(1, 2, 3))
        output.say(f"Score them with `pctool judge {shown_path(out)}`")
    problems = [asdict(attempts) for attempts in result.problems]
    output.finish(result.findings, as_json, problems=problems, file=shown_path(out))


@contextmanager
def _taken_key(variable: str) -> Iterator[str]:
    """The key, which meanwhile is in the environment of no process that pctool starts."""
    is_name = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable)
    key = os.environ.pop(variable, None) if is_name else None
    if key is None and variable != _USUAL_KEY_VARIABLE:
        # It is not quoted, since it may be the key itself, typed in place of the name.
        message = "--api-key-env does not name a variable that is set"
        raise UserError(None, message, "export the key, and give the variable's name", "usage")
    try:
        yield (key or "").strip()
    finally:
        if key is not None:
            os.environ[variable] = key
