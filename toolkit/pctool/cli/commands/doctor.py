from dataclasses import asdict
from pathlib import Path

from pctool.cli import output
from pctool.cli.options import JsonOption

_STATES = {
    True: output.Styled("works", output.GOOD),
    False: output.Styled("fails", output.BAD),
    None: output.Styled("no probe", output.DOUBTFUL),
}


def doctor_command(as_json: JsonOption = False) -> None:
    """Try each compiler and interpreter with a small program.

    \b
    Example:
      pctool doctor
    """
    from pctool.workflows.doctor import diagnose

    result = diagnose(Path.cwd())
    if not as_json:
        rows = [(tool.name, _STATES[tool.works], tool.used_for) for tool in result.tools]
        output.table(("tool", "state", "needed only for"), rows)
    output.finish(result.findings, as_json, tools=[asdict(tool) for tool in result.tools])
