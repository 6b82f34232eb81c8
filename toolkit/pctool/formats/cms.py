"""What the export to CMS and the import from it share."""

from pctool.contest.solutions import Role
from pctool.rendering.jinja import templates_in

# Below sol/. CMS reads no solution, so these are pctool's own.
SOLUTION_FOLDERS: dict[Role, str] = {"writer": "accepted", "wrong": "wrong", "slow": "slow"}
NOTE = "pctool:"  # opens the line that tells a checker how a test differs from the rest


def caller(role: str) -> bytes:
    """A `run` script in the ICPC convention, which calls the file beside it as CMS would."""
    return (
        templates_in("export").get_template("call-cms.sh.j2").render(role=role, note=NOTE).encode()
    )
