"""Calls a package's checker or grader as DMOJ does, to prove an export where there is no DMOJ.

It is an ICPC output validator: INPUT ANSWER FEEDBACK_FOLDER MODULE COMMAND SETTINGS. The shell
command starts the package's compiled program, and the settings are JSON from init.yml.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).parent
given, answer, feedback, module, command, settings = sys.argv[1:]
given, answer, settings = Path(given).read_bytes(), Path(answer).read_bytes(), json.loads(settings)
tempfile.tempdir = os.path.abspath(feedback)  # the one folder that is this run's own


class Program:
    def launch(self, *args, time, memory, **streams):
        script = f'here=$0; exec {command} "$@"'
        return subprocess.Popen(["sh", "-c", script, HERE, *args], **streams)


class Grader:
    interactor_binary = Program()
    _current_proc = SimpleNamespace(wait=lambda: None, stderr=BytesIO())
    _interactor_stdin_pipe, _interactor_stdout_pipe = 0, 1


def temporary_file(data):
    file = tempfile.NamedTemporaryFile()  # noqa: SIM115 - the caller closes it
    file.write(data)
    file.flush()
    return file


dmoj = SimpleNamespace(
    RecursiveDir=str,
    BridgedInteractiveGrader=Grader,
    CheckerResult=lambda passed, points: points if passed else 0,
    get_problem_root=lambda _: HERE,
    compile_with_auxiliary_files=lambda *_: Program(),
    mktemp=temporary_file,
)
for name in "cptbox.filesystem_policies graders.bridged judgeenv result utils.helper_files".split():  # noqa: SIM905
    sys.modules[f"dmoj.{name}"] = dmoj

package = runpy.run_path(str(HERE / module))
if "Grader" in package:
    grader, result = package["Grader"](), SimpleNamespace(result_flag=0)
    case = SimpleNamespace(
        points=1,
        config=SimpleNamespace(takes_shares=settings.get("takes_shares")),
        input_data=lambda: given,
        output_data=lambda: answer,
    )
    grader._interact_with_process(case, result)
    share = grader.check_result(case, result)
else:
    output = sys.stdin.buffer.read()
    facts = {"judge_input": given, "problem_id": "problem", "point_value": 1}
    share = package["check"](output, answer, **facts, **settings)
if 0 < share < 1:
    Path(feedback, "score_multiplier.txt").write_text(repr(share))
os._exit(42 if share else 43)  # The grader has closed the streams that Python would flush.
