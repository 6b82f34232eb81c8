"""Doing jobs on a Dask cluster, each of whose workers has a local pool of its own.

Each file and program is a Dask task named by its hash. So it leaves this machine once, reaches
each worker once, and the scheduler can bring it back when a worker dies.
"""

import pickle
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from pctool.base.errors import MachineError, PctoolError, UserError
from pctool.base.files import digest
from pctool.execution.cache.keys import Keys, engine_identity
from pctool.execution.cache.packing import pack, unpack
from pctool.execution.cache.results import Cache, size_limit
from pctool.execution.cache.store import Store
from pctool.execution.engine.local import LocalPool
from pctool.execution.jobs import Blob, Job
from pctool.execution.languages.programs import Program
from pctool.execution.process.workers import Recent

_CONNECT_SECONDS = 20
_KEPT_FILES = 1024

_nodes: dict[tuple[str, bool], "_Node"] = {}  # in a worker
_nodes_lock = threading.Lock()
_received = Recent(_KEPT_FILES)
_local = threading.local()


class ClusterPool:
    def __init__(
        self,
        address: str,
        store: Store,
        cache: Cache,
        sandbox: bool,
        is_afresh: Callable[[Job[Any]], bool],
    ) -> None:
        self._is_afresh = is_afresh
        self._store, self._cache, self._sandbox = store, cache, sandbox
        self._client = _connect(address)
        self._sent: WeakKeyDictionary[Blob, Any] = WeakKeyDictionary()
        self._programs = Recent(_KEPT_FILES)

    def submit(self, work: Sequence[tuple[Job[Any], str | None]]) -> list[Future[Any]]:
        return [self._submit(job, key) for job, key in work]

    def prepare(self, now: Sequence[Program], later: Sequence[Program]) -> None:
        """Each worker builds for itself, and nobody knows yet which will get the jobs."""

    def close(self) -> None:
        self._client.close()

    def _submit(self, job: Job[Any], key: str | None) -> Future[Any]:
        payload, blobs = pack(job, {Program: self._by_reference})
        files = {blob.digest: self._send(blob) for blob in blobs}
        remote = self._client.submit(
            _perform,
            engine_identity(),
            self._sandbox,
            self._is_afresh(job),
            payload,
            files,
            pure=False,
        )
        local: Future[Any] = Future()
        remote.add_done_callback(partial(self._deliver, local, key))
        local.add_done_callback(lambda _: remote.release())
        return local

    def _by_reference(self, program: Program) -> tuple[Any, ...]:
        data = pickle.dumps(program)
        return _load_program, (self._programs.get(digest(data), lambda: self._store.put(data)),)

    def _send(self, blob: Blob) -> Any:
        if blob not in self._sent:
            with warnings.catch_warnings(action="ignore"):  # Dask frowns on a large argument.
                self._sent[blob] = self._client.submit(
                    bytes, self._store.read(blob), key=f"pctool-file-{blob.digest}"
                )
        return self._sent[blob]

    def _deliver(self, local: Future[Any], key: str | None, remote: Any) -> None:
        if local.cancelled():
            return
        with suppress(InvalidStateError):
            try:
                payload, files, lasting = remote.result()
                result = unpack(payload, lambda blob: self._store.put(files[blob.digest]))
                if key and lasting:
                    self._cache.put(key, result)
            except BaseException as error:  # Dask's cancellations are not Exceptions.
                local.set_exception(error if isinstance(error, PctoolError) else _failure(error))
            else:
                local.set_result(result)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise MachineError(
            None, "a scheduler needs Dask, which is not installed", "install pctool[cluster]"
        ) from None
    open_client: Any = distributed.Client
    try:
        client = open_client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise UserError(
            None, f"'{address}' is not a scheduler's address: {error}", "give it as tcp://HOST:PORT"
        ) from None
    except OSError as error:
        raise _failure(error) from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except OSError as error:
        client.close()
        raise _failure(error) from None
    return client


def _failure(error: BaseException) -> MachineError:
    return MachineError(
        None,
        f"the cluster failed: {type(error).__name__}: {error}",
        "check that the scheduler is up, and has workers with this version of pctool",
        "cluster-failure",
    )


class _Node:
    """What one of the cluster's workers keeps between jobs."""

    def __init__(self, folder: Path, threads: int, sandbox: bool) -> None:
        self.store = Store(folder / "sessions")
        self._cache = Cache(folder, self.store, size_limit())
        self._keys = Keys(sandbox, None)
        self._pool = LocalPool(threads, self.store, self._cache, self._keys, sandbox)

    def perform(self, job: Job[Any], afresh: bool) -> tuple[Any, bool]:
        """The result, and whether it may be cached."""
        if afresh:
            self._cache.delete(self._keys.of_steps(job))
        key = self._keys.of_job(job)
        if key and (known := self._cache.get([key])):
            return known[key], True
        result = self._pool.submit([(job, key)])[0].result()
        return result, key is not None and self._cache.has(key)


def _perform(
    identity: str, sandbox: bool, afresh: bool, payload: bytes, files: dict[str, bytes]
) -> tuple[bytes, dict[str, bytes], bool]:
    """On a worker: the packed result, its files, and whether it may be cached."""
    if identity != engine_identity():
        raise _failure(ImportError("a worker has another version of pctool"))
    node = _node(sandbox)

    def fetch(blob: Blob) -> Blob:
        name = f"{id(node)}-{blob.digest}"
        stored: Blob = _received.get(name, lambda: node.store.put(files[blob.digest]))
        return stored

    _local.store = node.store
    result, lasting = node.perform(unpack(payload, fetch), afresh)
    packed, blobs = pack(result)
    return packed, {blob.digest: node.store.read(blob) for blob in blobs}, lasting


def _load_program(blob: Blob) -> Program:
    program: Program = _received.get(blob.digest, lambda: pickle.loads(_local.store.read(blob)))
    return program


def _node(sandbox: bool) -> _Node:
    from distributed import get_worker

    worker = get_worker()
    key = (worker.local_directory, sandbox)
    with _nodes_lock:
        if key not in _nodes:
            folder = Path(worker.local_directory, "pctool").resolve()
            _nodes[key] = _Node(folder, worker.state.nthreads, sandbox)
        return _nodes[key]
