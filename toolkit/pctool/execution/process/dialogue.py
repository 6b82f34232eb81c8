"""Running a generator, and answering the TU_PARAM_REQ lines among what it prints."""

import os
from collections.abc import Callable

from pctool.base.parameters import Parameter, Setting, Value
from pctool.base.text import preview
from pctool.execution.cache.store import BlobWriter
from pctool.execution.jobs import EMPTY, Generate, GenerateResult, Run
from pctool.execution.process.builds import build
from pctool.execution.process.requests import MARKER, BadRequest, parse_request, read_reply
from pctool.execution.process.runs import compile_error, prepared
from pctool.execution.process.streams import Pump
from pctool.execution.process.workers import Worker

_LONGEST_REQUEST = 1 << 20
_MOST_REQUESTS = 100_000
_PATIENCE_SECONDS = 3.0  # for the rest of a request, or for one that was never flushed


class _Dialogue:
    """Splits a generator's output into the test and the requests, which may start mid-line."""

    def __init__(
        self, job: Generate, output: Callable[[bytes], None], stdin: int, stop: Callable[[], None]
    ) -> None:
        self.settings: list[Setting] = []
        self.replies: list[str] = []
        self.failure: str | None = None
        self._job, self._output, self._stdin, self._stop = job, output, stdin, stop
        self._held = b""

    def feed(self, data: bytes) -> None:
        if self.failure:
            return
        before, marker, request = (self._held + data).partition(MARKER)
        while b"\n" in request and not self.failure:
            self._output(before)
            line, _, rest = request.partition(b"\n")
            self._answer(line)
            before, marker, request = rest.partition(MARKER)
        # The last few bytes may be the start of a marker.
        passed = len(before) if marker else max(0, len(before) - len(MARKER))
        self._output(before[:passed])
        self._held = before[passed:] + marker + request
        if len(self._held) > _LONGEST_REQUEST:
            self.refuse_open_request()

    def refuse_open_request(self) -> None:
        if self._held.startswith(MARKER):
            self._fail("printed a request with no line end", self._held)

    def finish(self) -> None:
        self.refuse_open_request()
        self._output(self._held)

    def _answer(self, line: bytes) -> None:
        try:
            parameter = parse_request(line)
            reply, value = self._reply_to(parameter)
            message = f"{reply}\n".encode()
            if os.write(self._stdin, message) < len(message):
                raise BlockingIOError
        except BadRequest as error:
            self._fail(str(error), MARKER + line)
        except BlockingIOError:
            self._fail("does not read the replies to its requests", MARKER + line)
        else:
            self.settings.append(Setting(parameter, value))
            self.replies.append(reply)

    def _reply_to(self, parameter: Parameter) -> tuple[str, Value]:
        asked = len(self.replies)
        if asked >= _MOST_REQUESTS:
            raise BadRequest(f"made more than {_MOST_REQUESTS:,} requests")
        if asked < len(self._job.replies):
            reply = self._job.replies[asked]
            return reply, read_reply(parameter, reply)
        if self._job.choose is None:
            raise BadRequest(f"asked for '{parameter.name}', for which there is no value")
        value = self._job.choose(parameter)
        return str(value), value

    def _fail(self, cause: str, request: bytes) -> None:
        if not self.failure:
            self.failure = f"{cause}\n{preview(request, width=200)}"
            self._stop()


def generate(worker: Worker, job: Generate) -> GenerateResult:
    built = build(worker, job.program)
    if not built.ok:
        result = compile_error(built)
        return GenerateResult(EMPTY, (), (), result.message, result)
    may_ask = any(MARKER in source for source in job.program.files.values())
    call = Run(job.program, EMPTY, job.limits, job.args)
    with (
        prepared(worker, call, built) as process,
        Pump() as pump,
        BlobWriter(worker.store) as output,
    ):
        # We keep the reading end too, so a reply to a generator that has ended breaks no pipe.
        stdin, replies = pump.pipe()
        os.set_blocking(replies, False)
        dialogue = _Dialogue(job, output.write, replies, process.slot.launcher.stop)
        stdout = pump.sink(process.limited(dialogue.feed))
        process.start(pump, stdin, stdout)
        pump.close(stdout, *([] if job.choose or job.replies else [replies]))
        while not pump.run(_PATIENCE_SECONDS):
            dialogue.refuse_open_request()
            if may_ask:
                process.slot.launcher.stop_if_stuck()
        dialogue.finish()
        result = process.result(output)
    failure = dialogue.failure or (None if result.ok else result.message)
    if not dialogue.failure and process.report and process.report.ending == "wall":
        failure = (
            "stopped working without ending: it sleeps, or waits for input\n"
            "A generator must flush each request before it reads the reply."
        )
    settings, sent = tuple(dialogue.settings), tuple(dialogue.replies)
    return GenerateResult(result.stdout, settings, sent, failure, result)
