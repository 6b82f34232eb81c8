"""A worker thread's launchers, and the state that all workers share."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from pctool.base.errors import MachineError
from pctool.execution.cache.keys import Keys
from pctool.execution.cache.results import Cache
from pctool.execution.cache.store import Store, make_open_folder, remove_tree
from pctool.execution.process.launcher import Launcher, install_launcher
from pctool.execution.process.sandbox import SCRATCH, View, sandboxed

Result = TypeVar("Result")

_OPEN_SLOTS = 6
_KEPT_BUILDS = 512
_INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "JAVA_HOME")
_FIXED = {"LANG": "C.UTF-8", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


class Gate:
    """Lets workers run side by side, or one of them alone."""

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._inside = 0
        self._claims = 0

    def __enter__(self) -> None:
        with self._change:
            self._change.wait_for(lambda: not self._claims)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._change:
            self._inside -= 1
            self._change.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For a worker that is inside already."""
        with self._change:
            self._claims += 1
            self._inside -= 1
            self._change.wait_for(lambda: not self._inside)
            self._inside = 1
        try:
            yield
        finally:
            with self._change:
                self._claims -= 1
                self._change.notify_all()


class Recent:
    """The last few values made, each made once however many workers want it at a time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[str, Any] = {}
        self._turns: WeakValueDictionary[str, threading.Condition] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str, make: Callable[[], Any]) -> Any:
        if value := self._values.get(key):
            return value
        with self._lock:
            turn = self._turns.setdefault(key, threading.Condition())
        with turn:
            value = self._values.get(key) or make()
            with self._lock:
                self._values[key] = value
                if len(self._values) > self._size:
                    del self._values[next(iter(self._values))]
        return value


class SharedState:
    """What all the workers of an engine share."""

    def __init__(self, store: Store, cache: Cache, keys: Keys, sandbox: bool) -> None:
        self.store = store
        self.cache = cache
        self.keys = keys
        self.sandbox = sandbox  # for all programs; untrusted ones are isolated anyway
        self.gate = Gate()
        self.builds = Recent(_KEPT_BUILDS)
        # By a precompiled header's key, those of the programs that it would serve.
        self.header_users: dict[str, set[str]] = {}
        self.closing = False
        self._inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._launcher: tuple[str, ...] = ()
        self._lock = threading.Lock()

    def launcher_command(self) -> tuple[str, ...]:
        with self._lock:
            self._launcher = self._launcher or install_launcher(self.store, self.cache)
        return self._launcher

    def environment(self, view: View) -> dict[str, str]:
        private = {"HOME": SCRATCH, "TMPDIR": SCRATCH} if view.isolated else {}
        return {**self._inherited, **_FIXED, **private}

    def user_environment(self, view: View) -> dict[str, str]:
        """For compilers and the user's own commands, which may need any of their settings."""
        return self.environment(view) if view.isolated else {**_FIXED, **os.environ}

    def refuse_if_closing(self) -> None:
        if self.closing:
            raise MachineError(None, "the work was stopped", "run the command again")


@dataclass(frozen=True)
class Slot:
    """A launcher, and the empty folder that its programs start in."""

    launcher: Launcher
    folder: Path
    isolated: bool
    private: bool  # the folder exists only inside a sandbox


class Worker:
    """Used by one thread. It keeps a few slots open, as starting a launcher takes time."""

    def __init__(self, shared: SharedState) -> None:
        self.shared = shared
        self.store = shared.store
        self.is_alone = False
        self.doubts = 0  # rises whenever a result may be the machine's doing, and not to be kept
        self._slots: dict[object, Slot] = {}

    def remembering(self, key: str | None, do: Callable[[], Result]) -> Result:
        """Do something, and cache its result under the key unless a doubt arose."""
        doubts = self.doubts
        result = do()
        if key and self.doubts == doubts:
            self.shared.cache.put(key, result)
        return result

    @contextmanager
    def alone(self) -> Iterator[None]:
        if self.is_alone:
            yield
            return
        with self.shared.gate.alone():
            self.is_alone = True
            try:
                yield
            finally:
                self.is_alone = False

    @contextmanager
    def slot(self, view: View, *, reachable: bool = False, fresh: bool = False) -> Iterator[Slot]:
        """A slot for programs that see `view`; if `reachable`, we can reach its folder too.

        A `fresh` one serves once, as a sandbox's shared memory and queues outlast its programs.
        """
        key = (view, reachable, fresh) if view.isolated else reachable
        slot = self._slots.pop(key, None) or self._open_slot(view, reachable)
        self._slots[key] = slot
        if len(self._slots) > _OPEN_SLOTS:
            self.discard(next(iter(self._slots.values())))
        try:
            self.shared.refuse_if_closing()
            yield slot
        except BaseException:
            self.discard(slot)
            raise
        if fresh:
            self.discard(slot)
        elif reachable:
            self.clean(slot)

    def clean(self, slot: Slot) -> None:
        if slot.isolated:
            if slot.private or not _empty(slot.folder):
                self.discard(slot)
        elif not _empty(slot.folder):
            remove_tree(slot.folder)
            make_open_folder(slot.folder)

    def discard(self, slot: Slot) -> None:
        self._slots = {key: other for key, other in self._slots.items() if other is not slot}
        slot.launcher.close()
        if not slot.private:
            remove_tree(slot.folder)

    def hang_up(self) -> None:
        """End what is running. Any thread may call this."""
        for slot in list(self._slots.values()):
            slot.launcher.hang_up()

    def close(self) -> None:
        for slot in list(self._slots.values()):
            self.discard(slot)

    def _open_slot(self, view: View, reachable: bool) -> Slot:
        command = self.shared.launcher_command()
        if not view.isolated:
            launcher = Launcher((*command, "0", "0"))
            return Slot(launcher, self.store.new_folder(), isolated=False, private=False)
        folder = self.store.new_folder() if reachable else None
        launcher = Launcher(sandboxed(command, view, folder, self.store.folder))
        return Slot(launcher, folder or Path(SCRATCH), isolated=True, private=not reachable)


def _empty(folder: Path) -> bool:
    """Remove the folder's plain files, and say whether it is then as good as new."""
    try:
        for path in folder.iterdir():
            path.unlink()
        folder.chmod(0o777)
    except OSError:
        return False
    return True
