from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import (
    JobsOption,
    JsonOption,
    ProblemOption,
    SandboxOption,
    SchedulerOption,
)

if TYPE_CHECKING:
    from pctool.workflows.gen.workflow import Generated, Generation

TrialsOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Trials for each test. Default: 50.")
]
SecondsOption = Annotated[
    float | None, typer.Option(min=0.001, metavar="S", help="Seconds of search for each test.")
]


def gen_command(
    optimize: Annotated[
        bool, typer.Option("--optimize", help="Search for inputs that meet the plan's goals.")
    ] = False,
    trials: TrialsOption = None,
    seconds: SecondsOption = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Make other tests. tests.lock keeps the seed.")
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring tests/generated/ up to date, with agreed answers.

    \b
    Example:
      pctool gen --problem 4 --optimize --trials 200
    """
    from pctool.cli.session import open_session
    from pctool.workflows.gen.workflow import Request, gen

    request = Request("all" if optimize else "none", trials, seconds, seed)
    with open_session(problem, as_json, jobs, sandbox, scheduler) as session:
        results = session.each(lambda workspace: gen(workspace, request), show_generation)
        session.finish(tests=[_as_json(r.problem, test) for r in results for test in r.tests])


def show_generation(result: "Generation") -> None:
    actions = Counter(test.action for test in result.tests)
    counts = [f"{count} {action}" for action, count in actions.items()]
    counts += [f"{len(result.removed)} removed"] if result.removed else []
    output.say(
        f"  {plural(len(result.tests), 'planned test')}", ": " * bool(counts), ", ".join(counts)
    )
    searched = [(test.test.name, test.tuning) for test in result.tests if test.tuning]
    if searched:
        rows: list[list[output.Cell]] = [
            [
                name,
                output.Styled(*(("missed", output.BAD) if tuning.missed else ("met", output.GOOD))),
                str(tuning.trials),
                " ".join(f"{metric}={value}" for metric, value in tuning.metrics.items()),
            ]
            for name, tuning in searched
        ]
        output.table(("test", "goals", "trials", "best"), rows, right=(2,))


def _as_json(problem: str, test: "Generated") -> dict[str, object]:
    return {
        "problem": problem,
        "test": test.test.name,
        "action": test.action,
        "untuned": test.untuned,
        "trials": test.tuning.trials if test.tuning else 0,
        "metrics": test.tuning.metrics if test.tuning else {},
    }
