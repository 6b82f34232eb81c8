import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.folders import REPOSITORY


@pytest.mark.slow
def test_the_tutorials_commands_end_in_a_package(tmp_path):
    blocks = re.findall(r"```bash\n(.*?)```", (REPOSITORY / "docs/tutorial.md").read_text(), re.S)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        ["bash", "-euxc", "".join(blocks)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    package = tmp_path / "spring-cup/bestrun"
    assert len(list(package.glob("data/secret/*.ans"))) > 10
    assert list(package.glob("submissions/wrong_answer/*"))


def test_links_between_the_docs_lead_somewhere():
    for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
