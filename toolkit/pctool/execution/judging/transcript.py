"""What a solution and the jury's program said to each other, for a message."""

from pctool.base.text import preview
from pctool.execution.jobs import Stream
from pctool.execution.process.streams import Excerpt

_TRANSCRIPT_BYTES = 1000  # from each end


class Transcript:
    """Lines marked '>' from the solution and '<' to it, without the middle of a long talk."""

    def __init__(self) -> None:
        self._excerpt = Excerpt(_TRANSCRIPT_BYTES, _TRANSCRIPT_BYTES)
        self._open_line: bytes | None = None

    def record(self, stream: Stream, data: bytes) -> None:
        mark = b"> " if stream == "query" else b"< "
        start = b"" if self._open_line == mark else b"\n" + mark
        self._excerpt.write(start + data.removesuffix(b"\n").replace(b"\n", b"\n" + mark))
        self._open_line = None if data.endswith(b"\n") else mark

    def text(self) -> str:
        return preview(self._excerpt.text().strip().encode(), lines=2 * _TRANSCRIPT_BYTES)
