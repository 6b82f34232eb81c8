"""What one worker thread has to hand: its launchers, and what it shares with the others."""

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

_OPEN_LANES = 6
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


class Workshop:
    """What all the workers of an engine share."""

    def __init__(self, store: Store, cache: Cache, keys: Keys, sandbox: bool) -> None:
        self.store = store
        self.cache = cache
        self.keys = keys
        self.sandbox = sandbox  # for all programs; untrusted ones are isolated anyway
        self.gate = Gate()
        self.builds = Recent(_KEPT_BUILDS)
        self.header_uses = 0  # builds that a precompiled header would have served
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
class Lane:
    """A launcher, and the empty folder that its programs start in."""

    launcher: Launcher
    folder: Path
    isolated: bool
    private: bool  # the folder exists only inside a sandbox


class Lanes:
    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self.store = shop.store
        self.is_alone = False
        self.doubts = 0  # rises whenever a result may be the machine's doing, and not to be kept
        self._lanes: dict[object, Lane] = {}

    def remembering(self, key: str | None, do: Callable[[], Result]) -> Result:
        """Do something, and cache its result under the key unless a doubt arose."""
        doubts = self.doubts
        result = do()
        if key and self.doubts == doubts:
            self.shop.cache.put(key, result)
        return result

    @contextmanager
    def alone(self) -> Iterator[None]:
        if self.is_alone:
            yield
            return
        with self.shop.gate.alone():
            self.is_alone = True
            try:
                yield
            finally:
                self.is_alone = False

    @contextmanager
    def lane(self, view: View, *, shared: bool = False) -> Iterator[Lane]:
        """A lane for programs that see `view`; if `shared`, we can reach its folder too."""
        key = (view, shared) if view.isolated else shared
        lane = self._lanes.pop(key, None) or self._open_lane(view, shared)
        self._lanes[key] = lane
        if len(self._lanes) > _OPEN_LANES:
            self.discard(next(iter(self._lanes.values())))
        try:
            self.shop.refuse_if_closing()
            yield lane
        except BaseException:
            self.discard(lane)
            raise
        if shared:
            self.clean(lane)

    def clean(self, lane: Lane) -> None:
        if lane.isolated:
            if lane.private or not _empty(lane.folder):
                self.discard(lane)
        elif not _empty(lane.folder):
            remove_tree(lane.folder)
            make_open_folder(lane.folder)

    def discard(self, lane: Lane) -> None:
        self._lanes = {key: other for key, other in self._lanes.items() if other is not lane}
        lane.launcher.close()
        if not lane.private:
            remove_tree(lane.folder)

    def hang_up(self) -> None:
        """End what is running. Any thread may call this."""
        for lane in list(self._lanes.values()):
            lane.launcher.hang_up()

    def close(self) -> None:
        for lane in list(self._lanes.values()):
            self.discard(lane)

    def _open_lane(self, view: View, shared: bool) -> Lane:
        command = self.shop.launcher_command()
        if not view.isolated:
            launcher = Launcher((*command, "0", "0"))
            return Lane(launcher, self.store.new_folder(), isolated=False, private=False)
        folder = self.store.new_folder() if shared else None
        launcher = Launcher(sandboxed(command, view, folder, self.store.folder))
        return Lane(launcher, folder or Path(SCRATCH), isolated=True, private=not shared)


def _empty(folder: Path) -> bool:
    """Remove the folder's plain files, and say whether it is then as good as new."""
    try:
        for path in folder.iterdir():
            path.unlink()
        folder.chmod(0o777)
    except OSError:
        return False
    return True
