"""Calling Python functions in worker processes, since threads would share one core."""

import os
import pickle
import select
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from pctool.base.errors import MachineError, UserError
from pctool.execution.cache.packing import pack, unpack
from pctool.execution.cache.store import Store, blob_of
from pctool.execution.jobs import Blob, Call

_START = "import sys; sys.path[:] = sys.argv[3:]; from {0} import serve; serve(*sys.argv[1:3])"

_folders: list[Path] = []  # in a worker: where this call's new blobs go, then the engine's


def read_blob(blob: Blob) -> bytes:
    """For a function that a Call runs."""
    if blob.inline is not None:
        return blob.inline
    new, stored = (folder / blob.digest for folder in _folders)
    return (new if new.exists() else stored).read_bytes()


def store_blob(data: bytes) -> Blob:
    """For a function that a Call runs, which must return the blob for it to last."""
    blob = blob_of(data)
    if blob.inline is None:
        (_folders[0] / blob.digest).write_bytes(data)
    return blob


class Caller:
    """One worker process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._outbox = store.new_folder()
        paths = (self._outbox, store.blobs, *(entry or Path.cwd() for entry in sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START.format(__name__), *map(str, paths)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, job: Call[Any]) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        request = pack((job.function, job.args))[0]
        try:
            pickle.dump(request, requests)
            requests.flush()
            self._await(replies.fileno(), job)
            reply = pickle.load(replies)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.close()
            raise MachineError(
                None, "a worker process died", "check that the machine has enough memory"
            ) from None
        result, error = unpack(reply, self._collect)
        for unreturned in self._outbox.iterdir():
            unreturned.unlink()
        if error:
            raise error
        return result

    def hang_up(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.hang_up()
        with suppress(BrokenPipeError), self._process:
            pass

    def _await(self, replies: int, job: Call[Any]) -> None:
        waiting = select.poll()
        waiting.register(replies, select.POLLIN)
        if not waiting.poll(job.seconds * 1000):
            self.close()
            name = getattr(job.function, "__name__", "a step").strip("_").replace("_", " ")
            raise UserError(
                None,
                f"pctool's own work ({name}) did not end within {job.seconds:g} s",
                "make the input or the spec's bounds smaller",
                "too-large",
            )

    def _collect(self, blob: Blob) -> Blob:
        return self._store.adopt(blob, self._outbox / blob.digest)


def serve(outbox: str, blobs: str) -> None:
    _folders[:] = [Path(outbox), Path(blobs)]
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_exit_with_engine, daemon=True).start()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(_outcome(pickle.load(requests)), replies)
            replies.flush()
    os._exit(0)


def _outcome(request: bytes) -> bytes:
    try:
        function, args = pickle.loads(request)
        return pack((function(*args), None))[0]
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pack((None, error))[0]


def _exit_with_engine() -> None:
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    hang_up.poll()
    os._exit(0)
