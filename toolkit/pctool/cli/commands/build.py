from pctool.base.errors import shown_path
from pctool.cli import output
from pctool.cli.commands.check import check_json, show_check
from pctool.cli.commands.gen import SecondsOption, TrialsOption, show_generation
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption


def build_command(
    trials: TrialsOption = None,
    seconds: SecondsOption = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Make the starters, tests, answers and statements, and check them.

    \b
    Example:
      pctool -C examples/contest-2014 build
    """
    from pctool.cli.session import open_session
    from pctool.jury.check.readiness import checked_programs
    from pctool.workflows.build import Built, build
    from pctool.workflows.gen.workflow import Request
    from pctool.workflows.statement import write_booklets

    def show(built: Built) -> None:
        show_generation(built.generation)
        show_check(built.report)

    request = Request(trials=trials, seconds=seconds)
    with open_session(problem, as_json, jobs, sandbox) as session:
        session.prepare(checked_programs)
        results = session.each(lambda workspace: build(workspace, request), show)
        has_all = all(built.statements.statements for built in results)
        if has_all and not session.named and not session.broken:
            write_booklets(session.contest, [built.statements for built in results])
        if results and not as_json:
            output.say(f"Starters and statements are in {shown_path(session.contest.build_path)}/")
        session.finish(problems=[check_json(built.report) for built in results])
