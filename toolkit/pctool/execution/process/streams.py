"""Feeding and draining a running program, in bounded memory."""

import fcntl
import os
import select
import shutil
import time
from collections.abc import Callable

from pctool.execution.cache.store import Store
from pctool.execution.jobs import Blob

_CHUNK = 1 << 16
_TRICKLE_BYTES, _TRICKLE_READS = 512, 500
# Linux's own numbers: a Python built for old systems, such as conda's, has no names for them.
_CLOSED_ON_EXEC_AND_SEALABLE = 1 | 2
_ADD_SEALS, _NO_SHRINK_GROW_OR_WRITE = 1033, 2 | 4 | 8


class Excerpt:
    """The start and the end of a stream."""

    def __init__(self, head: int = 2048, tail: int = 8192) -> None:
        self._head_size, self._tail_size = head, tail
        self._head = self._tail = b""
        self._size = 0

    def write(self, data: bytes) -> None:
        room = self._head_size - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._tail_size :]
        self._size += len(data)

    def text(self) -> str:
        gap = b"\n...\n" if self._size > self._head_size + self._tail_size else b""
        return (self._head + gap + self._tail).decode(errors="backslashreplace")


class Pump:
    """Owns some descriptors, and calls a handler for each until all have ended."""

    def __init__(self) -> None:
        self._poll = select.poll()
        self._handlers: dict[int, Callable[[int], None]] = {}
        self._owned: set[int] = set()
        self._small_reads = 0
        self.sinks: set[int] = set()  # the open descriptors that `sink` gave

    def __enter__(self) -> "Pump":
        return self

    def __exit__(self, *_: object) -> None:
        self.close(*self._owned)

    def own(self, descriptor: int) -> int:
        self._owned.add(descriptor)
        return descriptor

    def pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        self._owned.update(ends)
        return ends

    def close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self.forget(descriptor)
            self._owned.remove(descriptor)
            self.sinks.discard(descriptor)
            os.close(descriptor)

    def watch(self, descriptor: int, handler: Callable[[int], None], event: int) -> None:
        self._handlers[descriptor] = handler
        self._poll.register(descriptor, event)

    def forget(self, descriptor: int) -> None:
        if self._handlers.pop(descriptor, None):
            self._poll.unregister(descriptor)

    def once(self, descriptor: int, handler: Callable[[], None]) -> None:
        def fire(_: int) -> None:
            self.forget(descriptor)
            handler()

        self.watch(descriptor, fire, select.POLLIN)

    def drain(self, descriptor: int, sink: Callable[[bytes], None]) -> None:
        """Pass all that can be read to the sink."""

        def read(events: int) -> None:
            data = os.read(descriptor, _CHUNK) if events & select.POLLIN else b""
            if not data:
                self.forget(descriptor)
                return
            sink(data)
            self._small_reads = self._small_reads + 1 if len(data) < _CHUNK // 2 else 0
            # Waking up for each flushed line would cost us, and the program, CPU time.
            if len(data) < _TRICKLE_BYTES and self._small_reads > _TRICKLE_READS:
                time.sleep(0.001)

        self.watch(descriptor, read, select.POLLIN)

    def sink(self, sink: Callable[[bytes], None]) -> int:
        """A descriptor to hand to a program, whose writes go to the sink."""
        reading, writing = self.pipe()
        self.drain(reading, sink)
        self.sinks.add(writing)
        return writing

    def run(self, patience: float | None = None) -> bool:
        """Whether all ended, rather than staying silent for `patience` seconds."""
        while self._handlers:
            ready = self._poll.poll(patience and patience * 1000)
            if not ready:
                return False
            for descriptor, events in ready:
                if handler := self._handlers.get(descriptor):
                    handler(events)
        return True


def memory_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("input", _CLOSED_ON_EXEC_AND_SEALABLE)
    import ctypes

    libc = ctypes.CDLL(None, use_errno=True)
    descriptor: int = libc.memfd_create(b"input", _CLOSED_ON_EXEC_AND_SEALABLE)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def open_input(store: Store, blob: Blob, *, copy: bool) -> int:
    """A descriptor to read the blob from. A `copy` gives the program no way to the original."""
    if blob.inline is None and not copy:
        return os.open(store.blobs / blob.digest, os.O_RDONLY)
    descriptor = memory_file()
    if blob.inline is not None:
        os.pwrite(descriptor, blob.inline, 0)
    else:
        with store.open(blob) as source, os.fdopen(descriptor, "wb", closefd=False) as target:
            shutil.copyfileobj(source, target)
            target.seek(0)
    if copy:
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINK_GROW_OR_WRITE)
    return descriptor
