"""Makes the `check(input, output, answer)` of the file beside it an ICPC output validator.

Usage: INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exits with 42 to accept, 43 to reject, and 1 when the
checker or the jury's own files are at fault. A share goes to score_multiplier.txt, and the input of
another pass to nextpass.in.
"""

from __future__ import annotations

import builtins
import math
import os
import re
import sys
from types import ModuleType

TYPE_CHECKING = False  # Importing typing would slow every check.
if TYPE_CHECKING:
    from typing import Any

CHECK_FILE = "check.py"
STATE_FILE = ".pctool-passes"  # hidden, or BAPCtools would warn that it is not text

TOKEN = re.compile(rb"\S+")
INTEGER = re.compile(rb"-?(?:0|[1-9][0-9]{0,99999})")
NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


class Unreadable(BaseException):
    """Not an Exception, so that a checker's own `except Exception` cannot hide it."""

    def __init__(self, reader: Reader, message: str) -> None:
        super().__init__(message)
        self.reader = reader


class Reader:
    """The tokens of one file. Whatever does not fit is blamed on that file's author."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._data = data
        self._position = 0

    def word(self) -> str:
        return self._token("a word").decode(errors="replace")

    def int(self, low: Any = None, high: Any = None) -> builtins.int:
        value = int(self._matching(INTEGER, "an integer"))
        self._within(value, low, high)
        return value

    def float(self, low: Any = None, high: Any = None) -> builtins.float:
        value = float(self._matching(NUMBER, "a number"))
        self.require(math.isfinite(value), "the number is too large")
        self._within(value, low, high)
        return value

    def ints(self, count: builtins.int, low: Any = None, high: Any = None) -> list[builtins.int]:
        return [self.int(low, high) for _ in range(count)]

    def floats(
        self, count: builtins.int, low: Any = None, high: Any = None
    ) -> list[builtins.float]:
        return [self.float(low, high) for _ in range(count)]

    def line(self) -> str:
        """From the next token to the end of its line, without trailing spaces."""
        start = self._position_of_next("a line")
        end = self._data.find(b"\n", start)
        self._position = len(self._data) if end < 0 else end
        return self._data[start : self._position].rstrip().decode(errors="replace")

    def at_end(self) -> bool:
        return TOKEN.search(self._data, self._position) is None

    def require(self, condition: object, message: str) -> None:
        """Like assert, but blames this file: WA for the output, a judge error for the others."""
        if not condition:
            line = self._data.count(b"\n", 0, self._position) + 1
            raise Unreadable(self, f"line {line}: {message}")

    def _position_of_next(self, wanted: str) -> builtins.int:
        token = self._token(wanted)
        return self._position - len(token)

    def _token(self, wanted: str) -> bytes:
        match = TOKEN.search(self._data, self._position)
        if match is None:
            raise Unreadable(self, f"expected {wanted}, got the end of the {self.name}")
        self._position = match.end()
        return match[0]

    def _matching(self, pattern: re.Pattern[bytes], wanted: str) -> bytes:
        token = self._token(wanted)
        if not pattern.fullmatch(token):
            self.require(False, f"expected {wanted}, got {repr(token[:40])[1:]}")
        return token

    def _within(self, value: builtins.float, low: Any, high: Any) -> None:
        if low is not None and value < low:
            self.require(False, f"{str(value)[:40]} is less than {low}")
        if high is not None and value > high:
            self.require(False, f"{str(value)[:40]} is more than {high}")


class Input(Reader):
    """The input of this pass, and what the checker knows of the passes before."""

    def __init__(self, data: bytes, feedback: str) -> None:
        super().__init__("input", data)
        self._feedback, self._first = feedback, data
        self.pass_number, self.kept = 1, None
        self.asked: tuple[bytes, Any] | None = None
        if os.path.exists(path := os.path.join(feedback, STATE_FILE)):
            import pickle

            with open(path, "rb") as state:
                self.pass_number, self._first, self.kept = pickle.load(state)
        self.original = Reader("input", self._first)

    def next_pass(self, text: str | bytes, keep: Any = None) -> None:
        if not isinstance(text, (str, bytes)):
            sys.exit(f"next_pass() takes text, and was given {text!r:.60}")
        data = text.encode() if isinstance(text, str) else text
        self.asked = data if data[-1:] in (b"", b"\n") else data + b"\n", keep

    def pass_on(self, data: bytes, keep: Any) -> None:
        import pickle

        state = pickle.dumps((self.pass_number + 1, self._first, keep))
        write(self._feedback, STATE_FILE, state)
        write(self._feedback, "nextpass.in", data)


def share_in(said: Any) -> float | None:
    """None unless it accepts, in whole or in part."""
    if said is None or said is True:
        return 1.0
    if isinstance(said, (bool, str)) or not hasattr(said, "__float__"):
        return None
    if not 0 <= float(said) <= 1 + 1e-9:  # Rounding may leave a whole share a little over.
        sys.exit(f"check() returned {said!r:.60}, and a share is a number from 0 to 1")
    return min(float(said), 1.0)


def outcome(check: Any, given: Reader, output: Reader, answer: Reader) -> float | str:
    """The output's share, which is above 0, or why it is wrong."""
    try:
        said = check(given, output, answer)
        share = share_in(said)
        if share == 0:
            return "earns 0% of the test"
        if share is not None:
            if not output.at_end():
                output.require(False, f"expected the end of the output, got {output.word()[:40]!r}")
            return share
    except AssertionError as error:
        import traceback

        return str(error) or f"failed: {traceback.extract_tb(error.__traceback__)[-1].line}"
    except Unreadable as error:
        if error.reader is output:
            return str(error)
        sys.exit(f"the jury's {error.reader.name} is at fault: {error}")
    if said is False or (isinstance(said, str) and said):
        return said or "rejected"
    sys.exit(f"check() returned {said!r}; return nothing, a share, or a message to reject")


def write(folder: str, name: str, data: bytes) -> None:
    with open(os.path.join(folder, name), "wb") as file:
        file.write(data)


def load_check() -> Any:
    module = sys.modules["pctool_check"] = ModuleType("pctool_check")
    module.__file__ = path = os.path.join(os.path.dirname(os.path.abspath(__file__)), CHECK_FILE)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), vars(module))
    if not hasattr(module, "check"):
        sys.exit(f"{CHECK_FILE} must define check(input, output, answer)")
    return module.check


def main() -> int:
    if not __debug__:  # Optimising would drop the checker's asserts.
        os.environ.pop("PYTHONOPTIMIZE", None)
        os.execv(sys.executable, [sys.executable, *sys.argv])
    getattr(sys, "set_int_max_str_digits", bool)(0)
    feedback = sys.argv[3]
    with open(sys.argv[1], "rb") as input_file, open(sys.argv[2], "rb") as answer_file:
        given, answer = Input(input_file.read(), feedback), Reader("answer", answer_file.read())
    output = Reader("output", sys.stdin.buffer.read())
    vars(builtins)["next_pass"] = given.next_pass
    said = outcome(load_check(), given, output, answer)
    if isinstance(said, str):
        write(feedback, "judgemessage.txt", said.encode(errors="backslashreplace") + b"\n")
        return 43
    if given.asked and said < 1:
        sys.exit("check() gave a share and asked for another pass; give it in the last pass")
    if given.asked:
        given.pass_on(*given.asked)
    elif said < 1:
        write(feedback, "score_multiplier.txt", repr(said).encode() + b"\n")
    return 42


if __name__ == "__main__":
    sys.exit(main())
